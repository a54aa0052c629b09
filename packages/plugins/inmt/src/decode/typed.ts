// Reads typed characters as subwords. Finished words have one spelling; the last word may still go on in many.

import type { Subwords } from '@foreword/text';

/** A way to spell the start of the last word, which leaves `rest` of it for the next subword to begin with. */
export interface Opening {
  tokens: number[];
  rest: string;
}

/** No subword is longer, so earlier cuts of a word lead nowhere. */
const LONGEST_SUBWORD = 40;

export class Typed {
  readonly text: string;
  /** The subwords of the finished words, and where each ends in `text`. */
  readonly stem: number[];
  readonly stemEnds: number[];
  /** The last word as subwords spell it, with the space before it. Just a space if a new word has to start. */
  readonly word: string;
  /** The stem and the last word, as if that were finished too. */
  readonly whole: number[];
  readonly #subwords: Subwords;

  /** `text` has only plain spaces. */
  constructor(subwords: Subwords, text: string) {
    const lastSpace = Math.max(0, text.lastIndexOf(' '));
    const finished = subwords.tokenise(text.slice(0, lastSpace));
    const continuing = finished.length > 0;
    this.#subwords = subwords;
    this.text = text;
    this.stem = finished.map(({ id }) => id);
    this.stemEnds = finished.map(({ end }) => end);
    this.word = subwords.normalise(text.slice(lastSpace), { continuing }) || (continuing ? ' ' : '');
    this.whole = this.spelling(this.word.length);
  }

  /** The stem and the first `length` units of the last word. */
  spelling(length: number): number[] {
    const start = this.word.slice(0, length);
    const space = this.#subwords.idOf('▁');
    if (start === ' ' && this.word !== ' ' && space !== undefined) return [...this.stem, space];
    return [...this.stem, ...this.#subwords.encode(start, { continuing: true })];
  }

  /**
   * Whatever word the user is typing, its usual spelling starts with one of these: cut at the end of a subword, a
   * word's spelling is also the spelling of the part before the cut.
   */
  openings(): Opening[] {
    const { word, stem, whole } = this;
    const startsWithSpacePiece = this.#subwords.surface(whole[stem.length] ?? -1) === ' ';
    const openings: Opening[] = [];
    for (let cut = Math.max(0, word.length - LONGEST_SUBWORD); cut < word.length; cut++) {
      const rest = word.slice(cut);
      if (word.slice(0, cut) === ' ' && !startsWithSpacePiece) continue;
      if (this.#subwords.idsStartingWith(rest).length > 0) openings.push({ tokens: this.spelling(cut), rest });
    }
    return openings;
  }

  /** What subwords that follow the stem spell. */
  spelt(tokens: readonly number[]): string {
    return tokens
      .slice(this.stem.length)
      .map((id) => this.#subwords.surface(id))
      .join('');
  }

  /** What they add to the typed text. */
  suffix(tokens: readonly number[]): string {
    if (this.word === '') return this.spelt(tokens).trimStart();
    // Unknown characters are typed but spell nothing.
    return this.spelt(tokens).slice(this.word === ' ' ? 1 : this.spelt(this.whole).length);
  }
}
