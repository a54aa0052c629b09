// A modal dialog, open for as long as it is drawn.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props) {
  const box = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = box.current!;
    dialog.showModal();
    dialog.addEventListener('close', onClose);
    return () => {
      dialog.removeEventListener('close', onClose);
      // Closing gives the focus back, which removing would not.
      dialog.close();
    };
  }, []);
  return (
    <dialog ref={box} aria-label={title}>
      <div class="stack">
        <h2>{title}</h2>
        {children}
      </div>
      <button type="button" class="quiet close" aria-label="Close" onClick={onClose}>
        ×
      </button>
    </dialog>
  );
}
