// Finds the quantities of a text: numbers in digits or words, with their sign, scale and unit.

import { type Span, spanOf } from '@foreword/text';
import { folded, lexiconOf } from '../languages/index.ts';
import { decimalValue, NUMERAL, scaled, valuesOf, withAsciiDigits } from './numerals.ts';
import { startsWord } from './phrases.ts';
import { currencySymbols, isCurrency, type Unit, unitsOf } from './units.ts';
import { numberWordsOf, readNumberWords } from './words.ts';

/** One number. A date, a time or a range has several. */
export interface Figure {
  /** Any of these may stand for it in a translation. */
  values: string[];
  /** It may answer for a number in the other text, but needs no answer itself. */
  optional: boolean;
  /** `10.30` may also be a time. */
  parts?: string[];
}

/** Its span takes in the sign and the unit. */
export interface Quantity extends Span {
  /** The digits or number words alone. */
  number: Span;
  figures: Figure[];
  inWords: boolean;
  /** If a scale such as `million` follows the digits, its power of ten. 0 for several, as in `3億5千万`. */
  power?: number;
  sign?: '-' | '+';
  /** A word before it may mean minus. */
  mayBeNegative?: boolean;
  unit?: Unit & Span;
}

/** As in French `14 h 30`. */
export const CLOCK = /(\d\d?) ?(?:h|heures?|uhr) ?([0-5]\d)(?![.,]?\d)/i;
const NUMERALS = new RegExp(`${CLOCK.source}|${NUMERAL.source}(?:[:/–-]${NUMERAL.source})*`, 'y');
const AFTERNOON = /\d ?p\.? ?m(?![a-z])|午後/;
const MORNING = /\d ?a\.? ?m(?![a-z])|午前/;
/** A decade, or the year that ends a date or a range, which a translation may give in two digits. */
const SHORTENED_YEAR = /\d{3}0(?:'?s|er)|(?:années|años) \d{4}|\d[./–-](?:19|20)\d\d(?!\d)/;
const ROMAN = /^(X{0,3})(IX|IV|V?I{0,3})(?:e|ème)?(?![\p{L}\p{N}])/u;
const ROMAN_UNITS = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX'];
/** As in `3 millions d'euros` and `a 5-mile walk`. */
const BEFORE_UNIT = /[ -]?(?:(?:de|of) |d')?/y;
/** A number after one of these is halved, or half past another, which is not worked out. */
const HALVED = /(?:half(?: an?)?|demie?|halb(?:en?)?|medio)[ -]$/;
/** What may stand before a sign. After a number, a hyphen makes a range. */
const SIGN = /(?:^|(?<!\d)[ \p{sc=Han}]|[([:=~≈"'«“„\p{sc=Hira}])([-−–+])$/u;
/** Between `5` and `10 million`, when the scale may be the first number's too. */
const RANGE_GAP = /^ ?(?:\p{L}{1,4}|[-–]) ?$/u;

export function findQuantities(text: string, language: string): Quantity[] {
  const plain = withAsciiDigits(folded(text));
  const halfDay = AFTERNOON.test(plain) ? 'pm' : MORNING.test(plain) ? 'am' : undefined;
  const quantities: Quantity[] = [];
  for (let at = 0; at < plain.length; ) {
    const previous = quantities.at(-1);
    const bare = inDigits(text, plain, at, language, halfDay) ?? inWords(text, plain, at, language);
    const quantity = bare && withSignAndUnit(bare, text, plain, previous?.end ?? 0, language);
    at = quantity?.end ?? at + 1;
    if (!quantity) continue;
    if (quantity.power && previous && !previous.power && RANGE_GAP.test(plain.slice(previous.end, quantity.start))) {
      for (const { values } of previous.figures) values.push(scaled(values[0]!, quantity.power));
    }
    quantities.push(quantity);
  }
  return quantities;
}

function inDigits(
  text: string,
  plain: string,
  at: number,
  language: string,
  halfDay?: 'am' | 'pm',
): Quantity | undefined {
  NUMERALS.lastIndex = at;
  const [numerals, hour] = (/[\d.]/.test(plain[at]!) && NUMERALS.exec(plain)) || [];
  if (!numerals) return undefined;
  const number = spanOf(text, at, at + numerals.length);
  const isTime =
    hour !== undefined || /^\d\d?:\d\d$/.test(numerals) || /^\d\d?\.\d\d ?[ap]\.?m/.test(plain.slice(at, at + 10));
  const figures = numerals.split(isTime ? /\D+/ : /[:/–-]/).flatMap((numeral) => figuresOf(numeral, language));
  const [first, last] = [figures[0]!, figures.at(-1)!];
  const bare = { ...number, number, figures, inWords: false };
  const scale = readNumberWords(plain, number.end, language, Number(last.values[0]));
  if (scale?.power) return withScale(bare, scale.power, text, scale.end);
  if (scale)
    return {
      ...bare,
      ...spanOf(text, at, scale.end),
      figures: [{ values: [`${scale.value}`], optional: false }],
      power: 0,
    };

  // `14:30` is `2:30 pm`, and may be `2:30`.
  for (const { values } of isTime ? [first] : figures) {
    const own = Number(values[0]);
    if (halfDay === 'pm' && own < 12 && Number.isInteger(own)) values.push(`${own + 12}`);
    if (isTime && halfDay !== 'am') values.push(`${own % 12} o'clock`);
  }
  if (first.values[0] === '12' && /^ ?a\.? ?m(?![a-z])/.test(plain.slice(number.end, number.end + 7))) {
    first.values = ['0', '24'];
  }
  if (SHORTENED_YEAR.test(plain.slice(Math.max(0, at - 7), number.end + 2)) && /^\d{4}$/.test(last.values[0]!)) {
    last.values.push(decimalValue(last.values[0]!.slice(2)));
  }
  return bare;
}

function withScale(bare: Quantity, power: number, text: string, end: number): Quantity {
  // In `3-4 million`, the scale may or may not be the first number's too.
  const figures = bare.figures.map(({ values }, i, { length }) => ({
    values: [...values.map((value) => scaled(value, power)), ...(i < length - 1 ? values : [])],
    optional: false,
  }));
  return { ...bare, ...spanOf(text, bare.start, end), figures, power };
}

function figuresOf(numeral: string, language: string): Figure[] {
  const values = valuesOf(numeral, language);
  if (values.length === 0) return numeral.split(/\D/).flatMap((part) => figuresOf(part, language));
  const parts = /^\d\d?\.\d\d?$/.test(numeral) ? numeral.split('.').map((part) => decimalValue(part)) : undefined;
  return [{ values, optional: numeral === '00', parts }];
}

function inWords(text: string, plain: string, at: number, language: string): Quantity | undefined {
  if (!/\p{L}|〇/u.test(plain[at]!) || !startsWord(plain, at)) return undefined;
  const reading = readNumberWords(plain, at, language);
  const loose = numberWordsOf(language).loose.at(plain, at);
  const roman = /[IVX]/.test(text[at]!) ? ROMAN.exec(text.slice(at, at + 10)) : null;
  const quantity = (end: number, values: number[], optional: boolean) => {
    const number = spanOf(text, at, end);
    const figures = values.map((value) => ({ values: [String(value)], optional }));
    return { ...number, number, figures, inWords: true };
  };
  // English says a year in two halves, and may end any number in an ordinal.
  const isEnglish = reading && language.startsWith('en') && reading.value >= 11 && reading.value <= 90;
  const half =
    isEnglish && reading.value <= 20 && plain[reading.end] === ' '
      ? readNumberWords(plain, reading.end + 1, language)
      : undefined;
  const ordinal =
    isEnglish && plain[reading.end] === '-' ? numberWordsOf(language).loose.at(plain, reading.end + 1) : undefined;
  if (half && half.value >= 10 && half.value < 100)
    return quantity(half.end, [100 * reading!.value + half.value, reading!.value, half.value], true);
  if (ordinal) return quantity(ordinal.end, [reading!.value + ordinal.value[0]!], true);
  if (loose && loose.end >= (reading?.end ?? 0)) return quantity(loose.end, loose.value, true);
  if (reading) {
    const { value, end, inWord } = reading;
    if (HALVED.test(plain.slice(Math.max(0, at - 10), at)))
      return quantity(end, [value, value / 2, 1.5 * value, value - 1, 30], true);
    // The word for 1 is often an article or a pronoun, and that for 0 a name.
    return quantity(end, [value], inWord || value < 2 || lexiconOf(language).unsure === true);
  }
  // As in `under-fives` and `sixfold`.
  const stem = numberWordsOf(language).terms.at(plain, at, true);
  const ending = stem && /^(?:e?s|fold)(?![a-z])/.exec(plain.slice(stem.end, stem.end + 5))?.[0];
  if (ending && stem.value.kind === 'cardinal') return quantity(stem.end + ending.length, [stem.value.value], true);
  return roman?.[0]
    ? quantity(at + roman[0].length, [10 * roman[1]!.length + ROMAN_UNITS.indexOf(roman[2]!)], true)
    : undefined;
}

/** `from` is where the quantity before it ends. */
function withSignAndUnit(bare: Quantity, text: string, plain: string, from: number, language: string): Quantity {
  const { minus, unsure } = lexiconOf(language);
  const before = (at: number, length: number) => plain.slice(Math.max(0, at - length), at);
  const mayBeNegative = minus?.split('/').some((word) =>
    before(bare.start, 12)
      .replace(/[ $€£]+$/, '')
      .endsWith(word),
  );
  if (bare.inWords && bare.figures[0]!.optional && !unsure) return { ...bare, mayBeNegative };

  const isSignInside = /(?:[$€£¥]|eur|usd|gbp|chf)-$/.test(before(bare.start, 4));
  const currency = bare.inWords
    ? undefined
    : currencyBefore(text, plain, from, bare.start - Number(isSignInside), language);
  const first = currency?.start ?? bare.start;
  const signBefore = !isSignInside && !bare.inWords && first > from ? SIGN.exec(before(first, 3))?.[1] : undefined;
  const sign = signBefore === '+' ? '+' : signBefore || isSignInside ? '-' : undefined;
  // Next to a currency, one letter is a scale: `£5m`, `5 M€`.
  const letter = (currency ? /^[mb](?![a-z])/ : /^ ?m(?= ?[$€£])/).exec(plain.slice(bare.end, bare.end + 4))?.[0];
  const whole =
    letter && !bare.inWords && bare.power === undefined
      ? withScale(bare, letter === 'b' ? 9 : 6, text, bare.end + letter.length)
      : bare;
  const after = unitAfter(text, plain, whole.end, language);
  // In `$5 CAD`, the code says which dollar.
  const unit = currency?.text === '$' && after?.meanings[0]?.endsWith('Dollar') ? after : (currency ?? after);
  const span = spanOf(text, signBefore ? first - 1 : first, Math.max(whole.end, unit?.end ?? 0));
  return { ...whole, ...span, sign, mayBeNegative, unit };
}

function currencyBefore(text: string, plain: string, from: number, at: number, language: string): Quantity['unit'] {
  const end = plain[at - 1] === ' ' ? at - 1 : at;
  for (let start = Math.max(from, end - 4); start < end; start++) {
    const symbol = startsWord(plain, start) ? currencySymbols.at(plain, start) : undefined;
    if (symbol?.end === end) return { ...unitsOf(language).at(plain, start)!.value, ...spanOf(text, start, end) };
  }
  return undefined;
}

export function unitAfter(text: string, plain: string, at: number, language: string): Quantity['unit'] {
  BEFORE_UNIT.lastIndex = at;
  const start = at + BEFORE_UNIT.exec(plain)![0].length;
  const found = unitsOf(language).at(plain, start);
  if (!found) return undefined;
  const unit = { ...found.value, ...spanOf(text, start, found.end) };
  // In `in 2020 $5 was enough`, the symbol is the next number's.
  const isNextOnes =
    unit.isSymbol && isCurrency(unit) && start > at && /^[^ ]\d|^[a-z]{3} ?\d/.test(plain.slice(start, start + 5));
  // `5G` and `Boeing 747-T` are names.
  const isName = unit.isSymbol && /^[GT]$/.test(unit.text);
  return isNextOnes || isName ? undefined : unit;
}
