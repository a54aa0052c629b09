// The least time that some work could take: its products' FLOPs, at the rate of a large product on the same adapter.
import { type Gpu, matmul } from '@foreword/core';
import type { Kernel } from '@foreword/kernels';
import { time } from './client.ts';

type Sizes = Record<'rows' | 'columns' | 'depth' | 'blocks' | 'steps' | 'count0' | 'count1', number>;
const gruStep = ({ count0, count1, columns }: Sizes) => (count0 + count1) * 3 * columns ** 2;

/** By kernel. The starters' packed weights are int8. */
const MULTIPLICATIONS: Record<string, (sizes: Sizes, kernel: Kernel) => number> = {
  matmul: ({ rows, columns, depth }) => rows * columns * depth,
  packedProduct: ({ rows, columns, blocks }) => rows * columns * blocks * 16,
  bandProduct: ({ rows, columns, steps }, { buffers }) =>
    rows * columns * steps * (buffers.weight === 'read vec2u' ? 8 : 4),
  gruStep,
  gruStepBackward: gruStep,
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
    multiplications += MULTIPLICATIONS[kernel.name]?.(uniforms as unknown as Sizes, kernel) ?? 0;
    run(kernel, buffers, uniforms, groups);
  };
  return async (work) => {
    multiplications = 0;
    await work();
    return multiplications / rate;
  };
}
