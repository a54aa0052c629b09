// The real command, with a toy plugin that guesses the next word from counts of word pairs.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_VERSION, defineCommand, definePlugin, GpuError, InputError } from '@foreword/core';
import { z } from 'zod';
import { run } from '../src/run.ts';

const wordsOf = (text) => text.match(/\S+/g) ?? [];
const encode = (value) => new TextEncoder().encode(JSON.stringify(value));
const decode = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
const pairsOf = (line) => wordsOf(line).flatMap((word, i, words) => (i > 0 ? [[words[i - 1], word]] : []));

/** The input `wait for NAME` holds its batch until a file of that name exists. */
async function heldBack(inputs) {
  for (const { text } of inputs) {
    const file = /^wait for (\S+)$/.exec(text)?.[1];
    if (file && !existsSync(file)) console.error(`waiting for ${file}`);
    while (file && !existsSync(file)) await sleep(10);
  }
}

/** Set only once the device is open, since a software adapter keeps its memory in a file. */
function limitFileSize() {
  const bytes = process.env.TOY_FILE_BYTES;
  if (bytes) execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}`]);
}

function guess(pairs, { text, prefix = '' }, top) {
  if (text.length > 100) throw new InputError('Longer than 100 characters.');
  if (text === 'hit a bug') throw new TypeError('A bug.');
  if (text === 'lose the device') throw new GpuError('The device was lost.');
  const next = pairs.filter(([word]) => word === wordsOf(text).at(-1)).map(([, word]) => word);
  const candidates = [...new Set(next)]
    .filter((word) => word.startsWith(prefix))
    .map((word) => ({ text: word, score: Math.log(next.filter((other) => other === word).length / next.length) }))
    .sort((a, b) => b.score - a.score);
  return { text, candidates: candidates.slice(0, top) };
}

const toy = definePlugin({
  name: 'toy',
  apiVersion: API_VERSION,
  description: 'Guesses the next word',
  options: {
    load: z.object({
      translator: z.boolean().default(false).describe('Give one answer by default'),
      trace: z.boolean().default(false),
    }),
    train: z.object({
      linePause: z.int().default(0).describe('Milliseconds after each line'),
      checkpointLines: z.int().optional(),
      mode: z.enum(['plain', 'fancy']).default('plain'),
      label: z.string().optional(),
      sizes: z.array(z.number()).optional(),
      tidy: z.boolean().default(true),
    }),
    evaluate: z.object({ rank: z.int().min(1).default(1) }),
  },
  async load({ model, options, log }) {
    limitFileSize();
    const pairs = decode(model.files.get('pairs.json'));
    const defaultTop = options.translator ? 1 : 5;
    const trace = (message) => options.trace && log({ event: 'trace', message });
    return {
      defaultTop,
      async predict(inputs, { top = defaultTop } = {}) {
        trace(`batch of ${inputs.length}, ${inputs[0].text.length} to ${inputs.at(-1).text.length} long`);
        await heldBack(inputs);
        return inputs.map((input) => guess(pairs, input, top));
      },
      stream: () => ({
        update: async (input, { top = defaultTop } = {}) => guess(pairs, input, top),
        dispose: () => trace('stream closed'),
      }),
      dispose() {},
    };
  },
  async train({ train, dev, init, checkpoints, options, signal, progress, log, language, seed, maxMinutes }) {
    limitFileSize();
    const lines = [];
    for (const corpus of train) for await (const line of corpus) lines.push(line);
    const saved = await checkpoints.read();
    const state = saved ? decode(saved) : { done: 0, pairs: init ? decode(init.files.get('pairs.json')) : [] };
    const startedAt = state.done;
    while (state.done < lines.length) {
      state.pairs.push(...pairsOf(lines[state.done++]));
      progress({ stage: 'Counting', done: state.done, total: lines.length, secondsLeft: 600 });
      if (options.checkpointLines) log({ event: 'line', padding: 'x'.repeat(200) });
      if (state.done % options.checkpointLines === 0) await checkpoints.write(encode(state));
      await sleep(options.linePause, undefined, { signal }).catch(() => checkpoints.write(encode(state)));
      signal.throwIfAborted();
    }
    const settings = { ...options, seed, maxMinutes, startedAt, dev: dev.length };
    return {
      info: { plugin: 'toy', architecture: 'pairs.v1', languages: language.split('-'), storage: 'f32', settings },
      weights: new Map(),
      files: new Map([['pairs.json', encode(state.pairs)]]),
    };
  },
  async evaluate({ model, corpora, options }) {
    const pairs = decode(model.files.get('pairs.json'));
    const hits = [];
    for (const corpus of corpora) {
      for await (const line of corpus) {
        for (const [text, next] of pairsOf(line)) {
          hits.push(guess(pairs, { text }, options.rank).candidates.some((candidate) => candidate.text === next));
        }
      }
    }
    return { accuracy: (100 * hits.filter(Boolean).length) / hits.length, count: hits.length };
  },
  formats: {
    numbered: { description: 'the line and its best word', format: (result, n) => `${n}=${result.candidates[0].text}` },
  },
  commands: {
    words: defineCommand({
      description: 'Split lines into words',
      options: z.object({ joiner: z.string().default('|') }),
      async *run({ corpora, options }) {
        for (const corpus of corpora) for await (const line of corpus) yield wordsOf(line).join(options.joiner);
      },
    }),
  },
});

await run(process.argv.slice(2), [toy]);
