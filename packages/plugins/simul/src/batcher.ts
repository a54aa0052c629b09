// Lets many sentences be interpreted as if each were alone, while their questions reach a model in batches.

import { type Input, nextTurn, type PredictOptions, type Predictor, type Result } from '@foreword/core';

interface Question {
  input: Input;
  resolve(answer: Result): void;
  reject(reason: unknown): void;
}

interface Queue {
  predictor: Pick<Predictor, 'predict'>;
  options: PredictOptions;
  /** It is answered only when no other has questions, so that sentences of all lengths have come to it. */
  isPatient?: boolean;
  waiting: Question[];
}

/** Remembers every answer, so make one for each piece of work. After a failure, all later questions fail too. */
export class Batcher {
  readonly #queues: Queue[] = [];
  #isSending = false;
  #failure: { reason: unknown } | undefined;

  asker<Answer>(model: Omit<Queue, 'waiting'>, read: (result: Result) => Answer): (input: Input) => Promise<Answer> {
    const known = new Map<string, Promise<Answer>>();
    const waiting: Question[] = [];
    this.#queues.push({ ...model, waiting });
    return (input) => {
      // A draft's text only saves work, and changes no answer.
      const key = JSON.stringify({ ...input, draft: input.draft && (input.draft.least ?? 0) });
      if (!known.has(key)) {
        const asked = new Promise<Result>((resolve, reject) => waiting.push({ input, resolve, reject }));
        known.set(key, asked.then(read));
        if (!this.#isSending) void this.#send();
      }
      return known.get(key)!;
    };
  }

  async #send(): Promise<void> {
    this.#isSending = true;
    do {
      await nextTurn();
      const ready = this.#queues.filter(({ waiting }) => waiting.length > 0);
      const next = ready.find(({ isPatient }) => !isPatient) ?? ready[0];
      if (next) await this.#answer(next);
    } while (this.#queues.some(({ waiting }) => waiting.length > 0));
    this.#isSending = false;
  }

  async #answer({ predictor, options, waiting }: Queue): Promise<void> {
    const batch = waiting.splice(0);
    try {
      if (this.#failure) throw this.#failure.reason;
      const inputs = batch.map(({ input }) => input);
      for (const [at, result] of (await predictor.predict(inputs, options)).entries()) batch[at]!.resolve(result);
    } catch (reason) {
      this.#failure = { reason };
      for (const { reject } of batch) reject(reason);
    }
  }
}

/** As `Promise.all`, but no work is left running when it rejects, so the models may then be disposed of. */
export async function allDone<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
