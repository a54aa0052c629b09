// Reads a user's glossaries and memories from their files.

import type { Term } from '@foreword/core';
import type { LineSource } from '@foreword/text';
import { Glossary, Memory } from '@foreword/translation/resources';

export interface ResourceFiles {
  /** CSV, TSV or TBX. */
  glossaries?: readonly LineSource[];
  /** TMX, XLIFF, PO or TSV. Of two translations of one source, the later wins. */
  memories?: readonly LineSource[];
}

/** What the files hold for one pair of languages, as plain JSON. */
export interface ResourceData {
  terms: Term[];
  pairs: [source: string, target: string, context?: string][];
}

export async function readResources(
  { glossaries = [], memories = [] }: ResourceFiles,
  languages: readonly [string, string],
): Promise<ResourceData> {
  const { readGlossary, readMemory } = await import('@foreword/documents');
  const data: ResourceData = { terms: [], pairs: [] };
  for (const file of glossaries) for (const term of await readGlossary(file, languages)) data.terms.push(term);
  for (const file of memories) {
    for await (const { source, target, context } of readMemory(file, languages))
      data.pairs.push(context ? [source, target, context] : [source, target]);
  }
  return data;
}

/** As `load` and `evaluate` take them. */
export function resourcesOf({ terms, pairs }: ResourceData): { glossary: Glossary; memory: Memory } {
  const [memory, byContext] = [new Memory(), new Map<string, Memory>()];
  for (const [source, target, context] of pairs) {
    memory.add(source, target);
    if (context && !byContext.has(context)) byContext.set(context, new Memory());
    if (context) byContext.get(context)!.add(source, target);
  }
  const inContext = (context: string) => byContext.get(context);
  return { glossary: new Glossary(terms), memory: Object.assign(memory, { inContext }) };
}
