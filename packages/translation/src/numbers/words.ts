// Numbers in words, and words that multiply digits: `soixante-douze`, `einundzwanzig`, `2.5 billion`, `3億5千万`.

import { folded, lexiconOf, perLanguage } from '../languages/index.ts';
import { endsWord, Phrases } from './phrases.ts';

type Term = { kind: 'cardinal'; value: number } | { kind: 'scale'; power: number; short: boolean } | { kind: 'joiner' };

export const numberWordsOf = perLanguage((language) => {
  const lexicon = lexiconOf(language);
  const terms = new Map<string, Term>();
  const loose = new Map<string, number[]>();
  const formsOf = (entry = '') => folded(entry).split('/');
  const add = (entry: string | undefined, term: Term) => {
    for (const form of formsOf(entry)) terms.set(form, term);
  };
  const allow = (entry: string, values: number[]) => {
    for (const form of formsOf(entry)) loose.set(form, [...(loose.get(form) ?? []), ...values]);
  };
  const numbered = (list = '') => list.split(' ').entries();
  for (const [value, entry] of numbered(lexicon.cardinals)) add(entry, { kind: 'cardinal', value });
  for (const [i, entry] of numbered(lexicon.tens)) add(entry, { kind: 'cardinal', value: 20 + 10 * i });
  for (const [entry, value] of Object.entries(lexicon.otherCardinals ?? {})) add(entry, { kind: 'cardinal', value });
  for (const [entry, power] of Object.entries(lexicon.scales)) add(entry, { kind: 'scale', power, short: false });
  for (const [entry, power] of Object.entries(lexicon.shortScales ?? {}))
    add(entry, { kind: 'scale', power, short: true });
  add(lexicon.joiners, { kind: 'joiner' });
  for (const [i, entry] of [...numbered(lexicon.ordinals), ...numbered(lexicon.months)]) allow(entry, [i + 1]);
  for (const [entry, values] of Object.entries(lexicon.loose ?? {})) allow(entry, values);
  return { terms: new Phrases(terms), loose: new Phrases(loose), compounds: lexicon.compounds };
});

/** Whether `value` may follow the part of a number that comes after its last scale: 20 and 3, but not 2 and 3. */
function adds(part: number, value: number, joined: boolean, language: string): boolean {
  if (part === 0 || (part % 100 === 0 && value < 100)) return true;
  const [tens, isFrench] = [part % 100, language.startsWith('fr')];
  if (numberWordsOf(language).compounds === 'words') return joined && tens < 10 && value >= 20;
  if (isFrench && (tens === 60 || tens === 80) && value < 20) return true;
  return tens % 10 === 0 && value < 10 && (tens >= 20 || isFrench);
}

const hasHan = (language: string) => numberWordsOf(language).compounds === 'text';

export interface Reading {
  value: number;
  end: number;
  /** The power of ten, if nothing but scales follow the digits. */
  power?: number;
  /** It is the start of a longer word, such as `dreijährig`. */
  inWord: boolean;
}

/** The number that starts at `start` in folded text, or that goes on there after digits worth `digits`. */
export function readNumberWords(text: string, start: number, language: string, digits?: number): Reading | undefined {
  const { terms, compounds } = numberWordsOf(language);
  /** Closed groups, such as 3 million and 200 thousand, and the part after them. */
  const groups: number[] = [];
  let part = digits ?? 0;
  let power = digits === undefined ? undefined : 0;
  let reading: Reading | undefined;
  let previous: Term['kind'] | undefined;
  for (let at = start; ; ) {
    if ((previous || digits !== undefined) && /[ -]/.test(text[at] ?? '')) at++;
    const more = previous === 'scale' && hasHan(language) ? /^\d{1,4}(?![\d.,])/.exec(text.slice(at, at + 6)) : null;
    const found = more
      ? { value: { kind: 'cardinal', value: Number(more[0]) } as Term, end: at + more[0].length }
      : terms.at(text, at, compounds === 'words' && digits === undefined);
    if (!found) return reading;
    const term = found.value;
    if (term.kind === 'joiner') {
      if (!reading || previous === 'joiner' || power !== undefined) return reading;
    } else if (term.kind === 'cardinal') {
      const isPositional = hasHan(language) && previous === 'cardinal';
      if (digits !== undefined && !(reading && hasHan(language))) return reading;
      if (!isPositional && !more && !adds(part, term.value, previous === 'joiner', language)) return reading;
      [part, power] = [(isPositional ? 10 * part : part) + term.value, undefined];
    } else {
      if (previous === 'joiner' || (term.short && digits === undefined)) return reading;
      const factor = 10 ** term.power;
      // A scale multiplies all that is smaller than itself: `two hundred thousand`, `mil millones`.
      let multiplied = part;
      while (groups.length > 0 && groups.at(-1)! < factor) multiplied += groups.pop()!;
      groups.push((multiplied || 1) * factor);
      [part, power] = [0, power === undefined ? undefined : power + term.power];
    }
    [at, previous] = [found.end, term.kind];
    const value = groups.reduce((sum, group) => sum + group, part);
    if (term.kind !== 'joiner') reading = { value, end: at, power, inWord: !endsWord(text, at) && !hasHan(language) };
  }
}
