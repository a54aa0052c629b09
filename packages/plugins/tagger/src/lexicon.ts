// Everything that a tagger knows by name, and the file that stores it.

import { checkModelData, type Model, modelFile, parseModelJson } from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import { z } from 'zod';

const LEXICON_FILE = 'lexicon.json';

/** The tables that the network reads. */
export const INPUTS = ['words', 'characters', 'affixes'] as const;
/** What it predicts. A second tag only helps it to learn, and is not stored. */
export const OUTPUTS = ['tags', 'lemmaRules', 'featureSets', 'secondTags'] as const;
export const VOCABULARIES = [...INPUTS, ...OUTPUTS] as const;
export type Output = (typeof OUTPUTS)[number];
export type VocabularyName = (typeof VOCABULARIES)[number];

/** An output has no class for "unknown": class `i` is `keys[i]`. One with no keys is not predicted. */
export interface Lexicon extends Record<VocabularyName, Vocabulary> {
  /** The lemmas that no known rule gives, by `exceptionKey`. */
  exceptions: Map<string, string>;
}

export function exceptionKey(word: string, tag: string): string {
  return `${word.toLowerCase()}\t${tag}`;
}

export function recordOf<Key extends string, Value>(keys: readonly Key[], value: (key: Key) => Value) {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;
}

const distinctKeys = z.array(z.string()).refine((keys) => new Set(keys).size === keys.length, 'A key is listed twice');
const lexiconSchema = z.object({
  ...recordOf(VOCABULARIES, () => distinctKeys),
  tags: distinctKeys.min(1),
  exceptions: z.array(z.tuple([z.string(), z.string()])),
});

export function readLexicon(model: Model): Lexicon {
  const bytes = modelFile(model, LEXICON_FILE);
  const stored = checkModelData(lexiconSchema, parseModelJson(bytes, LEXICON_FILE), LEXICON_FILE);
  return { ...recordOf(VOCABULARIES, (name) => new Vocabulary(stored[name])), exceptions: new Map(stored.exceptions) };
}

export function lexiconFiles(lexicon: Lexicon): Model['files'] {
  const keys = recordOf(VOCABULARIES, (name) => lexicon[name].keys);
  const stored = { ...keys, secondTags: [], exceptions: [...lexicon.exceptions] };
  return new Map([[LEXICON_FILE, new TextEncoder().encode(JSON.stringify(stored))]]);
}
