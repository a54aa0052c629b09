// Lets many sentences be interpreted as if each were alone, while their questions reach a model in batches.

import type { Input, PredictOptions, Predictor, Result } from '@foreword/core';

interface Question {
  input: Input;
  resolve(answer: Result): void;
  reject(reason: unknown): void;
}

/** Remembers every answer, so make one for each piece of work. After a failure, all later questions fail too. */
export function batched<Answer>(
  predictor: Pick<Predictor, 'predict'>,
  options: PredictOptions,
  read: (result: Result) => Answer,
): (input: Input) => Promise<Answer> {
  const known = new Map<string, Promise<Answer>>();
  const waiting: Question[] = [];
  let last: Promise<unknown> = Promise.resolve();

  function send(): void {
    const gathered = last.finally(() => new Promise((resolve) => setTimeout(resolve)));
    let batch: Question[] | undefined;
    last = gathered.then(async () => {
      batch = waiting.splice(0);
      const inputs = batch.map(({ input }) => input);
      for (const [at, result] of (await predictor.predict(inputs, options)).entries()) batch[at]!.resolve(result);
    });
    last.catch((reason) => {
      for (const { reject } of batch ?? waiting.splice(0)) reject(reason);
    });
  }

  return (input) => {
    const key = JSON.stringify(input);
    if (!known.has(key)) {
      const asked = new Promise<Result>((resolve, reject) => waiting.push({ input, resolve, reject }));
      known.set(key, asked.then(read));
      if (waiting.length === 1) send();
    }
    return known.get(key)!;
  };
}

/** As `Promise.all`, but no work is left running when it rejects, so the models may then be disposed of. */
export async function allDone<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
