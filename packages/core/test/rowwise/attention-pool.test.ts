// The linear-time attention pools against a twin that takes a plain softmax over every prefix.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  attentionCarryShape,
  attentionPool,
  causalAttentionPool,
  checkGradients,
  differentiate,
  type Gpu,
  Packing,
} from '../../src/index.ts';
import {
  dot,
  eachVariant,
  expectClose,
  expectTwin,
  largest,
  type Matrix,
  randomMatrix,
  seeds,
  sum,
  type Twin,
  times,
  upload,
} from './harness.ts';

/** Each output pools one list of rows. */
function twin(states: Matrix, scores: Matrix, spans: number[][]): Twin {
  const views = scores[0].length;
  const attention = spans.map((span) =>
    times(views, (view) => {
      const peak = largest(span.map((row) => scores[row][view]));
      const weights = span.map((row) => Math.exp(scores[row][view] - peak));
      const mass = sum(weights);
      return weights.map((weight) => weight / mass);
    }),
  );
  const averaged = spans.map((span, s) => span.map((_, at) => sum(attention[s].map((view) => view[at])) / views));
  return {
    output: spans.map((span, s) =>
      states[0].map((_, c) =>
        dot(
          averaged[s],
          span.map((row) => states[row][c]),
        ),
      ),
    ),
    backward(gradient) {
      const [byStates, byScores] = [states, scores].map((matrix) => matrix.map((row) => row.map(() => 0)));
      for (const [s, span] of spans.entries()) {
        const byWeight = span.map((row) => dot(gradient[s], states[row]) / views);
        const means = attention[s].map((view) => dot(view, byWeight));
        for (const [at, row] of span.entries()) {
          for (const [c, value] of gradient[s].entries()) byStates[row][c] += averaged[s][at] * value;
          for (const [view, weights] of attention[s].entries())
            byScores[row][view] += weights[at] * (byWeight[at] - means[view]);
        }
      }
      return [byStates, byScores];
    },
  };
}

function prefixSpans(packing: Packing): number[][] {
  const spans: number[][] = [];
  for (const [sequence, length] of packing.lengths.entries()) {
    const rows = times(length, (step) => packing.row(sequence, step));
    for (const [step, row] of rows.entries()) spans[row] = rows.slice(0, step + 1);
  }
  return spans;
}

async function check(
  gpu: Gpu,
  lengths: number[],
  width: number,
  views: number,
  { seed = 0, scale = 2, shift = 0 } = {},
) {
  const packing = new Packing(lengths);
  const inputs = [randomMatrix(packing.rows, width, seed), randomMatrix(packing.rows, views, seed + 1, scale, shift)];
  const prefixes = prefixSpans(packing);
  const wholes = [...packing.lastRows()].map((row) => prefixes[row]);
  await expectTwin(
    gpu,
    inputs,
    (h, s) => causalAttentionPool(h, s, packing),
    twin(inputs[0], inputs[1], prefixes),
    1e-4,
  );
  await expectTwin(gpu, inputs, (h, s) => attentionPool(h, s, packing), twin(inputs[0], inputs[1], wholes), 1e-4);
}

/** Feeds each sequence in instalments, `lengths[instalment][sequence]` steps at a time. */
async function checkStream(gpu: Gpu, lengths: number[][], width: number, views: number, shift = 0): Promise<void> {
  const whole = new Packing(lengths[0].map((_, sequence) => sum(lengths.map((instalment) => instalment[sequence]))));
  const [states, scores] = [randomMatrix(whole.rows, width, 1), randomMatrix(whole.rows, views, 2, 2, shift)];
  const expected = twin(states, scores, prefixSpans(whole)).output;
  const done = whole.lengths.map(() => 0);
  let initial = gpu.zeros(attentionCarryShape(whole.batch, width, views));
  for (const instalment of lengths) {
    const packing = new Packing(instalment);
    const rows = [
      ...packing.pack(new Uint32Array(packing.rows), (sequence, step) => whole.row(sequence, done[sequence] + step)),
    ];
    const pick = (matrix: Matrix) => rows.map((row) => matrix[row]);
    const final = gpu.empty(initial.shape);
    const pooled = gpu.scope(() =>
      causalAttentionPool(upload(gpu, pick(states)), upload(gpu, pick(scores)), packing, { initial, final }).read(),
    );
    expectClose(await pooled, pick(expected));
    for (const [sequence, length] of instalment.entries()) done[sequence] += length;
    initial.dispose();
    initial = final;
  }
  initial.dispose();
}

