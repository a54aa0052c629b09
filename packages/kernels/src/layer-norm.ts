// Layer normalisation of the rows of input [rows, columns], with a gain and a bias [columns].
// RMS normalisation is the same without `centred`: it takes the mean to be zero, and has no bias.

import { template } from './kernel.ts';
import { byItem, byRow, cellType, EACH_CELL, type Layout } from './spread.ts';

/** The gain's and the bias's gradients are summed over this many rows at a time, and then over those parts. */
export const LAYER_NORM_PART_ROWS = 64;

/** `moments` [rows, 2] holds each row's mean and the reciprocal of its deviation. */
const STANDARDISED = `
fn standardised(row: u32, cell: u32) -> Cell {
  return (input[row * params.cells + cell] - moments[2u * row]) * moments[2u * row + 1u];
}`;

export const layerNormKernel = template((layout: Layout, centred: boolean) => {
  const read = `read ${cellType(layout)}` as const;
  return byRow(layout, {
    name: 'layerNorm',
    buffers: { input: read, gain: read, bias: read, output: `write ${cellType(layout)}`, moments: 'write f32' },
    uniforms: { epsilon: 'f32' },
    body: `
  // Summing distances from one of the values keeps the digits of a row that lies far from zero.
  let origin = largest(input[first]);
  var sum = 0.0;
  ${EACH_CELL} { sum += total(input[first + cell] - origin); }
  let mean = ${centred ? 'origin + laneSum(sum) / columns' : '0.0'};
  var squares = 0.0;
  ${EACH_CELL} {
    let centred = input[first + cell] - mean;
    squares += total(centred * centred);
  }
  let scale = inverseSqrt(laneSum(squares) / columns + params.epsilon);
  ${EACH_CELL} { output[first + cell] = (input[first + cell] - mean) * scale * gain[cell]${centred ? ' + bias[cell]' : ''}; }
  if (lane == 0u) {
    moments[2u * row] = mean;
    moments[2u * row + 1u] = scale;
  }`,
  });
});

export const layerNormBackwardKernel = template((layout: Layout, centred: boolean) => {
  const read = `read ${cellType(layout)}` as const;
  return byRow(layout, {
    name: 'layerNormBackward',
    buffers: {
      input: read,
      gain: read,
      moments: 'read f32',
      gradient: read,
      inputGradient: `write ${cellType(layout)}`,
    },
    uniforms: {},
    declarations: STANDARDISED,
    body: `
  var sum = 0.0;
  var product = 0.0;
  ${EACH_CELL} {
    let gained = gradient[first + cell] * gain[cell];
    sum += total(gained);
    product += total(gained * standardised(row, cell));
  }
  let throughMean = ${centred ? 'laneSum(sum) / columns' : '0.0'};
  let throughDeviation = laneSum(product) / columns;
  let scale = moments[2u * row + 1u];
  ${EACH_CELL} {
    let gained = gradient[first + cell] * gain[cell];
    inputGradient[first + cell] = scale * (gained - throughMean - standardised(row, cell) * throughDeviation);
  }`,
  });
});

/** gainParts and biasParts [parts, columns], for `sumPartsKernel` to finish. An item is one cell of a part. */
export const layerNormPartsKernel = template((layout: Layout) => {
  const [read, write] = [`read ${cellType(layout)}`, `write ${cellType(layout)}`] as const;
  return byItem(layout, {
    name: 'layerNormParts',
    buffers: { input: read, moments: 'read f32', gradient: read, gainParts: write, biasParts: write },
    uniforms: { rows: 'u32', cells: 'u32' },
    declarations: STANDARDISED,
    body: `
  let cell = index % params.cells;
  let start = index / params.cells * ${LAYER_NORM_PART_ROWS}u;
  var gainPart = Cell();
  var biasPart = Cell();
  for (var row = start; row < min(start + ${LAYER_NORM_PART_ROWS}u, params.rows); row++) {
    let incoming = gradient[row * params.cells + cell];
    gainPart += incoming * standardised(row, cell);
    biasPart += incoming;
  }
  gainParts[index] = gainPart;
  biasParts[index] = biasPart;`,
  });
});
