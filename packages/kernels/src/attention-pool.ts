// Structured self-attention over every prefix of a packed batch, in linear time.
//
// Under one view, the pooled state after step t is a running mean:
//   mean[t] = (1 - share[t]) * mean[t - 1] + share[t] * state[t],   share[t] = exp(score[t]) / sum(exp(score[0..t])).
// The output is the average of the views' means.
//
// `sequences` holds (length, place in the caller's order) for each rank, and step t of a rank is row offsets[t] + rank.
// A row of carried state holds the views' means [views, width], then (runningMax, denominator) for each view.

import type { Capabilities } from './capabilities.ts';
import { template, unroll } from './kernel.ts';
import { byItem, cellType, type Layout } from './spread.ts';

export interface PoolLayout extends Layout {
  readonly views: number;
  /** An invocation follows this many neighbouring cells through time, under all views. It divides a row's cells. */
  readonly stripCells: number;
}

/** A wide strip spreads the cost of loading shares and storing parts; a narrow one gives a GPU more invocations. */
export function poolLayout(layout: Layout, width: number, views: number): PoolLayout {
  const widest = layout.capabilities.parallelLanes ? 2 : 4;
  const fits = (cells: number) => cells <= widest && (width / layout.cellSize) % cells === 0 && cells * views <= 32;
  return { ...layout, views, stripCells: [4, 2].find(fits) ?? 1 };
}

const PACKING_BUFFERS = { sequences: 'read u32', offsets: 'read u32' } as const;
/** `resumes` and `saves` say whether `initial` and `carried` are in use. `carriedRow` is in their elements. */
const CARRY_UNIFORMS = { resumes: 'u32', saves: 'u32', carriedRow: 'u32' } as const;

/** scores [rows, views] -> shares [rows, views], by an online softmax. An item is one view of one sequence. */
export const poolSharesKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'poolShares',
      buffers: {
        ...PACKING_BUFFERS,
        scores: 'read f32',
        initial: 'read f32',
        shares: 'write f32',
        carried: 'write f32',
      },
      uniforms: { ...CARRY_UNIFORMS, views: 'u32', width: 'u32' },
      body: `
  let rank = index / params.views;
  let view = index % params.views;
  let slot = sequences[2u * rank + 1u] * params.carriedRow + params.views * params.width + 2u * view;
  var runningMax = scores[index];
  var denominator = 0.0;
  if (params.resumes != 0u && initial[slot + 1u] != 0.0) {
    runningMax = initial[slot];
    denominator = initial[slot + 1u];
  }
  let steps = sequences[2u * rank];
  for (var step = 0u; step < steps; step++) {
    let at = offsets[step] * params.views + index;
    let score = scores[at];
    let raised = max(runningMax, score);
    let weight = exp(score - raised);
    denominator = denominator * exp(runningMax - raised) + weight;
    runningMax = raised;
    shares[at] = weight / denominator;
  }
  if (params.saves != 0u) {
    carried[slot] = runningMax;
    carried[slot + 1u] = denominator;
  }`,
    },
  ),
);

/** The unrolled pieces that the forward and backward sweeps are written with. An item is one strip of one sequence. */
function sweeps({ views, stripCells }: PoolLayout) {
  const eachCell = (line: (cell: number) => string, separator?: string) => unroll(stripCells, line, separator);
  const eachView = (line: (view: number) => string, separator?: string) => unroll(views, line, separator);
  const eachPair = (line: (view: number, cell: number) => string) =>
    eachView((view) => eachCell((cell) => line(view, cell)));
  const opening = `
  let rank = index / params.strips;
  let strip = index % params.strips;
  let steps = sequences[2u * rank];
  ${eachPair((view, cell) => `var mean${view}_${cell} = Cell();`)}`;
  const loadStep = `
    let row = offsets[step] + rank;
    let at = (row * params.strips + strip) * ${stripCells}u;
    ${eachView((view) => `let share${view} = shares[row * ${views}u + ${view}u];`)}
    ${eachCell((cell) => `let state${cell} = states[at + ${cell}u];`)}`;
  const advanceMeans = eachPair(
    (view, cell) => `mean${view}_${cell} = (1.0 - share${view}) * mean${view}_${cell} + share${view} * state${cell};`,
  );
  return { eachCell, eachView, eachPair, opening, loadStep, advanceMeans };
}

