// An open document: progress and filters above, the segments, and the tools beside them.

import { closestPair } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { languagesLabel } from '../languages.ts';
import { useModel } from '../models/use-model.tsx';
import { Problem } from '../ui/action.tsx';
import { counted, formatCount } from '../ui/format.ts';
import { findFlags } from './checks.ts';
import { Export } from './export.tsx';
import { Memories } from './memories.tsx';
import { chosenModel, ModelOffer } from './model-offer.tsx';
import { Segments } from './segments.tsx';
import { openDocumentId, type Work } from './work.ts';

const KEYS = [
  [['Tab'], 'Take a word'],
  [['→'], 'Take all'],
  [['↑', '↓'], 'Alternatives'],
  [['Enter'], 'Confirm and go on'],
  [['Alt', '↑', '↓'], 'Another segment'],
  [['Ctrl', ','], 'Next tag or number'],
  [['Ctrl', 'M'], 'Best match'],
  [['Esc'], 'Hide it, and free Tab'],
] as const;

const FILTERS: Record<string, (work: Work, index: number) => boolean> = {
  'All segments': () => true,
  'Not confirmed': ({ edits }, i) => !edits[i]!.peek().confirmed,
  Flagged: ({ edits, content: { segments }, card }, i) =>
    findFlags(segments[i]!, edits[i]!.peek().target, card.languages).length > 0,
};

/** A segment that stops fitting stays until the filter changes, so that none vanishes while it is being mended. */
function Filter({ work }: { work: Work }) {
  function apply(form: HTMLFormElement): void {
    const fields = new FormData(form);
    const fits = FILTERS[fields.get('filter') as string]!;
    const wanted = (fields.get('query') as string).toLowerCase();
    const has = (i: number) =>
      `${work.content.segments[i]!.source}\n${work.edits[i]!.peek().target}`.toLowerCase().includes(wanted);
    work.listed.value = [...work.edits.keys()].filter((i) => has(i) && fits(work, i));
  }
  function goToFirst(event: SubmitEvent): void {
    event.preventDefault();
    work.go(work.listed.value[0]);
  }
  return (
    <form class="row filter" onInput={(event) => apply(event.currentTarget)} onSubmit={goToFirst}>
      <input type="search" name="query" aria-label="Find in the segments" placeholder="Find" />
      <select name="filter" aria-label="Show">
        {Object.keys(FILTERS).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </form>
  );
}

function Totals({ work }: { work: Work }) {
  const { confirmed, characters } = work.totals.value;
  const keystrokesSaved = Math.max(0, work.totals.value.keystrokesSaved);
  const count = work.edits.length;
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

function Unsaved({ work }: { work: Work }) {
  const { size } = work.unsaved.value;
  useEffect(() => {
    const warn = (event: Event) => size > 0 && event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [size]);
  if (size === 0) return null;
  return (
    <Problem>
      <p>The browser could not store {counted(size, 'segment')}. Free some space, or export before you leave.</p>
      <button type="button" onClick={() => work.saveAgain()}>
        Try again
      </button>
    </Problem>
  );
}

export function Editor({ work }: { work: Work }) {
  const { name, languages } = work.card;
  const model = chosenModel(languages);
  const language = model?.pairs && closestPair(model, languages)?.join('-');
  const { ready, status } = useModel('translate', model?.key, { language });
  const showsTools = useSignal(false);
  function leave(): void {
    if (work.unsaved.value.size === 0 || confirm('Some changes are not stored. Leave them?')) openDocumentId.value = '';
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
        <Filter work={work} />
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
      </header>
      <aside class="tools" aria-label="Tools">
        <section class="stack">
          <h2>Model</h2>
          <ModelOffer languages={languages} asksAtOnce={false} />
        </section>
        <Memories languages={languages} />
        <Export work={work} />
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
      </aside>
      <div class="sheet">
        <div class="alerts">
          <Unsaved work={work} />
          {status}
        </div>
        <Segments work={work} model={ready} />
        <p id="field-help" hidden>
          Tab takes a word of the suggestion, and Enter confirms. To leave the field, press Escape and then Tab.
        </p>
      </div>
    </div>
  );
}
