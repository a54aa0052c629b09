// The tiny models of oracles/transformers_models.py, with the same weights.
import { readFileSync } from 'node:fs';
import { type TransformerSettings, transformerSettings, transformerShapes, type Weights } from '../../src/index.ts';

export const oracle = JSON.parse(readFileSync(new URL('../fixtures/transformers.json', import.meta.url), 'utf8'));
export const MODELS = Object.keys(oracle.models);

export function noise(name: string, count: number): Float32Array {
  let state = [...name].reduce((sum, letter, at) => sum + (at + 1) * letter.charCodeAt(0), 0);
  return Float32Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return (state % 2048) / 1024 - 1;
  });
}

export function tinyModel(name: string, changes = {}): { settings: TransformerSettings; weights: Weights } {
  const settings = transformerSettings.parse({ ...oracle.models[name].settings, ...changes });
  const weights: Weights = new Map();
  for (const [weight, shape] of transformerShapes(settings)) {
    const values = noise(weight, shape[0] * (shape[1] ?? 1));
    weights.set(weight, { shape, data: values.map((value) => value / 4 + (weight.endsWith('.gain') ? 1 : 0)) });
  }
  return { settings, weights };
}
