// The models that a server or a worker offers. Clients choose among them, and never name a path.

import { basename, resolve } from 'node:path';
import { ForewordError, messageOf, type Plugin } from '@foreword/core';
import { describeModel, type ModelDescription, modelDirectory, starterNames } from 'foreword/node';
import { fetched } from './plugin-flags.ts';
import { say } from './progress.ts';

export interface OfferedModel {
  /** Its `name` is the starter's or the folder's own, with no path. */
  description: ModelDescription;
  directory: string;
  /** Named on the command line. */
  isGiven: boolean;
}

export type Catalogue = Map<string, OfferedModel>;

/** Those given come first, and take the place of a starter of the same name. */
export async function openCatalogue(
  sources: string[],
  { starters, plugins = [] }: { starters: boolean; plugins?: readonly Plugin[] },
): Promise<Catalogue> {
  const catalogue: Catalogue = new Map();
  for (const source of sources) {
    const model = await offer(await fetched(source, plugins), true);
    const { name } = model.description;
    if (catalogue.has(name)) throw new ForewordError(`Two of the models are called "${name}". Rename one folder.`);
    catalogue.set(name, model);
  }
  for (const name of starters ? starterNames.filter((name) => !catalogue.has(name)) : []) {
    await offer(name, false).then(
      (model) => catalogue.set(name, model),
      (error) => say(`Leaving out ${name}. ${messageOf(error)}`),
    );
  }
  return catalogue;
}

async function offer(source: string, isGiven: boolean): Promise<OfferedModel> {
  const directory = resolve(modelDirectory(source));
  return { description: { ...(await describeModel(directory)), name: basename(directory) }, directory, isGiven };
}
