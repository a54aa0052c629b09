// Memories and glossaries as files. The readers are large, so this is loaded when it is first needed.

import type { Term } from '@foreword/core';
import { readGlossary, readMemory } from '@foreword/documents';
import { blobSource } from '@foreword/text';
import type { Unit } from '../database.ts';
import type { LanguagePair } from '../languages.ts';

export { writeGlossary } from '@foreword/documents';

const MAX_MEGABYTES = 200;

function sourceOf(file: File, name: string, encoding?: string) {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`${file.name} is larger than the limit of ${MAX_MEGABYTES} MB.`);
  return blobSource(name, file, encoding);
}

export async function readUnits(file: File, languages: LanguagePair, encoding?: string): Promise<Unit[]> {
  const units: Unit[] = [];
  const lines = sourceOf(file, file.name.replace(/\.xml$/i, '.tmx'), encoding);
  for await (const { source, target, tags, context } of readMemory(lines, languages)) {
    if (context) units.push([source, target, tags, context]);
    else units.push(tags.length > 0 ? [source, target, tags] : [source, target]);
  }
  if (units.length === 0) throw new Error(`${file.name} has no finished translations.`);
  return units;
}

export async function readTerms(file: File, languages: LanguagePair, encoding?: string): Promise<Term[]> {
  const terms = await readGlossary(sourceOf(file, file.name, encoding), languages);
  if (terms.length === 0) throw new Error(`${file.name} has no terms.`);
  return terms;
}
