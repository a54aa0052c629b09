// How Node finds its GPU, models and assets.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ModelError, type ModelFolder, urlFolder } from '@foreword/core';
import { diskFolder, openGpu } from '@foreword/core/node';
import { cacheFolder, hasDawn, mayHaveGpu, plainBytes, unusedGpuAdvice } from '@foreword/core/node/internal';
import type { HostOptions, Platform } from '../host.ts';
import { importOnce, ownedHubId } from '../hub/id.ts';
import { starterNames } from '../starters.ts';

const STARTERS_URL = new URL('../../models/', import.meta.url);

let hasWarned = false;

export const nodePlatform: Platform = {
  async openGpu(choice) {
    const gpu = await openGpu(choice);
    if (!hasWarned && choice.backend !== 'cpu' && mayHaveGpu() && !hasDawn()) {
      hasWarned = true;
      process.emitWarning(`Foreword runs on the CPU. ${unusedGpuAdvice()}`);
    }
    return gpu;
  },
  locate,
  async fromHub(source, host) {
    const path = await fetchModel(source, host);
    return path === source ? undefined : { ...diskFolder(path), name: source };
  },
  readAsset: async (url, signal) => plainBytes(await readFile(url, { signal })),
};

function locate(source: string | URL): ModelFolder {
  if (source instanceof URL) return source.protocol === 'file:' ? locate(fileURLToPath(source)) : urlFolder(source);
  if (/^(https?|file):\/\//i.test(source) && URL.canParse(source)) return locate(new URL(source));
  return { ...diskFolder(modelDirectory(source)), name: source };
}

const pathOf = (key: string) => join(cacheFolder(), 'models', key);
const inCache = (key: string) => (existsSync(join(pathOf(key), 'model.json')) ? pathOf(key) : undefined);

/** What `fetchModel` gives for a hub id, if that has been imported. It never asks the hub. */
export function cachedModel(source: string): string | undefined {
  const id = ownedHubId(source);
  return id && !existsSync(source) ? inCache(id) : undefined;
}

/** For a hub id that names no folder, the folder in the cache that it is imported into once. Else `source` itself. */
export async function fetchModel(source: string, host: HostOptions = {}): Promise<string> {
  const id = ownedHubId(source);
  if (!id || existsSync(source)) return source;
  // It is more likely a mistyped path, which the hub should not be told.
  if (existsSync(dirname(source)) && !existsSync(dirname(pathOf(id)))) {
    throw new ModelError(
      `There is no ${source} in the folder ${dirname(source)}. For the hub's model of that name, run \`foreword import\`.`,
    );
  }
  const { plugins, hubUrl, signal, progress, log } = host;
  const find = async (key: string) => inCache(key);
  return importOnce(id, host.language, {
    find,
    async add(key, options) {
      const out = pathOf(key);
      log?.({ event: 'importing', message: `Importing ${id} from the Hugging Face hub, once, into ${out}.` });
      const { importModel } = await import('./import.ts');
      try {
        await importModel(source, { out, storage: 'int8', options, plugins, hubUrl, signal, progress, log });
      } catch (error) {
        // Another process may have got there first.
        if (!(await find(key))) throw error;
      }
      return out;
    },
  });
}

/** Where a starter model or a model folder lies on disk. */
export function modelDirectory(source: string): string {
  if (starterNames.includes(source)) return fileURLToPath(new URL(source, STARTERS_URL));
  if (!existsSync(source)) {
    throw new ModelError(
      `"${source}" is neither a folder nor a starter model (${starterNames.join(', ')}). A hub id is written owner/name.`,
    );
  }
  return source;
}
