// What is wrong with a translation, by the checks that every translator's own output gets.

import { type InlineTag, tagFault } from '@foreword/text';
import { findFaults, type Languages } from '@foreword/translation/checks';

interface Source {
  source: string;
  tags: readonly InlineTag[];
}

/** What is still to carry over, as the target language writes it. */
export function findMissing(
  { source }: Source,
  target: string,
  languages: Languages,
): { kind: string; text: string }[] {
  return findFaults(source, target, languages).flatMap(({ kind, missing }) => (missing ? { kind, text: missing } : []));
}

/** As shown to the user. An empty translation has none. */
export function findFlags({ source, tags }: Source, target: string, languages: Languages): string[] {
  if (target === '') return [];
  const fault = tagFault(target, tags);
  // A person may rephrase freely, so a translation's length and likeness to its source are not checked.
  const faults = findFaults(source, target, languages).filter(({ kind }) =>
    ['number', 'placeholder', 'tag', 'negation'].includes(kind),
  );
  const flags = faults.map(({ message }) => message);
  return fault ? [fault, ...flags.filter((flag) => !flag.startsWith('Added tag'))] : flags;
}
