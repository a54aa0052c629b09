// The least time that some work could take: its products' FLOPs, at the rate of a large product on the same adapter.
import { type Gpu, matmul, type Tensor } from '@foreword/core';
import { CELLS_PER_BLOCK } from '@foreword/kernels';
import { time } from './client.ts';

type Sizes = Record<'rows' | 'columns' | 'depth' | 'blocks' | 'count0' | 'count1', number>;
type Buffers = Record<'gates', Tensor>;
const gruStep = ({ count0, count1, columns }: Sizes) => (count0 + count1) * 3 * columns ** 2;
const gruResident = ({ columns }: Sizes, { gates }: Buffers) => gates.size * columns;

/** By kernel. The starters' packed weights are int8. */
const MULTIPLICATIONS: Record<string, (sizes: Sizes, buffers: Buffers) => number> = {
  matmul: ({ rows, columns, depth }) => rows * columns * depth,
  packedProduct: ({ rows, columns, blocks }) => rows * columns * blocks * 4 * CELLS_PER_BLOCK.int8,
  gruStep,
  gruStepBackward: gruStep,
  gruResident,
  gruResidentBackward: gruResident,
};

const SIDE = 512;
const RUNS = 10;

async function multiplicationsPerMs(gpu: Gpu): Promise<number> {
  const square = gpu.zeros([SIDE, SIDE]);
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await time(() => gpu.scope(() => matmul(square, square).read())));
  square.dispose();
  return SIDE ** 3 / Math.min(...times);
}

/** Gives a function that runs some work on `gpu`, and tells its floor in milliseconds. */
export async function floorMeter(gpu: Gpu): Promise<(work: () => Promise<unknown>) => Promise<number>> {
  const rate = await multiplicationsPerMs(gpu);
  const run = gpu.run.bind(gpu);
  let multiplications = 0;
  gpu.run = (kernel, buffers, uniforms, groups) => {
    multiplications += MULTIPLICATIONS[kernel.name]?.(uniforms as unknown as Sizes, buffers as unknown as Buffers) ?? 0;
    run(kernel, buffers, uniforms, groups);
  };
  return async (work) => {
    multiplications = 0;
    await work();
    return multiplications / rate;
  };
}
