// Weights as bytes: f32, f16, or int8 with one scale for each row (the last axis).

import { ModelError } from '../errors.ts';
import { fromHalves, toHalves } from './half.ts';
import type { Model, Weight, WeightStorage, Weights } from './model.ts';
import { countValues, decodeSafetensors, encodeSafetensors, type StoredTensor } from './safetensors.ts';

const SCALE_SUFFIX = ':scale';
const INT8_MAX = 127;
const SMALLEST_NORMAL_F32 = 2 ** -126;

export function encodeWeights(weights: Weights, storage: WeightStorage): Uint8Array {
  const tensors = new Map<string, StoredTensor>();
  for (const [name, weight] of weights) {
    if (name.endsWith(SCALE_SUFFIX)) throw new ModelError(`The weight "${name}" may not end in "${SCALE_SUFFIX}".`);
    checkWeight(name, weight);
    if (storage === 'int8' && weight.shape.length >= 2) {
      const { levels, scales } = quantise(weight);
      tensors.set(name, { shape: weight.shape, data: levels });
      tensors.set(name + SCALE_SUFFIX, { shape: weight.shape.slice(0, -1), data: scales });
    } else if (storage === 'f16' && weight.shape.length >= 2) {
      const halves = toHalves(weight.data);
      if (!halves) throw new ModelError(`The weight "${name}" is too large for f16. Store it as f32 or int8.`);
      tensors.set(name, { shape: weight.shape, data: halves });
    } else {
      tensors.set(name, weight);
    }
  }
  return encodeSafetensors(tensors);
}

export function decodeWeights(bytes: Uint8Array): Weights {
  const tensors = decodeSafetensors(bytes);
  const weights: Weights = new Map();
  for (const [name, { shape, data }] of tensors) {
    if (name.endsWith(SCALE_SUFFIX)) continue;
    const values = data instanceof Int8Array ? dequantise(name, shape, data, tensors.get(name + SCALE_SUFFIX)) : data;
    const weight = { shape, data: values instanceof Uint16Array ? fromHalves(values) : values };
    checkWeight(name, weight);
    weights.set(name, weight);
  }
  return weights;
}

/** The model as it will be once saved and loaded. Saving the result loses nothing more. */
export function asStored(model: Model): Model {
  return { ...model, weights: decodeWeights(encodeWeights(model.weights, model.info.storage)) };
}

function checkWeight(name: string, { shape, data }: Weight): void {
  if (countValues(shape) !== data.length) {
    throw new ModelError(`The weight "${name}" has ${data.length} values, but its shape is [${shape.join(', ')}].`);
  }
  for (let i = 0; i < data.length; i++) {
    if (!Number.isFinite(data[i])) throw new ModelError(`The weight "${name}" holds ${data[i]}.`);
  }
}

export function quantise({ shape, data }: Weight): { levels: Int8Array; scales: Float32Array } {
  const width = shape.at(-1)!;
  const levels = new Int8Array(data.length);
  const scales = new Float32Array(countValues(shape.slice(0, -1)));
  const scaleBits = new Uint32Array(scales.buffer);
  for (let row = 0; row < scales.length; row++) {
    const start = row * width;
    let largest = 0;
    for (let i = start; i < start + width; i++) largest = Math.max(largest, Math.abs(data[i]!));
    if (largest / INT8_MAX < SMALLEST_NORMAL_F32) continue;
    scales[row] = largest / INT8_MAX;
    // With a 16-bit significand, level × scale is exact in f32, so quantising twice changes nothing.
    scaleBits[row]! &= ~0xff;
    for (let i = start; i < start + width; i++) levels[i] = Math.round(data[i]! / scales[row]!);
  }
  return { levels, scales };
}

function dequantise(
  name: string,
  shape: readonly number[],
  levels: Int8Array,
  scales: StoredTensor | undefined,
): Float32Array {
  if (!(scales?.data instanceof Float32Array) || scales.shape.join() !== shape.slice(0, -1).join()) {
    throw new ModelError(`The int8 weight "${name}" needs "${name}${SCALE_SUFFIX}", with one f32 for each row.`);
  }
  const width = shape.at(-1) ?? 1;
  const values = new Float32Array(levels.length);
  scales.data.forEach((scale, row) => {
    for (let i = row * width; i < (row + 1) * width; i++) values[i] = levels[i]! * scale;
  });
  return values;
}
