// Row picking and its bucketed backward pass against a float64 twin.
import { expect, test } from 'vitest';
import { add, checkGradients, differentiate, embed, embedSum, type Gpu, Random } from '../../src/index.ts';
import {
  eachVariant,
  expectTwin,
  forRandomShapes,
  ODD_SHAPES,
  randomMatrix,
  SHAPES_IN_PIECES,
  times,
  upload,
} from './harness.ts';

/** Low ids are far more frequent, as in text. */
function check(gpu: Gpu, size: number, columns: number, count: number, seed = 0): Promise<void> {
  const random = new Random(seed);
  const ids = [size - 1, ...times(count - 1, () => Math.floor(size * random.float() ** 3))];
  const table = randomMatrix(size, columns, seed);
  const twin = {
    output: ids.map((id) => table[id]),
    backward(gradient: number[][]) {
      const sums = table.map((row) => row.map(() => 0));
      for (const [row, id] of ids.entries()) for (let c = 0; c < columns; c++) sums[id][c] += gradient[row][c];
      return [sums];
    },
  };
  return expectTwin(gpu, [table], (tensor) => embed(tensor, Uint32Array.from(ids)), twin, 2e-4);
}

function checkSum(gpu: Gpu, size: number, columns: number, count: number): Promise<void> {
  const random = new Random(size, count);
  const [ids, rows] = [size, count].map((limit) => Uint32Array.from(times(3 * count, () => random.integer(limit))));
  const spread = (source: number[][], from: Uint32Array, to: Uint32Array, length: number) => {
    const sums = times(length, () => times(columns, () => 0));
    for (const [at, row] of to.entries()) for (let c = 0; c < columns; c++) sums[row][c] += source[from[at]][c];
    return sums;
  };
  const table = randomMatrix(size, columns, 1);
  const twin = { output: spread(table, ids, rows, count), backward: (gradient) => [spread(gradient, rows, ids, size)] };
  return expectTwin(gpu, [table], (tensor) => embedSum(tensor, ids, rows, count), twin, 2e-4);
}

eachVariant((devices) => {
  test('sums of rows, whole and in pieces', async () => {
    await checkSum(devices.gpu, 7, 5, 30);
    for (const [rows, columns, device] of SHAPES_IN_PIECES) await checkSum(devices[device], rows, columns, rows + 7);
  });

  test('random shapes', () =>
    forRandomShapes((size, columns, seed) => check(devices.gpu, size, columns, 1 + (seed % 90), seed)));

  test.each(ODD_SHAPES)('a table of %i x %i', (size, columns) => check(devices.gpu, size, columns, 3));

  test('one id 5,000 times', () => check(devices.gpu, 1, 4, 5000));

  test.each(SHAPES_IN_PIECES)('%i x %i in pieces: the table, the output, and both', async (rows, columns, device) => {
    await check(devices[device], rows, columns, 10);
    await check(devices[device], 10, columns, rows);
    await check(devices[device], rows, columns, rows + 7);
  });

  test('numeric gradients', async () => {
    const table = upload(devices.gpu, randomMatrix(4, 3, 1));
    await checkGradients([table], () => embed(table, Uint32Array.of(3, 0, 3, 3, 1)));
    table.dispose();
  });

  test('the array of ids may be used again before the backward pass', async () => {
    const { gpu } = devices;
    const gradient = await gpu.scope(() => {
      const [table, ids] = [gpu.zeros([3]), Uint32Array.of(0, 0)];
      return differentiate([table], () => add(embed(table, ids), embed(table, ids.fill(2, 1)))).gradients[0].read();
    });
    expect([...gradient]).toEqual([3, 0, 1]);
  });

  test('no ids, and an id past the table', async () => {
    const { gpu } = devices;
    const gradient = await gpu.scope(() => {
      const table = upload(gpu, randomMatrix(2, 2, 1));
      expect(() => embed(table, Uint32Array.of(1, 2))).toThrow('ids[1] is 2, but must be below 2');
      return differentiate([table], () => embed(table, Uint32Array.of())).gradients[0].read();
    });
    expect([...gradient]).toEqual([0, 0, 0, 0]);
  });
});
