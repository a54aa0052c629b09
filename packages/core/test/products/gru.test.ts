// The GRU layer against a float64 twin that takes one sequence and one direction at a time.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkGradients, type Gpu, gru, Packing, type Tensor } from '../../src/index.ts';
import { dot, eachVariant, expectTwin, type Matrix, randomMatrix, seeds, times, upload } from '../rowwise/harness.ts';
import { columnTotals, multiplied, rowDots, sigmoid, transposed } from './algebra.ts';

interface Case {
  lengths: number[];
  hidden: number;
  directions: number;
  initial?: boolean;
  /** The spread of the inputs. */
  scale?: number;
  seed?: number;
}
type Inputs = [x: Matrix, inWeight: Matrix, inBias: number[], weight: Matrix, bias: number[], initial?: Matrix];

function randomInputs({ lengths, hidden, directions, initial, scale = 1, seed = 1 }: Case): Inputs {
  const gates = directions * 3 * hidden;
  const [inBias, bias] = randomMatrix(2, gates, seed);
  const x = randomMatrix(new Packing(lengths).rows, 5, seed + 1, scale);
  const weight = randomMatrix(gates, hidden, seed + 2, hidden ** -0.5);
  const inputs: Inputs = [x, randomMatrix(gates, 5, seed + 3, 0.5), inBias, weight, bias];
  if (initial) inputs.push(randomMatrix(lengths.length, hidden, seed + 4));
  return inputs;
}

function twinOf(packing: Packing, [x, inWeight, inBias, weight, bias, initial]: Inputs) {
  const hidden = weight[0].length;
  const directions = weight.length / 3 / hidden;
  const zeros = (length: number) => times(length, () => 0);
  const projected = rowDots(x, inWeight).map((row) => row.map((value, at) => value + inBias[at]));
  const output = x.map(() => zeros(directions * hidden));

  const runs = packing.lengths.flatMap((length, sequence) =>
    times(directions, (direction) => {
      let state = initial?.[sequence] ?? zeros(hidden);
      const steps = times(length, (turn) => {
        const row = packing.row(sequence, direction === 0 ? turn : length - 1 - turn);
        const previous = state;
        const units = times(hidden, (unit) => {
          const at = times(3, (gate) => (direction * 3 + gate) * hidden + unit);
          const sums = at.map((index) => dot(weight[index], previous) + bias[index]);
          const r = sigmoid(projected[row][at[0]] + sums[0]);
          const z = sigmoid(projected[row][at[1]] + sums[1]);
          return { at, r, z, n: Math.tanh(projected[row][at[2]] + r * sums[2]), recurrent: sums[2] };
        });
        state = units.map(({ z, n }, unit) => (1 - z) * n + z * previous[unit]);
        output[row].splice(direction * hidden, hidden, ...state);
        return { row, previous, units };
      });
      return { direction, steps };
    }),
  );

  function backward(gradient: Matrix) {
    const byProjected = x.map(() => zeros(weight.length));
    const byWeight = weight.map(() => zeros(hidden));
    const byBias = zeros(weight.length);
    const byInitial = runs.map(({ direction, steps }) =>
      steps.reduceRight((later, { row, previous, units }) => {
        const earlier = zeros(hidden);
        for (const [unit, { at, r, z, n, recurrent }] of units.entries()) {
          const byState = later[unit] + gradient[row][direction * hidden + unit];
          const byN = byState * (1 - z) * (1 - n * n);
          const byGates = [byN * recurrent * r * (1 - r), byState * (previous[unit] - n) * z * (1 - z), byN];
          earlier[unit] += byState * z;
          for (const [gate, index] of at.entries()) {
            const bySum = byGates[gate] * (gate === 2 ? r : 1);
            byProjected[row][index] = byGates[gate];
            byBias[index] += bySum;
            for (let other = 0; other < hidden; other++) {
              byWeight[index][other] += bySum * previous[other];
              earlier[other] += bySum * weight[index][other];
            }
          }
        }
        return earlier;
      }, zeros(hidden)),
    );
    const byInput = [multiplied(byProjected, inWeight), multiplied(transposed(byProjected), x)];
    return [...byInput, columnTotals(byProjected), byWeight, byBias, ...(initial ? [byInitial] : [])];
  }
  return { output, backward };
}

