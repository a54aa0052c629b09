// Speaks test sentences to the interpreter word by word, and scores what it says and when.

import type { Context } from '@foreword/core';
import { bleuFor, corpusScore, type Metric } from '@foreword/text';
import { allDone } from '../batcher.ts';
import { NOTHING_COMING } from '../futures.ts';
import { type Interpreter, interpreterOf, type Parts } from '../interpreter.ts';
import type { Policy } from '../policy.ts';
import { NO_SENTENCES, resultOf, tallied } from '../result.ts';
import type { TargetLanguage } from '../target.ts';
import { hear, NEW_TRANSCRIPT } from '../transcript.ts';
import { type Latencies, meanLatencies, type Timing } from './latency.ts';
import type { TestSentence } from './test-set.ts';

export interface Run {
  policy: Policy;
  /** Anticipates the true verb, with certainty, until it is heard. */
  ceiling?: boolean;
  neverCorrects?: boolean;
}

export interface Instance extends Timing {
  /** With a space between words, as SimulEval reads it. */
  source: string;
  prediction: string;
  references: string[];
  /** Words that were shown and then taken back. */
  erased: number;
  isCorrected: boolean;
}

export type Scores = Latencies & Record<'bleu' | 'flicker' | 'corrected', number>;

/** Each run's questions about this many sentences make a batch, and all runs share the answers. */
const SENTENCES_AT_ONCE = 64;

async function simulate(
  interpreter: Interpreter,
  { policy, ceiling, neverCorrects }: Run,
  sentence: TestSentence,
): Promise<Instance> {
  const { source, target } = interpreter;
  const { verb } = sentence;
  const ends = source.wordEnds(sentence.source);
  const delays: number[] = [];
  let [transcript, erased, isCorrected] = [NEW_TRANSCRIPT, 0, false];
  let [committed, shown]: [string[], string[]] = [[], []];
  for (const [at, end] of ends.entries()) {
    const truth = verb && at < verb.after ? { futures: [{ text: verb.text, score: 0 }], none: 0 } : NOTHING_COMING;
    const anticipate = ceiling ? async () => truth : interpreter.anticipate;
    const input = { text: sentence.source.slice(0, end), complete: at === ends.length - 1 || undefined };
    transcript = await hear({ ...interpreter, policy, anticipate, neverCorrects }, transcript, input, 'word');

    const { candidates, corrections } = resultOf(interpreter, input.text, NO_SENTENCES, transcript);
    const { right } = tallied(interpreter, NO_SENTENCES, [...transcript.finished, transcript.shown]);
    const [words, showing] = [target.units(right), target.units(candidates[0]?.text ?? '')];
    // A word that gains an ending or a stop is complete only then. A corrected word is late, and so are all after it.
    const firstNew = words.findIndex((word, place) => word !== committed[place]);
    delays.length = words.length;
    if (firstNew >= 0) delays.fill(at + 1, firstNew);
    isCorrected ||= corrections !== undefined;
    const changed = shown.findIndex((word, place) => !target.continues(showing[place] ?? '', word));
    if (changed >= 0) erased += shown.length - changed;
    [committed, shown] = [words, showing];
  }
  const references = sentence.references.map((text) => target.units(text).join(target.gap));
  return {
    source: ends.map((end, at) => sentence.source.slice(ends[at - 1] ?? 0, end).trim()).join(' '),
    prediction: committed.join(target.gap),
    references,
    delays,
    erased,
    isCorrected,
    sourceLength: ends.length,
    referenceLength: Math.max(1, target.units(references[0]!).length),
  };
}

/** Yields, for some sentences at a time, their instances in each of the runs. */
export async function* simulateRuns(
  { signal, progress }: Pick<Context, 'signal' | 'progress'>,
  parts: Parts,
  sentences: readonly TestSentence[],
  runs: readonly Run[],
): AsyncGenerator<Instance[][]> {
  for (let done = 0; done < sentences.length; done += SENTENCES_AT_ONCE) {
    progress({ stage: 'Interpreting', done, total: sentences.length });
    const interpreter = interpreterOf(parts, signal);
    const some = sentences.slice(done, done + SENTENCES_AT_ONCE);
    yield await allDone(runs.map((run) => allDone(some.map((sentence) => simulate(interpreter, run, sentence)))));
  }
}

export function bleuOf({ language }: TargetLanguage, ignoresCase = false): Metric {
  const bleu = bleuFor(language);
  const folded = (text: string) => (ignoresCase ? text.toLowerCase() : text);
  return { ...bleu, statistics: (text, references) => bleu.statistics(folded(text), references.map(folded)) };
}

export function scoresOf(instances: readonly Instance[], bleu: Metric): Scores {
  const total = (count: (instance: Instance) => number) =>
    instances.reduce((sum, instance) => sum + count(instance), 0);
  const [predictions, references] = [instances.map((own) => own.prediction), instances.map((own) => own.references)];
  return {
    bleu: corpusScore(bleu, predictions, references),
    ...meanLatencies(instances),
    corrected: (100 * total(({ isCorrected }) => Number(isCorrected))) / instances.length,
    flicker:
      total(({ erased }) => erased) /
      Math.max(
        1,
        total(({ delays }) => delays.length),
      ),
  };
}

export async function scoreRuns<Own extends Run>(
  context: Pick<Context, 'signal' | 'progress'>,
  parts: Parts,
  sentences: readonly TestSentence[],
  runs: readonly Own[],
  bleu = bleuOf(parts.target),
): Promise<(Own & Scores & { instances: Instance[] })[]> {
  const instances = runs.map((): Instance[] => []);
  for await (const some of simulateRuns(context, parts, sentences, runs)) {
    for (const [run, own] of some.entries()) instances[run]!.push(...own);
  }
  return runs.map((run, at) => ({ ...run, ...scoresOf(instances[at]!, bleu), instances: instances[at]! }));
}
