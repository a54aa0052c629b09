// Runs an op forward and backward on each target, whole and in pieces, and compares it with a float64 twin.
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { differentiate, type Gpu, Random, type Tensor, withBackward } from '../../src/index.ts';
import { TARGETS } from '../gpu.ts';

export type Matrix = number[][];
export interface Devices {
  gpu: Gpu;
  /** Holds 4,096 floats to a binding, so that small tensors are in pieces. Rows can have up to 64 columns. It has no subgroups. */
  cramped: Gpu;
  /** Holds 256, so that even a vector is soon in pieces. */
  tiny: Gpu;
  /** Another of the same kind, to break. */
  open(): Promise<Gpu>;
}

export function eachVariant(suite: (devices: Devices) => void): void {
  describe.each(Object.entries(TARGETS))('%s', (_, open) => {
    const devices = { open } as Devices;
    beforeAll(async () => {
      devices.gpu = await open();
      devices.cramped = await open({ maxBindingBytes: 16_384, portable: true });
      devices.tiny = await open({ maxBindingBytes: 1024 });
    });
    afterAll(() => {
      for (const gpu of [devices.gpu, devices.cramped, devices.tiny]) gpu.destroy();
    });
    suite(devices);
  });
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const largest = (values: number[]) => values.reduce((best, value) => Math.max(best, value), -Infinity);
export const dot = (a: number[], b: number[]) => sum(a.map((value, at) => value * b[at]));
export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, at) => make(at));

export function randomMatrix(rows: number, columns: number, seed: number, scale = 1, shift = 0): Matrix {
  const random = new Random(seed);
  return times(rows, () => times(columns, () => Math.fround(shift + scale * random.normal())));
}

export function upload(gpu: Gpu, values: Matrix | number[]): Tensor {
  const shape = Array.isArray(values[0]) ? [values.length, values[0].length] : [values.length];
  return gpu.upload(Float32Array.from(values.flat()), shape);
}

/** Each value must be within `tolerance` of its twin, relative to the twin where that is above 1. NaN never is. */
export function expectClose(
  actual: ArrayLike<number>,
  twin: Matrix | number[],
  tolerance = 2e-5,
  what = 'value',
): void {
  const expected = twin.flat();
  expect(actual.length).toBe(expected.length);
  const at = expected.findIndex(
    (value, at) => !(Math.abs(actual[at] - value) <= tolerance * Math.max(1, Math.abs(value))),
  );
  if (at >= 0) expect.fail(`${what} ${at} is ${actual[at]}, and its twin is ${expected[at]}`);
}

export interface Twin {
  output: Matrix;
  /** From the output's gradient to each input's. */
  backward(gradient: Matrix): (Matrix | number[])[];
}

/** Also checks that a second run gives the same bits, and that an op run for inference keeps only its output. */
export async function expectTwin(
  gpu: Gpu,
  inputs: (Matrix | number[])[],
  op: (...tensors: Tensor[]) => Tensor,
  twin: Twin,
  tolerance?: number,
): Promise<void> {
  const gradient = randomMatrix(twin.output.length, twin.output[0].length, 77);
  const run = () =>
    gpu.scope(() => {
      const tensors = inputs.map((input) => upload(gpu, input));
      const liveBytes = gpu.liveBytes;
      const output = op(...tensors);
      const values = output.read();
      output.dispose();
      expect(gpu.liveBytes).toBe(liveBytes);
      const seed = gpu.upload(Float32Array.from(gradient.flat()), output.shape);
      const { gradients } = differentiate(tensors, () => withBackward(gpu.empty([]), [op(...tensors)], () => [seed]));
      return Promise.all([values, ...gradients.map((tensor) => tensor.read())]);
    });
  const results = await run();
  expectClose(results[0], twin.output, tolerance, 'output');
  for (const [input, expected] of twin.backward(gradient).entries()) {
    expectClose(results[input + 1], expected, tolerance, `input ${input}: gradient`);
  }
  for (const [at, again] of (await run()).entries()) {
    expect(Buffer.from(again.buffer).equals(Buffer.from(results[at].buffer))).toBe(true);
  }
  expect(gpu.liveBytes).toBe(0);
}

export const seeds = fc.nat(10_000);

export function forRandomShapes(check: (rows: number, columns: number, seed: number) => Promise<void>): Promise<void> {
  const shapes = [fc.integer({ min: 1, max: 70 }), fc.integer({ min: 1, max: 150 })] as const;
  return fc.assert(fc.asyncProperty(...shapes, seeds, check), { seed: 1, numRuns: 12 });
}

/** Single cells, sizes beside a workgroup's, and long rows, each with and without a multiple of four columns. */
export const ODD_SHAPES = [
  [1, 1],
  [1, 4],
  [17, 3],
  [65, 127],
  [3, 129],
  [2, 516],
  [2, 4001],
  [1, 60_000],
];
/** Several pieces with a short last one, and the device on which the shape has them. */
export const SHAPES_IN_PIECES = [
  [130, 64, 'cramped'],
  [333, 37, 'cramped'],
  [300, 3, 'tiny'],
] as const;
