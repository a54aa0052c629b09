// A tiny Whisper against Transformers (oracles/whisper_models.py), and the parts around the network.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { TARGETS, testGpu } from '../../../core/test/gpu.ts';
import { startRows } from '../src/model/align.ts';
import { beforeLoop } from '../src/model/loops.ts';
import { Network } from '../src/model/network.ts';
import { Vocabulary } from '../src/model/vocabulary.ts';
import { loadPredictor } from '../src/predictor.ts';
import { chirp, compare, importFolder } from './checkpoints.ts';

const FOLDER = fileURLToPath(new URL('fixtures/whisper', import.meta.url));
const expected = JSON.parse(readFileSync(new URL('fixtures/expected.json', import.meta.url), 'utf8'));
const sounds = expected.chirps.map(([length, pitch]) => chirp(length, pitch));
const model = await importFolder(FOLDER);

test.each(['hardware kernels under Dawn', 'the CPU, checking bounds'])(
  "features, scores, languages and greedy tokens are Transformers' on %s",
  async (target) => {
    const gpu = await TARGETS[target]();
    onTestFinished(() => gpu.destroy());
    for (const [at, found] of (await compare(gpu, model, sounds, expected)).entries()) {
      const { language, greedy, text } = expected.readings[at];
      expect(found).toMatchObject({ language, greedy, text: text.replaceAll('\ufffd', '') });
      expect(found.featureError).toBeLessThan(1e-3);
      expect(found.scoreError).toBeLessThan(1e-3);
    }
    expect(gpu.liveBytes).toBe(0);
  },
);

test('recorded padding stands in for the rest of the window, alone and in a batch', async () => {
  const gpu = await testGpu();
  async function scores(fullWindow, batch) {
    const network = await Network.open(gpu, model, { fullWindow });
    const decoder = network.encode(batch);
    const all = await decoder.predict(batch.map((_, sentence) => ({ sentence, tokens: [1, 2, 3] })));
    decoder.dispose();
    network.dispose();
    return all
      .at(-1)
      .slice(0, -1)
      .map(({ logProbability }) => logProbability);
  }
  const [full, padded] = [await scores(true, [sounds[0]]), await scores(false, [sounds[0]])];
  expect(padded).toEqual(full.map((own) => expect.closeTo(own, 1)));
  expect(await scores(false, sounds.toReversed())).toEqual(padded.map((own) => expect.closeTo(own, 3)));
});

describe('the predictor', () => {
  const open = async () => loadPredictor({ gpu: await testGpu(), model, options: { beam: 2, fullWindow: false } });
  async function heard(predictor, options) {
    const all = [];
    for await (const own of predictor.listen([{ samples: sounds[0], sampleRate: 16_000 }], options)) all.push(own);
    return all;
  }

  test('gives overlapping calls the same results, survives an abort, and frees its memory', async () => {
    const predictor = await open();
    await expect(heard(predictor, { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
    const [first, second] = await Promise.all([1, 2].map(() => heard(predictor, { language: 'de-AT' })));
    expect(first).toEqual(second);
    expect(first[0]).toMatchObject({ language: 'de', final: true });
    predictor.dispose();
    expect((await testGpu()).liveBytes).toBe(0);
  });

  test('refuses text, and a language that it does not know', async () => {
    const predictor = await open();
    await expect(predictor.predict([{ text: 'Hallo' }])).rejects.toThrow('takes audio');
    await expect(heard(predictor, { language: 'fr' })).rejects.toThrow('It knows de, en, ja.');
    predictor.dispose();
  });
});

test('a checkpoint for other audio is refused', () =>
  expect(importFolder(FOLDER, { 'preprocessor_config.json': { sampling_rate: 8000 } })).rejects.toThrow(
    'preprocessor_config.json',
  ));

test('words keep their punctuation, and a character that is cut across tokens is whole', () => {
  const words = new Vocabulary(model).words([0, 1, 20, 10, 13, 17, 18, 19, 11]);
  expect(words.map(({ text }) => text)).toEqual([' wir', ' habenen,', '雨', '猫.']);
});

test('a loop is cut after its first turn, and a few repeats are not a loop', () => {
  const repeated = (times) => [9, 8, ...new Array(times).fill([1, 2, 3]).flat()];
  expect(beforeLoop(repeated(8))).toBe(5);
  expect(beforeLoop(repeated(7))).toBeUndefined();
});

test('tokens start where their attention does', () => {
  const attending = (from, to) => Float32Array.from({ length: 10 }, (_, row) => Number(row >= from && row < to));
  expect(startRows([attending(0, 2), attending(2, 7), attending(7, 10)], 10)).toEqual([0, 2, 7]);
});
