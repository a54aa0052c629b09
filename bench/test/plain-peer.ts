// A peer in plain loops, which needs no GPU. Its argument names a fault to show.
import { type Bigru, type GruLayer, type Matmul, unpack } from '../src/protocol.ts';
import { serve } from '../src/serve.ts';

function matmul({ a, b }: Matmul): number[] {
  const [left, right, [depth, columns]] = [unpack(a), unpack(b), b.shape];
  return Array.from({ length: a.shape[0] * columns }, (_, i) => {
    const row = left.subarray(Math.floor(i / columns) * depth).subarray(0, depth);
    return row.reduce((sum, value, k) => sum + value * right[k * columns + (i % columns)], 0);
  });
}

/** One sequence [steps][inputs] to [steps][2 * hidden]. */
function bigruLayer(sequence: number[][], layer: GruLayer): number[][] {
  const hidden = layer.hiddenWeight.shape[1];
  const affine = (weight: Float32Array, bias: Float32Array) => (x: number[], row: number) =>
    x.reduce((sum, value, k) => sum + value * weight[row * x.length + k], bias[row]);
  const fromInput = affine(unpack(layer.inputWeight), unpack(layer.inputBias));
  const fromState = affine(unpack(layer.hiddenWeight), unpack(layer.hiddenBias));
  const [forward, backward] = [sequence, sequence.toReversed()].map((steps, direction) => {
    let state = new Array<number>(hidden).fill(0);
    return steps.map((x) => {
      state = state.map((before, unit, h) => {
        const row = (gate: number) => (3 * direction + gate) * hidden + unit;
        const [reset, update] = [0, 1].map(
          (gate) => 1 / (1 + Math.exp(-fromInput(x, row(gate)) - fromState(h, row(gate)))),
        );
        return update * before + (1 - update) * Math.tanh(fromInput(x, row(2)) + reset * fromState(h, row(2)));
      });
      return state;
    });
  });
  return forward.map((state, step) => [...state, ...backward.at(-1 - step)!]);
}

function bigru({ input, layers }: Bigru): number[] {
  const [values, [steps, batch, width]] = [[...unpack(input)], input.shape];
  const outputs = Array.from({ length: batch }, (_, member) => {
    const starts = Array.from({ length: steps }, (_, step) => (step * batch + member) * width);
    return layers.reduce(
      bigruLayer,
      starts.map((start) => values.slice(start, start + width)),
    );
  });
  return outputs[0].flatMap((_, step) => outputs.flatMap((output) => output[step]));
}

const fault = process.argv[2];
await serve(async (problem) => {
  if (fault === 'refuses') throw new Error('no such operator');
  console.log('Libraries chatter on stdout.');
  const output = Float32Array.from(problem.kind === 'matmul' ? matmul(problem) : bigru(problem as Bigru));
  let runs = 0;
  return async () => {
    runs++;
    if (fault === 'goes-stale' && runs > 1) output.fill(0);
    if (fault === 'dies-when-timed' && runs > 3) process.kill(process.pid, 'SIGKILL');
    return output;
  };
});
