// A slot is one private-use character that holds the place of something that is copied, such as a URL or a placeholder.
// The stages below the markup see only the slot, so they cannot split, recase or translate what it stands for.

/** A `word` is translated as a name would be, and a `count` as a number. A `wall`, such as `<p>`, ends a sentence. */
export type SlotKind = 'word' | 'count' | 'wall';

/** What each slot stands for. In a branch of a plural, a count has the number that it is to be translated as. */
export type Slots = ReadonlyMap<string, { text: string; sample?: number }>;

const FIRST = { word: 0xf0000, wall: 0x100000, count: 0x108000 };
/** Of one kind in one line. */
export const MOST_SLOTS = 0x7ff0;

export const SLOT = /[\u{f0000}-\u{10ffff}]/gu;
export const WALL = /[\u{100000}-\u{107fff}]/gu;

export function slotCharacter(kind: SlotKind, index: number): string {
  return String.fromCodePoint(FIRST[kind] + index);
}

export const isCount = (slot: string): boolean => slot.codePointAt(0)! >= FIRST.count;
