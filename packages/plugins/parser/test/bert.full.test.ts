// A full-size BERT against Transformers. FOREWORD_ORACLE_BERT names another hub id, or a folder.

import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { fineTune, importFolder, linesWithOtherIds, stateError } from './checkpoints.ts';

const NAME = process.env.FOREWORD_ORACLE_BERT ?? 'google-bert/bert-base-multilingual-cased';

test(`${NAME} has Transformers' ids and states, and fine-tuning lowers its loss`, { timeout: 1_800_000 }, async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'foreword-oracle-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const [cwd, record] = [new URL('../../../../oracles/', import.meta.url), join(scratch, 'expected.json')];
  await promisify(execFile)(process.env.FOREWORD_PYTHON, ['-m', 'lib.bert', record, NAME], { cwd });
  const expected = JSON.parse(readFileSync(record, 'utf8'));
  const model = await importFolder(expected.folder);
  const gpu = await testGpu();
  const [differing, error] = [await linesWithOtherIds(model, expected), await stateError(gpu, model, expected)];
  console.info(`${differing.length} lines have other ids; states within ${error.toExponential(1)}`);
  expect.soft(differing).toEqual([]);
  expect.soft(error).toBeLessThan(1e-3);

  const { losses } = await fineTune(gpu, model, { epochs: 5, frozenLayers: 11, learningRate: 2e-4 });
  console.info(`Running mean of the loss: ${losses.map((loss) => loss.toFixed(2)).join(', ')}`);
  expect(losses.at(-1)).toBeLessThan(losses[0]);
});
