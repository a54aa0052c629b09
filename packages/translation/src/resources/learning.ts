// The memory of a translator who works through a test set from its first line to its last.

import type { TranslationMemory } from '@foreword/core';
import type { TestLine } from '@foreword/text';
import { Memory } from './memory.ts';

/** Gives the memory for a line's number: `base`, and the references before that line. Lines can then run in any order. */
export function learning(lines: readonly TestLine[], base?: TranslationMemory): (line: number) => TranslationMemory {
  const ordered = lines.toSorted((a, b) => a.number - b.number);
  const memory = new Memory(
    ordered.map(({ source, references }) => [source, references[0]!]),
    base,
  );
  const earlier = new Map(ordered.map(({ number }, count) => [number, count]));
  return (line) => memory.upTo(earlier.get(line)!);
}
