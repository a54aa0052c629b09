// For translators that work while the source still grows: where a text may be cut without breaking what the layer keeps.

import type { Languages } from './languages/index.ts';
import { findPieces } from './markup/pieces.ts';
import { findQuantities } from './numbers/quantities.ts';
import type { Range } from './rewrite.ts';
import { HAS_SELECTOR } from './stages/message.ts';

/** Tags, code and placeholders, which mean nothing in part. So does an ICU message. */
export function unbreakable(text: string, language: string): Range[] {
  if (HAS_SELECTOR.test(text)) return [{ start: 0, end: text.trimEnd().length }];
  return /[<{`[]/.test(text) ? findPieces(text, language) : [];
}

/**
 * What of a translation of an unfinished source cannot be committed in part: its tags and quantities, and all from its
 * last quantity on if the source ends in one, which may yet get more digits, a scale or a unit.
 */
export function unsettled(source: string, translation: string, languages: Languages): Range[] {
  const [heard, said] = [source, translation].map((text, side) =>
    findQuantities(text, languages[side]!).filter(({ figures }) => figures.some(({ optional }) => !optional)),
  );
  const isOpen = heard!.at(-1)?.end === source.length || /[\p{Sc}+−-]$/u.test(source);
  const open = isOpen && said!.length > 0 ? [{ start: said!.at(-1)!.start, end: Number.POSITIVE_INFINITY }] : [];
  return [...unbreakable(translation, languages[1]), ...said!, ...open];
}
