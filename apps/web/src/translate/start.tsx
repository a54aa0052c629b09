// What comes before the editor: the language pair and its model, then a text to translate.

import { pairsOf } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { type DocumentCard, database } from '../database.ts';
import { COMMON_LANGUAGES, inLanguage, type LanguagePair, languagesLabel, pairKey } from '../languages.ts';
import { models } from '../models/catalogue.ts';
import { onNews } from '../tabs.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { FileButton, useDrop } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { PairSelect } from '../ui/pair-select.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { stored } from '../ui/stored.ts';
import { desk } from '../workers.ts';
import { askToKeepStorage, Backup } from './backup.tsx';
import { ModelOffer } from './model-offer.tsx';
import { openDocumentId, removeWork, reopen } from './open-work.ts';
import { Sample } from './sample.tsx';
import { useFiles } from './use-files.tsx';

const pair = stored<LanguagePair>('languages', ['', '']);
const pasted = stored('pasted', '');

function Languages({ isChosen }: { isChosen: boolean }) {
  const pairs = (models.value ?? []).flatMap(({ languages }) => (languages.length === 2 ? [languages] : []));
  const atHand = new Map(pairs.map((languages) => [pairKey(languages), languages as unknown as LanguagePair]));
  const served = (models.value ?? []).flatMap((model) => Object.values(pairsOf(model) ?? {}).flat());
  const tags = [...new Set([...COMMON_LANGUAGES, ...served])];
  const choose = (languages: LanguagePair) => {
    pair.value = languages;
  };
  return (
    <section class="card stack">
      <h2>
        <span class="step">1</span> Languages
      </h2>
      <PairSelect pair={pair.value} sources={tags} targets={tags} onChoose={choose} />
      {isChosen && <ModelOffer languages={pair.value} asksAtOnce />}
      {atHand.size > 0 && !atHand.has(pairKey(pair.value)) && (
        <p class="row">
          <span class="muted small">Or try one that is already here</span>
          {Array.from(atHand, ([key, languages]) => (
            <button key={key} type="button" class="chip" onClick={() => choose(languages)}>
              {languagesLabel(languages)}
            </button>
          ))}
        </p>
      )}
    </section>
  );
}

function NewDocument({ isChosen }: { isChosen: boolean }) {
  const { open, status } = useFiles(async (file, { encoding, languages }, isAlone) => {
    const opening = { languages: languages ?? pair.value, isAnswer: languages !== undefined, encoding };
    const { id, name } = await desk('addDocument', [file, opening]);
    askToKeepStorage();
    if (isAlone) openDocumentId.value = id;
    return `${name} is among your documents below.`;
  });
  const pasting = useAction();
  function start(event: SubmitEvent): void {
    event.preventDefault();
    const text = pasted.value;
    const name = text.trimStart().startsWith('<') ? 'Pasted text' : /^.{1,40}(?=\s|$)|^.{1,40}/u.exec(text.trim())?.[0];
    const opening = { languages: pair.value, encoding: 'utf-8', isPasted: true };
    void pasting.run('Reading the text', async () => {
      const { id } = await desk('addDocument', [new File([text], name ?? 'The text'), opening]);
      askToKeepStorage();
      pasted.value = '';
      openDocumentId.value = id;
    });
  }
  return (
    <form class="card stack" onSubmit={start} {...useDrop(({ files }) => open([...files]))}>
      <h2>
        <span class="step">2</span> Text
      </h2>
      <label class="field grows">
        Paste it here, or drop files: Word, XLIFF, PO, JSON, HTML, Markdown, subtitles or text
        <textarea
          rows={7}
          spellcheck={false}
          value={pasted.value}
          onInput={(event) => {
            pasted.value = event.currentTarget.value;
          }}
          {...inLanguage(pair.value[0])}
        />
      </label>
      <div class="row">
        <button type="submit" class="primary" disabled={!isChosen || pasted.value.trim() === ''}>
          Start translating
        </button>
        <FileButton label="Open files…" multiple onFiles={open} />
        {!isChosen && pasted.value !== '' && <span class="muted small">Choose the languages first.</span>}
      </div>
      {status}
      <ActionStatus action={pasting} />
    </form>
  );
}

function Documents() {
  const cards = useSignal<DocumentCard[]>([]);
  const action = useAction();
  const list = () =>
    action.run('Reading', async () => {
      cards.value = (await (await database()).getAll('documents')).sort((a, b) => b.created - a.created);
    });
  useEffect(() => {
    void list();
    return onNews(({ kind }) => kind === 'documents' && list());
  }, []);
  if (action.error.value) return <ActionStatus action={action} />;
  if (cards.value.length === 0) return null;
  return (
    <section class="stack">
      <h2>Your documents</h2>
      <ul class="card documents">
        {cards.value.map(({ id, name, languages, segmentCount, created }) => (
          <li key={id} class="row spread">
            <button type="button" class="document" onClick={() => reopen(id)}>
              {name}
              <span class="muted small">
                {languagesLabel(languages)} · {counted(segmentCount, 'segment')} ·{' '}
                {new Date(created).toLocaleDateString()}
              </span>
            </button>
            <RemoveButton
              name={name}
              warning="Its translations go with it."
              onRemove={() => action.run('Removing', () => removeWork(id))}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Start() {
  const isChosen = pair.value.every(Boolean);
  return (
    <div class="page">
      <header class="intro">
        <h1>
          Translate, with the next words <span class="ghost">already written</span>
        </h1>
        <p>The model runs on your own machine, and follows as you type. No text leaves this page.</p>
        <Sample />
      </header>
      <div class="steps">
        <Languages isChosen={isChosen} />
        <NewDocument isChosen={isChosen} />
      </div>
      <Documents />
      <Backup />
    </div>
  );
}
