// What is wrong with a translation, by the checks that every translator's own output gets.

import type { FoundTerm } from '@foreword/core';
import { baseLanguage, tagFault, withoutTags } from '@foreword/text';
import { type Fault, findFaults, termFaults } from '@foreword/translation/checks';
import type { LanguagePair } from '../languages.ts';
import type { Stretch } from '../rows.ts';

export type Flag = Pick<Fault, 'message' | 'missing'> & { kind: Fault['kind'] | 'length' | 'warning' };

export function findFlags(
  { source, tags }: Pick<Stretch, 'source' | 'tags'>,
  target: string,
  languages: LanguagePair,
  terms: readonly FoundTerm[] = [],
): Flag[] {
  // Between two varieties of a language, most sentences stay as they are.
  const isAdapted = baseLanguage(languages[0]) === baseLanguage(languages[1]);
  const faults = [
    ...findFaults(source, target, languages).filter(({ kind }) => !isAdapted || kind !== 'untranslated'),
    ...termFaults(terms, withoutTags(target, tags), languages[1]),
  ];
  const unwritable = tagFault(target, tags);
  if (!unwritable) return faults;
  return [{ kind: 'tag', message: unwritable }, ...faults.filter(({ message }) => !message.startsWith('Added tag'))];
}