/** states [rows, width] and shares -> output [rows, width]. */
export const poolKernel = template((layout: PoolLayout) => {
  const { eachCell, eachView, eachPair, opening, loadStep, advanceMeans } = sweeps(layout);
  const [read, write] = [`read ${cellType(layout)}`, `write ${cellType(layout)}`] as const;
  const slot = (view: number, cell: number) => `slot + ${view * layout.stripCells}u * params.strips + ${cell}u`;
  return byItem(layout, {
    name: 'pool',
    buffers: { ...PACKING_BUFFERS, states: read, shares: 'read f32', initial: read, output: write, carried: write },
    uniforms: { ...CARRY_UNIFORMS, strips: 'u32' },
    body: `${opening}
  let slot = sequences[2u * rank + 1u] * params.carriedRow + strip * ${layout.stripCells}u;
  if (params.resumes != 0u) {
    ${eachPair((view, cell) => `mean${view}_${cell} = initial[${slot(view, cell)}];`)}
  }
  for (var step = 0u; step < steps; step++) {${loadStep}
    ${advanceMeans}
    ${eachCell((cell) => `output[at + ${cell}u] = (${eachView((view) => `mean${view}_${cell}`, ' + ')}) * ${1 / layout.views};`)}
  }
  if (params.saves != 0u) {
    ${eachPair((view, cell) => `carried[${slot(view, cell)}] = mean${view}_${cell};`)}
  }`,
  });
});

/**
 * gradient [rows, width] -> statesGradient, and scoreParts [rows, strips, views] for `sumPartsKernel` to finish.
 * With g = gradient / views, and both sums running backwards through time:
 *   pull[t] = g[t] + (1 - share[t + 1]) * pull[t + 1]
 *   level[t] = g[t] . mean[t] + (1 - share[t + 1]) * level[t + 1]
 *   statesGradient[t] = the sum over views of share[t] * pull[t]
 *   scoresGradient[t] = share[t] * (pull[t] . state[t] - level[t])
 * The means were not stored, so a first sweep makes them again and leaves g . mean in scoreParts.
 */
export const poolBackwardKernel = template((layout: PoolLayout) => {
  const { eachCell, eachView, eachPair, opening, loadStep, advanceMeans } = sweeps(layout);
  const [read, write] = [`read ${cellType(layout)}`, `write ${cellType(layout)}`] as const;
  const loadGradient = `${loadStep}
    let part = (row * params.strips + strip) * ${layout.views}u;
    ${eachCell((cell) => `let g${cell} = gradient[at + ${cell}u] * ${1 / layout.views};`)}`;
  const dot = (a: string, b: string) => `total(${eachCell((cell) => `${a}${cell} * ${b}${cell}`, ' + ')})`;
  return byItem(layout, {
    name: 'poolBackward',
    buffers: {
      ...PACKING_BUFFERS,
      states: read,
      shares: 'read f32',
      gradient: read,
      statesGradient: write,
      scoreParts: 'write f32',
    },
    uniforms: { strips: 'u32' },
    body: `${opening}
  for (var step = 0u; step < steps; step++) {${loadGradient}
    ${advanceMeans}
    ${eachView((view) => `scoreParts[part + ${view}u] = ${dot('g', `mean${view}_`)};`)}
  }
  ${eachPair((view, cell) => `var pull${view}_${cell} = Cell();`)}
  ${eachView((view) => `var level${view} = 0.0;`)}
  for (var left = steps; left > 0u; left--) {
    let step = left - 1u;${loadGradient}
    ${eachPair((view, cell) => `pull${view}_${cell} += g${cell};`)}
    ${eachCell((cell) => `statesGradient[at + ${cell}u] = ${eachView((view) => `share${view} * pull${view}_${cell}`, ' + ')};`)}
    ${eachView(
      (view) => `
    level${view} += scoreParts[part + ${view}u];
    scoreParts[part + ${view}u] = share${view} * (${dot('state', `pull${view}_`)} - level${view});
    level${view} *= 1.0 - share${view};`,
    )}
    ${eachPair((view, cell) => `pull${view}_${cell} *= 1.0 - share${view};`)}
  }`,
  });
});
