// Weights as bytes: f32, f16, or int8 with one scale for each row (the last axis).

import { ModelError } from '../errors.ts';
import { fromHalves, toHalves } from './half.ts';
import type { Model, Weight, WeightStorage, Weights } from './model.ts';
import { countValues, decodeSafetensors, encodeSafetensors, type StoredTensor } from './safetensors.ts';

const SCALE_SUFFIX = ':scale';
const INT8_MAX = 127;
const HALF_EXPONENT = 0x7c00;
const SMALLEST_NORMAL_F32 = 2 ** -126;

/** A weight in the type in which files and kernels hold it. A Uint16Array holds halves. */
export interface PackedWeight {
  shape: readonly number[];
  values: StoredTensor['data'];
  /** For int8. */
  scales?: Float32Array;
}

/** The weights whose `data` nobody has asked for, and so nobody has changed. */
const stillPacked = new WeakMap<Weight, PackedWeight>();

/** A weight that makes its f32 values when they are first asked for. */
export function asWeight(packed: PackedWeight): Weight {
  const weight = lazyWeight(packed.shape);
  stillPacked.set(weight, packed);
  return weight;
}

/** Apart from `asWeight`, so that the accessors do not keep the packed values alive. */
function lazyWeight(shape: readonly number[]): Weight {
  let data: Float32Array;
  const weight = {
    shape,
    get data() {
      const packed = stillPacked.get(weight);
      if (packed) weight.data = packed.values instanceof Float32Array ? packed.values.slice() : floatsOf(packed);
      return data;
    },
    set data(values) {
      stillPacked.delete(weight);
      data = values;
    },
  };
  return weight;
}

export function storageOf({ values }: PackedWeight): WeightStorage {
  if (values instanceof Float32Array) return 'f32';
  return values instanceof Int8Array ? 'int8' : 'f16';
}

/** In whichever type it has now. */
export function heldForm(weight: Weight): PackedWeight {
  const packed = stillPacked.get(weight);
  return packed?.shape === weight.shape ? packed : { shape: weight.shape, values: weight.data };
}

/** A weight that has this type already is neither converted nor copied. `name` is for messages. */
export function packWeight(name: string, weight: Weight, storage: WeightStorage): PackedWeight {
  const { shape } = weight;
  const held = heldForm(weight);
  const wanted = shape.length >= 2 ? storage : 'f32';
  if (!stillPacked.has(weight)) checkWeight(name, held);
  if (storageOf(held) === wanted) return held;
  const data = floatsOf(held);
  if (wanted === 'f32') return { shape, values: data };
  if (wanted === 'int8') return quantise({ shape, data });
  const halves = toHalves(data);
  if (!halves) throw new ModelError(`The weight "${name}" is too large for f16. Store it as f32 or int8.`);
  return { shape, values: halves };
}

export function encodePacked(weights: Iterable<readonly [string, PackedWeight]>): Uint8Array {
  const tensors = new Map<string, StoredTensor>();
  for (const [name, { shape, values, scales }] of weights) {
    if (name.endsWith(SCALE_SUFFIX)) throw new ModelError(`The weight "${name}" may not end in "${SCALE_SUFFIX}".`);
    tensors.set(name, { shape, data: values });
    if (scales) tensors.set(name + SCALE_SUFFIX, { shape: shape.slice(0, -1), data: scales });
  }
  return encodeSafetensors(tensors);
}

export function encodeWeights(weights: Weights, storage: WeightStorage): Uint8Array {
  return encodePacked(Array.from(weights, ([name, weight]) => [name, packWeight(name, weight, storage)]));
}

/** With `views`, the weights share the memory of `bytes`, which must then stay as they are. */
export function decodeWeights(bytes: Uint8Array, options?: { views?: boolean }): Weights {
  const tensors = decodeSafetensors(bytes, options);
  const weights: Weights = new Map();
  for (const [name, { shape, data }] of tensors) {
    if (name.endsWith(SCALE_SUFFIX)) continue;
    const scales = data instanceof Int8Array ? scalesOf(name, shape, tensors.get(name + SCALE_SUFFIX)) : undefined;
    const packed = { shape, values: data, scales };
    checkWeight(name, packed);
    weights.set(name, asWeight(packed));
  }
  return weights;
}

/** The model as it will be once saved and loaded. Saving the result loses nothing more. */
export function asStored(model: Model): Model {
  return { ...model, weights: decodeWeights(encodeWeights(model.weights, model.info.storage), { views: true }) };
}

function checkWeight(name: string, { shape, values, scales }: PackedWeight): void {
  if (countValues(shape) !== values.length) {
    throw new ModelError(`The weight "${name}" has ${values.length} values, but its shape is [${shape.join(', ')}].`);
  }
  let wrong: number | undefined;
  if (values instanceof Float32Array) wrong = firstNotFinite(values);
  else if (values instanceof Uint16Array) wrong = firstSpecialHalf(values);
  // A scale is only too large if its row has the levels to make it so.
  else if (scales!.some((scale) => !Number.isFinite(Math.fround(scale * (INT8_MAX + 1))))) {
    wrong = firstNotFinite(floatsOf({ shape, values, scales }));
  }
  if (wrong !== undefined) throw new ModelError(`The weight "${name}" holds ${wrong}.`);
}

function firstNotFinite(values: Float32Array): number | undefined {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return values[i];
  return undefined;
}

function firstSpecialHalf(halves: Uint16Array): number | undefined {
  for (let i = 0; i < halves.length; i++) {
    if ((halves[i]! & HALF_EXPONENT) === HALF_EXPONENT) return fromHalves(halves.subarray(i, i + 1))[0];
  }
  return undefined;
}

function quantise({ shape, data }: Weight): PackedWeight {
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
  return { shape, values: levels, scales };
}

function scalesOf(name: string, shape: readonly number[], scales: StoredTensor | undefined): Float32Array {
  if (!(scales?.data instanceof Float32Array) || scales.shape.join() !== shape.slice(0, -1).join()) {
    throw new ModelError(`The int8 weight "${name}" needs "${name}${SCALE_SUFFIX}", with one f32 for each row.`);
  }
  return scales.data;
}

/** Not a copy, if the weight is f32. */
export function floatsOf({ shape, values, scales }: PackedWeight): Float32Array {
  if (values instanceof Float32Array) return values;
  if (values instanceof Uint16Array) return fromHalves(values);
  const width = shape.at(-1) ?? 1;
  const floats = new Float32Array(values.length);
  scales!.forEach((scale, row) => {
    for (let i = row * width; i < (row + 1) * width; i++) floats[i] = values[i]! * scale;
  });
  return floats;
}
