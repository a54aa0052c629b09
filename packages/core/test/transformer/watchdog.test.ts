// With so little work allowed to a dispatch, attention is cut every 128 rows.
import { afterAll, expect, test, vi } from 'vitest';
import { attention, differentiate, type Gpu, withBackward } from '../../src/index.ts';
import { attendSpans } from '../../src/ops/attention.ts';
import { TARGETS } from '../gpu.ts';
import { expectClose, randomMatrix, times, upload } from '../rowwise/harness.ts';

vi.mock('../../src/runtime/backend.ts', async (original) => ({ ...(await original()), MOST_WORK: 1 }));

const [gpu, cpu] = [await TARGETS['hardware kernels under Dawn'](), await TARGETS['the CPU']()];
afterAll(() => {
  for (const device of [gpu, cpu]) device.destroy();
});

const ROWS = 150;

function attend(device: Gpu): Promise<Float32Array[]> {
  return device.scope(() => {
    const [joined, seed] = [48, 16].map((columns) => upload(device, randomMatrix(ROWS, columns, columns)));
    const options = { heads: 2, headSize: 8, lengths: [120, 21, 9] };
    const forward = () => attention(joined, joined, options);
    const { gradients } = differentiate([joined], () => withBackward(device.empty([]), [forward()], () => [seed]));
    const spans = device.upload(Uint32Array.from(times(ROWS, (row) => [row >> 1, 5, 0, 0]).flat()));
    const { output, logSumExp } = attendSpans(joined, joined, { spans, apart: true }, options);
    return Promise.all([forward(), gradients[0], output, logSumExp].map((tensor) => tensor.read()));
  });
}

test('the hardware kernels attend in several dispatches as the CPU does in one', async () => {
  const dispatch = vi.spyOn(gpu.backend, 'dispatch');
  const expected = await attend(cpu);
  for (const [at, actual] of (await attend(gpu)).entries()) expectClose(actual, [...expected[at]]);
  const countOf = (name: string) => dispatch.mock.calls.filter(([kernel]) => kernel.name === name).length;
  expect(['headAttention', 'tiledQueryBackward', 'tiledMemoryBackward'].map(countOf)).toEqual([2, 2, 2]);
});
