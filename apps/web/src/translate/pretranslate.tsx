// Fills a document's empty rows in the background: from the memory where it has the very text, and else from the model.

import type { Progress } from '@foreword/core';
import { tagFault } from '@foreword/text';
import type { Edit } from '../database.ts';
import type { CallOptions } from '../jobs.ts';
import { BLANK } from '../rows.ts';
import { ActionStatus } from '../ui/action.tsx';
import { counted } from '../ui/format.ts';
import { desk, engine } from '../workers.ts';
import { modelChoice } from './model-offer.tsx';
import { isUnstarted, queryOf, type Row, repetitionKey, segmentOf } from './row.ts';
import type { Work } from './work.ts';

/** Larger batches are quicker, but the segment that is being typed waits for the one in hand. */
const BATCH_MS = 400;
const [FEWEST_ROWS, MOST_ROWS] = [2, 128];

/** By the index of the row. */
async function draftsFor(work: Work, rows: Row[], signal: AbortSignal): Promise<(Edit | undefined)[]> {
  const model = modelChoice(work.card.languages);
  const found = await desk('lookUp', [work.card, rows.map(queryOf), model !== undefined], { signal });
  const drafts = found.map(({ matches: [best] }, i): Edit | undefined =>
    best?.percent === 100 && !tagFault(best.target, rows[i]!.tags)
      ? { ...BLANK, target: best.target, origin: 'memory' }
      : undefined,
  );
  const asked = [...rows.keys()].filter((i) => !drafts[i]);
  if (!model || asked.length === 0) return drafts;
  const hints = {
    terms: asked.flatMap((i) => work.checker.termsOf(rows[i]!)),
    examples: asked.flatMap((i) => found[i]!.examples),
  };
  const segments = asked.map((i) => segmentOf(rows[i]!));
  const report = await engine('translateSegments', [model, segments, hints], { signal });
  for (const [at, translation] of report.translations.entries()) {
    const warnings = report.warnings.flatMap(({ segment, message }) => (segment === at ? message : []));
    const origin = translation?.machine ? 'machine' : 'memory';
    drafts[asked[at]!] = translation && { ...BLANK, target: translation.target, origin, warnings };
  }
  return drafts;
}

async function pretranslate(work: Work, { signal, onNews }: Required<CallOptions<Progress>>): Promise<void> {
  const repetitions = new Map<string, Row[]>();
  for (const row of work.rows.peek().filter(isUnstarted)) {
    const key = repetitionKey(row);
    if (!repetitions.get(key)?.push(row)) repetitions.set(key, [row]);
  }
  const groups = [...repetitions.values()];
  const total = groups.flat().length;
  // A draft must not land under the fingers.
  const isInUse = (row: Row) => row === work.active && document.activeElement?.matches('.segment textarea');
  const started = performance.now();
  let [done, filled, size] = [0, 0, 8];
  while (groups.length > 0 && !work.saver.isRemoved.peek()) {
    const batch = groups.splice(0, size);
    const asked = performance.now();
    const firsts = batch.map(([first]) => first!);
    const drafts = await draftsFor(work, firsts, signal);
    const fitting = Math.round((size * BATCH_MS) / (performance.now() - asked));
    size = Math.max(FEWEST_ROWS, Math.min(fitting, 2 * size, MOST_ROWS));
    const fills = batch.flatMap((rows, i) => rows.flatMap((row) => (drafts[i] ? [[row, drafts[i]] as const] : [])));
    if (!work.saver.isRemoved.peek()) filled += work.fill(fills.filter(([row]) => !isInUse(row)));
    done += batch.flat().length;
    const secondsLeft = ((performance.now() - started) / 1000) * (total / done - 1);
    onNews({ stage: 'Translating', done, total, secondsLeft });
  }
  const left = work.rows.peek().filter(isUnstarted).length;
  work.notice.value = `Filled in ${counted(filled, 'segment')}${left > 0 ? `, and left ${left} empty` : ''}.`;
}

export function Pretranslate({ work }: { work: Work }) {
  const action = work.pretranslation;
  function clear(): void {
    const drafts = work.rows.peek().filter(({ edit }) => edit.peek().origin === 'machine');
    work.change(drafts.map(({ start }) => [start, BLANK]));
    work.notice.value = `Cleared ${counted(drafts.length, 'machine draft')}.`;
  }
  return (
    <section class="stack">
      <h2>Whole document</h2>
      {!action.isRunning && (
        <div class="row even">
          <button type="button" onClick={() => action.run('Translating', (options) => pretranslate(work, options))}>
            Pre-translate
          </button>
          <button type="button" class="quiet" title="Those that you have not edited or confirmed" onClick={clear}>
            Clear its drafts
          </button>
        </div>
      )}
      <ActionStatus action={action} cancellable />
    </section>
  );
}
