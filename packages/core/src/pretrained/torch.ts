// Reads a state dictionary that `torch.save` wrote: as a zip (PyTorch 1.6 on), or as the older run of pickles.

import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { axes, countValues, HEAD_BYTES } from '../model/safetensors.ts';
import { damagedPickle, readPickle } from './pickle.ts';
import type { SeekableFile } from './pretrained.ts';
import { type CheckpointTensor, ELEMENT_TYPES, reachOf, stridedTensor } from './tensor.ts';
import { openZip } from './zip.ts';

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn);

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
  storages: Map<string, SeekableFile>;
}

/** `head` is the start of the file, and holds the older format's pickles. */
export async function openTorchWeights(file: SeekableFile, head: Uint8Array): Promise<Map<string, CheckpointTensor>> {
  const isZip = head[0] === 0x50 && head[1] === 0x4b;
  const { state, storages } = isZip ? await readZip(file) : readLegacy(file, head);
  if (!(state instanceof Map)) throw damagedPickle('it does not hold a dictionary');
  return new Map(
    Array.from(state, ([name, value]) => {
      const record = tensorSchema.safeParse(value).data;
      if (typeof name !== 'string' || !record) throw damagedPickle('it holds more than named tensors');
      return [name, viewOf(name, record, storages)];
    }),
  );
}

async function readZip(file: SeekableFile): Promise<Archive> {
  // Every entry is inside one folder, which is named after the file as it was first saved.
  const entries = new Map(
    Array.from(await openZip(file), ([path, entry]) => [path.slice(path.indexOf('/') + 1), entry]),
  );
  const headOf = (entry?: SeekableFile) => entry?.read(0, Math.min(entry.size, HEAD_BYTES));
  const pickle = await headOf(entries.get('data.pkl'));
  if (!pickle) throw damagedPickle('it has no data.pkl');
  if (new TextDecoder().decode(await headOf(entries.get('byteorder'))) === 'big') throw bigEndian();
  return {
    state: readPickle(pickle, 0, { globals: GLOBALS, persistent: (id) => id }).value,
    storages: new Map(Array.from(entries, ([path, entry]) => [path.replace(/^data\//, ''), entry])),
  };
}

/** Five pickles, then each storage as a 64-bit count of elements and their bytes. */
function readLegacy(file: SeekableFile, head: Uint8Array): Archive {
  const sizes = new Map<unknown, number>();
  const persistent = (id: unknown) => {
    const storage = storageSchema.safeParse(id).data;
    if (storage) sizes.set(storage[2], storage[4] * ELEMENT_TYPES[storage[1]]!.BYTES_PER_ELEMENT);
    return id;
  };
  let at = 0;
  const next = () => {
    const { value, end } = readPickle(head, at, { globals: GLOBALS, persistent });
    at = end;
    return value;
  };
  if (next() !== LEGACY_MAGIC) throw damagedPickle("it does not start as PyTorch's files do");
  const [, system, state, keys] = [next(), next(), next(), next()];
  if (system instanceof Map && system.get('little_endian') === false) throw bigEndian();
  if (!Array.isArray(keys)) throw damagedPickle('it does not list its storages');
  const storages = new Map<string, SeekableFile>();
  for (const key of keys) {
    const size = sizes.get(key);
    if (size === undefined) throw damagedPickle('it lists a storage that no tensor has');
    const first = at + 8;
    at = first + size;
    if (at > file.size) throw damagedPickle('it is cut short');
    storages.set(key, { size, read: (start, end) => file.read(first + start, first + end) });
  }
  return { state, storages };
}

/** A tensor is a strided view of a storage. Marian's converted weights, for one, are transposed views. */
function viewOf(name: string, [[, dtype, key], offset, shape, strides]: TensorRecord, storages: Archive['storages']) {
  const storage = storages.get(key);
  const width = ELEMENT_TYPES[dtype]!.BYTES_PER_ELEMENT;
  const extent = Math.max(reachOf(shape, strides), countValues(shape));
  if (!storage || !((offset + extent) * width <= storage.size)) {
    throw damagedPickle(`"${name}" does not fit in its storage`);
  }
  return stridedTensor(name, storage, { dtype, shape, start: offset * width, strides });
}

function bigEndian(): ModelError {
  return new ModelError('It was saved on a big-endian machine. Save it again as safetensors.');
}
