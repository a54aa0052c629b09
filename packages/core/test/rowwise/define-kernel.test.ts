// A plugin's own kernels, and the gradient check that catches their faults.
import { expect, test } from 'vitest';
import { checkGradients, defineKernel, differentiate, softmax } from '../../src/index.ts';
import { eachVariant, expectClose, expectTwin, type Matrix, randomMatrix, sum, upload } from './harness.ts';

const swish = defineKernel({
  name: 'swish',
  inputs: ['x'],
  uniforms: { beta: 'f32' },
  rowwise: true,
  declarations: 'fn gate(value: f32) -> f32 { return 1.0 / (1.0 + exp(min(-params.beta * value, 80.0))); }',
  forward: 'output[index] = x[index] * gate(x[index]);',
  backward: {
    x: `let open = gate(x[index]);
        xGradient[index] = outputGradient[index] * (open + params.beta * output[index] * (1.0 - open));`,
  },
});

const scaleColumns = defineKernel({
  name: 'scaleColumns',
  inputs: ['x', 'factors'],
  shape: ({ x }) => x.shape,
  forward: 'output[index] = x[index] * factors[index % params.xColumns];',
  backward: {
    x: 'xGradient[index] = outputGradient[index] * factors[index % params.xColumns];',
    factors: {
      code: () => `
        @compute @workgroup_size(1)
        fn main(@builtin(workgroup_id) group: vec3u) {
          var sum = 0.0;
          for (var at = group.x; at < params.xRows * params.xColumns; at += params.xColumns) { sum += outputGradient[at] * x[at]; }
          factorsGradient[group.x] = sum;
        }`,
      groups: ({ count }) => [count],
    },
  },
});

const square = (backward?: string) =>
  defineKernel({
    name: 'square',
    inputs: ['x'],
    forward: 'output[index] = x[index] * x[index];',
    backward: { x: backward },
  });

eachVariant((devices) => {
  test('a row-wise kernel with a uniform, in pieces', () => {
    const input = randomMatrix(333, 37, 1);
    const gate = (value: number) => 1 / (1 + Math.exp(-1.5 * value));
    const slope = (value: number) => gate(value) * (1 + 1.5 * value * (1 - gate(value)));
    return expectTwin(devices.cramped, [input], (x) => swish({ x }, { beta: 1.5 }), {
      output: input.map((row) => row.map((value) => value * gate(value))),
      backward: (gradient) => [input.map((row, r) => row.map((value, c) => gradient[r][c] * slope(value)))],
    });
  });

  test('inputs of different shapes, and a pass with its own workgroups', () => {
    const [scales, ...input] = randomMatrix(10, 7, 2);
    const scaled = (matrix: Matrix) => matrix.map((row) => row.map((value, c) => value * scales[c]));
    return expectTwin(devices.gpu, [input, scales], (x, factors) => scaleColumns({ x, factors }), {
      output: scaled(input),
      backward: (gradient) => [
        scaled(gradient),
        scales.map((_, c) => sum(input.map((row, r) => row[c] * gradient[r][c]))),
      ],
    });
  });

  test('the check passes right gradients, names wrong ones, and restores its inputs', async () => {
    const { gpu } = devices;
    const values = randomMatrix(20, 10, 3);
    const x = upload(gpu, values);
    const checkSquare = (slope: string) => {
      const op = square(`xGradient[index] = outputGradient[index] * ${slope};`);
      return checkGradients([x], () => softmax(op({ x })));
    };
    await checkGradients([x], () => swish({ x }, { beta: 2 }));
    await checkSquare('2.0 * x[index]');
    for (const slope of [
      '2.1 * x[index]',
      '0.0',
      'sqrt(-abs(x[index]))',
      '2.0 * x[index] + 9.0 * f32(index == 137u)',
    ]) {
      await expect(checkSquare(slope)).rejects.toThrow('The gradient of input 0 is wrong');
    }
    expectClose(await x.read(), values, 0);
    x.dispose();
    expect(gpu.liveBytes).toBe(0);
  });

  test('integer inputs and outputs, and a pass for each row', async () => {
    const { gpu } = devices;
    const pick = defineKernel({
      name: 'pick',
      inputs: { x: 'f32', columns: 'u32' },
      shape: ({ columns }) => [columns.rows, 1],
      forward: 'output[index] = x[index * params.xColumns + columns[index]];',
      backward: {
        x: `let row = index / params.xColumns;
            xGradient[index] = outputGradient[row] * f32(index % params.xColumns == columns[row]);`,
      },
    });
    const signs = defineKernel({
      name: 'signs',
      inputs: { steps: 'i32' },
      output: 'i32',
      each: 'row',
      forward: 'output[2u * index] = sign(steps[2u * index]); output[2u * index + 1u] = -i32(params.count);',
    });
    const [x, columns] = [upload(gpu, randomMatrix(3, 4, 1)), gpu.upload(Uint32Array.of(3, 0, 2))];
    await checkGradients([x], () => pick({ x, columns }));
    const result = await gpu.scope(() => signs({ steps: gpu.upload(Uint32Array.of(-7, 0, 9, 0), [2, 2]) }).read());
    expect([...new Int32Array(result.buffer)]).toEqual([-1, -2, 1, -2]);
    gpu.scope(() => expect(() => pick({ x, columns: x })).toThrow('"columns" is a tensor of floats'));
    for (const tensor of [x, columns]) tensor.dispose();
  });

  test('misuse is refused', () => {
    const gpu = devices.cramped;
    const product = defineKernel({
      name: 'product',
      inputs: ['a', 'b'],
      forward: 'output[index] = a[index] * b[index];',
    });
    gpu.scope(() => {
      const x = gpu.zeros([2, 3]);
      expect(() => differentiate([x], () => square()({ x }))).toThrow('square has no backward pass for "x"');
      expect(() => product({ a: x, b: gpu.zeros([3]) })).toThrow('"b" has shape [3], not [2,3]');
      expect(() => square()({ x: gpu.zeros([200, 64]) })).toThrow('too large for one GPU binding');
    });
    expect(() => defineKernel({ name: 'wide', inputs: [...'abcdef'], forward: '', backward: {} })).toThrow(
      '1 to 5 inputs',
    );
  });

  test('faulty WGSL is an error that quotes the line', async () => {
    const gpu = await devices.open();
    const faulty = defineKernel({ name: 'faulty', inputs: ['x'], forward: 'output[index] = missing[index];' });
    await expect(faulty({ x: gpu.zeros([1]) }).read()).rejects.toThrow('output[index] = missing[index]');
    gpu.destroy();
  });
});
