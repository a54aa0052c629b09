// A translation that the memory has for this very text wins outright.

import { copied, type Draft, distinct, type Request, type Stage } from '../draft.ts';
import type { Task } from '../engine.ts';

export class Recall implements Stage {
  readonly #source: string;
  readonly #target: string;
  readonly #inner: Stage;
  readonly #needsLinks: boolean;

  /** With `needsLinks`, the model aligns the remembered translation, so that tags can be placed in it. */
  constructor(source: string, target: string, inner: Stage, needsLinks: boolean) {
    this.#source = source;
    this.#target = target;
    this.#inner = inner;
    this.#needsLinks = needsLinks;
  }

  *translate(request: Request): Task<Draft[]> {
    const { typed = '', count, upTo, complete } = request;
    if (upTo === 'prefix' ? typed !== this.#target : !this.#target.startsWith(typed))
      return yield* this.#inner.translate(request);
    const [aligned] = this.#needsLinks
      ? yield* this.#inner.translate({ typed: this.#target, count: 1, upTo: 'prefix', complete })
      : [];
    const whole = { source: { start: 0, end: this.#source.length }, target: { start: 0, end: this.#target.length } };
    const draft = aligned ?? { ...copied(this.#source, this.#target), sentences: [whole] };
    const others = count > 1 ? yield* this.#inner.translate(request) : [];
    const words = draft.words.map((word) => (word.score === undefined ? word : { ...word, score: 0 }));
    // A log-linear score may be above 0.
    const score = others.reduce((most, other) => Math.max(most, other.score), 0);
    return distinct(
      [{ ...draft, words, score, faults: [], memory: 'exact' as const }, ...others],
      ({ text }) => text,
    ).slice(0, count);
  }
}
