// The server's glossaries and memories. Each file serves the models that translate its languages, and no others.

import { ForewordError, type Resources } from '@foreword/core';
import {
  baseLanguage,
  closestPair,
  firstPair,
  type LanguagePair,
  type LineSource,
  lineSource,
  OtherLanguagesError,
  piecesOf,
} from '@foreword/text';
import { fileLines } from '@foreword/text/node';
import { type ResourceData, type ResourceFiles, readResources, resourcesOf } from 'foreword';
import type { Catalogue, OfferedModel } from '../catalogue.ts';
import type { ResourceFlags } from '../resources.ts';

/** `undefined` for a pair that the file does not have. */
type DataFor = (pair: LanguagePair) => Promise<ResourceData | undefined>;

/** Codes for private use. Reading a file for them checks it whole, and tells which languages it names. */
const NO_LANGUAGES: LanguagePair = ['qaa', 'qab'];

/** Reads and checks the files now. The function that it gives has their contents for any pair. */
export async function openResources(
  { glossary = [], memory = [] }: ResourceFlags,
  catalogue: Catalogue,
): Promise<(pair: LanguagePair) => Promise<Resources>> {
  const translators = [...catalogue.values()].filter(({ description }) => firstPair(description).length === 2);
  const files: DataFor[] = [];
  for (const path of glossary) files.push(await openFile(path, 'glossaries', translators));
  for (const path of memory) files.push(await openFile(path, 'memories', translators));
  return async (pair) => {
    const all = (await Promise.all(files.map((dataFor) => dataFor(pair)))).flatMap((data) => data ?? []);
    if (all.length === 0) return {};
    return resourcesOf({ terms: all.flatMap(({ terms }) => terms), pairs: all.flatMap(({ pairs }) => pairs) });
  };
}

async function openFile(path: string, kind: keyof ResourceFiles, translators: OfferedModel[]): Promise<DataFor> {
  const file = await heldInMemory(path);
  const read = (pair: LanguagePair) =>
    readResources({ [kind]: [file] }, pair).catch((error) =>
      error instanceof OtherLanguagesError ? error : Promise.reject(error),
    );
  const dataFor: DataFor = (pair) => read(pair).then((data) => (data instanceof Error ? undefined : data));

  const probed = await read(NO_LANGUAGES);
  if (probed instanceof OtherLanguagesError) {
    const { languages } = probed;
    const isServed = translators.some(({ description }) =>
      (languages.length > 1 ? languages : firstPair(description).slice(0, 1)).some((source) =>
        languages.some((target) => source !== target && closestPair(description, [source, target])),
      ),
    );
    if (!isServed)
      throw new ForewordError(`No model here translates the languages of ${path}: ${languages.join(', ')}.`);
    return dataFor;
  }

  // With no languages of its own, it is for the models that the command names.
  const given = translators.filter(({ isGiven }) => isGiven);
  const meant = (given.length > 0 ? given : translators).map(({ description }) =>
    firstPair(description).map(baseLanguage),
  );
  if (meant.length === 0) throw new ForewordError(`No model here translates, so none can use ${path}.`);
  const targets = new Set(meant.map(([, target]) => target));
  if (targets.size > 1) {
    throw new ForewordError(
      `${path} does not name its languages, and the models translate into ${[...targets].join(' and ')}. Give it a first row such as "${meant[0]!.join('\t')}".`,
    );
  }
  return async (pair) =>
    meant.some((own) => own.join() === pair.map(baseLanguage).join()) ? dataFor(pair) : undefined;
}

/** A model that is loaded later gets what the file held at the start. */
async function heldInMemory(path: string): Promise<LineSource> {
  const file = fileLines(path);
  const pieces: string[] = [];
  for await (const piece of piecesOf(file)) pieces.push(piece);
  return {
    ...lineSource(file.name, []),
    async *pieces() {
      yield* pieces;
    },
  };
}
