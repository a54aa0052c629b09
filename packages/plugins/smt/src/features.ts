// The features of the log-linear model, and the weights that tuning starts from.

export const STARTING_WEIGHTS = {
  /** Log probabilities of the three language models. */
  tupleLm: 0.3,
  targetLm: 0.38,
  posLm: 0.1,
  /** IBM model 1 of the target words given the source words, and the other way. */
  lexiconForward: 0.03,
  lexiconBackward: 0.15,
  /** Relative frequencies of the tuple given its source side, and given its target side. */
  direct: 0,
  inverse: 0.2,
  /** The log probability of the entry given the source words around it. */
  context: 0.3,
  /** Relative frequency of the target verb form, given the classes and the source form. */
  instance: 0.3,
  /** Counts of target words, of tuples, of tuples with no target, and of source words that were copied. */
  wordBonus: 0.9,
  tupleBonus: -0.1,
  deletion: -0.1,
  copy: -0.5,
  /** One over each tuple's count in training. */
  rarity: -0.5,
  /** The words jumped over in the source. */
  distortion: -0.1,
  /** The log odds of the jumps, given the words at their ends. */
  jump: 0.25,
  /** The log odds of the reordering patterns that were applied. */
  pattern: 0.1,
};

export type Feature = keyof typeof STARTING_WEIGHTS;
export type FeatureScores = Partial<Record<Feature, number>>;
export const FEATURES = Object.keys(STARTING_WEIGHTS) as Feature[];
/** A feature's place in a vector. */
export const PLACE = Object.fromEntries(FEATURES.map((name, place) => [name, place])) as Record<Feature, number>;

export const toVector = (scores: FeatureScores): Float64Array =>
  Float64Array.from(FEATURES, (name) => scores[name] ?? 0);

export function named(vector: Float64Array, features: readonly Feature[]): FeatureScores {
  const scores: FeatureScores = {};
  for (const name of features) scores[name] = vector[PLACE[name]]!;
  return scores;
}

export function dot(weights: Float64Array, values: Float64Array): number {
  let total = 0;
  for (let place = 0; place < weights.length; place++) total += weights[place]! * values[place]!;
  return total;
}
