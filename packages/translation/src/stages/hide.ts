// Chooses what of a sentence the model is not shown, and what it sees there.

import { spanOf } from '@foreword/text';
import type { Fault } from '../checks/faults.ts';
import { lexiconOf } from '../languages/index.ts';
import { anyWord } from '../languages/lexicon.ts';
import { findQuantities, type Quantity } from '../numbers/quantities.ts';
import { writeNumber, writeQuantity } from '../numbers/write.ts';
import type { Setting } from '../setting.ts';
import { isCount, SLOT } from '../slots.ts';
import type { Hidden } from './disguise.ts';

/**
 * From what keeps a sentence most natural to what is copied most surely: a plain number in place of the digits, the
 * same in place of the whole quantity, or a code.
 */
export type Cover = 'digits' | 'quantity' | 'code';

/** Two digits are one subword in most vocabularies. These are no round numbers, hours or days of a month. */
const TENS = [3, 4, 5, 6, 2];
export const NUMBER_STAND_INS = [7, 8, 6, 9, 5].flatMap((unit) => TENS.map((ten) => `${ten}${unit}`));

/** Something of the source that a translation lost or changed. */
export type Suspect = Pick<Fault, 'source' | 'mismatch'>;

export function allQuantities(text: string, language: string): Suspect[] {
  return findQuantities(text, language).flatMap((source) =>
    source.inWords ? [] : { source, mismatch: { source, what: 'value' } },
  );
}

/** The slots and whatever the model cannot read, and with them the things that `faults` found lost or changed. */
export function spansToHide(text: string, faults: readonly Suspect[], cover: Cover, setting: Setting): Hidden[] {
  const { languages } = setting;
  const taken = new Set(text.match(/\d+/g));
  /** An ordinal keeps its last digit, and so its ending. */
  const numberFor = (lastDigit?: string) => {
    const numbers = lastDigit ? TENS.map((ten) => `${ten}${lastDigit}`) : NUMBER_STAND_INS;
    const free = cover === 'code' ? undefined : numbers.find((number) => !taken.has(number));
    if (free) taken.add(free);
    return free;
  };
  const hideQuantity = (quantity: Quantity): Hidden => {
    const { number, inWords } = quantity;
    if (cover !== 'digits') return { ...quantity, standIn: numberFor(), restored: writeQuantity(quantity, languages) };
    const isOrdinal = !inWords && /\p{L}/u.test(text[number.end] ?? '') && /(?<!1)[1-3]$/.test(number.text);
    return {
      ...number,
      standIn: numberFor(isOrdinal ? number.text.at(-1) : undefined),
      restored: writeNumber(quantity, languages),
    };
  };
  const slots = Array.from(text.matchAll(SLOT), ({ 0: slot, index }) => {
    const sample = cover === 'code' ? undefined : setting.slots.get(slot)?.sample;
    const standIn = isCount(slot)
      ? sample === undefined || taken.has(`${sample}`)
        ? numberFor()
        : `${sample}`
      : undefined;
    return { ...spanOf(text, index, index + slot.length), standIn };
  });
  const [and, translatedAnd] = languages.map((language) => lexiconOf(language).and?.split('/'));
  const faulty = faults.flatMap(({ mismatch, source }): Hidden | [] => {
    if (mismatch) return mismatch.source ? hideQuantity(mismatch.source) : [];
    if (source?.text !== '&' || !and || !translatedAnd) return source ?? [];
    return { ...source, standIn: and[0], becomes: anyWord(...translatedAnd) };
  });
  const unreadable = setting.unreadable?.(text.replace(SLOT, '  ')) ?? [];
  return [
    ...slots,
    ...unreadable,
    ...faulty.map(({ text, start, end, standIn, restored, becomes }) => ({
      text,
      start,
      end,
      standIn,
      restored,
      becomes,
    })),
  ];
}
