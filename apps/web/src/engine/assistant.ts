// The editor's translator. Each call brings the few terms and remembered pairs that bear on it, so the whole memory is
// indexed only once, at the desk.

import { type Result, type Term, takingTurns } from '@foreword/core';
import type { Segment } from '@foreword/documents';
import type { SentencePair } from '@foreword/text';
import { Glossary, Memory } from '@foreword/translation/resources';
import type { Job } from '../jobs.ts';
import { Channel, type Choice } from './channel.ts';

export interface Hints {
  terms: Term[];
  examples: SentencePair[];
}

export interface Question {
  segment: Segment;
  hints: Hints;
  prefix: string;
  top: number;
}

export class Assistant {
  readonly #glossary = new Glossary();
  readonly #memory = new Memory();
  readonly channel = new Channel({ glossary: this.#glossary, memory: this.#memory });
  readonly #inTurn = takingTurns();
  /** As JSON. */
  #hints = '';
  #prepared: { key: string; text: string | undefined } | undefined;

  /** With one candidate asked for, the news is its start. */
  complete = (job: Job<Result>, choice: Choice, { segment, hints, prefix, top }: Question): Promise<Result> =>
    this.#withHints(job, hints, async () => {
      const prepared = await this.#prepare(job, choice, segment);
      const leads = prepared?.startsWith(prefix) ? prepared : undefined;
      const options = { top, signal: job.signal, onPartial: top === 1 && !leads ? job.tell : undefined };
      const result = await this.channel.update(choice, { text: segment.source, prefix, complete: true }, options);
      return leads ? { ...result, candidates: [{ text: leads, score: 0 }, ...result.candidates] } : result;
    });

  translateSegments = (job: Job, choice: Choice, segments: Segment[], hints: Hints) =>
    this.#withHints(job, hints, () => this.#translate(job, choice, segments));

  async #translate(job: Job, choice: Choice, segments: Segment[]) {
    const { translateSegments } = await import('./segments.ts');
    return this.channel.use(job, choice, (model) => translateSegments(model, segments, { signal: job.signal }));
  }

  /**
   * Some segments need more than the layer gives, such as a plural's form or a menu's access key. Those are translated
   * as `foreword translate` would, and that is suggested for as long as the user follows it.
   */
  async #prepare(job: Job, choice: Choice, segment: Segment): Promise<string | undefined> {
    const key = JSON.stringify([choice, segment, this.#hints]);
    if (this.#prepared?.key !== key) {
      const { isPlain } = await import('./segments.ts');
      const report = isPlain(segment) ? undefined : await this.#translate(job, choice, [segment]);
      this.#prepared = { key, text: report?.translations[0]?.target };
    }
    return this.#prepared.text;
  }

  #withHints<T>({ signal }: Job, hints: Hints, work: () => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      const json = JSON.stringify(hints);
      if (json !== this.#hints) {
        this.#hints = json;
        this.#glossary.clear();
        this.#memory.clear();
        for (const term of hints.terms) this.#glossary.add(term);
        for (const [source, target] of hints.examples) this.#memory.add(source, target);
      }
      return work();
    });
  }
}
