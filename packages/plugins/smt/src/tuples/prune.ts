// Decides which tuples the translator keeps.

import { isCarried } from '../text/words.ts';
import type { Entry, Tuple } from './entries.ts';
import type { Lexicon } from './lexicon.ts';
import type { Unit } from './units.ts';

/** A longer tuple is a whole clause that failed to align, and would never match. */
export const MAX_TUPLE_WORDS = 10;
/** `3 # three` is believed after this many sightings. Once may be an error of the aligner or the translator. */
const TRUSTED_COUNT = 3;

export interface Pruning {
  minTupleCount: number;
  keepTranslations: number;
}

function digitsOf(units: readonly Unit[]): string {
  const digits = units.flatMap(({ words }) => words.map(({ text }) => text.normalize('NFKC').replace(/\D/g, '')));
  return digits.sort().join('');
}

/** Not if it could lose, change or invent a number, or anything that is copied instead. */
export function isSafe({ source, target, count }: Pick<Entry, 'source' | 'target' | 'count'>): boolean {
  const words = [...source, ...target].flatMap((unit) => unit.words);
  if (words.every(({ text }) => /^\p{L}+$/u.test(text))) return true;
  if (words.some(({ text }) => isCarried(text))) return false;
  const [from, to] = [digitsOf(source), digitsOf(target)];
  return from === to || (count >= TRUSTED_COUNT && target.length > 0 && (from === '' || to === ''));
}

/** The entries of each source side's most frequent tuples. The lexicons break ties. */
export function pruneEntries(entries: readonly Entry[], pruning: Pruning, lexicon: Lexicon): Entry[] {
  const usable = entries.filter(
    (entry) =>
      entry.tuple.count >= pruning.minTupleCount &&
      entry.source.length <= MAX_TUPLE_WORDS &&
      entry.target.length <= MAX_TUPLE_WORDS &&
      isSafe(entry),
  );
  const bySource = new Map<string, Entry[]>();
  const seen = new Set<Tuple>();
  for (const entry of usable) {
    if (seen.has(entry.tuple)) continue;
    seen.add(entry.tuple);
    const candidates = bySource.get(entry.tuple.sourceName);
    if (candidates) candidates.push(entry);
    else bySource.set(entry.tuple.sourceName, [entry]);
  }
  const dropped = new Set<Tuple>();
  for (const candidates of bySource.values()) {
    if (candidates.length <= pruning.keepTranslations) continue;
    const ranked = candidates
      .map(({ tuple, source, target }) => ({ tuple, score: lexicon(source, target).reduce((a, b) => a + b) }))
      .sort((a, b) => b.tuple.count - a.tuple.count || b.score - a.score);
    for (const { tuple } of ranked.slice(pruning.keepTranslations)) dropped.add(tuple);
  }
  return usable.filter(({ tuple }) => !dropped.has(tuple));
}
