// Runs a predictor over a batch of lines, so that an input it refuses fails alone.

import { InputError, type PredictOptions, type Predictor, type Result } from '@foreword/core';
import type { FailedLine, InputLine } from './inputs.ts';

export type Answer = { line: number; result: Result } | FailedLine;

/** Yields answers in input order, in the groups in which they become ready. */
export type Answerer = (predictor: Predictor, batch: InputLine[], options: PredictOptions) => AsyncGenerator<Answer[]>;

/** One answer a line. A refused batch is halved until the refused lines stand alone. */
export const answerLines: Answerer = async function* (predictor, batch, options) {
  const inputs = batch.flatMap((item) => ('input' in item ? [item.input] : []));
  let results: Result[];
  try {
    results = inputs.length > 0 ? await predictor.predict(inputs, options) : [];
  } catch (error) {
    if (batch.length === 1 || !(error instanceof InputError)) {
      yield batch.map(({ line }) => refusal(line, error));
    } else {
      const half = batch.length >> 1;
      yield* answerLines(predictor, batch.slice(0, half), options);
      yield* answerLines(predictor, batch.slice(half), options);
    }
    return;
  }
  let next = 0;
  yield batch.map((item) => ('error' in item ? item : { line: item.line, result: results[next++] as Result }));
};

/** An answer for every prefix of every line, from one stream a line. */
export const answerPrefixes: Answerer = async function* (predictor, batch, options) {
  for (const item of batch) {
    if ('error' in item) {
      yield [item];
      continue;
    }
    const { line, input } = item;
    const stream = predictor.stream();
    try {
      for (const text of predictor.prefixes?.(input.text) ?? wordPrefixes(input.text)) {
        if (text === input.text) break;
        yield [{ line, result: await stream.update({ ...input, text, complete: false }, options) }];
      }
      yield [{ line, result: await stream.update(input, options) }];
    } catch (error) {
      yield [refusal(line, error)];
    } finally {
      stream.dispose();
    }
  }
};

function* wordPrefixes(text: string): Generator<string> {
  for (const word of text.matchAll(/\S+/g)) yield text.slice(0, word.index + word[0].length);
}

/** Throws any error that is not the line's own fault, such as a lost device. */
function refusal(line: number, error: unknown): FailedLine {
  if (!(error instanceof InputError)) throw error;
  return { line, error: error.message };
}
