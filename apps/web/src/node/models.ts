// Lays out a site's `models` folder: each model under its name, and the list in index.json.

import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { ForewordError, openModel } from '@foreword/core';
import { diskFolder } from '@foreword/core/node';
import { describeModel, locateModel, starterNames } from 'foreword/node';

export interface SiteModel {
  name: string;
  folder: string;
}

const INDEX_FILE = 'index.json';
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u;

export async function copyModels(out: string, own: readonly (string | SiteModel)[], withStarters: boolean) {
  const folders = new Map((withStarters ? starterNames : []).map((name) => [name, locateModel(name)]));
  for (const model of own) {
    if (typeof model === 'string' && folders.has(model) && starterNames.includes(model)) continue;
    const { name, folder } = typeof model === 'string' ? { name: basename(resolve(model)), folder: model } : model;
    if (!PLAIN_NAME.test(name) || name === INDEX_FILE) throw new ForewordError(`A model cannot be called "${name}".`);
    if (folders.has(name)) throw new ForewordError(`Two models are called "${name}". Rename a folder.`);
    folders.set(name, diskFolder(folder));
  }

  await mkdir(out);
  const index = [];
  for (const [name, folder] of folders) {
    // A damaged model would otherwise fail only in a visitor's browser.
    for await (const _ of (await openModel(folder)).weightStream!());
    const description = await describeModel(folder);
    await mkdir(join(out, name));
    // Only what the model lists: other files in its folder are not to be published.
    for (const file of ['model.json', ...Object.keys(description.files)]) {
      await writeFile(join(out, name, file), await folder.read(file, Number.POSITIVE_INFINITY));
    }
    index.push({ ...description, name, settings: undefined });
  }
  await writeFile(join(out, INDEX_FILE), JSON.stringify(index));
}
