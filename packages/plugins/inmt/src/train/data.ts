// Turns the user's parallel data into examples, and says what had to be left out.

import { ForewordError, type TrainContext } from '@foreword/core';
import { type SentencePair, sentencePairs } from '@foreword/text';
import { type LanguagePair, type Specification, sourceIds } from '../settings.ts';
import { sharedWords, withStandIns } from './copying.ts';
import type { TrainOptions } from './options.ts';

/** Both sides end in their end id. */
export interface Example {
  source: number[];
  target: number[];
  /** Whether it has a name or number that both sides spell alike. */
  copies: boolean;
}

type Part = 'train' | 'dev';

/** With no dev data, one training pair in this many is held out, up to a limit. */
const HOLD_OUT_EVERY = 50;
const MOST_HELD_OUT = 1000;
const PAIRS_PER_REPORT = 1000;

export function parseLanguagePair(language: string): LanguagePair {
  const [, source, target] = /^([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?)$/i.exec(language) ?? [];
  if (!source || !target) {
    throw new ForewordError(`--language must be a pair, such as fr-en or pt_BR-en, not "${language}".`);
  }
  return [source, target];
}

export function encodePair(specification: Specification, [source, target]: SentencePair): Omit<Example, 'copies'> {
  return {
    source: sourceIds(specification, source),
    target: [...specification.target.encode(target), specification.network.endId],
  };
}

/** With a `stage`, it reports its progress. */
export async function* pairsOf(context: TrainContext, part: Part, stage?: string): AsyncGenerator<SentencePair> {
  const holdsOut = context.dev.length === 0;
  let done = 0;
  for await (const pair of sentencePairs(context[holdsOut ? 'train' : part], parseLanguagePair(context.language))) {
    context.signal.throwIfAborted();
    if (stage && done % PAIRS_PER_REPORT === 0) context.progress({ stage, done });
    const isHeldOut = ++done % HOLD_OUT_EVERY === 0 && done <= HOLD_OUT_EVERY * MOST_HELD_OUT;
    if (!holdsOut || isHeldOut === (part === 'dev')) yield pair;
  }
}

export async function* examplesOf(
  context: TrainContext<TrainOptions>,
  specification: Specification,
  part: Part,
): AsyncGenerator<Example> {
  const limit = Math.min(context.options.maxTokens, specification.network.maxPositions);
  const counts = { kept: 0, empty: 0, tooLong: 0 };
  for await (const pair of pairsOf(context, part)) {
    if (pair.some((side) => side.trim() === '')) {
      counts.empty++;
      continue;
    }
    const { source, target } = encodePair(specification, withStandIns(pair, specification.standIns));
    if (Math.max(source.length, target.length) > limit) {
      counts.tooLong++;
      continue;
    }
    counts.kept++;
    yield { source, target, copies: sharedWords(pair).length > 0 };
  }
  const origin = part === 'dev' && context.dev.length === 0 ? ', held out of the training data' : '';
  const message =
    `Read ${counts.kept} ${part} pairs${origin}. ` +
    `Left out ${counts.empty} with an empty side and ${counts.tooLong} of more than ${limit} subwords.`;
  context.log({ event: 'data', part, ...counts, message });
}
