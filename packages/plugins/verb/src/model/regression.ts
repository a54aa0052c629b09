// The paper's baselines: the logistic regression of Grissom II et al. (2016), and the most frequent verb, which is
// a regression with no features. A prefix has a few dozen of the features, so both run on the CPU, row by row.

import { LinearModel, logSumExp, ModelError, type Weights } from '@foreword/core';
import { type Token, Vocabulary } from '@foreword/text';
import { caseMarkersIn } from '../text/case-markers.ts';

/** Token unigrams and bigrams, case marker bigrams and the last case marker; also the last one and two tokens. */
export function featuresOf(tokens: readonly Token[], language: string): string[] {
  const keys = tokens.map(({ key }) => key);
  const markers = caseMarkersIn(tokens, language);
  const pairs = (items: string[]) => items.slice(1).map((item, index) => `${items[index]} ${item}`);
  return [
    ...new Set([
      ...[...keys, ...pairs(keys)].map((gram) => `w ${gram}`),
      ...pairs(markers).map((pair) => `c ${pair}`),
      `C ${markers.at(-1) ?? ''}`,
      `W ${keys.at(-1)}`,
      `B ${keys.slice(-2).join(' ')}`,
    ]),
  ];
}

export class Regression {
  /** [features, classes]. The row of the unknown feature stays zero. */
  readonly #model: LinearModel<Float32Array>;
  readonly bias: Float32Array;
  /** AdaGrad's sum of squared gradients, for each weight of the table. Made by the first update. */
  #squares: Float32Array | undefined;

  constructor({ tokens, classes }: { tokens: number; classes: number }, weights?: Weights) {
    const stored = (name: string, size: number) => {
      const data = weights ? weights.get(name)?.data : new Float32Array(size);
      if (data?.length !== size) throw new ModelError(`The model's weight "${name}" does not fit its vocabularies.`);
      return data;
    };
    this.#model = new LinearModel(stored('output.weight', tokens * classes));
    this.bias = stored('output.bias', classes);
  }

  /** A copy. */
  get weights(): Weights {
    const [table, classes] = [this.#model.weights, this.bias.length];
    return new Map([
      ['output.weight', { shape: [table.length / classes, classes], data: table.slice() }],
      ['output.bias', { shape: [classes], data: this.bias.slice() }],
    ]);
  }

  logProbabilities(features: ArrayLike<number>): Float32Array {
    const rows = Int32Array.from(features, (feature) => feature * this.bias.length);
    const logits = this.bias.map((bias, label) => bias + this.#model.score(rows, label));
    const normaliser = logSumExp(logits);
    return logits.map((logit) => logit - normaliser);
  }

  /** One AdaGrad step on the table. The bias stays at the classes' log frequencies. */
  update(features: ArrayLike<number>, label: number, learningRate: number): void {
    const table = this.#model.weights;
    // Starting from 1, not 0, keeps a feature's first few sightings from moving the weights of all classes alike.
    this.#squares ??= new Float32Array(table.length).fill(1);
    const squares = this.#squares;
    const gradient = this.logProbabilities(features).map(Math.exp);
    gradient[label]! -= 1;
    const classes = gradient.length;
    for (let at = 0; at < features.length; at++) {
      if (features[at] === Vocabulary.UNKNOWN) continue;
      for (let column = 0, cell = features[at]! * classes; column < classes; column++, cell++) {
        const slope = gradient[column]!;
        squares[cell]! += slope * slope;
        table[cell]! -= (learningRate * slope) / Math.sqrt(squares[cell]!);
      }
    }
  }
}
