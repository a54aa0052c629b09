// The words that a head to come may have, each with the features that the re-ranker weighs.

import { Vocabulary } from '@foreword/text';
import type { Phrase } from '../text/phrases.ts';
import type { Associations } from './associations.ts';

/** The features, with the weights that give the network's own ranking and probabilities. */
export const UNTUNED = {
  /** The log-probability that the network gives the word in the slot, and on average in all the dependents' slots. */
  slot: 1,
  dependents: 0,
  /** How much more often than the network expects it followed the slot's own chunk, and the other dependents. */
  follows: 0,
  followsOthers: 0,
  followsNext: 0,
  count: 0,
  /** It has been heard already: as the head word of a dependent, or of another chunk. */
  isDependent: 0,
  isHeard: 0,
  /** The logarithm of its rank by frequency, and whether the network lacks it. */
  rarity: 0,
  isUnknown: 0,
  /** For the class of all words that are not listed: a constant, and their log-probability by the network. */
  isRest: 0,
  rest: 1,
};
export type RerankerWeights = typeof UNTUNED;
export const RERANKER_FEATURES = Object.keys(UNTUNED) as (keyof RerankerWeights)[];
const COLUMN = Object.fromEntries(RERANKER_FEATURES.map((name, column) => [name, column])) as RerankerWeights;

export interface Shortlist {
  words: string[];
  /** [words + 1, RERANKER_FEATURES.length]. The last row is for all other words. */
  features: Float32Array;
}

export interface Anticipation {
  phrases: readonly Phrase[];
  /** The chunks that depend on the head, and for each the network's probabilities by word id. */
  dependents: readonly number[];
  probabilities: readonly Float32Array[];
}

const FROM_NETWORK = 32;
/** The network's probability of an unknown word is taken to be spread over this many. */
const UNKNOWN_WORDS = 5000;
/** Added to a dependent's total, so that one seen once proves little. */
const SMOOTHING = 3;
const TINY = 1e-9;

function mostProbable(probabilities: Float32Array): number[] {
  const best: number[] = [];
  let floor = -1;
  for (let id = 1; id < probabilities.length; id++) {
    if (probabilities[id]! <= floor) continue;
    let place = Math.min(best.length, FROM_NETWORK - 1);
    for (; place > 0 && probabilities[best[place - 1]!]! < probabilities[id]!; place--) best[place] = best[place - 1]!;
    best[place] = id;
    if (best.length === FROM_NETWORK) floor = probabilities[best[FROM_NETWORK - 1]!]!;
  }
  return best;
}

export function shortlist(anticipation: Anticipation, vocabulary: Vocabulary, associations: Associations): Shortlist {
  const { phrases, dependents, probabilities } = anticipation;
  const followers = dependents.map((chunk) => associations.of(phrases[chunk]!));
  const heard = new Set(phrases.map(({ headWord }) => headWord));
  const own = probabilities.at(-1)!;
  const proposed = mostProbable(own).map((id) => vocabulary.key(id)!);
  const words = [...new Set([...proposed, ...followers.flatMap((of) => [...(of?.counts.keys() ?? [])]), ...heard])];
  const isNext = dependents.at(-1) === phrases.length - 1;

  const features = new Float32Array((words.length + 1) * RERANKER_FEATURES.length);
  let rest = 1;
  for (const [row, word] of words.entries()) {
    const id = vocabulary.id(word);
    const isUnknown = id === Vocabulary.UNKNOWN;
    const expected = (at: number) => probabilities[at]![id]! / (isUnknown ? UNKNOWN_WORDS : 1) + TINY;
    let [sum, follows, followsOthers, count, isDependent] = [0, 0, 0, 0, false];
    for (let at = 0; at < dependents.length; at++) {
      sum += expected(at);
      count = followers[at]?.counts.get(word) ?? 0;
      followsOthers = Math.max(followsOthers, follows);
      follows = count && Math.log1p(count / (followers[at]!.total + SMOOTHING) / expected(at));
      isDependent ||= phrases[dependents[at]!]!.headWord === word;
    }
    rest -= expected(dependents.length - 1);
    const first = row * RERANKER_FEATURES.length;
    features[first + COLUMN.slot] = Math.log(expected(dependents.length - 1));
    features[first + COLUMN.dependents] = Math.log(sum / dependents.length);
    features[first + COLUMN.follows] = follows;
    features[first + COLUMN.followsOthers] = followsOthers;
    features[first + COLUMN.followsNext] = isNext ? follows : 0;
    features[first + COLUMN.count] = Math.log1p(count);
    features[first + COLUMN.isDependent] = +isDependent;
    features[first + COLUMN.isHeard] = +heard.has(word);
    features[first + COLUMN.rarity] = Math.log(isUnknown ? vocabulary.size : id);
    features[first + COLUMN.isUnknown] = +isUnknown;
  }
  const last = words.length * RERANKER_FEATURES.length;
  features[last + COLUMN.isRest] = 1;
  features[last + COLUMN.rest] = Math.log(Math.max(rest, 1e-3));
  return { words, features };
}
