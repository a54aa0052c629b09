// Takes live audio as fast as it comes, whatever the recogniser is doing, so that its source never has to drop any.

import { RATE } from '../model/settings.ts';

/** Past this many samples the source is made to wait, which bounds the memory. */
const MOST_WAITING = 300 * RATE;
/** What is taken at once is read in one turn on the device, for which a server's other streams wait. */
const MOST_AT_ONCE = 10 * RATE;

export class Backlog {
  readonly #pieces: Float32Array[] = [];
  #waiting = 0;
  #ended: { failure?: { error: unknown } } | undefined;
  #wake = { reader: () => {}, source: () => {} };

  /** The samples that have come and have not been taken. */
  get waiting(): number {
    return this.#waiting;
  }

  /** Each item is all that has come since the one before. The source's error comes after its audio. */
  async *follow(source: AsyncIterable<Float32Array>, signal?: AbortSignal): AsyncGenerator<Float32Array[]> {
    const wake = () => this.#wake.reader();
    signal?.addEventListener('abort', wake);
    void this.#fill(source);
    try {
      for (;;) {
        signal?.throwIfAborted();
        if (this.#pieces.length > 0) yield this.#take();
        else if (this.#ended?.failure) throw this.#ended.failure.error;
        else if (this.#ended) return;
        else await this.#sleep('reader');
      }
    } finally {
      signal?.removeEventListener('abort', wake);
      this.#ended ??= {};
      this.#wake.source();
    }
  }

  async #fill(source: AsyncIterable<Float32Array>): Promise<void> {
    try {
      for await (const piece of source) {
        this.#pieces.push(piece);
        this.#waiting += piece.length;
        this.#wake.reader();
        while (this.#waiting > MOST_WAITING && !this.#ended) await this.#sleep('source');
        if (this.#ended) return;
      }
      this.#ended = {};
    } catch (error) {
      this.#ended = { failure: { error } };
    }
    this.#wake.reader();
  }

  #take(): Float32Array[] {
    const before = this.#waiting;
    let count = 0;
    while (count < this.#pieces.length && before - this.#waiting < MOST_AT_ONCE)
      this.#waiting -= this.#pieces[count++]!.length;
    this.#wake.source();
    return this.#pieces.splice(0, count);
  }

  #sleep(sleeper: 'reader' | 'source'): Promise<void> {
    return new Promise((resolve) => {
      this.#wake[sleeper] = resolve;
    });
  }
}
