// How other plugins use a segmenter.

import {
  type Context,
  type Input,
  ModelError,
  messageOf,
  NoSuchStarterError,
  type Predictor,
  type Result,
  refuseLongInput,
} from '@foreword/core';
import { baseLanguage, splitSentences } from '@foreword/text';
import { z } from 'zod';
import type { Segmenter, SegmenterResult } from './predictor.ts';
import { MARK } from './units.ts';

export const findEndsOption = z
  .boolean()
  .default(true)
  .describe('Find where sentences end in text that has no punctuation; --no-find-ends turns it off');

type Host = Pick<Context<{ findEnds?: boolean }>, 'loadDependency' | 'log' | 'options'>;

/**
 * The starter for the language, if there is one here. A model works without it, as it must offline.
 * If loading fails in any other way, its `user` is disposed of.
 */
export async function loadSegmenter(
  { loadDependency, log, options }: Host,
  language: string,
  user: { dispose(): void },
): Promise<Segmenter | undefined> {
  if (!options.findEnds) return undefined;
  try {
    return (await loadDependency(`segmenter-${baseLanguage(language)}`)) as Predictor as Segmenter;
  } catch (error) {
    if (!(error instanceof ModelError)) {
      user.dispose();
      throw error;
    }
    const message = `Sentences will end only at punctuation. ${messageOf(error)}`;
    if (!(error instanceof NoSuchStarterError)) log({ event: 'no-segmenter', message });
    return undefined;
  }
}

/** Only the end of a text is searched. Its start moves in steps, so that a stream's earlier work mostly holds. */
const TAIL = { least: 1000, step: 500 };

/** Where that end starts. A sentence with punctuation in it is known to be one, so it is never cut. */
function tailStart(text: string, language: string): number {
  const from = Math.floor((text.length - TAIL.least) / TAIL.step) * TAIL.step;
  if (from <= 0) return 0;
  const tail = text.slice(from);
  if (tail.search(MARK) >= 0 && splitSentences(tail, language).length < 2) return 0;
  return from + Math.max(0, tail.search(/(?<=\s)\S|[\p{sc=Hira}]/u));
}

/** For a predictor that reads only the last sentence: it is given only that, however long a stream's text has grown. */
export async function withLastSentence(predictor: Predictor, host: Host, language: string): Promise<Predictor> {
  const segmenter = await loadSegmenter(host, language, predictor);
  function tailOf(input: Input) {
    const from = tailStart(input.text, language);
    // A longer tail is one sentence.
    return { from, text: input.text.length - from > TAIL.least + TAIL.step ? '' : input.text.slice(from) };
  }
  const startOf = (tail: { from: number }, found?: SegmenterResult) => tail.from + (found?.ends.at(-1) ?? 0);
  const shortened = (input: Input, start: number) => ({ ...input, text: input.text.slice(start) });
  function restored(result: Result, { text }: Input, by: number): Result {
    const tokens = result.tokens?.map((token) => ({ ...token, start: token.start! + by, end: token.end! + by }));
    return { ...result, text, ...(tokens && { tokens }) };
  }

  return {
    ...predictor,
    async predict(inputs, options) {
      for (const { text } of inputs) refuseLongInput(text);
      const tails = inputs.map(tailOf);
      const found = await segmenter?.predict(tails, { signal: options?.signal });
      const starts = tails.map((tail, at) => startOf(tail, found?.[at]));
      const sentences = inputs.map((input, at) => shortened(input, starts[at]!));
      return (await predictor.predict(sentences, options)).map((result, at) =>
        restored(result, inputs[at]!, starts[at]!),
      );
    },
    stream() {
      const [inner, finder] = [predictor.stream(), segmenter?.stream()];
      return {
        async update(input, options) {
          const tail = tailOf(input);
          const start = startOf(tail, await finder?.update(tail, { signal: options?.signal }));
          return restored(await inner.update(shortened(input, start), options), input, start);
        },
        dispose() {
          inner.dispose();
          finder?.dispose();
        },
      };
    },
    dispose() {
      predictor.dispose();
      segmenter?.dispose();
    },
  };
}
