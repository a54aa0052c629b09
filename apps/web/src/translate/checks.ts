// What a translation has to carry over from its source, and has not.

import { findVerbatim, type InlineTag, splitAtTags, tagFault } from '@foreword/text';

export interface Missing {
  kind: 'tag' | 'number';
  text: string;
}

const DIGIT = /\p{Nd}/u;
/** Thousands, in Western or Indian grouping, and maybe decimals after another separator. */
const GROUPED = /^([1-9]\d{0,2}(?:(\D)\d{2}(?=\2))*(\D)\d{3}(?:\3\d{3})*)(?:(?!\3)[.,](\d+))?$/;

/** Unicode lays every script's digits out in runs of ten, from zero. */
function digitValue(digit: string): number {
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(digit.codePointAt(0)! - before - 1))) before++;
  return before % 10;
}

/** The values that a number spells in any language: one, or the parts of a date or a time. */
function valuesOf(number: string): string[] {
  const plain = number.replace(/\p{Nd}/gu, (digit) => String(digitValue(digit)));
  const [, whole, , , decimals] = GROUPED.exec(plain) ?? [];
  if (whole) return [whole.replace(/\D/g, '') + (decimals ? `.${decimals}` : '')];
  if (/^\d+[.,]\d+$/.test(plain)) return [plain.replace(',', '.')];
  return plain.split(/\D/).map((part) => part.replace(/^0+(?=\d)/, ''));
}

function numbersIn(text: string, tags: readonly InlineTag[]): string[] {
  return splitAtTags(text, tags).flatMap((part) =>
    typeof part === 'string' ? findVerbatim(part).flatMap(({ kind, text }) => (kind === 'number' ? text : [])) : [],
  );
}

/** The file's tags, then any markup and placeholders that the text itself spells. */
function tagsIn(text: string, tags: readonly InlineTag[]): string[] {
  return splitAtTags(text, tags).flatMap((part) => {
    if (typeof part !== 'string') return part.marker;
    return findVerbatim(part).flatMap(({ kind, text }) => (kind === 'tag' || kind === 'placeholder' ? text : []));
  });
}

/** Each of `present` answers for only one of `wanted`. */
function lacking(wanted: string[], present: string[], keysOf: (text: string) => string[]): string[] {
  const unused = present.flatMap(keysOf);
  const use = (key: string) => unused.includes(key) && unused.splice(unused.indexOf(key), 1).length > 0;
  return wanted.filter((text) => keysOf(text).map(use).includes(false));
}

export function findMissing(source: string, target: string, tags: readonly InlineTag[]): Missing[] {
  return [
    ...lacking(tagsIn(source, tags), tagsIn(target, tags), (text) => [text]).map(
      (text) => ({ kind: 'tag', text }) as const,
    ),
    ...lacking(numbersIn(source, tags), numbersIn(target, tags), valuesOf).map(
      (text) => ({ kind: 'number', text }) as const,
    ),
  ];
}

/** As shown to the user. An empty translation has none. */
export function findFlags(source: string, target: string, tags: readonly InlineTag[]): string[] {
  if (target === '') return [];
  const missing = findMissing(source, target, tags).map(({ kind, text }) => `Missing ${kind} ${text}`);
  const fault = tagFault(target, tags);
  return fault ? [fault, ...missing] : missing;
}
