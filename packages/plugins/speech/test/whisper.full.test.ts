// The published Whispers against Transformers, on speech from espeak-ng. FOREWORD_ORACLE_WHISPER names other hub ids.

import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { atRate, readAudio } from '@foreword/audio';
import { expect, onTestFinished, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { loadPredictor } from '../src/predictor.ts';
import { compare, importFolder } from './checkpoints.ts';

const NAMES = process.env.FOREWORD_ORACLE_WHISPER ?? 'openai/whisper-tiny,openai/whisper-base,openai/whisper-small';
const SAID = 'The committee will vote on the report tomorrow morning.';

test.each(NAMES.split(','))(
  "%s has Transformers' features, scores and tokens",
  { timeout: 1_800_000 },
  async (name) => {
    const scratch = mkdtempSync(join(tmpdir(), 'foreword-oracle-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const pieces = [];
    const wav = execFileSync('espeak-ng', ['-v', 'en-us', '-s', '140', '--stdout', SAID]);
    for await (const piece of atRate(readAudio(wav), 16_000)) pieces.push(...piece);
    const samples = Float32Array.from(pieces);
    writeFileSync(join(scratch, 'said.f32'), samples);
    const cwd = new URL('../../../../oracles/', import.meta.url);
    await promisify(execFile)(process.env.FOREWORD_PYTHON, ['-m', 'lib.whisper', scratch, name], { cwd });
    const expected = JSON.parse(readFileSync(join(scratch, 'expected.json'), 'utf8'));

    const [gpu, model] = [await testGpu(), await importFolder(expected.folder)];
    for (const [at, found] of (await compare(gpu, model, [samples], expected)).entries()) {
      const { language, greedy, text } = expected.readings[at];
      console.info(`${name}: features within ${found.featureError}, scores within ${found.scoreError}`);
      expect.soft(found).toMatchObject({ language, greedy, text });
      expect.soft(Math.max(found.featureError, found.scoreError)).toBeLessThan(1e-3);
    }

    const predictor = await loadPredictor({ gpu, model, options: { beam: 1, fullWindow: false } });
    onTestFinished(() => predictor.dispose());
    const silence = new Float32Array(120 * 16_000);
    const audio = [samples, silence, samples].map((own) => ({ samples: own, sampleRate: 16_000 }));
    const texts = [];
    for await (const { text } of predictor.listen(audio)) texts.push(text);
    expect(texts).toEqual([expect.stringContaining('tomorrow morning'), texts[0]]);
  },
);
