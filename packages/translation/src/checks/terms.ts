// Tells which of a source's terms a translation does not use.

import type { FoundTerm } from '@foreword/core';
import { isKept, usesOf } from '../resources/glossary.ts';
import type { Fault } from './faults.ts';

/** The terms that the translation has too seldom, each with the number of uses that it lacks. */
export function lackingTerms(terms: readonly FoundTerm[], target: string, language: string): Map<FoundTerm, number> {
  const lacking = new Map<FoundTerm, number>();
  for (const term of terms) {
    const alike = terms.filter(({ source }) => source === term.source);
    const uses = isKept(term)
      ? target.toLowerCase().split(term.source.toLowerCase()).length - 1
      : usesOf(term, target, language).length;
    if (uses < alike.length) lacking.set(term, alike.length - uses);
  }
  return lacking;
}

export function termFaults(terms: readonly FoundTerm[], target: string, language: string): Fault[] {
  const lacking = [...lackingTerms(terms, target, language).keys()];
  return lacking
    .filter((term, i) => lacking.findIndex(({ source }) => source === term.source) === i)
    .map(({ text, targets }) => ({
      kind: 'term',
      message: `Missing term ${targets.join(' or ')} for ${text}`,
      missing: targets[0],
    }));
}
