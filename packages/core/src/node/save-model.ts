// Saves a model folder. It is built beside its place and renamed in, so nobody sees half of one,
// and the only files ever deleted are those that the model before it listed as its own.

import { randomUUID } from 'node:crypto';
import { access, constants, mkdir, readdir, realpath, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { ModelError, messageOf } from '../errors.ts';
import { modelFiles, readManifest } from '../model/folder.ts';
import { createManifest, MANIFEST_FILE, manifestBytes, sha256 } from '../model/manifest.ts';
import type { Amendment, Model } from '../model/model.ts';
import { diskFolder, unlessMissing } from './disk-folder.ts';
import { replaceFile } from './replace-file.ts';

interface Destination {
  /** Absolute, with links followed. */
  path: string;
  /** Present if a folder is there already. `others` are entries that are no part of its model. */
  existing?: { mode: number; ownFiles: string[]; others: string[] };
}

/**
 * Rejects unless a model can be saved at `path`: a new folder, an empty one or a model's.
 * Makes the folders above it, and returns its absolute path. Call it before long work.
 */
export function prepareModelFolder(path: string): Promise<string> {
  return namingPath(path, async () => (await prepare(path)).path);
}

export function saveModel(path: string, model: Model): Promise<void> {
  return namingPath(path, async () => {
    const destination = await prepare(path);
    const staging = `${destination.path}.new-${randomUUID()}`;
    await mkdir(staging, { mode: destination.existing?.mode });
    try {
      for await (const [name, bytes] of modelFiles(model)) {
        // A model's names are in lower case, and some file systems ignore case.
        const clash = destination.existing?.others.find((other) => other.toLowerCase() === name);
        if (clash) throw new ModelError(`it would overwrite ${clash}, which is no part of the model there.`);
        await writeFile(join(staging, name), bytes, { flush: true });
      }
      await moveIn(staging, destination);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  });
}

/** Gives a saved model other settings or more files, and leaves the rest as it is. */
export function amendModel(path: string, amendment: Amendment): Promise<void> {
  return namingPath(path, async () => {
    const { format: _format, hash: _hash, files, ...info } = await readManifest(diskFolder(path));
    const { settings = info.settings, files: added = [] } = amendment;
    for (const [name, bytes] of added) files[name] = { bytes: bytes.length, sha256: await sha256(bytes) };
    // This checks the names, before they become paths.
    const manifest = await createManifest({ ...info, settings }, files);
    for (const [name, bytes] of added) await replaceFile(join(path, name), bytes);
    await replaceFile(join(path, MANIFEST_FILE), manifestBytes(manifest));
  });
}

async function prepare(given: string): Promise<Destination> {
  const path = (await unlessMissing(realpath(given))) ?? resolve(given);
  const parent = dirname(path);
  await mkdir(parent, { recursive: true });
  await access(parent, constants.W_OK);
  const stats = await unlessMissing(stat(path));
  if (!stats) return { path };
  if (!stats.isDirectory()) throw new ModelError('it is a file, and a model is a folder.');
  if (path === process.cwd() || stats.dev !== (await stat(parent)).dev) {
    throw new ModelError('the current folder or a mount point cannot be replaced. Name a folder inside it.');
  }
  await access(path, constants.W_OK);
  const entries = await readdir(path);
  const ownFiles = entries.length === 0 ? [] : await listModelFiles(path);
  const others = entries.filter((name) => !ownFiles.includes(name));
  return { path, existing: { mode: stats.mode, ownFiles, others } };
}

async function listModelFiles(path: string): Promise<string[]> {
  try {
    return [MANIFEST_FILE, ...Object.keys((await readManifest(diskFolder(path))).files)];
  } catch (cause) {
    throw new ModelError('it holds files, and no valid model. Name a new or empty folder.', { cause });
  }
}

async function moveIn(staging: string, { path, existing }: Destination): Promise<void> {
  if (!existing) return rename(staging, path);
  // No portable call swaps two folders. A crash between these renames leaves both whole, beside `path`.
  const old = `${path}.old-${randomUUID()}`;
  await rename(path, old);
  await rename(staging, path).catch(async (error) => {
    await rename(old, path);
    throw error;
  });
  for (const name of existing.others) await rename(join(old, name), join(path, name));
  for (const name of existing.ownFiles) await rm(join(old, name), { force: true });
  await rmdir(old);
}

async function namingPath<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new ModelError(`Cannot save a model as ${path}: ${messageOf(cause)}`, { cause });
  }
}
