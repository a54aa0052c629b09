// A linear model over sparse binary features. An example has a few dozen, which cost less than a trip to the GPU.

export type LinearWeights = Float32Array | Float64Array | Int8Array | Int32Array;

/**
 * A feature is the index of its weight for label 0, and its weights for the other labels follow that one. If the
 * number of weights is a power of two, indices wrap round, so any hash is a feature. Features, loss and optimiser
 * are the caller's.
 */
export class LinearModel<Weights extends LinearWeights = LinearWeights> {
  readonly weights: Weights;
  readonly #scale: number;
  readonly #mask: number;

  /** `scale` is what one unit of a quantised weight is worth. */
  constructor(weights: Weights, scale = 1) {
    const { length } = weights;
    this.weights = weights;
    this.#scale = scale;
    this.#mask = (length & (length - 1)) === 0 ? length - 1 : -1;
  }

  /** The sum of the features' weights for a label. */
  score(features: Int32Array, label = 0): number {
    const { weights } = this;
    const mask = this.#mask;
    let sum = 0;
    for (let at = 0; at < features.length; at++) sum += weights[(features[at]! + label) & mask]!;
    return this.#scale * sum;
  }

  /** Adds `step` to each of those weights, which must be floats. */
  update(features: Int32Array, step: number, label = 0): void {
    const { weights } = this;
    const mask = this.#mask;
    for (let at = 0; at < features.length; at++) weights[(features[at]! + label) & mask]! += step;
  }
}
