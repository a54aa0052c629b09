// A third party's plugin, as small as can be: it predicts the commonest last letters of its corpus.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { definePlugin } from '@foreword/core';
import { onTestFinished } from 'vitest';
import { z } from 'zod';

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'foreword-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const corpus = (...lines) => ({
  name: 'lines',
  async *[Symbol.asyncIterator]() {
    yield* lines;
  },
});

export const toyModel = (shares = { a: 0.75, b: 0.25 }, info = {}) => ({
  info: { plugin: 'toy', architecture: 'toy.v1', settings: {}, languages: ['en'], storage: 'f32', ...info },
  weights: new Map([
    ['shares', { shape: [Object.keys(shares).length], data: Float32Array.from(Object.values(shares)) }],
  ]),
  files: new Map([['letters.txt', new TextEncoder().encode(Object.keys(shares).join(''))]]),
});

export const toy = definePlugin({
  name: 'toy',
  apiVersion: 1,
  description: 'Predicts the last letter',
  options: {
    load: z.object({ suffix: z.string().default('') }),
    evaluate: z.object({ scale: z.number().default(100) }),
  },
  async load({ gpu, model, options }) {
    const letters = [...new TextDecoder().decode(model.files.get('letters.txt'))];
    const shares = gpu.upload(model.weights.get('shares').data);
    async function update({ text }, { top = 5, signal } = {}) {
      signal?.throwIfAborted();
      const ranked = Array.from(await shares.read(), (share, i) => ({
        text: letters[i] + options.suffix,
        score: Math.log(share),
      }));
      return { text, candidates: text.trim() ? ranked.sort((a, b) => b.score - a.score).slice(0, top) : [] };
    }
    return {
      predict: (inputs, options) => Promise.all(inputs.map((input) => update(input, options))),
      stream: () => ({ update, dispose() {} }),
      dispose: () => shares.dispose(),
    };
  },
  async train({ train, checkpoints, signal, log }) {
    let endings = new TextDecoder().decode(await checkpoints.read());
    let count = 0;
    for await (const line of train[0]) {
      if (count++ < endings.length) continue;
      signal.throwIfAborted();
      endings += line.at(-1);
      await checkpoints.write(new TextEncoder().encode(endings));
      log({ event: 'line', count });
    }
    const shares = {};
    for (const letter of endings) shares[letter] = (shares[letter] ?? 0) + 1 / endings.length;
    return toyModel(shares, { licence: 'CC0-1.0' });
  },
  async evaluate({ model, corpora, options }) {
    let letters = 0;
    for await (const line of corpora[0]) letters += line.length;
    return { letters, share: options.scale * model.weights.get('shares').data[0] };
  },
});
