// Writes a source's quantity as the target language would.

import { writesSpaces } from '@foreword/text';
import type { Languages } from '../languages/index.ts';
import { conventionsOf, localised, NUMERAL, withAsciiDigits, written } from './numerals.ts';
import { CLOCK, type Quantity } from './quantities.ts';
import { isCurrency, nameOf } from './units.ts';

/** The digits alone, with no sign, scale or unit. A number in words becomes digits. */
export function writeNumber(quantity: Quantity, languages: Languages): string {
  if (quantity.inWords) return writeValue(quantity, languages[1]);
  const digits = withAsciiDigits(quantity.number.text).replace(/\s/g, ' ').replaceAll('’', "'");
  if (CLOCK.test(digits)) return digits.replace(CLOCK, '$1:$2');
  return digits.replace(new RegExp(NUMERAL, 'g'), (numeral) => localised(numeral, ...languages));
}

/** In full, since scales differ between languages: a `billion` is a `Milliarde`. */
function writeValue({ figures }: Quantity, language: string): string {
  return figures
    .map(({ values: [value] }) => {
      const [whole = '', decimals] = value!.split('.');
      return written(whole, decimals, language, whole.length > 4);
    })
    .join('-');
}

export function writeQuantity(quantity: Quantity, languages: Languages): string {
  const { sign = '', unit, power } = quantity;
  const target = languages[1];
  const number = power === undefined ? writeNumber(quantity, languages) : writeValue(quantity, target);
  if (!unit) return sign + number;
  const name = unit.isSymbol ? unit.text : (nameOf(unit, target) ?? unit.text);
  const { currencyFirst, spaceBeforePercent } = conventionsOf(target);
  if (unit.isSymbol && isCurrency(unit) && currencyFirst && !/^lbs?$/i.test(name)) {
    return `${sign}${name}${/\p{L}$/u.test(name) ? ' ' : ''}${number}`;
  }
  const touches = name === '%' ? !spaceBeforePercent : name === '°' || (!writesSpaces(target) && !unit.isSymbol);
  return `${sign}${number}${touches ? '' : ' '}${name}`;
}
