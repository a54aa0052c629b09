// Imports a BERT checkpoint's folder, and compares the model with what Transformers recorded for it.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inMemory, Parameters } from '@foreword/core';
import { loadJapaneseTokenizer } from '@foreword/text';
import { importBert } from '../src/bert/import.ts';
import { packedBert, trainableBert } from '../src/bert/stack.ts';
import { bertTokeniser } from '../src/bert/tokens.ts';
import { corpusOf, lattice, trainToy } from './toy-model.ts';

/** `changes` are merged into JSON files. */
export async function importFolder(folder, changes = {}) {
  const read = async (file) => {
    const bytes = readFileSync(join(folder, file));
    return changes[file] ? Buffer.from(JSON.stringify({ ...JSON.parse(`${bytes}`), ...changes[file] })) : bytes;
  };
  return inMemory(await importBert.run({ pretrained: { name: folder, files: readdirSync(folder), read } }));
}

export async function linesWithOtherIds(model, { sentences, lines }) {
  const tokeniser = bertTokeniser(model, model.info.settings.bert, await loadJapaneseTokenizer());
  const all = [...sentences.map(({ text, ids }) => [text, ids]), ...lines];
  return all.filter(([text, ids]) => `${tokeniser(text).map(({ id }) => id)}` !== `${ids}`).map(([text]) => text);
}

/** The largest difference in any recorded hidden state, with all the sentences in one batch. */
export async function stateError(gpu, model, { sentences, step }, { packed = false } = {}) {
  const frozen = new Parameters(gpu, model.weights);
  const { bert } = model.info.settings;
  const { tokens, run, dispose } = packed
    ? packedBert(gpu, model, bert)
    : trainableBert({ trained: frozen, frozen, frozenLayers: 0 }, model, bert);
  const lengths = sentences.map(({ ids }) => ids.length);
  const found = await gpu.scope(() =>
    run(tokens(Uint32Array.from(sentences.flatMap(({ ids }) => ids))), lengths).read(),
  );
  frozen.dispose();
  dispose?.();
  let [first, largest] = [0, 0];
  for (const { ids, states } of sentences) {
    for (const [at, value] of states.entries()) largest = Math.max(largest, Math.abs(value - found[first + at * step]));
    first += ids.length * bert.width;
  }
  return largest;
}

/** Fine-tunes on one small batch, a step an epoch. Each loss is the mean of the steps so far. */
export async function fineTune(gpu, init, options) {
  const trees = ['姉が>2 手紙を>2 書いた。>-1', '弟は>3 家の>2 パンを>3 食べた。>-1'].map(lattice).join('');
  const losses = [];
  const progress = ({ metrics }) => metrics?.loss !== undefined && losses.push(metrics.loss);
  const fields = { init, train: [corpusOf(trees)], dev: [corpusOf(trees)], progress };
  const model = await trainToy(gpu, { dropout: 0, prefixes: 1, ...options }, fields);
  return { model, losses };
}
