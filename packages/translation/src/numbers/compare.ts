// Compares the quantities of a source and its translation, as values.

import { folded, type Languages, lexiconOf } from '../languages/index.ts';
import { conventionsOf, localised, withAsciiDigits } from './numerals.ts';
import { startsWord } from './phrases.ts';
import { type Figure, findQuantities, type Quantity, unitAfter } from './quantities.ts';
import { isCurrency, isNamedIn, isOmissible, type Unit, unitsAgree, unitsOf } from './units.ts';

/** With no `target` the source's quantity is lost, and with no `source` the target's is invented. */
export interface Mismatch {
  source?: Quantity;
  target?: Quantity;
  /** What differs between the two. A `form` is the right value with another language's separators. */
  what: 'value' | 'sign' | 'unit' | 'form';
}

interface Entry extends Figure {
  quantity: Quantity;
  match?: Entry;
}

/** Below this, a language whose number words are not all known may have spelt the number out. */
const SPELT_OUT_BELOW = 13;

/** In characters. */
const UNIT_REACH = 24;

export function compareQuantities(source: string, target: string, languages: Languages): Mismatch[] {
  const [wanted, given] = [source, target].map((text, side) =>
    findQuantities(text, languages[side]!).flatMap((quantity) =>
      quantity.figures.map((figure): Entry => ({ ...figure, quantity })),
    ),
  ) as [Entry[], Entry[]];
  if (wanted.every(({ optional }) => optional) && given.every(({ optional }) => optional)) return [];
  matchUp(wanted, given);
  const [lost, invented] = unmatchedOf(wanted, given).map((quantities, side) => {
    const mayBeInWords = lexiconOf(languages[1 - side]!).unsure;
    const isSmall = ({ figures }: Quantity) => figures.length === 1 && Number(figures[0]!.values[0]) < SPELT_OUT_BELOW;
    return quantities.filter((own) => !(mayBeInWords && (own.inWords || (isSmall(own) && !own.unit?.isSymbol))));
  }) as [Quantity[], Quantity[]];

  const mismatches: Mismatch[] = lost.map((quantity) => ({ source: quantity, what: 'value' }));
  // A date with one wrong figure is paired by its right ones, and a wrong form by its digits.
  const partnerOf = (entries: Entry[], quantity: Quantity) =>
    entries.find((entry) => entry.quantity === quantity && entry.match && !entry.match.quantity.inWords)?.match
      ?.quantity;
  for (const mismatch of mismatches) {
    const own = mismatch.source!;
    mismatch.target = take(invented, (other) => other === partnerOf(wanted, own) || haveSameDigits(own, other));
  }
  for (const mismatch of mismatches) mismatch.target ??= invented.shift();
  // A word such as `a` may have answered for a number that was in fact changed.
  const weaklyMatched = wanted.flatMap(({ optional, match, quantity }) =>
    !optional && match?.optional && match.quantity.inWords ? quantity : [],
  );
  mismatches.push(
    ...invented.map((quantity): Mismatch => ({ source: weaklyMatched.shift(), target: quantity, what: 'value' })),
  );

  const reported = new Set(mismatches.flatMap((mismatch) => [mismatch.source, mismatch.target]));
  for (const { quantity: own, match } of wanted) {
    const other = match?.quantity;
    if (!other || reported.has(own) || reported.has(other)) continue;
    const what = !signsAgree(own, other)
      ? 'sign'
      : unitDiffers(own, other, [source, target], languages)
        ? 'unit'
        : hasForeignForm(other, target, languages[1]) && 'form';
    if (!what) continue;
    mismatches.push({ source: own, target: other, what });
    reported.add(own).add(other);
  }
  return mismatches;
}

/** What follows one of these, or a name, is a label such as `version 2.1`, or a time, and no decimal number. */
const LABEL =
  /(?:\p{L}|\S \p{Lu}\p{L}* |(?:^|\P{L})(?:version|versión|section|chapitre|kapitel|abschnitt|article|artikel|figure|abbildung|tableau|tabelle|point|punkt|paragraphe|étape|schritt|api|à|um|ab|bis) )$/u;

