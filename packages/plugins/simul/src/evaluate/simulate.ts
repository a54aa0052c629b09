// Speaks test sentences to the interpreter word by word, and scores what it says and when.

import type { Context } from '@foreword/core';
import { bleuFor, corpusScore } from '@foreword/text';
import { allDone } from '../batcher.ts';
import { NOTHING_COMING } from '../futures.ts';
import { type Interpreter, interpreterOf, type Parts } from '../interpreter.ts';
import type { Policy } from '../policy.ts';
import type { TargetLanguage } from '../target.ts';
import { hear, NEW_TRANSCRIPT, translationOf } from '../transcript.ts';
import { type Latencies, meanLatencies, type Timing } from './latency.ts';
import type { TestSentence } from './test-set.ts';

export interface Run {
  policy: Policy;
  /** Anticipates the true verb, with certainty, until it is heard. */
  ceiling?: boolean;
}

export interface Instance extends Timing {
  /** With a space between words, as SimulEval reads it. */
  source: string;
  prediction: string;
  references: string[];
  /** Words that were shown and then taken back. */
  erased: number;
}

export type Scores = Latencies & Record<'bleu' | 'flicker', number>;

/** Each run's questions about this many sentences make a batch, and all runs share the answers. */
const SENTENCES_AT_ONCE = 64;

async function simulate(interpreter: Interpreter, { policy, ceiling }: Run, sentence: TestSentence): Promise<Instance> {
  const { source, target } = interpreter;
  const { verb } = sentence;
  const ends = source.wordEnds(sentence.source);
  const delays: number[] = [];
  let [transcript, erased] = [NEW_TRANSCRIPT, 0];
  let [committed, shown]: [string[], string[]] = [[], []];
  for (const [at, end] of ends.entries()) {
    const truth = verb && at < verb.after ? { futures: [{ text: verb.text, score: 0 }], none: 0 } : NOTHING_COMING;
    const anticipate = ceiling ? async () => truth : interpreter.anticipate;
    const input = { text: sentence.source.slice(0, end), complete: at === ends.length - 1 || undefined };
    transcript = await hear({ ...interpreter, policy, anticipate }, transcript, input, 'word');

    const now = translationOf(transcript, target.gap);
    const [words, showing] = [target.units(now.committed), target.units(now.committed + now.tentative)];
    // A word that gains an ending or a stop is complete only then.
    for (const [place, word] of words.entries()) if (word !== committed[place]) delays[place] = at + 1;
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

export function scoresOf(instances: readonly Instance[], { language }: TargetLanguage): Scores {
  const total = (count: (instance: Instance) => number) =>
    instances.reduce((sum, instance) => sum + count(instance), 0);
  const [predictions, references] = [instances.map((own) => own.prediction), instances.map((own) => own.references)];
  return {
    bleu: corpusScore(bleuFor(language), predictions, references),
    ...meanLatencies(instances),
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
): Promise<(Own & Scores)[]> {
  const instances = runs.map((): Instance[] => []);
  for await (const some of simulateRuns(context, parts, sentences, runs)) {
    for (const [run, own] of some.entries()) instances[run]!.push(...own);
  }
  return runs.map((run, at) => ({ ...run, ...scoresOf(instances[at]!, parts.target) }));
}
