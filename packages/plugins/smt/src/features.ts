// The features of the log-linear model, and the weights that tuning starts from.

export const STARTING_WEIGHTS = {
  /** Log probabilities of the three language models. */
  tupleLm: 0.35,
  targetLm: 0.3,
  posLm: 0.1,
  /** IBM model 1 of the target words given the source words, and the other way. */
  lexiconForward: 0.1,
  lexiconBackward: 0.15,
  /** Relative frequencies of the tuple given its source side, and given its target side. */
  direct: 0.15,
  inverse: 0.1,
  /** Relative frequency of the target verb form, given the classes and the source form. */
  instance: 0.3,
  /** Counts of target words, of tuples, of tuples with no target, and of source words that were copied. */
  wordBonus: 1,
  tupleBonus: 0,
  deletion: 0,
  copy: -1,
  /** One over each tuple's count in training. */
  rarity: 0,
  /** The words jumped over in the source. */
  distortion: -0.15,
  /** The log odds of the reordering patterns that were applied. */
  pattern: 0.3,
};

export type Feature = keyof typeof STARTING_WEIGHTS;
export type FeatureScores = Partial<Record<Feature, number>>;
export const FEATURES = Object.keys(STARTING_WEIGHTS) as Feature[];
/** A feature's place in a vector. */
export const PLACE = Object.fromEntries(FEATURES.map((name, place) => [name, place])) as Record<Feature, number>;

export const toVector = (scores: FeatureScores): Float64Array => Float64Array.from(FEATURES, (name) => scores[name] ?? 0);

export function named(vector: Float64Array, features: readonly Feature[]): FeatureScores {
  return Object.fromEntries(features.map((name) => [name, vector[PLACE[name]]!]));
}

export function dot(weights: Float64Array, values: Float64Array): number {
  let total = 0;
  for (let place = 0; place < weights.length; place++) total += weights[place]! * values[place]!;
  return total;
}
