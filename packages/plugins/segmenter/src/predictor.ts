// The segmenter's side of the contract: text in, and out come the places where its sentences end.

import { type Input, type PredictOptions, type Predictor, type Result, refuseLongInput } from '@foreword/core';
import { writesSpaces } from '@foreword/text';
import { type Blocks, findBeginnings, isSure } from './ends.ts';
import type { Network } from './network.ts';
import { MARK, type Unit, unitsOf } from './units.ts';

export interface SegmenterResult extends Result {
  /** The offsets at which a sentence ends with no stop. The one candidate is the text with stops there. */
  ends: number[];
  /** Those near the end of the text at which one may have ended, as the next words will show. */
  possibleEnds: number[];
}

export interface Segmenter extends Predictor {
  predict(inputs: readonly Input[], options?: PredictOptions): Promise<SegmenterResult[]>;
  stream(): { update(input: Input, options?: PredictOptions): Promise<SegmenterResult>; dispose(): void };
}

/** In a text that has punctuation, only a longer run of units without any is searched. */
const TRUSTED_RUN = { spaced: 25, unspaced: 60 };
const POSSIBLE = 0.15;

function runsOf(text: string, language: string): Unit[][] {
  const marks = Array.from(text.matchAll(MARK), ({ index }) => index);
  const least = marks.length === 0 ? 1 : TRUSTED_RUN[writesSpaces(language) ? 'spaced' : 'unspaced'];
  return [...marks, text.length].flatMap((end, at) => {
    const start = at === 0 ? 0 : marks[at - 1]! + 1;
    const units = end - start > least ? unitsOf(text.slice(start, end), language, start) : [];
    return units.length > least ? [units] : [];
  });
}

export function segmenterPredictor(network: Network, threshold: number): Segmenter {
  const { language, lookahead } = network;
  const stop = writesSpaces(language) ? '.' : '。';

  async function predict(inputs: readonly Input[], { signal }: PredictOptions = {}, known?: Blocks) {
    signal?.throwIfAborted();
    for (const { text } of inputs) refuseLongInput(text);
    const runs = inputs.map(({ text }) => runsOf(text, language));
    const keys = runs.flat().map((units) => units.map(({ key }) => key));
    const { beginnings, blocks } = await findBeginnings(network, keys, known, signal);
    const found = beginnings.values();
    const results = inputs.map(({ text }, at): SegmenterResult => {
      const [ends, possibleEnds]: [number[], number[]] = [[], []];
      let score = 0;
      for (const units of runs[at]!) {
        for (const [before, probabilities] of found.next().value!.slice(1).entries()) {
          const [{ end }, probability] = [units[before]!, probabilities.at(-1)!];
          const isEnd = isSure(probabilities, network, threshold);
          if (isEnd) ends.push(end);
          else if (probabilities.length < lookahead && probability >= POSSIBLE) possibleEnds.push(end);
          score += Math.log(isEnd ? probability : 1 - probability);
        }
      }
      const stopped = [...ends, text.length].map((end, place) => text.slice(ends[place - 1] ?? 0, end)).join(stop);
      return { text, candidates: text.trim() === '' ? [] : [{ text: stopped, score }], ends, possibleEnds };
    });
    return { results, blocks };
  }

  return {
    defaultTop: 1,
    predict: async (inputs, options) => (await predict(inputs, options)).results,
    stream() {
      let last: Blocks | undefined;
      return {
        async update(input, options) {
          const { results, blocks } = await predict([input], options, last);
          last = blocks;
          return results[0]!;
        },
        dispose: () => last?.clear(),
      };
    },
    dispose: () => network.parameters.dispose(),
  };
}
