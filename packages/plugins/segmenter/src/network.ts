// A left-to-right GRU. After each unit it says which of the last few units began a sentence, as one class for each
// pattern of them. So a clear end is found after one more word, and a doubtful one after several.

import {
  add,
  checkModelData,
  embeddingLayer,
  type Gpu,
  gruLayer,
  linearLayer,
  type Model,
  modelFile,
  Packing,
  Parameters,
  parseModelJson,
  readSettings,
  type Tensor,
} from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import { z } from 'zod';
import { ARCHITECTURE, KEYS_FILE, type ModelSettings, modelSettings } from './settings.ts';
import { secondKey } from './units.ts';

export interface Network {
  parameters: Parameters;
  language: string;
  lookahead: number;
  /** [packing.rows, 2 ** lookahead]. Bit k of a class says that the unit k places back began a sentence. */
  logits(sequences: readonly (readonly string[])[]): { logits: Tensor; packing: Packing };
}

const EMBEDDING_DEVIATION = 0.3;

export function buildNetwork(
  parameters: Parameters,
  settings: ModelSettings,
  keys: Vocabulary,
  language: string,
): Network {
  const { embeddingSize: size, hiddenSize: hidden, layers, lookahead } = settings;
  const embedding = embeddingLayer(parameters, 'keys', { count: keys.size, size, deviation: EMBEDDING_DEVIATION });
  const grus = Array.from({ length: layers }, (_, layer) =>
    gruLayer(parameters, `gru.${layer}`, { input: layer === 0 ? size : hidden, hidden }),
  );
  const output = linearLayer(parameters, 'output', { input: hidden, output: 2 ** lookahead });

  function logits(sequences: readonly (readonly string[])[]) {
    const packing = new Packing(sequences.map(({ length }) => length));
    const embedded = (keyAt: (sequence: readonly string[], step: number) => string) =>
      embedding(packing.pack(new Uint32Array(packing.rows), (at, step) => keys.id(keyAt(sequences[at]!, step))));
    let states = add(
      embedded((sequence, step) => sequence[step]!),
      embedded((sequence, step) => secondKey(sequence, step, language)),
    );
    for (const [layer, gru] of grus.entries()) {
      states = layer === 0 ? gru(states, packing) : add(states, gru(states, packing));
    }
    return { logits: output(states), packing };
  }
  return { parameters, language, lookahead, logits };
}

const keysSchema = z.array(z.string()).refine((keys) => new Set(keys).size === keys.length, 'A key is listed twice');

export function storedDesign(model: Model): { settings: ModelSettings; keys: Vocabulary } {
  const keys = checkModelData(keysSchema, parseModelJson(modelFile(model, KEYS_FILE), KEYS_FILE), KEYS_FILE);
  return { settings: readSettings(model, [ARCHITECTURE], modelSettings), keys: new Vocabulary(keys) };
}

export function openNetwork(gpu: Gpu, model: Model): Network {
  const { settings, keys } = storedDesign(model);
  return buildNetwork(new Parameters(gpu, model.weights), settings, keys, model.info.languages[0] ?? '');
}
