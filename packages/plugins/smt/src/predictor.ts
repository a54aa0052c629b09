// The plugin's side of the contract.

import { type Input, InputError, type PredictOptions, type Predictor, type Stream } from '@foreword/core';
import type { Slot } from './decode/source.ts';
import { resultOf, type SmtResult } from './results.ts';
import { MAX_LINE_CHARACTERS, type Translator } from './translator.ts';

const MAX_CANDIDATES = 1000;

export function smtPredictor(translator: Translator, { wordGraph }: { wordGraph: boolean }): Predictor {
  async function answer(inputs: readonly Input[], slots: Slot[][], { top = 1, signal }: PredictOptions) {
    const overlong = inputs.find(({ prefix = '' }) => prefix.length > MAX_LINE_CHARACTERS)?.prefix;
    if (overlong)
      throw new InputError(`The prefix has ${overlong.length} characters, and the limit is ${MAX_LINE_CHARACTERS}.`);
    const lines = inputs.map(({ text, prefix }, index) => ({ text, prefix, slots: slots[index]! }));
    const wanted = { top: Math.min(top, MAX_CANDIDATES), wordGraph };
    const found = await translator.search(
      lines.filter((line) => line.slots.length > 0),
      (graph, line) => resultOf(translator, graph, line, wanted),
      { signal },
    );
    const results = found.values();
    return lines.map(
      ({ text, slots }): SmtResult => (slots.length > 0 ? results.next().value! : { text, candidates: [] }),
    );
  }

  /** While only the prefix changes, the source is not read or tagged again. */
  function stream(): Stream {
    let last: { text: string; slots: Slot[][] } | undefined;
    return {
      async update(input, options = {}) {
        const { text } = input;
        options.signal?.throwIfAborted();
        const slots = last?.text === text ? last.slots : await translator.read([text], options.signal);
        last = { text, slots };
        return (await answer([input], slots, options))[0]!;
      },
      dispose() {},
    };
  }

  return {
    defaultTop: 1,
    async predict(inputs, options = {}) {
      options.signal?.throwIfAborted();
      const texts = inputs.map(({ text }) => text);
      return answer(inputs, await translator.read(texts, options.signal), options);
    },
    stream,
    dispose: () => translator.dispose(),
  };
}
