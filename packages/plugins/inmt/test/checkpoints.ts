// Imports a checkpoint's folder, and compares the model with what Transformers recorded for it.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asStored, InferenceTransformer, Parameters, parseOptions, Transformer } from '@foreword/core';
import { importers } from '../src/import/index.ts';
import { readSpecification, sourceIds } from '../src/settings.ts';

/** `changes` replaces files, by a function of their JSON or by bytes; `null` removes one. */
export async function importFolder(folder, given = {}, changes = {}) {
  const read = async (file) => {
    const change = changes[file];
    if (change instanceof Uint8Array) return change;
    const bytes = readFileSync(join(folder, file));
    return change ? Buffer.from(JSON.stringify(change(JSON.parse(bytes.toString())))) : bytes;
  };
  const pretrained = { name: folder, files: readdirSync(folder).filter((file) => changes[file] !== null), read };
  const importer = importers[JSON.parse(`${await read('config.json')}`).model_type];
  const context = { signal: new AbortController().signal, progress() {}, log() {} };
  return asStored(await importer.run({ ...context, pretrained, options: parseOptions(importer.options, given) }));
}

export function idsOf(model, { sentences }) {
  const specification = readSpecification(model);
  return sentences.map(({ text }) => sourceIds(specification, text));
}

/** The largest difference in any recorded logit. */
export async function logitError(gpu, model, { sentences, logitStep }) {
  const { network } = readSpecification(model);
  const recorded = sentences.filter(({ logits }) => logits);
  const parameters = new Parameters(gpu, model.weights);
  const transformer = new Transformer(parameters, network);
  const pairs = recorded.map(({ ids, greedy }) => ({ source: ids, target: greedy }));
  const found = await gpu.scope(() => transformer.logits(pairs).read());
  parameters.dispose();
  return recorded
    .flatMap((sentence) => sentence.logits)
    .flatMap((row, at) => row.map((value, i) => Math.abs(value - found[at * network.targetVocabulary + i * logitStep])))
    .reduce((largest, error) => Math.max(largest, error));
}

export async function greedyOutput(gpu, model, { sentences, maxTokens }) {
  const { network } = readSpecification(model);
  const transformer = new InferenceTransformer(gpu, network, model.weights, { banned: [network.startId] });
  const decoder = transformer.encode(sentences.map(({ ids }) => ids));
  const found = await decoder.search(
    sentences.map((_, sentence) => ({ sentence, maxTokens })),
    { width: 1 },
  );
  decoder.dispose();
  transformer.dispose();
  return found.map(([best]) => Array.from(best.tokens));
}
