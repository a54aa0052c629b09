// A plugin's load options as plain JSON, for a journal or a queue. An option that names a file carries its lines.

import type { Corpus } from '@foreword/core';

export interface PlainOptions {
  values: Record<string, unknown>;
  corpora: Record<string, string[]>;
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
  return plain;
}

export function fromPlainOptions({ values, corpora }: PlainOptions): Record<string, unknown> {
  const corpusOf = (key: string, lines: string[]): Corpus => ({
    name: `the ${key} file`,
    async *[Symbol.asyncIterator]() {
      yield* lines;
    },
  });
  return {
    ...values,
    ...Object.fromEntries(Object.entries(corpora).map(([key, lines]) => [key, corpusOf(key, lines)])),
  };
}
