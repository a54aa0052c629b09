// The safetensors container: a 64-bit length, a JSON header, then each tensor's bytes with no gaps.
// Values are little-endian, like typed arrays on every platform that has WebGPU.

import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { checkModelData, parseModelJson } from './json.ts';

export interface StoredTensor {
  shape: readonly number[];
  /** A Uint16Array holds halves. */
  data: Float32Array | Uint16Array | Int8Array;
}

const ARRAY_TYPES = { F32: Float32Array, F16: Uint16Array, I8: Int8Array };
const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 16 * 2 ** 20;
/** This much of a file is sure to hold its header. */
export const HEAD_BYTES = LENGTH_BYTES + MAX_HEADER_BYTES;
const MAX_AXES = 8;
const METADATA_KEY = '__metadata__';

const count = z.int().nonnegative();
/** The length is checked first, since a pickle can give one long list to any number of tensors. */
export const axes = z
  .custom((list) => Array.isArray(list) && list.length <= MAX_AXES, `Expected a list of up to ${MAX_AXES} sizes`)
  .pipe(z.array(count));
const entrySchema = z.object({
  dtype: z.string(),
  shape: axes.readonly(),
  data_offsets: z.tuple([count, count]),
});
type Entry = z.output<typeof entrySchema>;

export function countValues(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

export function encodeSafetensors(tensors: ReadonlyMap<string, StoredTensor>): Uint8Array {
  // Wider types go first, so that every tensor is aligned for readers that map the file.
  const ordered = [...tensors].sort(([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  const entries = new Map<string, Entry>();
  let dataBytes = 0;
  for (const [name, { shape, data }] of ordered) {
    if (name === METADATA_KEY) throw new ModelError(`A tensor cannot be called ${METADATA_KEY}.`);
    const start = dataBytes;
    dataBytes += data.byteLength;
    const [dtype] = Object.entries(ARRAY_TYPES).find(([, ArrayType]) => data instanceof ArrayType)!;
    entries.set(name, { dtype, shape, data_offsets: [start, dataBytes] });
  }

  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  const headerBytes = Math.ceil(header.length / 8) * 8;
  let offset = LENGTH_BYTES + headerBytes;
  const bytes = new Uint8Array(offset + dataBytes);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(headerBytes), true);
  bytes.fill(' '.charCodeAt(0), LENGTH_BYTES, offset).set(header, LENGTH_BYTES);
  for (const [, { data }] of ordered) {
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
    offset += data.byteLength;
  }
  return bytes;
}

/** With `views`, tensors share the memory of `bytes` where they are aligned. Otherwise each owns its buffer. */
export function decodeSafetensors(bytes: Uint8Array, { views = false } = {}): Map<string, StoredTensor> {
  const tensors = new Map<string, StoredTensor>();
  for (const [name, { dtype, shape, start, end }] of locateTensors(bytes, bytes.length, ARRAY_TYPES)) {
    const stored = bytes.subarray(start, end);
    // Kernels read every type as 32-bit words.
    const { buffer, byteOffset } = views && stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored);
    tensors.set(name, { shape, data: new ARRAY_TYPES[dtype](buffer as ArrayBuffer, byteOffset, countValues(shape)) });
  }
  return tensors;
}

/** Where in a file each tensor's bytes lie, from its `head`. A tensor whose dtype is not among `types` is an error. */
export function locateTensors<Type extends string>(
  head: Uint8Array,
  fileBytes: number,
  types: Record<Type, { BYTES_PER_ELEMENT: number }>,
): Map<string, { dtype: Type; shape: readonly number[]; start: number; end: number }> {
  const { entries, bodyStart } = readHeader(head, Object.keys(types));
  let offset = 0;
  const tensors = entries.map(({ name, dtype, shape, data_offsets: [start, end] }) => {
    if (start !== offset) throw damaged(`"${name}" does not start where the tensor before it ends`);
    if (end - start !== countValues(shape) * types[dtype as Type].BYTES_PER_ELEMENT) {
      throw damaged(`the size of "${name}" does not match its shape`);
    }
    if (bodyStart + end > fileBytes) throw damaged(`it ends inside "${name}"`);
    offset = end;
    return [name, { dtype: dtype as Type, shape, start: bodyStart + start, end: bodyStart + end }] as const;
  });
  if (bodyStart + offset !== fileBytes) throw damaged('it goes on after its last tensor');
  return new Map(tensors);
}

/** The entries come in the order of their bytes. */
function readHeader(bytes: Uint8Array, dtypes: string[]): { entries: (Entry & { name: string })[]; bodyStart: number } {
  if (bytes.length < LENGTH_BYTES) throw damaged('it ends inside its header');
  const headerBytes = Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (headerBytes > MAX_HEADER_BYTES) throw damaged(`its header is past the limit of ${MAX_HEADER_BYTES} bytes`);
  const bodyStart = LENGTH_BYTES + headerBytes;
  if (bodyStart > bytes.length) throw damaged('it ends inside its header');

  const header = parseModelJson(bytes.subarray(LENGTH_BYTES, bodyStart), 'The safetensors header');
  if (typeof header !== 'object' || header === null || Array.isArray(header)) {
    throw damaged('its header is not an object');
  }
  const schema = entrySchema.extend({ dtype: z.enum(dtypes) });
  const entries = Object.entries(header)
    .filter(([name]) => name !== METADATA_KEY)
    .map(([name, entry]) => ({ name, ...checkModelData(schema, entry, `The tensor "${name}"`) }))
    .sort((a, b) => a.data_offsets[0] - b.data_offsets[0] || a.data_offsets[1] - b.data_offsets[1]);
  return { entries, bodyStart };
}

function damaged(reason: string): ModelError {
  return new ModelError(`The safetensors file is damaged: ${reason}.`);
}
