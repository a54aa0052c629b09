// The heads among which each chunk selects, and the features of each such pair.
//
// Chunk i of an unfinished sentence has the [UND] slot i, which stands for the head to come whose last heard dependent
// it is. So a chunk selects a later chunk, its own slot, or the slot of a later chunk with which it shares its head.
// In a finished sentence it selects a later chunk or [ROOT].

import type { Phrase, Utterance } from '../text/phrases.ts';

/** Each feature joins two observations. These are its numbers of values, for arcs to heard chunks and again for arcs to slots. */
const RANGES = [10 * 12, 6 * 8, 8 * 9, 12 * 16];
const OFFSETS = RANGES.map((_, feature) => RANGES.slice(0, feature).reduce((sum, range) => sum + range, 0));
const PER_KIND = RANGES.reduce((sum, range) => sum + range);
export const PAIR_FEATURES = { count: 2 * PER_KIND, perPair: RANGES.length };

/** Choices are in this order: the later chunks, then [ROOT] or the slots from the chunk's own on. */
export function choiceCount({ phrases, complete }: Utterance, chunk: number): number {
  const later = phrases.length - chunk - 1;
  return complete ? later + 1 : 2 * later + 1;
}

export const chunkChoice = (chunk: number, head: number): number => head - chunk - 1;
/** [ROOT] has the place of the chunk's own slot. */
export const slotChoice = (count: number, chunk: number, slot: number): number => count - chunk - 1 + slot - chunk;

function distanceClass(distance: number): number {
  return distance <= 6 ? distance : distance <= 8 ? 7 : distance <= 12 ? 8 : 9;
}

function likeness(a: Phrase, b: Phrase): number {
  const { head: first } = a;
  const { head: second } = b;
  const tags = first.subPos !== second.subPos || first.pos !== second.pos ? 0 : first.detail === second.detail ? 2 : 1;
  if (a.headWord === b.headWord) return 9 + tags;
  if (first.key.at(-1) === second.key.at(-1)) return 6 + tags;
  return (a.headWord.at(-1) === b.headWord.at(-1) && !a.isPredicate ? 3 : 0) + tags;
}

/** Writes the features of all the chunk's choices into `target`, from the pair numbered `firstPair` on. */
export function writePairFeatures(utterance: Utterance, chunk: number, target: Uint32Array, firstPair: number): void {
  const { phrases, complete } = utterance;
  const dependent = phrases[chunk]!;
  const between = { commas: 0, topics: 0, sameMarkers: 0, predicates: 0, opened: 0, lowest: 0 };
  for (let other = chunk; other < phrases.length; other++) {
    const phrase = phrases[other]!;
    const opens = dependent.words[0]!.key === phrase.words[0]!.key || dependent.head.key[0] === phrase.head.key[0];
    const commas = 4 * Math.min(between.commas, 2) + 2 * +dependent.hasComma + +phrase.hasComma;
    const topics = 2 * Math.min(between.topics, 2) + +(dependent.marker === 'は');
    const markers = 2 * Math.min(between.sameMarkers, 3) + +(dependent.marker === phrase.marker);
    const predicates = 2 * Math.min(between.predicates, 3) + +phrase.isPredicate;
    const brackets = 3 * (between.lowest < 0 ? 0 : between.opened > 0 ? 2 : 1) + Math.sign(phrase.opened) + 1;
    const look = 4 * Math.min(phrases.length - 1 - other, 3) + 2 * +opens + +(dependent.script === phrase.script);
    const alike = likeness(dependent, phrase);
    const write = (choice: number, kind: number) => {
      const [at, first] = [(firstPair + choice) * RANGES.length, kind * PER_KIND];
      target[at] = first + 12 * distanceClass(other - chunk) + commas;
      target[at + 1] = first + OFFSETS[1]! + 8 * topics + markers;
      target[at + 2] = first + OFFSETS[2]! + 9 * predicates + brackets;
      target[at + 3] = first + OFFSETS[3]! + 16 * alike + look;
    };
    if (!complete || other === chunk) write(slotChoice(phrases.length, chunk, other), complete ? 0 : 1);
    if (other === chunk) continue;
    write(chunkChoice(chunk, other), 0);
    between.commas += +phrase.hasComma;
    between.topics += +(phrase.marker === 'は');
    between.sameMarkers += +(phrase.marker === dependent.marker);
    between.predicates += +phrase.isPredicate;
    between.opened += phrase.opened;
    between.lowest = Math.min(between.lowest, between.opened);
  }
}
