// A whole plugin: a GRU that predicts the next word, with a WGSL kernel of its own.

import type { Corpus, Input, Model, PredictOptions } from '@foreword/core';
import * as core from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import { z } from 'zod';

const ARCHITECTURE = 'next-word-gru.v1';
const MAX_WORDS = 500;
const sizeSchema = z.int().min(4).max(4096);

/** Squashes logits smoothly into ±cap, so that no word is ever ruled out. Some adapters' tanh overflows past ±10. */
export const softCap = core.defineKernel({
  name: 'softCap',
  inputs: ['x'],
  uniforms: { cap: 'f32' },
  rowwise: true,
  forward: 'output[index] = params.cap * tanh(clamp(x[index] / params.cap, -10.0, 10.0));',
  backward: { x: 'let t = output[index] / params.cap; xGradient[index] = outputGradient[index] * (1.0 - t * t);' },
});

const wordsOf = (text: string) => text.normalize().match(/\S+/g) ?? [];

async function* sentencesOf(corpora: Corpus[]): AsyncGenerator<string[]> {
  for (const corpus of corpora) for await (const line of corpus) if (line.trim()) yield wordsOf(line);
}

/** Builds the same layers from random values for training and from stored ones for loading. */
function network(parameters: core.Parameters, vocabulary: Vocabulary, size: number) {
  const embedding = core.embeddingLayer(parameters, 'embedding', { count: vocabulary.size, size });
  const gru = core.gruLayer(parameters, 'gru', { input: size, hidden: size });
  const output = core.linearLayer(parameters, 'output', { input: size, output: vocabulary.size });
  const idsOf = (packing: core.Packing, sentences: readonly string[][], shift: number) =>
    packing.pack(new Uint32Array(packing.rows), (sentence, step) => vocabulary.id(sentences[sentence]![step + shift]!));
  const logits = (states: core.Tensor) => softCap({ x: output(states) }, { cap: 15 });
  return {
    /** The loss of each word but a sentence's first, divided by their count: [words]. */
    loss(sentences: readonly string[][]) {
      const packing = new core.Packing(sentences.map((words) => words.length - 1));
      const states = gru(embedding(idsOf(packing, sentences, 0)), packing);
      const weights = new Float32Array(packing.rows).fill(1 / packing.rows);
      return core.crossEntropy(logits(states), idsOf(packing, sentences, 1), { weights });
    },
    /** The log-probability of each word after each sentence: [sentences, vocabulary]. */
    next(sentences: string[][]) {
      const packing = new core.Packing(sentences.map((words) => words.length));
      const states = gru(embedding(idsOf(packing, sentences, 0)), packing);
      return core.logSoftmax(logits(core.embed(states, packing.lastRows())));
    },
  };
}

async function* examplesOf(corpora: Corpus[]): AsyncGenerator<string[]> {
  for await (const words of sentencesOf(corpora)) if (words.length > 1) yield words.slice(0, MAX_WORDS);
}

async function perplexityOf({ loss }: ReturnType<typeof network>, gpu: core.Gpu, corpora: Corpus[]) {
  let [nats, count] = [0, 0];
  const batch: string[][] = [];
  async function score() {
    const losses = await gpu.scope(() => loss(batch.splice(0)).read());
    nats += losses.reduce((sum, share) => sum + share) * losses.length;
    count += losses.length;
  }
  for await (const words of examplesOf(corpora)) if (batch.push(words) === 64) await score();
  if (batch.length > 0) await score();
  if (count === 0) throw new core.ForewordError('There is no line of two words or more to score.');
  return Math.exp(nats / count);
}

function open(gpu: core.Gpu, { info, files, weights }: Model) {
  if (info.architecture !== ARCHITECTURE) throw new core.ModelError(`Expected ${ARCHITECTURE}: ${info.architecture}.`);
  const vocabulary = Vocabulary.fromBytes(files.get('words.json')!);
  const parameters = new core.Parameters(gpu, weights);
  return { vocabulary, parameters, net: network(parameters, vocabulary, sizeSchema.parse(info.settings.size)) };
}

export default core.definePlugin({
  name: 'next-word',
  apiVersion: 1,
  description: 'Predicts the next word',
  options: { train: core.trainingSettings.extend({ size: sizeSchema.default(64).describe('Width of the GRU') }) },

  async train(context) {
    const { gpu, train, dev, options, seed, language } = context;
    if (dev.length === 0 || context.init) throw new core.ForewordError('This plugin needs --dev, and has no --init.');
    const counts = new Map<string, number>();
    for await (const words of sentencesOf(train))
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const vocabulary = Vocabulary.fromCounts(counts, { maxSize: 4000 });
    const parameters = new core.Parameters(gpu, new core.Random(seed));
    const net = network(parameters, vocabulary, options.size);
    const task: core.TrainingTask<string[]> = {
      parameters,
      examples: () => examplesOf(train),
      length: (words) => words.length,
      loss: net.loss,
      validate: () =>
        perplexityOf(net, gpu, dev).then((perplexity) => ({ score: -perplexity, metrics: { perplexity } })),
    };
    const { weights, metrics: scores } = await core.train(task, options, context).finally(() => parameters.dispose());
    const about = { plugin: 'next-word', architecture: ARCHITECTURE, settings: { size: options.size }, scores };
    const files = new Map([['words.json', vocabulary.toBytes()]]);
    return { info: { ...about, languages: [language], storage: 'f32' }, weights, files };
  },

  async load({ gpu, model }) {
    const { vocabulary, parameters, net } = open(gpu, model);
    async function predict(inputs: readonly Input[], { top = core.DEFAULT_TOP, signal }: PredictOptions = {}) {
      const sentences = inputs.map(({ text }) => wordsOf(text));
      if (sentences.some(({ length }) => length > MAX_WORDS)) throw new core.InputError(`Over ${MAX_WORDS} words.`);
      if (sentences.length === 0) return [];
      // One more than asked for, since the unknown word is never shown. A blank line's row is not used.
      const k = Math.min(top + 1, vocabulary.size);
      const [scores, ids] = await gpu.scope(() => {
        const { values, indices } = core.topK(net.next(sentences.map((words) => (words[0] ? words : ['']))), k);
        return Promise.all([values.read(), indices.read()]);
      });
      signal?.throwIfAborted();
      return inputs.map(({ text }, row) => {
        const places = Array.from({ length: text.trim() ? k : 0 }, (_, rank) => row * k + rank);
        const known = places.filter((at) => ids[at] !== Vocabulary.UNKNOWN).slice(0, top);
        return { text, candidates: known.map((at) => ({ text: vocabulary.key(ids[at]!)!, score: scores[at]! })) };
      });
    }
    const update = async (input: Input, options?: PredictOptions) => (await predict([input], options))[0]!;
    return { predict, stream: () => ({ update, dispose() {} }), dispose: () => parameters.dispose() };
  },

  async evaluate({ gpu, model, corpora }) {
    const { parameters, net } = open(gpu, model);
    return { perplexity: await perplexityOf(net, gpu, corpora).finally(() => parameters.dispose()) };
  },
});
