// Reads a state dictionary that `torch.save` wrote: as a zip (PyTorch 1.6 on), or as the older run of pickles.

import { unzipSync } from 'fflate';
import { z } from 'zod';
import { ModelError, messageOf } from '../errors.ts';
import { axes, countValues } from '../model/safetensors.ts';
import { damagedPickle, readPickle } from './pickle.ts';
import { ELEMENT_TYPES, floatsOf, type PretrainedTensor } from './tensor.ts';

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn);
const MAX_UNPACKED_BYTES = 2 ** 31;
/** PyTorch does not compress, and weights that were zipped again shrink by far less. */
const MAX_COMPRESSION = 16;

const count = z.int().nonnegative();
/** `['storage', type, key, device, length]`; the older format adds a view, which is None since PyTorch 0.4. */
const storageSchema = z.tuple([
  z.literal('storage'),
  z.enum(Object.keys(ELEMENT_TYPES)),
  z.string(),
  z.string(),
  count,
  z.null().optional(),
]);
/** The arguments of `_rebuild_tensor_v2`: storage, offset, shape and strides. Only training needs the rest. */
const tensorSchema = z.tuple([storageSchema, count, axes, axes]);
type TensorRecord = z.output<typeof tensorSchema>;

const GLOBALS = new Map<string, unknown>([
  ['collections.OrderedDict', () => new Map()],
  ['torch._utils._rebuild_tensor_v2', (args: unknown[]) => args.slice(0, 4)],
  ['torch._utils._rebuild_parameter', ([tensor]: unknown[]) => tensor],
  ...Object.entries(ELEMENT_TYPES).map(([dtype, { torch }]) => [`torch.${torch}Storage`, dtype] as const),
]);

interface Archive {
  state: unknown;
  storages: Map<string, Uint8Array>;
}

export function readTorchWeights(bytes: Uint8Array): Map<string, PretrainedTensor> {
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  const { state, storages } = isZip ? readZip(bytes) : readLegacy(bytes);
  if (!(state instanceof Map)) throw damagedPickle('it does not hold a dictionary');
  return new Map(
    Array.from(state, ([name, value]) => {
      const record = tensorSchema.safeParse(value).data;
      if (typeof name !== 'string' || !record) throw damagedPickle('it holds more than named tensors');
      return [name, viewOf(name, record, storages)];
    }),
  );
}

function readZip(bytes: Uint8Array): Archive {
  const entries = new Map<string, Uint8Array>();
  let unpacked = 0;
  try {
    const filter = ({ size, originalSize }: { size: number; originalSize: number }) => {
      unpacked += Math.max(size, originalSize);
      if (unpacked > MAX_UNPACKED_BYTES) throw new Error('it unpacks to more than 2 GiB');
      if (unpacked > MAX_COMPRESSION * bytes.length)
        throw new Error(`it unpacks to over ${MAX_COMPRESSION} times its size`);
      return true;
    };
    // Every entry is inside one folder, which is named after the file as it was first saved.
    for (const [path, entry] of Object.entries(unzipSync(bytes, { filter }))) {
      entries.set(path.slice(path.indexOf('/') + 1), entry);
    }
  } catch (error) {
    throw damagedPickle(messageOf(error));
  }
  const pickle = entries.get('data.pkl');
  if (!pickle) throw damagedPickle('it has no data.pkl');
  if (new TextDecoder().decode(entries.get('byteorder')) === 'big') throw bigEndian();
  return {
    state: readPickle(pickle, 0, { globals: GLOBALS, persistent: (id) => id }).value,
    storages: new Map(Array.from(entries, ([path, entry]) => [path.replace(/^data\//, ''), entry])),
  };
}

/** Five pickles, then each storage as a 64-bit count of elements and their bytes. */
function readLegacy(bytes: Uint8Array): Archive {
  const sizes = new Map<unknown, number>();
  const persistent = (id: unknown) => {
    const storage = storageSchema.safeParse(id).data;
    if (storage) sizes.set(storage[2], storage[4] * ELEMENT_TYPES[storage[1]]!.BYTES_PER_ELEMENT);
    return id;
  };
  let at = 0;
  const next = () => {
    const { value, end } = readPickle(bytes, at, { globals: GLOBALS, persistent });
    at = end;
    return value;
  };
  if (next() !== LEGACY_MAGIC) throw damagedPickle("it does not start as PyTorch's files do");
  const [, system, state, keys] = [next(), next(), next(), next()];
  if (system instanceof Map && system.get('little_endian') === false) throw bigEndian();
  if (!Array.isArray(keys)) throw damagedPickle('it does not list its storages');
  const storages = new Map<string, Uint8Array>();
  for (const key of keys) {
    const size = sizes.get(key);
    if (size === undefined) throw damagedPickle('it lists a storage that no tensor has');
    at += 8 + size;
    if (at > bytes.length) throw damagedPickle('it is cut short');
    storages.set(key, bytes.subarray(at - size, at));
  }
  return { state, storages };
}

/** A tensor is a strided view of a storage. Marian's converted weights, for one, are transposed views. */
function viewOf(name: string, [[, dtype, key], offset, shape, strides]: TensorRecord, storages: Archive['storages']) {
  const storage = storages.get(key);
  const width = ELEMENT_TYPES[dtype]!.BYTES_PER_ELEMENT;
  const length = countValues(shape);
  const reach = length === 0 ? 0 : shape.reduce((sum, size, axis) => sum + (size - 1) * strides[axis]!, 1);
  if (!storage || !((offset + Math.max(reach, length)) * width <= storage.length)) {
    throw damagedPickle(`"${name}" does not fit in its storage`);
  }
  const values = () => {
    const stored = floatsOf(name, dtype, storage.subarray(offset * width, (offset + reach) * width));
    const gathered = new Float32Array(length);
    let filled = 0;
    const gather = (axis: number, from: number) => {
      const size = shape[axis] ?? 1;
      const stride = strides[axis] ?? 0;
      if (axis < shape.length - 1) for (let i = 0; i < size; i++) gather(axis + 1, from + i * stride);
      else for (let i = 0; i < size; i++) gathered[filled++] = stored[from + i * stride]!;
    };
    if (length > 0) gather(0, 0);
    return gathered;
  };
  return { shape, values };
}

function bigEndian(): ModelError {
  return new ModelError('It was saved on a big-endian machine. Save it again as safetensors.');
}
