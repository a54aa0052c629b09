// The search for tiles, on small shapes and whatever adapter is here.
import { expect, test } from 'vitest';
import { testGpu } from '../../packages/core/test/gpu.ts';
import { gruContest, matmulContest, packedContest } from '../src/tuning/contests.ts';
import { judge } from '../src/tuning/judge.ts';

/** Each tile is a shader to compile, so only some are tried. */
const EVERY = 11;

test.each([
  ['a large product', (gpu) => matmulContest(gpu, 70, 40, 70)],
  ['a product of one row', (gpu) => matmulContest(gpu, 1, 70, 40)],
  ['a GRU step', (gpu) => gruContest(gpu, 5, 32)],
  ['an int8 product', (gpu) => packedContest(gpu, 5, 32, 20)],
])('other tiles of %s agree, and one that writes nothing does not', async (_, contestOn) => {
  const contest = contestOn(await testGpu());
  const idle = { ...contest.planned, run() {} };
  const others = [...contest.others.filter((_, index) => index % EVERY === 0), idle];
  const verdict = await judge({ ...contest, others }, 1);
  expect(verdict.disagreed).toEqual([idle.tile]);
});
