// Makes Foreword's weights from a checkpoint's tensors, of which several may be stacked into one.

import { ModelError } from '../errors.ts';
import type { Weight, WeightStream } from '../model/model.ts';
import { countValues } from '../model/safetensors.ts';
import type { CheckpointTensor, PretrainedTensor } from './tensor.ts';

/** One of our weights, and the names of the tensors that make it, one above the other. */
export interface Stacking {
  shape: readonly number[];
  sources: readonly string[];
}

/** The modules that make each part of a layer, in Transformers' BART and its kin: Marian, M2M100 and Whisper. */
export const BART_MODULES: Record<string, string[]> = {
  'self.input': ['self_attn.q_proj', 'self_attn.k_proj', 'self_attn.v_proj'],
  'self.output': ['self_attn.out_proj'],
  'self.norm': ['self_attn_layer_norm'],
  'cross.query': ['encoder_attn.q_proj'],
  'cross.memory': ['encoder_attn.k_proj', 'encoder_attn.v_proj'],
  'cross.output': ['encoder_attn.out_proj'],
  'cross.norm': ['encoder_attn_layer_norm'],
  'feedForward.input': ['fc1'],
  'feedForward.output': ['fc2'],
  'feedForward.norm': ['final_layer_norm'],
};

/** The most values that are converted at once. */
const BLOCK_VALUES = 2 ** 20;

/** A vector may be a matrix in the checkpoint, as Marian's output bias and T5's position bias are. */
function partsOf<Part extends { shape: readonly number[] }>(
  tensors: ReadonlyMap<string, Part>,
  { shape: [rows = 0, ...rest], sources }: Stacking,
): Part[] {
  const expected = [rows / sources.length, ...rest];
  return sources.map((name) => {
    const tensor = tensors.get(name);
    if (!tensor) throw new ModelError(`it has no weight "${name}".`);
    const found = rest.length === 0 ? [countValues(tensor.shape)] : tensor.shape;
    if (found.join() !== expected.join()) {
      throw new ModelError(`"${name}" has the shape [${tensor.shape}], but config.json implies [${expected}].`);
    }
    return tensor;
  });
}

/** The named tensors, one above the other, as one array of the given shape. */
export function stackTensors(
  tensors: ReadonlyMap<string, PretrainedTensor>,
  sources: readonly string[],
  shape: readonly number[],
): Float32Array {
  const parts = partsOf(tensors, { shape, sources });
  const stacked = new Float32Array(countValues(shape));
  for (const [index, part] of parts.entries()) stacked.set(part.values(), (index * stacked.length) / parts.length);
  return stacked;
}

/** Checks every name and shape at once. The stream then reads and converts a block of rows at a time. */
export function streamTensors(
  tensors: ReadonlyMap<string, CheckpointTensor>,
  weights: ReadonlyMap<string, Stacking>,
): WeightStream {
  const planned = Array.from(weights, ([name, stacking]) => ({ name, ...stacking, parts: partsOf(tensors, stacking) }));
  return async function* () {
    for (const { name, shape, parts } of planned) {
      for (const part of parts) {
        for await (const { shape: own, data } of blocksOf(part)) {
          yield [name, { shape: shape.length === 1 ? [data.length] : own, data }];
        }
      }
    }
  };
}

async function* blocksOf({ shape, read }: CheckpointTensor): AsyncGenerator<Weight> {
  const [rows = 1, ...rest] = shape;
  const step = Math.ceil(BLOCK_VALUES / countValues(rest));
  for (let first = 0; first < rows; first += step) {
    const block = await read(rows > step ? { first, count: Math.min(step, rows - first) } : undefined);
    yield { shape: block.shape, data: block.values() };
  }
}

export async function sameTensors(a: CheckpointTensor, b: CheckpointTensor): Promise<boolean> {
  if (a.shape.join() !== b.shape.join()) return false;
  const others = blocksOf(b);
  for await (const { data } of blocksOf(a)) {
    const other: Weight = (await others.next()).value;
    if (data.some((value, i) => value !== other.data[i])) return false;
  }
  return true;
}
