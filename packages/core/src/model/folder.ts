// A model as a folder's files and back, wherever the folder lies. Every byte read is checked.

import { ModelError, messageOf } from '../errors.ts';
import {
  createManifest,
  MANIFEST_FILE,
  MAX_MANIFEST_BYTES,
  type Manifest,
  parseManifest,
  sha256,
  WEIGHTS_FILE,
} from './manifest.ts';
import type { Model } from './model.ts';
import { decodeWeights, encodeWeights } from './weights.ts';

export interface ModelFolder {
  /** For messages. */
  readonly name: string;
  /** Rejects if the file is missing or longer than `maxBytes`. */
  read(file: string, maxBytes: number, signal?: AbortSignal): Promise<Uint8Array>;
}

export interface StoredModel extends Model {
  /** See `Manifest.hash`. */
  hash: string;
}

/** Every file of the model's folder, by name. */
export async function packModel(model: Model): Promise<Map<string, Uint8Array>> {
  if (model.files.has(WEIGHTS_FILE)) throw new ModelError(`A model's own files may not be called ${WEIGHTS_FILE}.`);
  const files = new Map([[WEIGHTS_FILE, encodeWeights(model.weights, model.info.storage)], ...model.files]);
  const listing = await Promise.all(
    [...files].map(async ([name, bytes]) => [name, { bytes: bytes.length, sha256: await sha256(bytes) }] as const),
  );
  const manifest = await createManifest(model.info, Object.fromEntries(listing));
  return files.set(MANIFEST_FILE, new TextEncoder().encode(`${JSON.stringify(manifest, null, 2)}\n`));
}

/** Reads `model.json` alone. */
export function readManifest(folder: ModelFolder, signal?: AbortSignal): Promise<Manifest> {
  return namingFolder(folder, signal, async () =>
    parseManifest(await folder.read(MANIFEST_FILE, MAX_MANIFEST_BYTES, signal)),
  );
}

export async function readModel(folder: ModelFolder, signal?: AbortSignal): Promise<StoredModel> {
  const { format: _format, files: listing, hash, ...info } = await readManifest(folder, signal);
  return namingFolder(folder, signal, async () => {
    const files = new Map<string, Uint8Array>();
    for (const [name, expected] of Object.entries(listing)) {
      const bytes = await folder.read(name, expected.bytes, signal);
      if (bytes.length < expected.bytes) {
        throw new ModelError(`${name} is cut short: it has ${bytes.length} of ${expected.bytes} bytes.`);
      }
      if ((await sha256(bytes)) !== expected.sha256) {
        throw new ModelError(`${name} was altered: its hash is not the one in ${MANIFEST_FILE}.`);
      }
      files.set(name, bytes);
    }
    const weights = decodeWeights(files.get(WEIGHTS_FILE)!);
    files.delete(WEIGHTS_FILE);
    return { info, weights, files, hash };
  });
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
    signal?.throwIfAborted();
    throw new ModelError(`Cannot load the model ${folder.name}: ${messageOf(cause)}`, { cause });
  }
}
