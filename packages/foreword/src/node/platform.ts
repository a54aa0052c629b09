// How Node finds its GPU, models and assets.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { ModelError, type ModelFolder, urlFolder } from '@foreword/core';
import { diskFolder, openGpu, plainBytes } from '@foreword/core/node';
import type { Platform } from '../host.ts';
import { starterNames } from '../starters.ts';

const STARTERS_URL = new URL('../../models/', import.meta.url);

export const nodePlatform: Platform = {
  openGpu,
  locate,
  readAsset: async (url, signal) => plainBytes(await readFile(url, { signal })),
};

function locate(source: string | URL): ModelFolder {
  if (source instanceof URL) return source.protocol === 'file:' ? locate(fileURLToPath(source)) : urlFolder(source);
  if (/^(https?|file):\/\//i.test(source) && URL.canParse(source)) return locate(new URL(source));
  return { ...diskFolder(modelDirectory(source)), name: source };
}

/** Where a starter model or a model folder lies on disk. */
export function modelDirectory(source: string): string {
  if (starterNames.includes(source)) return fileURLToPath(new URL(source, STARTERS_URL));
  if (!existsSync(source)) {
    throw new ModelError(`"${source}" is neither a folder nor a starter model (${starterNames.join(', ')}).`);
  }
  return source;
}
