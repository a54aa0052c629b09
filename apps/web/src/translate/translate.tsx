// The Translate view: the editor if a document is open, and otherwise the way to one.

import { signal } from '@preact/signals';
import { Action, ActionStatus } from '../ui/action.tsx';
import { Editor } from './editor.tsx';
import { Start } from './start.tsx';
import { openDocumentId, Work } from './work.ts';

/** It stays open while another view is shown. */
const work = signal<Work>();
const opening = new Action();

openDocumentId.subscribe(async (id) => {
  work.peek()?.close();
  work.value = undefined;
  opening.cancel();
  if (id) work.value = await opening.run('Opening the document', () => Work.open(id));
});

export function Translate() {
  if (work.value) return <Editor key={work.value.card.id} work={work.value} />;
  return (
    <>
      <div class="banner">
        <ActionStatus action={opening} />
      </div>
      {!opening.isRunning && <Start />}
    </>
  );
}
