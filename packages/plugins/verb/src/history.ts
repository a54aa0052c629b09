// Adds to each result what the model said, and where it looked, after every earlier token of the sentence.

import { type Candidate, InputError, type Predictor, type Result } from '@foreword/core';

export interface Moment {
  best: Candidate | undefined;
  /** One weight for each token so far. Empty for a model without attention. */
  attention: number[];
}

export interface ResultWithHistory extends Result {
  /** One for each token; the last is the result itself. */
  history?: Moment[];
}

/** A history grows with the square of the sentence. */
const MAX_TOKENS = 300;

export function momentOf({ candidates, attention }: Result): Moment {
  return { best: candidates[0], attention: attention?.[0] ?? [] };
}

export function withHistory(predictor: Predictor): Predictor {
  const predict: Predictor['predict'] = async (inputs, options) => {
    const results: ResultWithHistory[] = await predictor.predict(inputs, options);
    for (const result of results) {
      const { text, tokens = [] } = result;
      if (tokens.length > MAX_TOKENS) {
        throw new InputError(`The sentence has ${tokens.length} tokens; with a history, the limit is ${MAX_TOKENS}.`);
      }
      const prefixes = tokens.slice(0, -1).map(({ end }) => ({ text: text.slice(tokens[0]!.start, end) }));
      const earlier = await predictor.predict(prefixes, { top: 1, signal: options?.signal });
      if (tokens.length > 0) result.history = [...earlier, result].map(momentOf);
    }
    return results;
  };
  return { ...predictor, predict, stream: () => streamOf(predict) };
}

/** A stream that reuses nothing. */
export function streamOf(predict: Predictor['predict']): ReturnType<Predictor['stream']> {
  return { update: async (input, options) => (await predict([input], options))[0]!, dispose() {} };
}
