// A line of input as slots: one for each word or verb form, and one for the end of each sentence.

import { hashesOf, type WordHashes } from '../context/hashing.ts';
import { classKey, formKey, type VerbClasses } from '../linguistic/generalise.ts';
import { isCarried, isWall, type PlacedWord } from '../text/words.ts';
import type { SourceIndex } from '../tuples/source-index.ts';
import { keyOfUnit, tagOfUnit, type Unit } from '../tuples/units.ts';

export interface Slot {
  /** None at the end of a sentence. */
  words: PlacedWord[];
  /** The index of its first word among the line's. */
  firstWord: number;
  /** What the context models see of its sentence, and its own place in that. */
  sentence: readonly WordHashes[];
  place: number;
  /** The dictionary's ids that it may be looked up by. */
  ids: number[];
  tag?: string;
  /** Nothing in the dictionary turns it alone into words. */
  copies?: boolean;
  /** It may not be left out, or its whole sentence could vanish. */
  mustSpeak?: boolean;
  /** Whether its sentence's translation starts with a capital. */
  capital: boolean;
}

export const endsSentence = ({ words }: Slot): boolean => words.length === 0;

/** A wall, or a mark that the model never saw: nothing says where it belongs, and it may be a part of `|||` or `->`. */
export const stopsReordering = ({ words, ids }: Slot): boolean =>
  words.every(({ text }) => isWall(text) || (ids.length === 0 && /^[\p{P}\p{S}]+$/u.test(text)));

function idsOf(unit: Unit, dictionary: SourceIndex, mode: VerbClasses): number[] {
  if (unit.words.some(({ text }) => isCarried(text))) return [];
  const own = dictionary.idOf(keyOfUnit(unit));
  const ids = [own];
  if (unit.verb) {
    const speaks = (id: number | undefined) => dictionary.entriesOf(id).some((entry) => !dictionary.deletes(entry));
    const byForm = dictionary.idOf(formKey(unit.verb));
    if (mode === 'extended' || !speaks(own)) ids.push(byForm);
    if (!ids.some(speaks)) ids.push(dictionary.idOf(classKey(unit.verb)));
  }
  return ids.filter((id) => id !== undefined);
}

export interface SlotRules {
  verbClasses: VerbClasses;
  /** Whether the target's sentences start with capitals. */
  capitalises: boolean;
}

export function slotsOf(sentences: readonly Unit<PlacedWord>[][], dictionary: SourceIndex, rules: SlotRules): Slot[] {
  let firstWord = 0;
  return sentences.flatMap((units): Slot[] => {
    const texts = units.map(({ words }) => words.map(({ span }) => span.text).join(''));
    const firstLetter = /\p{L}/u.exec(texts.filter((text) => !isCarried(text)).join(''))?.[0];
    const capital = rules.capitalises && !/\p{Ll}/u.test(firstLetter ?? '');
    const sentence = units.map((unit) => hashesOf(keyOfUnit(unit)));
    const slots = units.map((unit, place): Slot => {
      // With no letter there is nothing to translate.
      const ids = firstLetter === undefined ? [] : idsOf(unit, dictionary, rules.verbClasses);
      const copies = ids.every((id) => dictionary.entriesOf(id).every((entry) => dictionary.deletes(entry)));
      firstWord += unit.words.length;
      return {
        words: unit.words,
        firstWord: firstWord - unit.words.length,
        sentence,
        place,
        ids,
        tag: tagOfUnit(unit),
        copies,
        capital,
      };
    });
    const mayVanish = ({ ids }: Slot) =>
      ids.some((id) => dictionary.entriesOf(id).some((entry) => dictionary.deletes(entry)));
    const lengths = texts.map((text) => (/\p{L}/u.test(text) ? text.length : 0));
    if (slots.every((slot, at) => lengths[at] === 0 || mayVanish(slot))) {
      slots[lengths.indexOf(Math.max(...lengths))]!.mustSpeak = true;
    }
    return [...slots, { words: [], firstWord, sentence, place: units.length, ids: [], capital }];
  });
}
