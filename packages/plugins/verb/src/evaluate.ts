// Scores a verb model on whole sentences, by how often it names the final verb after seeing
// a share of the words before it. It knows nothing of networks, so any model can be compared.

import { type EvaluateContext, ForewordError, type Metrics, ModelError } from '@foreword/core';
import type { Token } from '@foreword/text';
import { z } from 'zod';
import { readExamples, type VerbExample } from './examples.ts';
import { loadTokenizer } from './tokens.ts';

export interface VerbScorer {
  /** Most frequent in training first. */
  verbs: readonly string[];
  /** A row for each prefix. Column `i` is `verbs[i]`; two more follow, for other and none. */
  logProbabilities(prefixes: string[]): Promise<Float32Array[]>;
}

export const evaluateOptions = z.object({
  verbs: z
    .int()
    .positive()
    .optional()
    .describe("Keep sentences of 10 to 50 tokens that end in training's N most frequent verbs, and rank only those"),
});

export type EvaluateOptions = z.output<typeof evaluateOptions>;

type Evaluation = Pick<EvaluateContext<EvaluateOptions>, 'corpora' | 'options' | 'signal' | 'progress'>;

/** Percentages of the words before the verb. */
export const SHARES_SEEN = [30, 50, 70, 90, 100];
const RANK_CUTOFFS = [1, 5];
/** The paper's sentence lengths, counting the verb and punctuation. */
const MIN_TOKENS = 10;
const MAX_TOKENS = 50;
const SENTENCES_PER_BATCH = 64;

/** One sentence to score: its prefix for each of `SHARES_SEEN`, and the column of its verb. */
interface Question {
  prefixes: string[];
  answer: number;
}

/** Empty if no word comes before the verb. */
function prefixesOf({ text, verbStart }: VerbExample, words: Token[]): string[] {
  const ends = words.filter(({ start }) => start < verbStart).map(({ end }) => Math.min(end, verbStart));
  if (ends.length === 0) return [];
  return SHARES_SEEN.map((share) => text.slice(0, ends[Math.ceil((share * ends.length) / 100) - 1]));
}

/** How many of the scores beat the answer's. A tie goes to the more frequent verb. */
function rankOf(scores: Float32Array, answer: number): number {
  if (scores.some(Number.isNaN)) throw new ModelError('The model gave a score that is not a number.');
  const target = scores[answer]!;
  return scores.filter((score, column) => score > target || (score === target && column < answer)).length;
}

/**
 * `count` is the number of sentences scored: those with a final verb and a word before it.
 * Without `verbs`, a verb that the model does not know counts as a miss; with it, the sentence is
 * left out. Either way, `coverage` is the share of verbs that are among those ranked.
 */
export async function evaluateVerbs(
  scorer: VerbScorer,
  { corpora, options, signal, progress }: Evaluation,
  language: string,
): Promise<Metrics> {
  const asInPaper = options.verbs !== undefined;
  const ranked = options.verbs ?? scorer.verbs.length;
  if (ranked > scorer.verbs.length) {
    throw new ForewordError(`--verbs is ${ranked}, but the model knows only ${scorer.verbs.length} verbs.`);
  }
  const columns = new Map(scorer.verbs.slice(0, ranked).map((verb, column) => [verb, column]));
  const tokenize = await loadTokenizer('word', language);
  const tallies = RANK_CUTOFFS.flatMap((cutoff) =>
    SHARES_SEEN.map((share, step) => ({ cutoff, share, step, hits: 0 })),
  );
  const sentences = { eligible: 0, covered: 0, majority: 0 };

  async function score(questions: Question[]): Promise<void> {
    const rows = await scorer.logProbabilities(questions.flatMap(({ prefixes }) => prefixes));
    for (const [index, { answer }] of questions.entries()) {
      const own = rows.slice(index * SHARES_SEEN.length, (index + 1) * SHARES_SEEN.length);
      const ranks = own.map((row) => rankOf(row.subarray(0, ranked), answer));
      for (const tally of tallies) if (ranks[tally.step]! < tally.cutoff) tally.hits++;
    }
    progress({ stage: 'Scoring sentences', done: sentences.covered });
  }

  const waiting: Question[] = [];
  for await (const example of readExamples(corpora, { language, signal })) {
    if (example.verb === undefined) continue;
    const words = tokenize(example.text);
    const prefixes = prefixesOf(example, words);
    if (prefixes.length === 0 || (asInPaper && (words.length < MIN_TOKENS || words.length > MAX_TOKENS))) continue;
    sentences.eligible++;
    const answer = columns.get(example.verb);
    if (answer === undefined) continue;
    sentences.covered++;
    if (answer === 0) sentences.majority++;
    if (waiting.push({ prefixes, answer }) === SENTENCES_PER_BATCH) await score(waiting.splice(0));
  }
  if (waiting.length > 0) await score(waiting);

  const count = asInPaper ? sentences.covered : sentences.eligible;
  if (count === 0) {
    const wanted = asInPaper
      ? `has ${MIN_TOKENS} to ${MAX_TOKENS} tokens and ends in one of the ${ranked} most frequent verbs`
      : 'ends in a verb with a word before it';
    throw new ForewordError(
      `Nothing to score: no sentence in ${corpora.map(({ name }) => name).join(', ')} ${wanted}.`,
    );
  }
  return {
    ...Object.fromEntries(tallies.map(({ cutoff, share, hits }) => [`top${cutoff}_${share}`, (100 * hits) / count])),
    count,
    coverage: (100 * sentences.covered) / sentences.eligible,
    majority: (100 * sentences.majority) / count,
  };
}
