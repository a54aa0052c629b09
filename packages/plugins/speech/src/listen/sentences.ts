// Gathers settled words into utterances.

import type { TimedWord, Utterance } from '@foreword/core';
import { splitSentences } from '@foreword/text';

/** Speech with neither a stop nor a pause is ended after this many seconds, so that no result grows without limit. */
const LONGEST = 30;
const STOP = /[\s\p{STerm}…]+$/u;

const joined = (words: readonly TimedWord[]) => words.map(({ text }) => text).join('');

export class Sentences {
  /** What the text is in, if that is not what is spoken. */
  readonly #written: string | undefined;
  #words: TimedWord[] = [];
  #language = '';
  /** The last partial result, until a final one has replaced it. */
  #shown: Utterance | undefined;

  constructor(written?: string) {
    this.#written = written;
  }

  /** Gives the sentences that the settled `words` complete. The words that may come next help to tell. */
  *add(words: readonly TimedWord[], language = this.#language, next: readonly TimedWord[] = []): Generator<Utterance> {
    if (language !== this.#language && this.#words.length > 0) yield this.#take(this.#words.length);
    this.#language = language;
    this.#words.push(...words);
    for (let count = this.#firstSentence(next); count > 0; count = this.#firstSentence(next)) yield this.#take(count);
  }

  /** The settled words that are left, and then a guess. There is none if nothing has changed. */
  *partial(guess: readonly TimedWord[]): Generator<Utterance> {
    // The model puts a stop wherever the audio ends.
    const open = guess.map((word, at) =>
      at < guess.length - 1 ? word : { ...word, text: word.text.replace(STOP, '') },
    );
    const utterance = this.#utterance([...this.#words, ...open], this.#words.length, false);
    if (utterance.text === '' || (utterance.text === this.#shown?.text && utterance.settled === this.#shown.settled))
      return;
    this.#shown = utterance;
    yield utterance;
  }

  /** At a pause. */
  *end(): Generator<Utterance> {
    if (this.#words.length > 0 || this.#shown) yield this.#take(this.#words.length);
  }

  /** How many words it has, or 0 if it is not known to be over. */
  #firstSentence(next: readonly TimedWord[]): number {
    const words = this.#words;
    const [first, second] = splitSentences(joined([...words, ...next]), this.#written ?? this.#language);
    const last = second ? words.findIndex((_, at) => joined(words.slice(0, at + 1)).length >= first!.end) : -1;
    const tooLate = words.findIndex(({ end }) => end - words[0]!.start > LONGEST);
    return tooLate > 0 && (last < 0 || tooLate <= last) ? tooLate : last + 1;
  }

  #take(count: number): Utterance {
    const utterance = this.#utterance(this.#words.splice(0, count), count, true);
    this.#shown = undefined;
    return utterance;
  }

  #utterance(given: readonly TimedWord[], settledWords: number, final: boolean): Utterance {
    const words = given.map(({ text, start, end }, at) => ({ text: at === 0 ? text.trimStart() : text, start, end }));
    const start = words[0]?.start ?? this.#shown?.start ?? 0;
    const settled = joined(words.slice(0, settledWords)).length;
    return {
      text: joined(words),
      final,
      settled,
      start,
      end: words.at(-1)?.end ?? start,
      language: this.#language,
      words,
    };
  }
}
