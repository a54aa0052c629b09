// What a batch job shows while it runs, and what it records of its options.

import { fileURLToPath } from 'node:url';
import { describeModel } from 'foreword';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputReader } from '../src/predict/inputs.ts';
import { runJob } from '../src/predict/job.ts';
import { toPlainOptions } from '../src/predict/plain-options.ts';
import { showProgress } from '../src/progress.ts';

vi.mock('../src/progress.ts');

test.each([
  ['a short pipe', undefined, [5], []],
  ['a short file', 5, [5], []],
  ['someone typing', undefined, Array(200).fill(1), []],
  ['a long pipe', undefined, [60, 60, 60], [120, 180]],
  ['a long file', 180, [60, 60, 60], [60, 120]],
])('the progress of %s, when every window is slow', async (_, total, sizes, shown) => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  vi.spyOn(InputReader.prototype, 'expectedLines', 'get').mockReturnValue(total);
  showProgress.mockClear();
  onTestFinished(() => vi.restoreAllMocks());
  await runJob(['-'], {}, { inputFormat: 'text', window: 60 }, async function* () {
    for (const size of sizes) {
      now += 5000;
      yield [Array(size).fill({ line: 1 }), { records: [], failures: [], warnings: [] }];
    }
  });
  expect(showProgress.mock.calls.map(([{ done }]) => done)).toEqual(shown);
});

test('an option that names a model carries its hash, so that no other is resumed with or run by a worker', async () => {
  const folder = fileURLToPath(new URL('../../../packages/foreword/test/fixtures/released/smt', import.meta.url));
  const { hashes } = await toPlainOptions({ translator: folder, anticipator: 'verb-de', policy: 'wait-k', k: 2 });
  const hashOf = async (model) => (await describeModel(model)).hash;
  expect(hashes).toEqual({ [folder]: await hashOf(folder), 'verb-de': await hashOf('verb-de') });
});
