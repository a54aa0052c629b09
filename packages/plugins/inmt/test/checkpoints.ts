// Imports a checkpoint's folder, and compares the model with what Transformers recorded for it.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asStored, inMemory, Parameters, parseOptions, Transformer } from '@foreword/core';
import { importers } from '../src/import/index.ts';
import { readSpecification, sourceIds } from '../src/settings.ts';
import { loadOptions, openTranslator } from '../src/translator.ts';

/** `changes` replaces files, by a function of their JSON or by bytes; `null` removes one. */
export async function importFolder(folder, given = {}, changes = {}) {
  const read = async (file) => {
    const change = changes[file];
    if (change instanceof Uint8Array) return change;
    const bytes = readFileSync(join(folder, file));
    return change ? Buffer.from(JSON.stringify(change(JSON.parse(bytes.toString())))) : bytes;
  };
  const pretrained = {
    name: folder,
    files: [...new Set([...readdirSync(folder), ...Object.keys(changes)])].filter((file) => changes[file] !== null),
    read,
  };
  const importer = importers[JSON.parse(`${await read('config.json')}`).model_type];
  const context = { signal: new AbortController().signal, progress() {}, log() {} };
  return asStored(
    await inMemory(await importer.run({ ...context, pretrained, options: parseOptions(importer.options, given) })),
  );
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

/** The best hypothesis for each sentence, with the tokens that a translator bans. */
export async function searched(gpu, model, { sentences, maxTokens }, width) {
  const { transformer } = await openTranslator({ gpu }, model, loadOptions.parse({}));
  const decoder = transformer.encode(sentences.map(({ ids }) => ids));
  const found = await decoder.search(
    sentences.map((_, sentence) => ({ sentence, maxTokens })),
    // Transformers goes on until no live hypothesis beats any of `width` finished ones.
    { width, count: width },
  );
  decoder.dispose();
  transformer.dispose();
  return found.map(([{ tokens, score }]) => ({ tokens: Array.from(tokens), score }));
}

export async function greedyOutput(gpu, model, expected) {
  return (await searched(gpu, model, expected, 1)).map(({ tokens }) => tokens);
}
