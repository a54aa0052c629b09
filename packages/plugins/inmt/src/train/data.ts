// Turns the user's parallel data into examples, and says what had to be left out.

import { type Corpus, ForewordError, type TrainContext } from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { isTmx, languagePair, parallelLines, type SentencePair, sentencePairs } from '@foreword/text';
import { type LanguagePair, type Specification, sourceIds } from '../settings.ts';
import { type Labelled, label, parseTags, reworded, tagSubwords } from '../tags/labels.ts';
import { sharedWords, withStandIns } from './copying.ts';
import type { TrainOptions } from './options.ts';

/** Both sides end in their end id. */
export interface Example {
  source: number[];
  target: number[];
  /** For a tagged model: one for each target subword but the end. */
  tags?: number[];
  /** Whether it has a name or number that both sides spell alike. */
  copies: boolean;
}

/** `labelled` is the target with its tags. */
interface Row {
  pair: SentencePair;
  labelled?: Labelled;
}

type Context = TrainContext<TrainOptions>;
type Part = 'train' | 'dev';

/** With no dev data, one training pair in this many is held out, up to a limit. */
const HOLD_OUT_EVERY = 50;
const MOST_HELD_OUT = 1000;
const PAIRS_PER_REPORT = 1000;
const TAGGED_AT_ONCE = 512;

/** `labelled` may differ from the pair's target in a few words. */
export function encodePair(specification: Specification, { pair, labelled }: Row): Omit<Example, 'copies'> {
  const { target, tags, languages, network } = specification;
  const source = sourceIds(specification, pair[0]);
  if (!tags || !labelled) return { source, target: [...target.encode(pair[1]), network.endId] };
  const tagged = tagSubwords(target, reworded(labelled, pair[1], languages[1]));
  // A line of invisible marks has subwords but no word to tag. It stays in, as it does for a plain model.
  const ids = tagged.tags.map((name) => tags.idOf(name) ?? tags.ids[0]!);
  return { source, target: [...tagged.tokens, network.endId], tags: ids };
}

export function fits({ network, targetPositions }: Specification, { source, target }: Omit<Example, 'copies'>) {
  return source.length <= network.maxPositions && target.length <= targetPositions;
}

async function* readRows(files: readonly Corpus[], languages: LanguagePair, tagFiles: boolean): AsyncGenerator<Row> {
  if (!tagFiles) {
    for await (const pair of sentencePairs(files, languages)) yield { pair };
    return;
  }
  if (files.length % 3 !== 0 || files.some(isTmx)) {
    throw new ForewordError('With --tag-files, files come in threes: source, target, tags. TMX has no tags.');
  }
  for (let i = 0; i < files.length; i += 3) {
    let number = 0;
    for await (const [source = '', target = '', tags = ''] of parallelLines(files.slice(i, i + 3))) {
      const place = `Line ${++number} of ${files[i + 2]!.name}`;
      yield { pair: [source, target], labelled: parseTags(target, tags, languages[1], place) };
    }
  }
}

/** With a `stage`, it reports its progress. */
export async function* rowsOf(context: Context, part: Part, stage?: string): AsyncGenerator<Row> {
  const holdsOut = context.dev.length === 0;
  const files = context[holdsOut ? 'train' : part];
  let done = 0;
  for await (const row of readRows(files, languagePair(context.language), context.options.tagFiles)) {
    context.signal.throwIfAborted();
    if (stage && done % PAIRS_PER_REPORT === 0) context.progress({ stage, done });
    const isHeldOut = ++done % HOLD_OUT_EVERY === 0 && done <= HOLD_OUT_EVERY * MOST_HELD_OUT;
    if (!holdsOut || isHeldOut === (part === 'dev')) yield row;
  }
}

/** A tagged model needs either a `tagger` or tag files. */
export async function* examplesOf(
  context: Context,
  specification: Specification,
  part: Part,
  tagger?: Tagger,
): AsyncGenerator<Example> {
  const limit = Math.min(context.options.maxTokens, specification.targetPositions);
  const counts = { kept: 0, empty: 0, tooLong: 0 };
  const waiting: (Row & { example: Example; seen: SentencePair })[] = [];

  async function* flush(): AsyncGenerator<Example> {
    const rows = waiting.splice(0);
    const targets = rows.map(({ pair }) => pair[1]);
    const labels = tagger ? await label(tagger, targets, context.signal) : rows.map(({ labelled }) => labelled);
    for (const [i, { example, seen }] of rows.entries()) {
      yield labels[i] ? { ...example, ...encodePair(specification, { pair: seen, labelled: labels[i] }) } : example;
    }
  }

  for await (const row of rowsOf(context, part)) {
    const { pair } = row;
    if (pair.some((side) => side.trim() === '') || row.labelled?.words.length === 0) {
      counts.empty++;
      continue;
    }
    const seen = withStandIns(pair, specification.standIns);
    const { source, target } = encodePair(specification, { pair: seen });
    if (Math.max(source.length, target.length) > limit) {
      counts.tooLong++;
      continue;
    }
    counts.kept++;
    waiting.push({ ...row, seen, example: { source, target, copies: sharedWords(pair).length > 0 } });
    if (waiting.length === TAGGED_AT_ONCE) yield* flush();
  }
  yield* flush();
  const origin = part === 'dev' && context.dev.length === 0 ? ', held out of the training data' : '';
  const message =
    `Read ${counts.kept} ${part} pairs${origin}. ` +
    `Left out ${counts.empty} with an empty side and ${counts.tooLong} of more than ${limit} subwords.`;
  context.log({ event: 'data', part, ...counts, message });
}
