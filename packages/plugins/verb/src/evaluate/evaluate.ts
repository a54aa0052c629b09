// Scores a verb model on whole sentences, by how often it names the final verb after seeing
// a share of the words before it. It knows nothing of networks, so any model can be compared.

import { corpusOption, type EvaluateContext, ForewordError, type Metrics } from '@foreword/core';
import type { Token } from '@foreword/text';
import { z } from 'zod';
import { readExamples } from '../examples/read.ts';
import { DEFAULT_THRESHOLD, type Stop, thresholdOption } from '../model/stopping.ts';
import type { Labelling } from '../settings.ts';
import { lengthsSeen } from '../shares.ts';
import { caseMarkersIn, hasCaseMarkers } from '../text/case-markers.ts';
import { readSynonyms } from '../text/synonyms.ts';
import { isPunctuation, loadWords, type Tokenizer } from '../text/tokens.ts';
import { type Commitment, type Guess, guessOf, Tally } from './tally.ts';

export interface VerbScorer extends Labelling {
  /** Most frequent in training first. */
  verbs: readonly string[];
  /** A row for each prefix. Column `i` is `verbs[i]`; two more follow, for other and none. */
  logProbabilities(prefixes: string[]): Promise<Float32Array[]>;
  /** Asked after each of the model's own tokens. Without it, the first verb as probable as the threshold is taken. */
  stopping?: { tokenize: Tokenizer; stop: Stop };
}

export const evaluateOptions = z.object({
  verbs: z
    .int()
    .positive()
    .optional()
    .describe("Keep sentences of 10 to 50 tokens that end in training's N most frequent verbs, and rank only those"),
  synonyms: corpusOption("Count a synonym of the sentence's verb as right, by this list"),
  threshold: thresholdOption,
  spoken: z.boolean().optional().describe('Show the model lower-cased text with no punctuation, as from speech'),
  byCase: z.boolean().optional().describe('Also give the accuracy by the last case marker seen'),
});

export type EvaluateOptions = z.output<typeof evaluateOptions>;

type Evaluation = Pick<EvaluateContext<EvaluateOptions>, 'corpora' | 'options' | 'signal' | 'progress'>;

/** The paper's sentence lengths, counting the verb and punctuation. */
const MIN_TOKENS = 10;
const MAX_TOKENS = 50;
/** Every prefix of a sentence is scored, so the work grows with the square of its length. */
const MAX_WORDS = 1000;
const PREFIXES_PER_BATCH = 4096;

/** One sentence to score. */
interface Question {
  /** The words before the verb, or all words if there is no verb. */
  words: Token[];
  /** The text up to the end of each, and up to each end of a token inside one. */
  prefixes: { text: string; word: number }[];
  /** The columns that count as right: none if the verb is not ranked. Undefined if there is no final verb. */
  answers: readonly number[] | undefined;
}

/** Blanks punctuation, so that offsets stay as they were. */
function asSpoken(text: string, words: readonly Token[]): string {
  const units = text.split('');
  for (const word of words) if (isPunctuation(word)) units.fill(' ', word.start, word.end);
  return units.join('');
}

/** `text` ends before the verb. */
function prefixesOf(text: string, words: readonly Token[], tokenize?: Tokenizer): Question['prefixes'] {
  const tokenEnds = tokenize?.(text).map(({ end }) => end) ?? [];
  return words.flatMap(({ start, end }, word) => {
    const inside = tokenEnds.filter((at) => at > start && at < Math.min(end, text.length));
    return [...inside, end].map((at) => ({ text: text.slice(0, at), word }));
  });
}

function firstCommitment(
  { tokenize, stop }: NonNullable<VerbScorer['stopping']>,
  { prefixes, answers = [] }: Question,
  rows: readonly Float32Array[],
): Commitment | undefined {
  for (const [index, { text, word }] of prefixes.entries()) {
    const verb = stop(tokenize(text), rows[index]!);
    if (verb !== undefined) return { word, right: answers.includes(verb) };
  }
  return undefined;
}

