// Turns the user's parallel data into examples, and says what had to be left out.

import type { TrainContext } from '@foreword/core';
import { languagePair } from '@foreword/text';
import type { Specification } from '../settings.ts';
import { sharedWords, withStandIns } from './copying.ts';
import { type Encoded, type Example, encodePair, type Kept, type Objective, type Row } from './objective.ts';
import type { TrainOptions } from './options.ts';

type Context = TrainContext<TrainOptions>;
type Part = 'train' | 'dev';

/** With no dev data, one training pair in this many is held out, up to a limit. */
const HOLD_OUT_EVERY = 50;
const MOST_HELD_OUT = 1000;
const PAIRS_PER_REPORT = 1000;
const EXAMPLES_AT_ONCE = 512;

export function fits({ network, targetPositions }: Specification, { source, target }: Encoded) {
  return source.length <= network.maxPositions && target.length <= targetPositions;
}

/** With a `stage`, it reports its progress. */
export async function* rowsOf(
  context: Context,
  { readRows }: Pick<Objective, 'readRows'>,
  part: Part,
  stage?: string,
): AsyncGenerator<Row> {
  const holdsOut = context.dev.length === 0;
  const files = context[holdsOut ? 'train' : part];
  let done = 0;
  for await (const row of readRows(files, languagePair(context.language))) {
    context.signal.throwIfAborted();
    if (stage && done % PAIRS_PER_REPORT === 0) context.progress({ stage, done });
    const isHeldOut = ++done % HOLD_OUT_EVERY === 0 && done <= HOLD_OUT_EVERY * MOST_HELD_OUT;
    if (!holdsOut || isHeldOut === (part === 'dev')) yield row;
  }
}

export async function* examplesOf(
  context: Context,
  objective: Objective,
  specification: Specification,
  part: Part,
): AsyncGenerator<Example> {
  const limit = Math.min(context.options.maxTokens, specification.targetPositions);
  const counts = { kept: 0, empty: 0, tooLong: 0 };
  const waiting: Kept[] = [];
  for await (const row of rowsOf(context, objective, part)) {
    const { pair } = row;
    if (row.isEmpty || pair.some((side) => side.trim() === '')) {
      counts.empty++;
      continue;
    }
    const seen = withStandIns(pair, specification.standIns);
    const { source, target } = encodePair(specification, seen);
    if (Math.max(source.length, target.length) > limit) {
      counts.tooLong++;
      continue;
    }
    counts.kept++;
    waiting.push({ row, seen, example: { source, target, copies: sharedWords(pair).length > 0 } });
    if (waiting.length === EXAMPLES_AT_ONCE) yield* await objective.examples(specification, waiting.splice(0));
  }
  yield* await objective.examples(specification, waiting);
  const origin = part === 'dev' && context.dev.length === 0 ? ', held out of the training data' : '';
  const message =
    `Read ${counts.kept} ${part} pairs${origin}. ` +
    `Left out ${counts.empty} with an empty side and ${counts.tooLong} of more than ${limit} subwords.`;
  context.log({ event: 'data', part, ...counts, message });
}
