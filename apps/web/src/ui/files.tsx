// Getting files from the user and handing files back.

import { useSignal } from '@preact/signals';
import { useRef } from 'preact/hooks';

interface FileButtonProps {
  label: string;
  accept?: string;
  folder?: boolean;
  multiple?: boolean;
  onFiles(files: File[]): void;
}

export function FileButton({ label, accept, folder, multiple, onFiles }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  function onChange(): void {
    const files = [...input.current!.files!];
    input.current!.value = '';
    if (files.length > 0) onFiles(files);
  }
  return (
    <>
      <button type="button" onClick={() => input.current!.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        onChange={onChange}
        {...(folder && { webkitdirectory: true })}
      />
    </>
  );
}

/** Props for an element that takes dropped files. Dropped text still goes to the field under it. */
export function useDrop(onDrop: (dropped: DataTransfer) => void) {
  const isOver = useSignal(false);
  const hover = (over: boolean) => (event: DragEvent) => {
    isOver.value = over && event.dataTransfer!.types.includes('Files');
  };
  return {
    'data-dropping': isOver.value || undefined,
    onDragOver: hover(true),
    onDragLeave: hover(false),
    onDrop({ dataTransfer }: DragEvent) {
      isOver.value = false;
      if (dataTransfer?.types.includes('Files')) onDrop(dataTransfer);
    },
  };
}

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
