// Translations as pieces that may be committed: words, and the punctuation after them. All lengths are UTF-16.

import { writesSpaces } from '@foreword/text';
import { hasWords } from './source.ts';

const IN_WORD = /^[\p{L}\p{M}\p{N}]/u;

export class TargetLanguage {
  readonly language: string;
  readonly spaced: boolean;
  /** Between words, and between sentences. */
  readonly gap: string;
  readonly #piece: RegExp;

  constructor(language: string) {
    this.language = language;
    this.spaced = writesSpaces(language);
    this.gap = this.spaced ? ' ' : '';
    this.#piece = this.spaced ? /\s*(?:\S*[\p{L}\p{M}\p{N}]|\S+)/gu : /\s*(?:[a-z\d]+|\S)\p{M}*/giu;
  }

  /** A translation as captions show it: on one line, and with a capital even if its source had none. */
  written(text: string): string {
    return text
      .trim()
      .replace(/\s{2,}|[^\S\u00a0\u202f]/g, ' ')
      .replace(/^\p{Ll}(?=[\p{Ll}'’]*[,.!?]?(?: |$))/u, (letter) => letter.toUpperCase());
  }

  /** The start that all the texts share, in whole pieces. */
  shared(texts: readonly string[]): string {
    const [first = [], ...others] = texts.map((text): string[] => text.match(this.#piece) ?? []);
    const end = first.findIndex((piece, at) => others.some((other) => other[at] !== piece));
    return (end < 0 ? first : first.slice(0, end)).join('');
  }

  wordEnds(text: string): number[] {
    return [...text.matchAll(this.#piece)].flatMap(({ 0: piece, index }) =>
      hasWords(piece) ? index + piece.length : [],
    );
  }

  /** Whether `text` goes on from `committed` without making its last word into another. */
  continues(text: string, committed: string): boolean {
    const extendsWord = this.spaced && committed !== '' && IN_WORD.test(text.slice(committed.length));
    return text.startsWith(committed) && !extendsWord;
  }

  /** What lag is counted in, as by SimulEval: words between spaces, or characters. */
  units(text: string): string[] {
    return text.match(this.spaced ? /\S+/g : /\S/gu) ?? [];
  }
}
