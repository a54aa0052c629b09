// Builds the browser app as a static site, with any plugins and models besides the built-in ones.

import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ForewordError } from '@foreword/core';
import { japaneseDictionaryFolder } from '@foreword/text/node';
import { bundleApp, packageFolder } from './bundle.ts';
import { copyModels, type SiteModel } from './models.ts';

export type { SiteModel };

/** The site as this package ships it, with no plugin but the built-in ones. */
export const siteFolder = join(packageFolder, 'dist');

export interface SiteOptions {
  /** A new or empty folder, or an earlier site, whose other files (such as `CNAME`) are kept. */
  out: string;
  /** Paths or `file:` URLs of modules whose default export is a plugin. */
  plugins?: readonly (string | URL)[];
  /** Model folders to offer besides the starters. A path alone is named after its folder. */
  models?: readonly (string | SiteModel)[];
  /** `false` leaves out the starters and the Japanese dictionary, for a server that offers them itself. */
  starters?: boolean;
  /** A mirror of the Hugging Face hub. */
  hubUrl?: string;
}

/** Tells an earlier site from a folder of someone's own files. */
const MARKER = '.foreword-site';

/** A build that fails leaves an earlier site as it was. */
export async function buildSite({ out, plugins = [], models = [], starters = true, hubUrl }: SiteOptions) {
  await mkdir(out, { recursive: true });
  const present = await readdir(out);
  if (present.length > 0 && !present.includes(MARKER)) {
    throw new ForewordError(`${out} is neither empty nor a Foreword site. Name a new folder.`);
  }
  await writeFile(join(out, MARKER), '');
  const staging = await mkdtemp(join(resolve(out), '.building-'));
  try {
    await copyModels(join(staging, 'models'), models, starters);
    if (starters) await cp(japaneseDictionaryFolder(), join(staging, 'japanese-dictionary'), { recursive: true });
    await bundleApp(staging, plugins.map(toPath), hubUrl);
    for (const entry of await readdir(staging)) {
      await rm(join(out, entry), { recursive: true, force: true });
      await rename(join(staging, entry), join(out, entry));
    }
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

function toPath(module: string | URL): string {
  return String(module).startsWith('file:') ? fileURLToPath(module) : resolve(String(module));
}