function firstProbableGuess(guesses: readonly Guess[], threshold = DEFAULT_THRESHOLD): Commitment | undefined {
  const word = guesses.findIndex(({ confidence }) => confidence >= threshold);
  return word < 0 ? undefined : { word, right: guesses[word]!.rank === 0 };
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
  const ranked = scorer.verbs.slice(0, options.verbs);
  if (ranked.length < (options.verbs ?? 0)) {
    throw new ForewordError(`--verbs is ${options.verbs}, but the model knows only ${ranked.length} verbs.`);
  }
  if (options.byCase && !hasCaseMarkers(language)) {
    throw new ForewordError(`--by-case knows the case markers of Japanese and German, not those of "${language}".`);
  }
  const columns = new Map(ranked.map((verb, column) => [verb, column]));
  const synonymSets = options.synonyms && (await readSynonyms(options.synonyms, ranked, language));
  const tokenize = await loadWords(language);
  const tally = new Tally();
  const sentences = { eligible: 0, covered: 0, majority: 0 };

  async function score(questions: Question[]): Promise<void> {
    const texts = questions.flatMap(({ prefixes }) => prefixes.map(({ text }) => text));
    const allRows = (await scorer.logProbabilities(texts)).values();
    for (const question of questions) {
      const { words, prefixes, answers } = question;
      const rows = prefixes.map(() => allRows.next().value!);
      const guesses = rows
        .filter((_, index) => prefixes[index]!.word !== prefixes[index + 1]?.word)
        .map((row) => guessOf(row, ranked.length, answers, asInPaper));
      const commitment = scorer.stopping
        ? firstCommitment(scorer.stopping, question, rows)
        : firstProbableGuess(guesses, options.threshold);
      const markers = lengthsSeen(words.length).map((length) =>
        options.byCase ? caseMarkersIn(words.slice(0, length), language).at(-1) : undefined,
      );
      tally.add({ guesses, markers, hasVerb: answers !== undefined, commitment });
    }
    progress({ stage: 'Scoring sentences', done: sentences.covered });
  }

  const waiting: Question[] = [];
  let waitingPrefixes = 0;
  // The paper has no particles.
  const labelling = { label: scorer.label, particles: scorer.particles && !asInPaper };
  for await (const { text, verb, verbStart } of readExamples(corpora, { language, signal, ...labelling })) {
    if (asInPaper && verb === undefined) continue;
    const all = tokenize(text);
    if (asInPaper && (all.length < MIN_TOKENS || all.length > MAX_TOKENS)) continue;
    if (all.length > MAX_WORDS) {
      throw new ForewordError(
        `The sentence "${text.slice(0, 20)}…" has ${all.length} words; the limit is ${MAX_WORDS}.`,
      );
    }
    const words = all.filter((word) => word.start < verbStart && !(options.spoken && isPunctuation(word)));
    if (words.length === 0) continue;
    const column = verb === undefined ? undefined : columns.get(verb);
    const answers = column === undefined ? [] : (synonymSets?.[column] ?? [column]);
    if (verb !== undefined) sentences.eligible++;
    if (column !== undefined) sentences.covered++;
    else if (asInPaper) continue;
    if (answers.includes(0)) sentences.majority++;

    const shown = options.spoken ? asSpoken(text, all) : text;
    const prefixes = prefixesOf(shown.slice(0, verbStart), words, scorer.stopping?.tokenize);
    waiting.push({
      words,
      prefixes: options.spoken ? prefixes.map(({ text, word }) => ({ text: text.toLowerCase(), word })) : prefixes,
      answers: verb === undefined ? undefined : answers,
    });
    waitingPrefixes += prefixes.length;
    if (waitingPrefixes < PREFIXES_PER_BATCH) continue;
    waitingPrefixes = 0;
    await score(waiting.splice(0));
  }
  if (waiting.length > 0) await score(waiting);

  const count = asInPaper ? sentences.covered : sentences.eligible;
  if (count === 0) {
    const wanted = asInPaper
      ? `has ${MIN_TOKENS} to ${MAX_TOKENS} tokens and ends in one of the ${ranked.length} most frequent verbs`
      : 'ends in a verb with a word before it';
    throw new ForewordError(
      `Nothing to score: no sentence in ${corpora.map(({ name }) => name).join(', ')} ${wanted}.`,
    );
  }
  return {
    ...tally.accuracy(),
    count,
    coverage: (100 * sentences.covered) / sentences.eligible,
    majority: (100 * sentences.majority) / count,
    ...tally.calibration(!asInPaper),
    ...tally.commitment(),
    ...tally.byCase(),
  };
}
