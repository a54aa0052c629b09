// Adds to each result what the model said, and where it looked, after every earlier token of the sentence.

import { type Candidate, InputError, type Predictor, type Result, streamOf, type Token } from '@foreword/core';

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

/**
 * A prefix can be read otherwise than the whole: cut into other words, or from a stop inside a quotation
 * that is still open. Each weight goes to the one of `seen` in which its own token starts.
 */
function alignedMoment(prefix: Result, seen: readonly Token[]): Moment {
  const { best, attention } = momentOf(prefix);
  const aligned = attention.length > 0 ? seen.map(() => 0) : [];
  for (const [index, weight] of attention.entries()) {
    const start = seen[0]!.start! + prefix.tokens![index]!.start!;
    aligned[seen.findLastIndex((token) => token.start! <= start)]! += weight;
  }
  return { best, attention: aligned };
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
      const moments = earlier.map((prefix, index) => alignedMoment(prefix, tokens.slice(0, index + 1)));
      if (tokens.length > 0) result.history = [...moments, momentOf(result)];
    }
    return results;
  };
  return { ...predictor, predict, stream: () => streamOf(predict) };
}