eachVariant((devices) => {
  test('random batches', () => {
    const lengths = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 9 });
    const property = fc.asyncProperty(
      lengths,
      fc.constantFrom(5, 24, 48),
      fc.constantFrom(1, 3),
      seeds,
      (batch, width, views, seed) => check(devices.gpu, batch, width, views, { seed }),
    );
    return fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test.each([
    { lengths: [1], width: 1, views: 1 },
    { lengths: [3, 600, 1], width: 5, views: 3 },
    { lengths: times(300, (at) => 1 + (at % 3)), width: 24, views: 1 },
    { lengths: [4, 7], width: 512, views: 5 },
    { lengths: [4, 7], width: 12, views: 17 },
  ])('width $width, $views views', ({ lengths, width, views }) => check(devices.gpu, lengths, width, views));

  test('scores that are equal, far apart or far from zero', async () => {
    for (const scores of [{ scale: 0 }, { scale: 30 }, { scale: 1e30 }, { shift: 1e5 }, { shift: -1e5 }]) {
      await check(devices.gpu, [12, 30], 24, 3, scores);
    }
  });

  test('in pieces', async () => {
    await check(devices.cramped, [80, 3, 41, 1, 60, 17], 48, 3);
    await check(
      devices.cramped,
      times(2100, (at) => 1 + (at % 2)),
      1,
      1,
    );
  });

  test('a stream equals the whole sequence', async () => {
    await checkStream(
      devices.gpu,
      times(40, () => [1]),
      48,
      3,
      -500,
    );
    await checkStream(
      devices.gpu,
      [
        [1, 5, 2],
        [4, 1, 2],
        [1, 1, 7],
      ],
      5,
      3,
    );
    await checkStream(
      devices.cramped,
      times(3, (turn) => times(150, (at) => 1 + ((at + turn) % 3))),
      48,
      1,
    );
  });

  test('numeric gradients', async () => {
    const packing = new Packing([2, 4, 1]);
    const [states, scores] = [5, 3].map((columns) => upload(devices.gpu, randomMatrix(packing.rows, columns, columns)));
    await checkGradients([states, scores], () => causalAttentionPool(states, scores, packing));
    await checkGradients([states, scores], () => attentionPool(states, scores, packing));
    for (const tensor of [states, scores]) tensor.dispose();
  });

  test('an empty batch, and bad arguments', async () => {
    const gpu = devices.cramped;
    expect(
      await gpu.scope(() => attentionPool(gpu.empty([0, 5]), gpu.empty([0, 3]), new Packing([])).read()),
    ).toHaveLength(0);
    gpu.scope(() => {
      const [states, scores, packing] = [gpu.zeros([3, 5]), gpu.zeros([3, 3]), new Packing([3])];
      const initial = gpu.zeros(attentionCarryShape(1, 5, 3));
      expect(() => attentionPool(states, scores, new Packing([2]))).toThrow('states has shape [3,5], not [2,5]');
      expect(() => causalAttentionPool(states, scores, packing, { initial: states })).toThrow(
        'carried state has shape',
      );
      expect(() => causalAttentionPool(states, scores, packing, { initial, final: initial })).toThrow('two tensors');
      expect(() => differentiate([states], () => causalAttentionPool(states, scores, packing, { initial }))).toThrow(
        'gradients cannot',
      );
      expect(() => attentionPool(gpu.zeros([65, 64]), gpu.zeros([65, 1]), new Packing([65]))).toThrow('65 steps');
    });
  });
});
