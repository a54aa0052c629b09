// An open document: progress and search above, the segments, and the tools beside them.

import { useSignal } from '@preact/signals';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { languagesLabel } from '../languages.ts';
import { useModel } from '../models/use-model.tsx';
import { formatCount } from '../ui/format.ts';
import { Backup } from './backup.tsx';
import { COMMANDS, Commands } from './commands.tsx';
import { Export } from './export.tsx';
import { Find, Replace } from './find.tsx';
import { Glossaries } from './glossaries.tsx';
import { Memories } from './memories.tsx';
import { ModelOffer, modelChoice } from './model-offer.tsx';
import { openDocumentId } from './open-work.ts';
import { Pretranslate } from './pretranslate.tsx';
import { Segments } from './segments.tsx';
import type { Work } from './work.ts';

const KEYS: [keys: string[], meaning: string][] = [
  [['Tab'], 'Take a word'],
  [['→'], 'Take all'],
  [['↑', '↓'], 'Alternatives'],
  [['Esc'], 'Hide it, and free Tab'],
  [['Enter'], 'Confirm and go on'],
  [['Alt', '↑', '↓'], 'Another segment'],
  [['Ctrl', ','], 'Next tag, number or term'],
  [['Ctrl', 'M'], 'Best match'],
  ...COMMANDS.map(({ chords, label }): [string[], string] => [chords[0]!.split('+'), label]),
];
const NOTICE_MS = 8000;

function Totals({ work }: { work: Work }) {
  const { confirmed, characters } = work.totals.value;
  const keystrokesSaved = Math.max(0, work.totals.value.keystrokesSaved);
  const count = work.rows.value.length;
  return (
    <div class="totals">
      <p>
        <b>{formatCount(confirmed)}</b> of {formatCount(count)} confirmed
      </p>
      <p>
        <b>{formatCount(keystrokesSaved)}</b> {keystrokesSaved === 1 ? 'keystroke' : 'keystrokes'} saved
        {characters > 0 && ` (${Math.round((100 * keystrokesSaved) / characters)}%)`}
      </p>
      <progress aria-label="Confirmed segments" max={count} value={confirmed} />
    </div>
  );
}

function Notice({ work: { notice } }: { work: Work }) {
  const text = notice.value;
  useEffect(() => {
    const timer = setTimeout(() => {
      notice.value = undefined;
    }, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <p class="small" role="status">
      {text}
    </p>
  );
}

function Keys() {
  return (
    <section class="stack keys">
      <h2>Keys</h2>
      <dl>
        {KEYS.map(([keys, meaning]) => (
          <div key={meaning}>
            <dt>{meaning}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function Editor({ work }: { work: Work }) {
  const { name, languages, isSample } = work.card;
  const { key, language } = modelChoice(languages) ?? {};
  const { ready, status } = useModel('translate', key, { language });
  const showsTools = useSignal(false);
  useLayoutEffect(() => {
    if (work.listing.rows.peek().includes(work.active)) work.go(work.active);
  }, []);
  function leave(): void {
    openDocumentId.value = '';
    scrollTo(0, 0);
  }
  return (
    <div class="editor" data-tools={showsTools.value || undefined}>
      <header class="document-bar">
        <button type="button" class="quiet back" aria-label="All documents" onClick={leave}>
          ←
        </button>
        <div class="title">
          <h1>{name}</h1>
          <p class="muted small">{languagesLabel(languages)}</p>
        </div>
        <Totals work={work} />
        <Find work={work} />
        <button
          type="button"
          class="tools-switch"
          aria-expanded={showsTools.value}
          onClick={() => {
            showsTools.value = !showsTools.value;
            scrollTo(0, 0);
          }}
        >
          Tools
        </button>
        <Replace work={work} />
      </header>
      <aside class="tools" aria-label="Tools">
        <Export work={work} />
        <Pretranslate work={work} />
        <Memories languages={languages} />
        <Glossaries languages={languages} />
        <section class="stack">
          <h2>Model</h2>
          <ModelOffer languages={languages} asksAtOnce={false} />
        </section>
        <Keys />
        <Backup />
      </aside>
      <div class="sheet">
        <div class="alerts">
          {status}
          <Notice work={work} />
        </div>
        {isSample && (
          <p class="notice">
            The grey words are the model's. Take them word by word or all at once, or type your own and watch it follow.
          </p>
        )}
        {work.document.content.notes.map((note, i) => (
          <p key={i} class="notice" dir="auto">
            {note}
          </p>
        ))}
        <Segments work={work} model={ready} />
        <p id="field-help" hidden>
          Tab takes a word of the suggestion, and Enter confirms. To leave the field, press Escape and then Tab.
        </p>
      </div>
      <Commands work={work} />
    </div>
  );
}
