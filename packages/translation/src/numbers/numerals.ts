// Numbers in digits: what they are worth in one language, and how another writes them.
// A value is a decimal string with no needless zeros, such as `1250.5`, so that any number of digits stays exact.

import { localeOf, perLanguage } from '../languages/index.ts';

/** Digits, with any groups and decimals. */
export const NUMERAL = /(?:\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,']\d+)*|(?<![^\s($€£])\.\d+)/;

/** Thousands, in Western or Indian grouping, and maybe decimals after another separator. */
const GROUPED = /^([1-9]\d{0,2}(?:(\D)\d{2}(?=\2))*(\D)\d{3}(?:\3\d{3})*)(?:(?!\3)[.,](\d+))?$/;
const DECIMAL = /^(\d*)[.,](\d+)$/;
/** Thousands in some languages, and decimals in the others. */
const EITHER = /^[1-9]\d{0,2}([.,])\d{3}$/;
const DIGIT = /\p{Nd}/u;

export interface Conventions {
  /** Neither is known of an unknown language. */
  decimal?: string;
  group?: string;
  currencyFirst: boolean;
  spaceBeforePercent: boolean;
}

export const conventionsOf = perLanguage((language): Conventions => {
  const locale = localeOf(language);
  if (!locale) return { currencyFirst: false, spaceBeforePercent: false };
  const partsOf = (options: Intl.NumberFormatOptions) =>
    new Intl.NumberFormat(locale, { numberingSystem: 'latn', ...options }).formatToParts(1234567.5);
  const money = partsOf({ style: 'currency', currency: 'EUR' });
  const separator = (type: string) => money.find((part) => part.type === type)?.value.replace(/\s/, ' ');
  return {
    decimal: separator('decimal'),
    group: separator('group'),
    currencyFirst: money[0]!.type === 'currency',
    spaceBeforePercent: partsOf({ style: 'percent' }).some(({ type }) => type === 'literal'),
  };
});

/** Any script's digits, and full-width signs, as ASCII. Offsets stay as they are. */
export function withAsciiDigits(text: string): string {
  return text
    .replace(/[＄％＋－．，：／]/g, (sign) => sign.normalize('NFKC'))
    .replace(/(?![0-9])(?=[\0-\uffff])\p{Nd}/gu, (digit) => {
      // Unicode lays every script's digits out in runs of ten, from zero.
      let before = 0;
      while (DIGIT.test(String.fromCharCode(digit.charCodeAt(0) - before - 1))) before++;
      return String(before % 10);
    });
}

export function decimalValue(whole: string, decimals = ''): string {
  const fraction = decimals.replace(/0+$/, '');
  return (whole.replace(/^0+/, '') || '0') + (fraction && `.${fraction}`);
}

/** The value times ten to that power. */
export function scaled(value: string, power: number): string {
  if (power === 0) return value;
  const [whole = '', decimals = ''] = value.split('.');
  const padded = decimals.padEnd(power, '0');
  return decimalValue(whole + padded.slice(0, power), padded.slice(power));
}

/** The whole digits and the decimals: two readings in an unknown language, and none of `1.2.3`. */
function readings(numeral: string, language: string): [whole: string, decimals: string | undefined][] {
  if (/^\d+$/.test(numeral)) return [[numeral, undefined]];
  const [, grouped, , , afterGroups] = GROUPED.exec(numeral) ?? [];
  const [, whole, decimals] = DECIMAL.exec(numeral) ?? [];
  const asGroups: [string, string | undefined][] = grouped ? [[grouped.replace(/\D/g, ''), afterGroups]] : [];
  const asDecimal: [string, string][] = decimals ? [[whole!, decimals]] : [];
  const separator = EITHER.exec(numeral)?.[1];
  const decimal = separator && conventionsOf(language).decimal;
  if (decimal) return separator === decimal ? asDecimal : asGroups;
  return [...asGroups, ...asDecimal];
}

export function valuesOf(numeral: string, language: string): string[] {
  // Zeros in front matter in a code or a telephone number, but not in a date.
  if (/^0\d{2,}$/.test(numeral)) return [numeral];
  return readings(numeral, language).map(([whole, decimals]) => decimalValue(whole, decimals));
}

/** A value in a language's own form. */
export function written(whole: string, decimals: string | undefined, language: string, grouped: boolean): string {
  const { decimal = '.', group = ' ' } = conventionsOf(language);
  const digits = grouped ? whole.replace(/(?<=\d)(?=(?:\d{3})+$)/g, group) : whole || '0';
  return decimals === undefined ? digits : digits + decimal + decimals;
}

/** The same digits with the target language's separators. What is not one number stays as it is. */
export function localised(numeral: string, source: string, target: string): string {
  const [reading, other] = readings(numeral, source);
  if (!reading || other || /^\d+$/.test(numeral)) return numeral;
  const [whole, decimals] = reading;
  return written(whole, decimals, target, !numeral.startsWith(whole));
}
