// Softmax, log-softmax and cross-entropy over the rows of logits [rows, classes].

import { template, unroll } from './kernel.ts';
import { byRow, cellType, EACH_CELL, type Layout } from './spread.ts';

/** A loop of an online softmax that takes `count` cells a turn. They share one rescaling, and their loads overlap. */
function absorbCells(count: number): string {
  return `
  for (; next + ${count - 1}u * LANES < params.cells; next += ${count}u * LANES) {
    ${unroll(count, (at) => `let logit${at} = logits[first + next + ${at}u * LANES];`)}
    var maxima = Cell(runningMax);
    ${unroll(count, (at) => `maxima = max(maxima, logit${at});`)}
    let raised = largest(maxima);
    denominator = denominator * exp(runningMax - raised) + total(${unroll(count, (at) => `exp(logit${at} - raised)`, ' + ')});
    runningMax = raised;
    spread += total(${unroll(count, (at) => `(logit${at} - origin)`, ' + ')});
  }`;
}

/**
 * Reads a row once, and defines `rowMax` (its largest logit), `logDenominator` (the log of the sum of exp(logit - rowMax)) and
 * `spread` (this lane's part of the sum of logit - origin). Sums of distances keep their digits far from zero.
 */
const NORMALISE = `
  let origin = largest(logits[first]);
  var runningMax = origin;
  var denominator = 0.0;
  var spread = 0.0;
  var next = lane;${absorbCells(4)}${absorbCells(1)}
  let rowMax = laneMax(runningMax);
  let logDenominator = log(laneSum(denominator * exp(runningMax - rowMax)));`;

export const softmaxKernel = template((layout: Layout, log: boolean) =>
  byRow(layout, {
    name: log ? 'logSoftmax' : 'softmax',
    buffers: { logits: `read ${cellType(layout)}`, output: `write ${cellType(layout)}` },
    uniforms: {},
    body: `${NORMALISE}
  ${EACH_CELL} { output[first + cell] = ${log ? '' : 'exp'}((logits[first + cell] - rowMax) - logDenominator); }`,
  }),
);

export const softmaxBackwardKernel = template((layout: Layout, log: boolean) => {
  const cell = cellType(layout);
  return byRow(layout, {
    name: log ? 'logSoftmaxBackward' : 'softmaxBackward',
    buffers: { output: `read ${cell}`, gradient: `read ${cell}`, logitsGradient: `write ${cell}` },
    uniforms: {},
    declarations: `
fn probability(at: u32) -> Cell { return ${log ? 'exp(output[at])' : 'output[at]'}; }
fn byLogProbability(at: u32) -> Cell { return ${log ? 'gradient[at]' : 'gradient[at] * output[at]'}; }`,
    body: `
  var part = 0.0;
  ${EACH_CELL} { part += total(byLogProbability(first + cell)); }
  let sum = laneSum(part);
  ${EACH_CELL} { logitsGradient[first + cell] = byLogProbability(first + cell) - probability(first + cell) * sum; }`,
  });
});

/** losses [rows], and normalisers [rows, 2] for the backward pass. The probabilities are never stored. */
export const crossEntropyKernel = template((layout: Layout) =>
  byRow(layout, {
    name: 'crossEntropy',
    buffers: {
      logits: `read ${cellType(layout)}`,
      targets: 'read u32',
      weights: 'read f32',
      losses: 'write f32',
      normalisers: 'write f32',
    },
    uniforms: { smoothing: 'f32' },
    body: `${NORMALISE}
  let wanted = targets[row];
  var shortfall = rowMax - component(logits[first + wanted / CELL_SIZE], wanted);
  // A branch, because the sum of masked logits can overflow, and zero times that is not zero.
  if (params.smoothing > 0.0) {
    let meanShortfall = (rowMax - origin) - laneSum(spread) / columns;
    shortfall = (1.0 - params.smoothing) * shortfall + params.smoothing * meanShortfall;
  }
  if (lane == 0u) {
    losses[row] = weights[row] * (shortfall + logDenominator);
    normalisers[2u * row] = rowMax;
    normalisers[2u * row + 1u] = logDenominator;
  }`,
  }),
);

export const crossEntropyBackwardKernel = template((layout: Layout) =>
  byRow(layout, {
    name: 'crossEntropyBackward',
    buffers: {
      logits: `read ${cellType(layout)}`,
      targets: 'read u32',
      weights: 'read f32',
      normalisers: 'read f32',
      gradient: 'read f32',
      logitsGradient: `write ${cellType(layout)}`,
    },
    uniforms: { smoothing: 'f32' },
    body: `
  let wanted = targets[row];
  let rowMax = normalisers[2u * row];
  let logDenominator = normalisers[2u * row + 1u];
  let scale = weights[row] * gradient[row];
  let everyClass = params.smoothing / columns;
  let wantedClass = 1.0 - params.smoothing;
  ${EACH_CELL} {
    let probability = exp((logits[first + cell] - rowMax) - logDenominator);
    logitsGradient[first + cell] = scale * (probability - everyClass - wantedClass * oneHot(cell, wanted));
  }`,
  }),
);
