// A model as a folder's files and back, wherever the folder lies. Every byte read is checked.

import { ModelError, messageOf } from '../errors.ts';
import {
  createManifest,
  isShard,
  MANIFEST_FILE,
  MAX_MANIFEST_BYTES,
  type Manifest,
  manifestBytes,
  parseManifest,
  sha256,
  shardName,
  shardsOf,
} from './manifest.ts';
import type { Model } from './model.ts';
import { decodeShards, encodeShards, inMemory } from './shards.ts';
import { markUnshared } from './spent.ts';

export interface ModelFolder {
  /** For messages. */
  readonly name: string;
  /** It keeps none of the bytes that it gives, so they may be freed once they are used. */
  readonly readsAnew?: boolean;
  /** Rejects if the file is missing or longer than `maxBytes`. */
  read(file: string, maxBytes: number, signal?: AbortSignal): Promise<Uint8Array>;
}

export interface StoredModel extends Model {
  /** See `Manifest.hash`. */
  hash: string;
}

/** The files of the model's folder, one at a time, with `model.json` last. */
export async function* modelFiles(
  model: Model,
  shardBytes?: number,
): AsyncGenerator<[name: string, bytes: Uint8Array]> {
  const taken = [...model.files.keys()].find(isShard);
  if (taken) throw new ModelError(`A model's own files may not be called ${taken}.`);
  const entries = [[shardName(0), new Uint8Array()] as const, ...model.files];
  const listing: Manifest['files'] = Object.fromEntries(
    await Promise.all(entries.map(async ([name, bytes]) => [name, await describeFile(bytes)])),
  );
  // Names and settings are checked before anything is written, and before the long work on the weights.
  await createManifest(model.info, listing);
  yield* model.files;
  let shards = 0;
  for await (const bytes of encodeShards(model, shardBytes)) {
    const name = shardName(shards++);
    listing[name] = await describeFile(bytes);
    yield [name, bytes];
  }
  yield [MANIFEST_FILE, manifestBytes(await createManifest(model.info, listing))];
}

async function describeFile(bytes: Uint8Array): Promise<Manifest['files'][string]> {
  return { bytes: bytes.length, sha256: await sha256(bytes) };
}

/** Every file of the model's folder, by name. */
export async function packModel(model: Model): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  for await (const [name, bytes] of modelFiles(model)) files.set(name, bytes);
  return files;
}

/** Reads `model.json` alone. */
export function readManifest(folder: ModelFolder, signal?: AbortSignal): Promise<Manifest> {
  return namingFolder(folder, signal, async () =>
    parseManifest(await folder.read(MANIFEST_FILE, MAX_MANIFEST_BYTES, signal)),
  );
}

/** Reads all but the weights, which are left to `weightStream`. */
export async function openModel(folder: ModelFolder, signal?: AbortSignal): Promise<StoredModel> {
  const manifest = await readManifest(folder, signal);
  const { format: _format, files: listing, hash, ...info } = manifest;
  const shards = shardsOf(manifest);
  async function read(name: string): Promise<Uint8Array> {
    const expected = listing[name]!;
    const bytes = await folder.read(name, expected.bytes, signal);
    if (bytes.length < expected.bytes) {
      throw new ModelError(`${name} is cut short: it has ${bytes.length} of ${expected.bytes} bytes.`);
    }
    if ((await sha256(bytes)) !== expected.sha256) {
      throw new ModelError(`${name} was altered: its hash is not the one in ${MANIFEST_FILE}.`);
    }
    return bytes;
  }
  async function* readShards() {
    for (const name of shards) {
      const bytes = await read(name);
      if (folder.readsAnew) markUnshared(bytes);
      yield bytes;
    }
  }
  async function* weightStream() {
    try {
      yield* decodeShards(readShards());
    } catch (cause) {
      throw loadFailure(folder, signal, cause);
    }
  }

  return namingFolder(folder, signal, async () => {
    const files = new Map<string, Uint8Array>();
    for (const name of Object.keys(listing)) if (!shards.includes(name)) files.set(name, await read(name));
    return { info, weights: new Map(), weightStream, files, hash };
  });
}

export async function readModel(folder: ModelFolder, signal?: AbortSignal): Promise<StoredModel> {
  return inMemory(await openModel(folder, signal));
}

/** What a `ModelFolder` throws for a file past `maxBytes`. */
export function fileTooLong(file: string, maxBytes: number): ModelError {
  return new ModelError(`${file} is longer than the ${maxBytes} bytes that it may have.`);
}

async function namingFolder<T>(
  folder: ModelFolder,
  signal: AbortSignal | undefined,
  read: () => Promise<T>,
): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    throw loadFailure(folder, signal, cause);
  }
}

function loadFailure({ name }: ModelFolder, signal: AbortSignal | undefined, cause: unknown): unknown {
  return signal?.aborted
    ? signal.reason
    : new ModelError(`Cannot load the model ${name}: ${messageOf(cause)}`, { cause });
}
