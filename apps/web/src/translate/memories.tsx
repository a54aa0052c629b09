// The memory files that serve a document, and the search for a phrase in all that is remembered.

import { phrasePattern } from '@foreword/translation/resources';
import { useSignal } from '@preact/signals';
import type { DocumentCard } from '../database.ts';
import type { PairMemory } from '../desk/memory.ts';
import { inLanguage, type LanguagePair } from '../languages.ts';
import { announce } from '../tabs.ts';
import { ActionStatus, Problem, useAction } from '../ui/action.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { FileButton, useDrop } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { RemoveButton } from '../ui/remove-button.tsx';
import { useLatest } from '../ui/use-latest.ts';
import { desk } from '../workers.ts';
import { askToKeepStorage } from './backup.tsx';
import { hitsIn } from './editing.ts';
import { MarkedText } from './marked-text.tsx';
import { memories, serving } from './resources.ts';
import { useFiles } from './use-files.tsx';

export function Memories({ languages }: { languages: LanguagePair }) {
  const removal = useAction();
  const { open, status } = useFiles(async (file, { encoding }) => {
    if (!(await desk('addMemory', [file, languages, encoding]))) return `${file.name} is loaded already.`;
    askToKeepStorage();
    announce({ kind: 'memories' });
  });
  const remove = (id: string) =>
    removal.run('Removing', () => desk('removeMemory', [id]).then(() => announce({ kind: 'memories' })));
  return (
    <section class="stack" aria-label="Memory" {...useDrop(({ files }) => open([...files]))}>
      <h2>Memory</h2>
      <p class="muted small">Matches and suggestions learn from what you confirm, and from the files here.</p>
      {serving(memories.value, languages).map(({ id, name, unitCount }) => (
        <p key={id} class="row spread small">
          <span>
            {name} <span class="muted">· {counted(unitCount, 'unit')}</span>
          </span>
          <RemoveButton name={name} onRemove={() => remove(id)} />
        </p>
      ))}
      <FileButton label="Load a memory…" multiple onFiles={open} />
      {status}
      <ActionStatus action={removal} />
    </section>
  );
}

export function Concordance({ card, phrase, onClose }: { card: DocumentCard; phrase: string; onClose(): void }) {
  const query = useSignal(phrase);
  const wanted = query.value.trim();
  const { value, error, isBusy } = useLatest<ReturnType<PairMemory['search']> | undefined>(
    card,
    wanted,
    async ({ signal, show }) => show(wanted ? await desk('searchMemory', [card, wanted], { signal }) : undefined),
  );
  const pattern = phrasePattern(wanted);
  const side = (text: string, language: string) => (
    <span {...inLanguage(language)}>
      <MarkedText text={text} tags={[]} hits={hitsIn(text, [], pattern)} />
    </span>
  );
  const count = value && `${value.hasMore ? 'The latest ' : ''}${counted(value.found.length, 'segment')}`;
  return (
    <Dialog title="Search the memory" onClose={onClose}>
      <input
        aria-label="Phrase"
        placeholder="A word or a phrase, in either language"
        dir="auto"
        value={query.value}
        onInput={(event) => {
          query.value = event.currentTarget.value;
        }}
      />
      {error && <Problem>{error.message}</Problem>}
      <p class="muted small" role="status">
        {count}
      </p>
      <ul class="concordance" aria-busy={isBusy}>
        {value?.found.map(({ source, target, origin }, i) => (
          <li key={i}>
            {side(source, card.languages[0])}
            {side(target, card.languages[1])}
            <span class="muted small">{origin}</span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
