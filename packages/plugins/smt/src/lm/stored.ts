// A language model as it is stored. An unpruned one keeps counts, which are nearly all 1, and is smoothed on loading.

import { z } from 'zod';
import { type Rows, startsOf } from '../data/rows.ts';
import { kneserNey, leftExtensions, prunedKneserNey } from './kneser-ney.ts';
import {
  assertIntact,
  childCounts,
  countNgrams,
  firstLevel,
  type Level,
  MAX_ORDER,
  type ScoredLevel,
} from './ngrams.ts';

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

function storeTrie(levels: readonly Level[]): Pick<StoredLanguageModel, 'size' | 'trie'> {
  let cousins: Int32Array = Int32Array.of(0, levels[0]!.symbols.length);
  const trie = levels.slice(1).map((level, n) => {
    const [{ contexts, suffixes }, shorter] = [level, levels[n]!];
    const steps = suffixes.map((suffix, ngram) => {
      const hasSibling = ngram > 0 && contexts[ngram - 1] === contexts[ngram];
      return suffix - (hasSibling ? suffixes[ngram - 1]! + 1 : cousins[shorter.suffixes[contexts[ngram]!]!]!);
    });
    const children = childCounts(shorter, level);
    cousins = startsOf(children);
    return { children, steps };
  });
  return { size: levels[0]!.symbols.length, trie };
}

/** `cousins` says where in `shorter` the children of each of its suffixes start. */
function loadLevel({ children, steps }: StoredLanguageModel['trie'][number], shorter: Level, cousins: Int32Array) {
  const { length } = steps;
  const [contexts, suffixes, symbols] = [new Int32Array(length), new Int32Array(length), new Int32Array(length)];
  assertIntact(children.length === shorter.symbols.length);
  let ngram = 0;
  for (let context = 0; context < children.length; context++) {
    const end = ngram + children[context]!;
    if (end === ngram) continue;
    assertIntact(end > ngram && end <= length);
    const uncle = shorter.suffixes[context]!;
    for (let next = cousins[uncle]!; ngram < end; ngram++) {
      const suffix = next + steps[ngram]!;
      assertIntact(suffix >= next && suffix < cousins[uncle + 1]!);
      contexts[ngram] = context;
      suffixes[ngram] = suffix;
      symbols[ngram] = shorter.symbols[suffix]!;
      next = suffix + 1;
    }
  }
  assertIntact(ngram === length);
  return { contexts, suffixes, symbols };
}

function loadTrie({ size, trie }: StoredLanguageModel): Level[] {
  const levels = [firstLevel(size)];
  for (const [n, stored] of trie.entries()) {
    levels.push(loadLevel(stored, levels[n]!, startsOf(trie[n - 1]?.children ?? Int32Array.of(size))));
  }
  return levels;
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
    assertIntact(trie.every(({ symbols }, n) => columns[n]?.length === symbols.length));
  }
  assertIntact(symbolOf?.every((symbol) => symbol >= 0 && symbol < size) ?? true);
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
