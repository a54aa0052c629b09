// A running 64-bit hash of plain data, to notice that data has changed. It is no defence against forgery.

import { mix } from '../layers/random.ts';

const number = new Float64Array(1);
const numberWords = new Uint32Array(number.buffer);

export class Fingerprint {
  #low = 1;
  #high = 2;

  add(value: unknown): this {
    if (typeof value === 'number') {
      number[0] = value;
      this.#addWords(numberWords);
    } else if (value instanceof Uint32Array || value instanceof Float32Array || value instanceof Int32Array) {
      this.#addWords(new Uint32Array(value.buffer, value.byteOffset, value.length));
    } else if (typeof value !== 'object' || value === null) {
      const text = String(value);
      for (let index = 0; index < text.length; index++) this.#addWord(text.charCodeAt(index));
    } else {
      for (const item of Symbol.iterator in value ? (value as Iterable<unknown>) : Object.entries(value))
        this.add(item);
    }
    // Ends the value, so that [[1], [2]] differs from [[1, 2]].
    this.#addWord(-1);
    return this;
  }

  toString(): string {
    return [this.#high, this.#low].map((word) => word.toString(16).padStart(8, '0')).join('');
  }

  #addWords(words: Uint32Array): void {
    for (const word of words) this.#addWord(word);
  }

  #addWord(word: number): void {
    this.#low = mix(this.#low, word);
    this.#high = mix(this.#high, this.#low);
  }
}

export function fingerprint(value: unknown): string {
  return new Fingerprint().add(value).toString();
}
