// The plugin's side of the contract: its engine inside the translation layer.

import { InputError, type Predictor, type Resources } from '@foreword/core';
import { type Answer, layeredPredictor, type Session } from '@foreword/translation';
import type { Slot } from './decode/source.ts';
import { answersOf, explainedResult } from './results.ts';
import { MAX_LINE_CHARACTERS, type Translator } from './translator.ts';

const MAX_CANDIDATES = 1000;

export function smtPredictor(
  translator: Translator,
  { wordGraph }: { wordGraph: boolean },
  { glossary, memory }: Resources,
): Predictor {
  /** While only the prefix changes, the source is not read or tagged again. */
  function open(): Session {
    const read = new Map<string, Slot[]>();
    return {
      async answer(questions, signal) {
        const overlong = questions.find(({ prefix = '' }) => prefix.length > MAX_LINE_CHARACTERS)?.prefix;
        if (overlong) {
          throw new InputError(
            `The prefix has ${overlong.length} characters, and the limit is ${MAX_LINE_CHARACTERS}.`,
          );
        }
        const unread = [...new Set(questions.map(({ text }) => text))].filter((text) => !read.has(text));
        const slots = await translator.read(unread, signal, () => 'A sentence');
        for (const [at, text] of unread.entries()) read.set(text, slots[at]!);
        const lines = questions.map((question) => ({ ...question, slots: read.get(question.text)! }));
        const found = await translator.search(
          lines.filter((line) => line.slots.length > 0),
          (graph, line) => answersOf(translator, graph, line, { top: Math.min(line.top, MAX_CANDIDATES), wordGraph }),
          { signal },
        );
        const answers = found.values();
        return lines.map((line): Answer[] => (line.slots.length > 0 ? answers.next().value! : []));
      },
      forgetOld: () => read.clear(),
      dispose() {},
    };
  }

  // Text that comes in words is as the model learnt it, escapes and all.
  const isRaw = !translator.settings.tokenised;
  return layeredPredictor(
    { open, extend: explainedResult, dispose: () => translator.dispose() },
    {
      languages: translator.languages,
      glossary,
      memory,
      split: isRaw,
      verbatim: isRaw,
      sourceFamiliarity: (word) => Math.log(1 + translator.tupleCount(word)),
    },
  );
}
