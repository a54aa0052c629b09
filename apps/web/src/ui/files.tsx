// Getting files from the user and handing files back.

import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { ActionStatus, useAction } from './action.tsx';

const ENCODINGS = {
  'windows-1252': 'Western (Windows-1252)',
  'windows-1250': 'Central European (Windows-1250)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'windows-1256': 'Arabic (Windows-1256)',
  shift_jis: 'Japanese (Shift_JIS)',
  'euc-jp': 'Japanese (EUC-JP)',
  gb18030: 'Chinese (GB18030)',
  big5: 'Chinese (Big5)',
  'euc-kr': 'Korean (EUC-KR)',
  macintosh: 'Western (Mac)',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
  'utf-8': 'UTF-8',
};

interface FileButtonProps {
  label: string;
  accept?: string;
  folder?: boolean;
  disabled?: boolean;
  onFiles(files: File[]): void;
}

export function FileButton({ label, accept, folder, disabled, onFiles }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  function onChange(): void {
    const files = [...input.current!.files!];
    input.current!.value = '';
    if (files.length > 0) onFiles(files);
  }
  return (
    <>
      <button type="button" disabled={disabled} onClick={() => input.current!.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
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

/** Reads a text file with `read`, and asks for its encoding if that is what stands in the way. */
export function useTextFile(read: (file: File, encoding?: string) => Promise<void>) {
  const action = useAction();
  const last = useRef<{ file: File; encoding?: string }>(null);
  function open(file: File, encoding?: string): void {
    last.current = { file, encoding };
    void action.run(`Reading ${file.name}`, () => read(file, encoding));
  }
  function retry(event: SubmitEvent): void {
    event.preventDefault();
    open(last.current!.file, new FormData(event.target as HTMLFormElement).get('encoding') as string);
  }
  const status: ComponentChildren = (
    <ActionStatus action={action}>
      {action.error.value?.name === 'EncodingError' && (
        <form class="row" onSubmit={retry}>
          <select name="encoding" aria-label="Encoding">
            {Object.entries(ENCODINGS).map(([label, name]) => (
              <option key={label} value={label}>
                {name}
              </option>
            ))}
          </select>
          <button type="submit">Read again</button>
        </form>
      )}
    </ActionStatus>
  );
  return { open, status };
}

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
