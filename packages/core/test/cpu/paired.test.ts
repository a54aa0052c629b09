// The kernels for paired vectors against the plain ones, bit for bit. Under a Node that pairs, this also tests V8.

import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { differentiate, Gpu, gru, linear, matmul, PackedMatrix, Packing, Random } from '../../src/index.ts';
import { nodeHost } from '../../src/node/cpu.ts';
import { CpuBackend } from '../../src/runtime/cpu/backend.ts';

const host = { ...nodeHost(1), cachingCompiler: undefined };
const paired = { ...host, compilePaired: host.compilePaired ?? host.compile };
const devices = [
  new CpuBackend({ ...host, compilePaired: undefined }),
  new CpuBackend(paired),
  new CpuBackend({ ...host, compilePaired: host.compile }, true),
].map((backend) => new Gpu(backend));
afterAll(() => devices.map((gpu) => gpu.destroy()));

/** `work` is given a maker of random tensors, and gives the tensors to compare. With a `tolerance`, the plain kernel adds in another order. */
async function expectSameBits(work, tolerance = 0) {
  const [plain, ...others] = await Promise.all(
    devices.map((gpu) =>
      gpu.scope(() => {
        const random = new Random(1);
        const values = (size) => Float32Array.from({ length: size }, () => random.float() - 0.5);
        const tensor = (...shape) => gpu.upload(values(shape.reduce((a, b) => a * b)), shape);
        return Promise.all(work({ gpu, tensor, values }).map((result) => result.read()));
      }),
    ),
  );
  const bytesOf = (results) =>
    Buffer.concat(results.map((result) => Buffer.from(result.buffer, result.byteOffset, result.byteLength)));
  for (const other of others) expect(bytesOf(other).equals(bytesOf(tolerance ? others[0] : plain))).toBe(true);
  expect(plain[0].every((value, at) => Math.abs(value - others[0][0][at]) <= tolerance)).toBe(true);
}

const size = (max) => fc.integer({ min: 1, max });
const withGradients = (inputs, forward) => {
  const { value, gradients } = differentiate(inputs, forward);
  return [value, ...gradients];
};
const forAll = (arbitraries, work, tolerance?) =>
  fc.assert(
    fc.asyncProperty(fc.tuple(...arbitraries), (sizes) =>
      expectSameBits((makers) => work(makers, ...sizes), tolerance),
    ),
    { seed: 1, numRuns: 25 },
  );

test('products and their gradients', () =>
  forAll([size(130), size(70), size(70)], ({ tensor }, rows, depth, columns) => {
    const [x, weight, bias] = [tensor(rows, depth), tensor(columns, depth), tensor(columns)];
    const layer = () => linear(x, weight, { bias, activation: 'tanh' });
    return [...withGradients([x, weight, bias], layer), matmul(x, tensor(depth, columns))];
  }));

test('a GRU and its gradients', () =>
  forAll(
    [fc.array(size(5), { minLength: 1, maxLength: 9 }), size(37), size(2)],
    ({ tensor }, lengths, hidden, directions) => {
      const [packing, gates] = [new Packing(lengths), 3 * hidden * directions];
      const x = tensor(packing.rows, 5);
      const weights = {
        ...{ inputWeight: tensor(gates, 5), inputBias: tensor(gates) },
        ...{ hiddenWeight: tensor(gates, hidden), hiddenBias: tensor(gates) },
      };
      return withGradients([x, ...Object.values(weights)], () => gru(x, packing, weights));
    },
  ));

test('products with int8 weights', () =>
  forAll([size(14), size(40), size(70)], ({ gpu, tensor, values }, rows, steps, columns) => {
    const weight = new PackedMatrix(gpu, { shape: [columns, 16 * steps], data: values(16 * steps * columns) }, 'int8');
    const output = weight.linear(tensor(rows, 16 * steps), { rounded: true });
    weight.dispose();
    return [output];
  }));

test('products with packed weights, of input that is not rounded', () =>
  forAll(
    [size(14), size(20), size(70), fc.constantFrom('int8', 'f32')],
    ({ gpu, tensor, values }, rows, steps, columns, storage) => {
      const weight = new PackedMatrix(
        gpu,
        { shape: [columns, 16 * steps], data: values(16 * steps * columns) },
        storage,
      );
      const output = weight.linear(tensor(rows, 16 * steps));
      weight.dispose();
      return [output];
    },
    1e-5,
  ));
