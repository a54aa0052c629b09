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

export function decodeSafetensors(bytes: Uint8Array): Map<string, StoredTensor> {
  const tensors = new Map<string, StoredTensor>();
  for (const [name, { dtype, shape, bytes: stored }] of splitSafetensors(bytes, ARRAY_TYPES)) {
    // The copy is aligned, and owns its buffer even where `bytes` is a Node Buffer.
    tensors.set(name, { shape, data: new ARRAY_TYPES[dtype](new Uint8Array(stored).buffer) });
  }
  return tensors;
}

/** Each tensor's bytes, not copied. A tensor whose dtype is not among `types` is an error. */
export function splitSafetensors<Type extends string>(
  bytes: Uint8Array,
  types: Record<Type, { BYTES_PER_ELEMENT: number }>,
): Map<string, { dtype: Type; shape: readonly number[]; bytes: Uint8Array }> {
  const { entries, body } = splitHeader(bytes, Object.keys(types));
  let offset = 0;
  const tensors = entries.map(({ name, dtype, shape, data_offsets: [start, end] }) => {
    if (start !== offset) throw damaged(`"${name}" does not start where the tensor before it ends`);
    if (end - start !== countValues(shape) * types[dtype as Type].BYTES_PER_ELEMENT) {
      throw damaged(`the size of "${name}" does not match its shape`);
    }
    if (end > body.length) throw damaged(`it ends inside "${name}"`);
    offset = end;
    return [name, { dtype: dtype as Type, shape, bytes: body.subarray(start, end) }] as const;
  });
  if (offset !== body.length) throw damaged('it goes on after its last tensor');
  return new Map(tensors);
}

/** The entries come in the order of their bytes. */
function splitHeader(bytes: Uint8Array, dtypes: string[]): { entries: (Entry & { name: string })[]; body: Uint8Array } {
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
  return { entries, body: bytes.subarray(bodyStart) };
}

function damaged(reason: string): ModelError {
  return new ModelError(`The safetensors file is damaged: ${reason}.`);
}
