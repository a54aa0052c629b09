// The glossaries that serve a document: loading, exporting, and adding one's own terms.

import { inLanguage, type LanguagePair, languageName } from '../languages.ts';
import { announce } from '../tabs.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { FileButton, saveFile, useDrop } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { RemoveButton } from '../ui/remove-button.tsx';
import { desk } from '../workers.ts';
import { askToKeepStorage } from './backup.tsx';
import { glossaries, serving } from './resources.ts';
import { useFiles } from './use-files.tsx';

const tell = () => announce({ kind: 'glossaries' });

export function Glossaries({ languages }: { languages: LanguagePair }) {
  const action = useAction();
  const { open, status } = useFiles(async (file, { encoding }) => {
    if (!(await desk('addGlossary', [file, languages, encoding]))) return `${file.name} is loaded already.`;
    askToKeepStorage();
    tell();
  });
  const own = serving(glossaries.value, languages);
  const remove = (id: string, source?: string) =>
    action.run('Removing', () => desk('removeTerms', [id, source]).then(tell));
  const save = (format: 'csv' | 'tbx') =>
    action.run('Writing', async () => {
      const file = await desk('exportGlossary', [own.flatMap(({ terms }) => terms), languages, format]);
      saveFile(`glossary.${languages.join('-')}.${format}`, file);
    });
  return (
    <section class="stack" aria-label="Glossary" {...useDrop(({ files }) => open([...files]))}>
      <h2>Glossary</h2>
      {own.map(({ id, name, terms, isOwn }) => {
        const title = (
          <span>
            {name} <span class="muted">· {counted(terms.length, 'term')}</span>
          </span>
        );
        return isOwn ? (
          <details key={id} class="small">
            <summary>{title}</summary>
            {terms.map(({ source, targets }) => (
              <p key={source} class="row spread">
                <span>
                  <bdi>{source}</bdi> → <bdi>{targets.join(', ')}</bdi>
                </span>
                <RemoveButton name={source} onRemove={() => remove(id, source)} />
              </p>
            ))}
          </details>
        ) : (
          <p key={id} class="row spread small">
            {title}
            <RemoveButton name={name} onRemove={() => remove(id)} />
          </p>
        );
      })}
      <FileButton label="Load a glossary…" multiple onFiles={open} />
      {own.length > 0 && (
        <div class="row even">
          {(['csv', 'tbx'] as const).map((format) => (
            <button key={format} type="button" onClick={() => save(format)}>
              Save as {format.toUpperCase()}
            </button>
          ))}
        </div>
      )}
      {status}
      <ActionStatus action={action} />
    </section>
  );
}

interface TermProps {
  languages: LanguagePair;
  /** What is selected in the source and in the translation. */
  selected: readonly [source: string, target: string];
  onClose(): void;
}

export function AddTerm({ languages, selected, onClose }: TermProps) {
  const action = useAction();
  function add(event: SubmitEvent): void {
    event.preventDefault();
    const texts = new FormData(event.target as HTMLFormElement).getAll('text') as [string, string];
    void action.run('Adding', async () => {
      await desk('addTerm', [languages, { source: texts[0].trim(), targets: [texts[1].trim()] }]);
      tell();
      onClose();
    });
  }
  return (
    <Dialog title="Add a term" onClose={onClose}>
      <form class="stack" onSubmit={add}>
        <div class="pair">
          {languages.map((language, side) => (
            <label key={side} class="field">
              {languageName(language)}
              <input
                name="text"
                required
                pattern=".*\S.*"
                autocomplete="off"
                autofocus={side === (selected[0] ? 1 : 0)}
                defaultValue={selected[side]}
                {...inLanguage(language)}
              />
            </label>
          ))}
        </div>
        <p class="muted small">Write the same on both sides for a name that is never translated.</p>
        <button type="submit" class="primary">
          Add
        </button>
        <ActionStatus action={action} />
      </form>
    </Dialog>
  );
}
