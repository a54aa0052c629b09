// Full-size checkpoints against Transformers. FOREWORD_ORACLE_MODELS names other hub ids, with commas between.

import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { readSpecification } from '../src/settings.ts';
import { greedyOutput, idsOf, importFolder, logitError, searched } from './checkpoints.ts';

const MODELS = (process.env.FOREWORD_ORACLE_MODELS ?? 'google-t5/t5-small,random-marian,random-nllb').split(',');

test.each(MODELS)(
  '%s gives the ids, logits, greedy output and beam search of Transformers',
  { timeout: 1_800_000 },
  async (name) => {
    const scratch = mkdtempSync(join(tmpdir(), 'foreword-oracle-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const cwd = new URL('../../../../oracles/', import.meta.url);
    await promisify(execFile)(process.env.FOREWORD_PYTHON, ['-m', 'lib.full_size', scratch, name], { cwd });
    const expected = JSON.parse(readFileSync(join(scratch, 'expected.json'), 'utf8'));
    const model = await importFolder(expected.folder, expected.options);

    const { source } = readSpecification(model);
    const differing = (ids) => expected.lines.filter((line, i) => `${source.encode(line)}` !== `${ids[i]}`);
    expect(differing(expected.lineIds)).toEqual([]);
    // Transformers' T5 tokeniser takes a user's `</s>` for the end, and departs from SentencePiece on 2 other lines.
    // NLLB's departs more often: it drops the voicing marks of half-width katakana, for one.
    const plainLines = differing(expected.transformersIds).filter((line) => !/<(\/s|unk|pad)>/.test(line));
    expect(plainLines.length).toBeLessThanOrEqual(expected.isNllb ? 500 : 2);
    expect(idsOf(model, expected)).toEqual(expected.sentences.map(({ ids }) => ids));

    const gpu = await testGpu();
    const error = await logitError(gpu, model, expected);
    const output = await greedyOutput(gpu, model, expected);
    const same = output.filter((tokens, i) => `${tokens}` === `${expected.sentences[i].greedy}`).length;
    const beams = (await searched(gpu, model, expected, 4)).filter(({ tokens, score }, i) => {
      const { beam } = expected.sentences[i];
      return `${tokens}` === `${beam.tokens}` && Math.abs(score - beam.score) < 1e-3;
    }).length;
    console.info(
      `${name}: logits within ${error.toExponential(1)}; of ${output.length}, ${same} greedy and ${beams} beam outputs the same`,
    );
    expect(error).toBeLessThan(1e-3);
    expect(beams / output.length).toBeGreaterThanOrEqual(0.99);
    expect(same / output.length).toBeGreaterThanOrEqual(0.99);
  },
);