function run(packing: Packing, [x, inputWeight, inputBias, hiddenWeight, hiddenBias, initial]: Tensor[]): Tensor {
  const output = gru(x, packing, { inputWeight, inputBias, hiddenWeight, hiddenBias }, { initial });
  // Drops any copies of the weights, which would count as leaks.
  for (const weight of [inputWeight, hiddenWeight]) weight.changed();
  return output;
}

function check(gpu: Gpu, example: Case, tolerance = 1e-4): Promise<void> {
  const [packing, inputs] = [new Packing(example.lengths), randomInputs(example)];
  return expectTwin(gpu, inputs as Matrix[], (...tensors) => run(packing, tensors), twinOf(packing, inputs), tolerance);
}

const ragged = (batch: number, longest: number) => times(batch, (sequence) => 1 + ((sequence * 7) % longest));
const KINDS = [{ directions: 1 }, { directions: 2 }, { directions: 1, initial: true }];

eachVariant((devices) => {
  test('random batches', () => {
    const lengths = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 20 });
    const cases = fc.record({ lengths, hidden: fc.integer({ min: 1, max: 40 }), seed: seeds });
    const property = fc.asyncProperty(cases, fc.constantFrom(...KINDS), (example, kind) =>
      check(devices.gpu, { ...example, ...kind }),
    );
    return fc.assert(property, { seed: 1, numRuns: 10 });
  });

  test.each([
    { name: 'one token and one unit', lengths: [1], hidden: 1, directions: 2 },
    { name: 'one step from a state', lengths: [1], hidden: 36, directions: 1, initial: true },
    { name: 'a long sequence', lengths: [150], hidden: 6, directions: 2 },
    { name: 'many sequences', lengths: ragged(70, 4), hidden: 9, directions: 2 },
    { name: 'many sequences of two steps', lengths: ragged(70, 2), hidden: 9, directions: 2 },
    { name: 'rows for several workgroups', lengths: ragged(90, 12), hidden: 6, directions: 1, initial: true },
    { name: 'units in several vectors', lengths: [5, 3, 4], hidden: 41, directions: 2 },
    { name: 'many units', lengths: [2, 3], hidden: 133, directions: 2 },
    { name: 'states in the order given', lengths: [1, 3, 2, 3], hidden: 8, directions: 1, initial: true },
  ])('$name', (example) => check(devices.gpu, example));

  test('saturated gates', () => check(devices.gpu, { lengths: [4, 2], hidden: 12, directions: 2, scale: 300 }, 2e-3));

  test.each(KINDS)('rows and states in pieces: %j', async (kind) => {
    await check(devices.cramped, { lengths: ragged(30, 12), hidden: 10, ...kind });
    await check(devices.cramped, { lengths: ragged(450, 2), hidden: 10, ...kind });
  });

  test.each(KINDS)('gradients match central differences: %j', async (kind) => {
    const example = { lengths: [2, 4, 1], hidden: 5, ...kind };
    const tensors = randomInputs(example).map((values) => upload(devices.gpu, values!));
    await checkGradients(tensors, () => run(new Packing(example.lengths), tensors), { probes: 6 });
    for (const tensor of tensors) tensor.dispose();
  });

  test('shapes that do not fit are refused', () => {
    const { gpu } = devices;
    gpu.scope(() => {
      const inputs = randomInputs({ lengths: [2], hidden: 4, directions: 2, initial: true });
      const tensors = inputs.map((values) => upload(gpu, values!));
      expect(() => run(new Packing([3]), tensors)).toThrow('the input has shape [2,5], not [3,5]');
      expect(() => run(new Packing([2]), tensors)).toThrow('only a left-to-right layer');
      expect(() => run(new Packing([2]), tensors.with(3, gpu.zeros([16, 4])))).toThrow('the hidden weight has shape');
    });
  });
});
