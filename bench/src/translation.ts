// The translation problems: a Marian model with random weights, which take as long as trained ones.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  decodeWeights,
  encodeWeights,
  Random,
  type TransformerSettings,
  transformerSettings,
  transformerShapes,
  type Weights,
} from '@foreword/core';
import type { Translation, Workload } from './protocol.ts';

export const OPUS_MT = transformerSettings.parse({
  ...{ sourceVocabulary: 59_514, targetVocabulary: 59_514, startId: 59_513, endId: 0 },
  ...{ width: 512, heads: 8, headSize: 64, feedForward: 2048, encoderLayers: 6, decoderLayers: 6 },
  ...{ activation: 'swish', normPlacement: 'post' },
});

/** Int8 holds the matrices exactly, so every storage gives the same tokens. The end token is never chosen. */
export function randomWeights(settings: TransformerSettings): Weights {
  const random = new Random(6);
  const weights: Weights = new Map();
  for (const [name, shape] of transformerShapes(settings)) {
    // With larger layers all states become alike, and with positive gains each token predicts itself.
    const limit = shape.length === 1 ? 0.02 : (name.startsWith('embedding') ? 4 : 1) / Math.sqrt(shape[1]!);
    const gain = name.endsWith('.gain') ? 1 : 0;
    const data = new Float32Array(shape[0]! * (shape[1] ?? 1));
    for (let at = 0; at < data.length; at++) {
      const value = 2 * random.float() - 1;
      data[at] = gain * Math.sign(value) + limit * value;
    }
    weights.set(name, { shape, data });
  }
  weights.get('output.bias')!.data[settings.endId] = -1000;
  return weights;
}

function writeWeights(settings: TransformerSettings): string {
  const weights = randomWeights(settings);
  const folder = mkdtempSync(join(tmpdir(), 'foreword-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const file = join(folder, 'weights.safetensors');
  writeFileSync(file, encodeWeights(decodeWeights(encodeWeights(weights, 'int8')), 'f32'));
  return file;
}

/** With `corrections`, that many are typed into one sentence. Without, all are translated from the start. */
export function translationWorkload(
  settings: TransformerSettings,
  sizes: { sentences: number; sourceLength: number; steps: number; corrections?: number },
): Workload {
  const { sentences, sourceLength, steps, corrections = 0 } = sizes;
  const random = new Random(7);
  const tokens = (length: number) => Array.from({ length }, () => 1 + random.integer(settings.targetVocabulary - 2));
  const problem: Translation = {
    kind: 'translation',
    settings,
    weightsFile: writeWeights(settings),
    sources: Array.from({ length: sentences }, () => tokens(sourceLength)),
    steps,
    corrections: Array.from({ length: corrections }, () => tokens(3)),
  };

  const matrices = [...transformerShapes(settings)].filter(([, shape]) => shape.length === 2);
  const count = (pattern: RegExp) =>
    matrices.reduce((sum, [name, [rows, columns]]) => sum + (pattern.test(name) ? rows! * columns! : 0), 0);
  const [encoder, decoder, output] = [count(/^encoder|memory/), count(/^decoder(?!.*memory)/), count(/^embedding/)];
  const products =
    corrections > 0
      ? decoder * (1 + problem.corrections.flat().length + corrections * (steps - 1)) + output * corrections * steps
      : sentences * (encoder * sourceLength + (decoder + output) * steps);
  return { problem, flop: 2 * products };
}
