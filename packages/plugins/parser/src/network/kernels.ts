// The ops of head selection that core lacks.

import { defineKernel, type Tensor } from '@foreword/core';

const IS_SUM = 'index % params.outputColumns < params.outputColumns * 2u / 3u';
const gradient = (other: string) =>
  `outputGradient[index] * select(${other}[index], select(0.0, 1.0, output[index] > 0.0), ${IS_SUM})`;

/** Two tensors [pairs, width] -> a hidden layer. Most columns are rectified sums; the rest are products. */
export const joinPair = defineKernel({
  name: 'joinPair',
  inputs: ['dependent', 'head'],
  rowwise: true,
  forward: `let a = dependent[index]; let b = head[index]; output[index] = select(a * b, max(a + b, 0.0), ${IS_SUM});`,
  backward: {
    dependent: `dependentGradient[index] = ${gradient('head')};`,
    head: `headGradient[index] = ${gradient('dependent')};`,
  },
});

const padRows = defineKernel({
  name: 'padRows',
  inputs: ['values', 'sources', 'places'],
  shape: ({ sources }) => sources.shape,
  forward: 'output[index] = select(-1e30, values[u32(max(sources[index], 0.0))], sources[index] >= 0.0);',
  backward: { values: 'valuesGradient[index] = outputGradient[u32(places[index])];' },
});

/** values [sum of counts, 1] -> [counts.length, largest count]: a row for each run, with masked logits after it. */
export function asRows(values: Tensor, counts: readonly number[]): Tensor {
  const { gpu } = values;
  const columns = counts.reduce((most, count) => Math.max(most, count));
  const sources = new Float32Array(counts.length * columns).fill(-1);
  const places = new Float32Array(values.rows);
  let source = 0;
  for (const [row, count] of counts.entries()) {
    for (let place = row * columns; place < row * columns + count; place++) {
      sources[place] = source;
      places[source++] = place;
    }
  }
  return padRows({
    values,
    sources: gpu.upload(sources, [counts.length, columns]),
    places: gpu.upload(places, [values.rows]),
  });
}
