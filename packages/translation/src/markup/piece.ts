// A stretch of a line that is not text to translate.

import type { Span } from '@foreword/text';
import type { SlotKind } from '../slots.ts';

/** A slot holds the place of its piece. A mark is taken out and put back by alignment. An escape is read as `means`. */
export interface Piece extends Span {
  role: SlotKind | 'open' | 'close' | 'alone' | 'escape';
  partner?: Piece;
  /** Markdown's emphasis cannot be empty, or have a space inside its edge. */
  isEmphasis?: boolean;
  /** A lone mark that stands as a word does, with a space before it. */
  isSpaced?: boolean;
  means?: string;
}
