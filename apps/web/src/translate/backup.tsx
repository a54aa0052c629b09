// Saves all work to one file and restores it, and asks the browser not to clear its storage.

import { signal, useSignal } from '@preact/signals';
import { announce } from '../tabs.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { FileButton, saveFile } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { desk } from '../workers.ts';
import { unsavedWorks } from './open-work.ts';

const isKept = signal(false);
const note = (granted: boolean) => {
  isKept.value = granted;
};
navigator.storage?.persisted?.().then(note, () => {});

/** Firefox asks the user, so this is for when they have just stored something of their own. */
export function askToKeepStorage(): void {
  navigator.storage?.persist?.().then(note, () => {});
}

export function SaveWork() {
  const action = useAction();
  const save = () =>
    action.run('Writing', async () => {
      const file = await desk('saveWork', [unsavedWorks().map(({ document }) => document)]);
      saveFile(`foreword-work-${new Date().toLocaleDateString('sv')}.zip`, file);
    });
  return (
    <>
      <button type="button" onClick={save}>
        Save all work
      </button>
      <ActionStatus action={action} />
    </>
  );
}

export function Backup() {
  const action = useAction();
  const report = useSignal<string>();
  async function restore(file: File): Promise<void> {
    report.value = undefined;
    const counts = await action.run(`Reading ${file.name}`, () => desk('restoreWork', [file]));
    if (!counts) return;
    askToKeepStorage();
    for (const kind of ['documents', 'memories', 'glossaries'] as const) announce({ kind });
    const { documents, memories, glossaries } = counts;
    report.value =
      documents + memories + glossaries === 0
        ? 'All that it holds is here already.'
        : `Restored ${counted(documents, 'document')}, ${counted(memories, 'memory', 'memories')} and ${counted(glossaries, 'glossary', 'glossaries')}.`;
  }
  return (
    <section class="stack backup">
      <h2>Backup</h2>
      <p class="muted small">
        Your documents, memories and glossaries are only in this browser.{' '}
        {isKept.value ? 'It has agreed to keep them.' : 'It may clear them when it runs short of space.'}
      </p>
      <div class="row">
        <SaveWork />
        <FileButton label="Restore…" accept=".zip" onFiles={([file]) => restore(file!)} />
      </div>
      <ActionStatus action={action} />
      <p class="small" role="status">
        {report.value}
      </p>
    </section>
  );
}