function hasForeignForm(
  { number, figures, unit, sign, power, inWords }: Quantity,
  text: string,
  language: string,
): boolean {
  const numeral = withAsciiDigits(number.text).replace(/\s/g, ' ');
  if (inWords || figures.length > 1 || localised(numeral, language, language) === numeral) return false;
  const { decimal, group } = conventionsOf(language);
  const isMeasured = (unit && unit.meanings[0] !== 'hour') || sign || power;
  if (!decimal || /'|^\./.test(numeral)) return false;
  // Spaces between groups are sound wherever a comma is not the usual mark, and part a telephone number too.
  if (
    /^[\d ]+(?:[.,]\d+)?$/.test(numeral) &&
    numeral.includes(' ') &&
    (!/[.,]/.test(numeral) || numeral.includes(decimal))
  ) {
    return group === ',' && (Boolean(isMeasured) || !/^\d{3}(?: \d{3}){2,}$/.test(numeral));
  }
  const before = text.slice(Math.max(0, number.start - 24), number.start);
  const isLabel =
    /^\d+\.\d+$/.test(numeral) &&
    (LABEL.test(before) || LABEL.test(before.toLowerCase()) || before === '' || unit !== undefined);
  return Boolean(isMeasured) || !(isLabel || /^\d+(?:\.\d+){3}$/.test(numeral));
}

export function haveSameDigits(a: Quantity, b: Quantity): boolean {
  const digitsOf = ({ number }: Quantity) => number.text.replace(/\D/g, '');
  return digitsOf(a) !== '' && digitsOf(a) === digitsOf(b);
}

/** Surer matches are made first, so that `5 €` takes `€5` and leaves `five` to another. */
function matchUp(wanted: readonly Entry[], given: readonly Entry[]): void {
  const byValue = new Map<string, Entry[]>();
  for (const entry of given)
    for (const value of entry.values) byValue.set(value, [...(byValue.get(value) ?? []), entry]);
  const isExact = (a: Entry, b: Entry) => {
    const [one, other] = [a.quantity.unit, b.quantity.unit];
    return (one && other ? unitsAgree(one, other) : one === other) && a.quantity.sign === b.quantity.sign;
  };
  const rules: ((a: Entry, b: Entry) => boolean)[] = [
    (a, b) => !a.optional && !b.optional && isExact(a, b),
    (a, b) => !a.optional && !b.optional,
    (a, b) => (!a.optional || !b.optional) && signsAgree(a.quantity, b.quantity),
  ];
  for (const fits of rules) {
    for (const entry of wanted) {
      if (entry.match) continue;
      entry.match = entry.values
        .flatMap((value) => byValue.get(value) ?? [])
        .find((other) => !other.match && fits(entry, other));
      if (entry.match) entry.match.match = entry;
    }
  }
}

/** For each side, the quantities that lack an answer even when `10.30` is read as a time. */
function unmatchedOf(...sides: [Entry[], Entry[]]): Quantity[][] {
  const [wanted, given] = sides.map((entries) =>
    entries
      .filter(({ match }) => !match)
      .flatMap((entry): Entry[] => {
        const { parts, quantity } = entry;
        if (!parts || (quantity.unit && quantity.unit.meanings[0] !== 'hour')) return [{ ...entry }];
        return parts.map((part) => ({ values: [part], optional: part === '0', quantity }));
      }),
  ) as [Entry[], Entry[]];
  matchUp(wanted, given);
  return [wanted, given].map((entries) => [
    ...new Set(entries.flatMap(({ match, optional, quantity }) => (match || optional ? [] : quantity))),
  ]);
}

function signsAgree(a: Quantity, b: Quantity): boolean {
  return (
    a.sign === b.sign ||
    (a.sign === '-' && !b.sign && b.mayBeNegative === true) ||
    (b.sign === '-' && !a.sign && a.mayBeNegative === true)
  );
}

/** A unit that one side lacks may stand a little way off, as in `between 5 and 10 dollars`. */
function unitDiffers(a: Quantity, b: Quantity, texts: readonly [string, string], languages: Languages): boolean {
  if (a.unit && b.unit) {
    const [had, has] = [a, b].map((own, side) => hasSecondCurrency(own, texts[side]!, languages[side]!));
    return !unitsAgree(a.unit, b.unit) || (has! && !had);
  }
  const [unit, side] = a.unit ? [a.unit, 1 as const] : [b.unit, 0 as const];
  if (!unit || isOmissible(unit) || !isNamedIn(unit, languages[side])) return false;
  // `livres` are also books, and `feet` are seldom counted.
  if (!unit.isSymbol && /pound|foot|inch/.test(unit.meanings[0]!)) return false;
  // A translation may make plain a unit that its source gave long before.
  if (side === 0) return (isCurrency(unit) || unit.isSymbol) && !mentions(texts[0], unit, languages[0], true);
  const around = texts[1].slice(Math.max(0, b.start - UNIT_REACH), b.end + UNIT_REACH);
  return !mentions(around, unit, languages[1], false);
}

/** As in `7 000 CA$ dollars`, where a model has given a unit to the stand-in for a whole sum. */
function hasSecondCurrency({ unit, end }: Quantity, text: string, language: string): boolean {
  const next = isCurrency(unit!) && text[end] === ' ' ? unitAfter(text, folded(text), end, language) : undefined;
  return next !== undefined && isCurrency(next) && !unitsAgree(unit!, next);
}

/** A symbol counts only beside a number, unless `anywhere`. */
function mentions(text: string, unit: Unit, language: string, anywhere: boolean): boolean {
  const plain = folded(text);
  for (let at = 0; at < plain.length; at++) {
    const found = startsWord(plain, at) ? unitsOf(language).at(plain, at) : undefined;
    if (!found || !unitsAgree(found.value, unit)) continue;
    const hasNumber =
      /\d ?$/.test(plain.slice(Math.max(0, at - 2), at)) || /^-?\d/.test(plain.slice(found.end, found.end + 2));
    if (hasNumber || !found.value.isSymbol || (anywhere && !/^[a-z]$/.test(plain.slice(at, found.end)))) return true;
  }
  return false;
}

export function take<Item>(items: Item[], wanted: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(wanted);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}
