// A language model as it is stored. An unpruned one keeps counts, which are nearly all 1, and is smoothed on loading.

import { ModelError } from '@foreword/core';
import { z } from 'zod';
import { lengthsOf, type Rows } from '../data/rows.ts';
import { kneserNey, leftExtensions, prunedKneserNey } from './kneser-ney.ts';
import { childStarts, countNgrams, firstLevel, type Level, MAX_ORDER, type ScoredLevel } from './ngrams.ts';

/** Any model of this many n-grams fits one GPU binding of 128 MiB. */
export const MAX_NGRAMS = 4_000_000;

export const integers = z.custom<Int32Array>((value) => value instanceof Int32Array);
const floats = z.custom<Float32Array>((value) => value instanceof Float32Array && value.every(Number.isFinite));

export const storedLanguageModel = z.object({
  size: z.int().min(3).max(MAX_NGRAMS),
  /**
   * From the bigrams on: the number of children of each n-gram before, and then each child's suffix. That is itself a
   * child of the context's suffix, so it is stored as the step from its last sibling among those: a small number.
   */
  trie: z.array(z.object({ children: integers, steps: integers })).max(MAX_ORDER - 1),
  values: z.union([
    z.object({ counts: z.array(integers) }),
    z.object({ logProbabilities: z.array(floats), backoffs: z.array(floats) }),
  ]),
  /** For a model from outside: its own symbol for each of the translator's. */
  symbolOf: integers.optional(),
});
export type StoredLanguageModel = z.output<typeof storedLanguageModel>;

export interface LanguageModel {
  levels: ScoredLevel[];
  symbolOf?: Int32Array;
}

/** For each n-gram of the last of `levels`, the first child of its suffix. */
function firstCousins(levels: readonly Level[]): Int32Array {
  const level = levels.at(-1)!;
  if (levels.length === 1) return level.suffixes;
  const starts = childStarts(levels.at(-2)!, level);
  return level.suffixes.map((suffix) => starts[suffix]!);
}

function storeTrie(levels: readonly Level[]): Pick<StoredLanguageModel, 'size' | 'trie'> {
  const trie = levels.slice(1).map((level, n) => {
    const { contexts, suffixes } = level;
    const cousins = firstCousins(levels.slice(0, n + 1));
    const steps = suffixes.map((suffix, ngram) => {
      const hasSibling = ngram > 0 && contexts[ngram - 1] === contexts[ngram];
      return suffix - (hasSibling ? suffixes[ngram - 1]! + 1 : cousins[contexts[ngram]!]!);
    });
    return { children: lengthsOf(childStarts(levels[n]!, level)), steps };
  });
  return { size: levels[0]!.symbols.length, trie };
}

function loadTrie({ size, trie }: StoredLanguageModel): Level[] {
  const levels = [firstLevel(size)];
  for (const { children, steps } of trie) {
    const [shorter, cousins] = [levels.at(-1)!, firstCousins(levels)];
    demand(children.length === cousins.length && children.every((count) => count >= 0));
    demand(children.reduce((sum, count) => sum + count, 0) === steps.length);
    const [contexts, suffixes] = [new Int32Array(steps.length), new Int32Array(steps.length)];
    for (let context = 0, ngram = 0; context < children.length; context++) {
      for (let left = children[context]!, next = cousins[context]!; left > 0; left--, ngram++) {
        contexts[ngram] = context;
        suffixes[ngram] = next + steps[ngram]!;
        next = suffixes[ngram]! + 1;
        demand(next > 0 && next <= cousins.length);
      }
    }
    levels.push({ contexts, suffixes, symbols: suffixes.map((suffix) => shorter.symbols[suffix]!) });
  }
  return levels;
}

function demand(holds: boolean): void {
  if (!holds) throw new ModelError('A language model is damaged: its tables do not fit together.');
}

export function storeScores({ levels, symbolOf }: LanguageModel): StoredLanguageModel {
  const logProbabilities = levels.map((level) => level.logProbabilities);
  return {
    ...storeTrie(levels),
    values: { logProbabilities, backoffs: levels.map((level) => level.backoffs) },
    symbolOf,
  };
}

export function trainLanguageModel(sentences: Rows, size: number, order: number, limit: number): StoredLanguageModel {
  const levels = countNgrams(sentences, size, order);
  if (levels.reduce((sum, { counts }) => sum + counts.length, 0) > limit) {
    return storeScores({ levels: prunedKneserNey(levels, limit) });
  }
  const counts = levels.map((level, n) =>
    leftExtensions(levels, n).map((extensions, ngram) => (extensions > 0 ? 0 : level.counts[ngram]!)),
  );
  return { ...storeTrie(levels), values: { counts } };
}

export function loadLanguageModel(stored: StoredLanguageModel): LanguageModel {
  const { values, symbolOf, size } = stored;
  const trie = loadTrie(stored);
  for (const columns of Object.values(values)) {
    demand(trie.every(({ symbols }, n) => columns[n]?.length === symbols.length));
  }
  demand(symbolOf?.every((symbol) => symbol >= 0 && symbol < size) ?? true);
  const levels =
    'counts' in values
      ? kneserNey(trie.map((level, n) => ({ ...level, counts: values.counts[n]! })))
      : trie.map((level, n) => ({
          ...level,
          logProbabilities: values.logProbabilities[n]!,
          backoffs: values.backoffs[n]!,
        }));
  return { levels, symbolOf };
}
