// A plugin's load options as plain JSON, for a journal or a queue. An option that names a file carries its lines,
// and one that names a model its hash.

import type { Corpus } from '@foreword/core';
import { lineSource } from '@foreword/text';
import { cachedModel, describeModel, modelDirectory } from 'foreword/node';

export interface PlainOptions {
  values: Record<string, unknown>;
  corpora: Record<string, string[]>;
  /** By the option's value. Left out if there is none. */
  hashes?: Record<string, string>;
  /** The pair that the model is loaded for. */
  language?: string;
}

export async function toPlainOptions(options: Record<string, unknown>): Promise<PlainOptions> {
  const plain: PlainOptions = { values: {}, corpora: {} };
  for (const [key, value] of Object.entries(options)) {
    if (typeof value === 'object' && value !== null && Symbol.asyncIterator in value) {
      const lines: string[] = [];
      for await (const line of value as Corpus) lines.push(line);
      plain.corpora[key] = lines;
    } else plain.values[key] = value;
  }
  for (const value of Object.values(plain.values).flat()) {
    const hash = typeof value === 'string' && (await hashOfModel(value));
    if (hash) plain.hashes = { ...plain.hashes, [value]: hash };
  }
  return plain;
}

/** A schema does not say which options are models, so any value that names one on this machine counts. */
async function hashOfModel(source: string): Promise<string | undefined> {
  try {
    return (await describeModel(modelDirectory(cachedModel(source) ?? source))).hash;
  } catch {
    return undefined;
  }
}

export function fromPlainOptions({ values, corpora }: PlainOptions): Record<string, unknown> {
  return {
    ...values,
    ...Object.fromEntries(Object.entries(corpora).map(([key, lines]) => [key, lineSource(`the ${key} file`, lines)])),
  };
}
