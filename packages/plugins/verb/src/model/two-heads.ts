// The words just before a verb say much about it, and earlier ones little, but a listener does not know which
// they are. So one head names the verb if it comes next, another if it comes later, and a gate says which case holds.

import { add, defineKernel, initialisers, linearLayer, logSoftmax, type Parameters, type Tensor } from '@foreword/core';

/** The weight [4] that is set after training, and the places in it. The mixed scores are multiplied by 1 + `gain`. */
export const MIXTURE = { name: 'mixture', gain: 0, otherShift: 1, noneShift: 2, nextLogOdds: 3 } as const;

/** The heads' log probabilities [rows, classes] and the gate's logits [rows, 2] -> logits [rows, classes]. */
const mix = defineKernel({
  name: 'mixHeads',
  inputs: ['later', 'next', 'gate', 'mixture'],
  shape: ({ later }) => later.shape,
  forward: `
  let row = index / params.laterColumns;
  let fromEnd = params.laterColumns - index % params.laterColumns;
  let first = later[index];
  let second = next[index] + gate[2u * row + 1u] - gate[2u * row] + mixture[${MIXTURE.nextLogOdds}];
  let mixed = max(first, second) + log(1.0 + exp(-abs(first - second)));
  let shift = select(select(0.0, mixture[${MIXTURE.otherShift}], fromEnd == 2u), mixture[${MIXTURE.noneShift}], fromEnd == 1u);
  output[index] = (1.0 + mixture[${MIXTURE.gain}]) * mixed + shift;`,
});

/** Each head changes the features [rows, width] for the one output layer, `classify`. */
export function twoHeads(parameters: Parameters, width: number, classify: (features: Tensor) => Tensor) {
  const head = (name: string) => {
    const layer = linearLayer(parameters, name, { input: width, output: width, activation: 'gelu' });
    return (features: Tensor) => add(features, layer(features));
  };
  const [later, next] = [head('laterHead'), head('nextHead')];
  /** Logits for later and next. */
  const gate = linearLayer(parameters, 'gate', { input: width, output: 2 });
  const mixture = parameters.add(MIXTURE.name, [4], initialisers.constant(0));
  const logits = (features: Tensor) =>
    mix({
      later: logSoftmax(classify(later(features))),
      next: logSoftmax(classify(next(features))),
      gate: gate(features),
      mixture,
    });
  return { later, next, gate, logits };
}
