// Scores anticipated head words as a listener's complementary responses, beside another system's continuations.

import { type Corpus, type EvaluateContext, ForewordError, InputError, type Metrics } from '@foreword/core';
import type { Parser } from '../parser.ts';
import { parserPredictor } from '../predictor.ts';
import type { EvaluateOptions } from '../settings.ts';
import { sentencesOf } from '../text/sentences.ts';
import { percent, TOPS } from './tally.ts';

interface Row {
  fields: string[];
  where: string;
}

/** Recall counts the responses that some predicted chunk matches, and precision the predicted chunks that match. */
class ResponseTally {
  readonly #counts = TOPS.map((top) => ({ top, responses: 0, found: 0, chunks: 0, matching: 0 }));

  /** `predicted` gives the words of each predicted chunk, when so many guesses are allowed. */
  add(word: string, predicted: (top: number) => string[][]): void {
    for (const counts of this.#counts) {
      const chunks = predicted(counts.top);
      const matching = chunks.filter((words) => words.includes(word)).length;
      counts.responses++;
      counts.found += Math.min(1, matching);
      counts.chunks += chunks.length;
      counts.matching += matching;
    }
  }

  metrics(name: string): Metrics {
    return Object.fromEntries([
      ...this.#counts.map(({ top, found, responses }) => [`${name}_recall_top${top}`, percent(found, responses)]),
      ...this.#counts.map(({ top, matching, chunks }) => [`${name}_precision_top${top}`, percent(matching, chunks)]),
    ]);
  }
}

async function readRows(corpora: readonly Corpus[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const corpus of corpora) {
    let number = 0;
    for await (const line of corpus) {
      const fields = line.split('\t').map((field) => field.trim());
      rows.push({
        fields: fields.slice(0, fields.findLastIndex(Boolean) + 1),
        where: `${corpus.name}, line ${++number}`,
      });
    }
  }
  return rows;
}

/** Pairs each prefix with the line of the same number among the continuations. Blank lines hold no prefix. */
async function readItems(corpora: readonly Corpus[], continuations: Corpus | undefined) {
  const [rows, others] = [await readRows(corpora), continuations && (await readRows([continuations]))];
  const used = (all: Row[]) => all.findLastIndex(({ fields }) => fields.length > 0) + 1;
  if (continuations && others && (others.length < used(rows) || used(others) > used(rows))) {
    throw new ForewordError(
      `There are ${used(rows)} lines of prefixes, but ${continuations.name} has ${others.length}.`,
    );
  }
  return rows.flatMap(({ fields, where }, index) => {
    const continued = others?.[index]?.fields ?? [];
    if (fields.length === 0 && continued.length === 0) return [];
    const [prefix, response] = fields;
    if (!prefix || !response || fields.length > 2) throw new ForewordError(`${where}: expected prefix<TAB>response.`);
    return { prefix, response, continued, where };
  });
}

export async function scoreResponses(parser: Parser, context: EvaluateContext<EvaluateOptions>): Promise<Metrics> {
  const { corpora, options, signal } = context;
  const items = await readItems(corpora, options.continuations);
  if (items.length === 0) throw new ForewordError('There is no response to score.');
  const predictor = parserPredictor(parser, options.confidence, () => {});
  const headWordsOf = (text: string) =>
    sentencesOf(text, true).flatMap((sentence) => parser.chunk(sentence.text).map(({ headWord }) => headWord));

  const [ours, theirs] = [new ResponseTally(), new ResponseTally()];
  const offers = { made: 0, right: 0 };
  for (const { prefix, response, continued, where } of items) {
    try {
      const word = headWordsOf(response).at(-1) ?? '';
      const [result] = await predictor.predict([{ text: prefix, complete: false }], { top: TOPS.length, signal });
      ours.add(word, (top) =>
        result!.anticipated.map(({ candidates }) => candidates.slice(0, top).map(({ text }) => text)),
      );
      offers.made += Number(result!.response !== undefined);
      offers.right += Number(result!.response?.text === word);
      // The i-th chunks of the continuations are the guesses at the i-th chunk to come.
      const guesses = continued.slice(0, TOPS.length).map(headWordsOf);
      theirs.add(word, (top) => {
        const allowed = guesses.slice(0, top);
        const length = Math.max(0, ...allowed.map((words) => words.length));
        return Array.from({ length }, (_, chunk) => allowed.flatMap((words) => words[chunk] ?? []));
      });
    } catch (error) {
      throw error instanceof InputError ? new ForewordError(`${where}: ${error.message}`) : error;
    }
  }
  return {
    ...ours.metrics('response'),
    ...(options.continuations && theirs.metrics('continuation')),
    offered: percent(offers.made, items.length),
    offered_precision: percent(offers.right, offers.made),
    responses: items.length,
  };
}
