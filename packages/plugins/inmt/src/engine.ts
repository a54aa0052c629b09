// The model as the translation layer sees it: sessions that answer questions about plain sentences.

import type { Resources } from '@foreword/core';
import type { Hints, LayerOptions, Question, Session } from '@foreword/translation';
import type { Example } from './decode/datastores.ts';
import { type Source, type Task, Workspace } from './decode/workspace.ts';
import { isLive, Sentence } from './sentence.ts';
import { familiarityIn, unreadable } from './text/vocabulary.ts';
import type { Translator } from './translator.ts';

export function layerOptions(translator: Translator, { glossary, memory }: Resources): LayerOptions & Hints {
  const { languages, options, standIns, source, target, knownWords } = translator;
  return {
    languages,
    split: options.split,
    verbatim: options.verbatim,
    glossary,
    memory,
    standIns,
    searchesTerms: true,
    learns: true,
    unreadable: (sentence) => unreadable(sentence, translator),
    sourceFamiliarity: familiarityIn(source, knownWords),
    targetFamiliarity: familiarityIn(target),
  };
}

/** With `isOneBatch`, the caller asks about so few sentences that all their caches can stay on the GPU. */
export function openSession(translator: Translator, isOneBatch = false): Session {
  const layers = translator.alignment.map(({ layer }) => layer);
  const examplesOf = new WeakMap<Source, Example[]>();
  const workspace = new Workspace(translator.transformer, layers, (sources, signal) =>
    translator.datastores.of(
      sources.map((source) => examplesOf.get(source) ?? []),
      signal,
    ),
  );
  let [sentences, older] = [new Map<string, Sentence>(), new Map<string, Sentence>()];
  const sentenceFor = ({ text, examples }: Question) => {
    const key = JSON.stringify([text, examples]);
    const sentence = sentences.get(key) ?? older.get(key) ?? new Sentence(translator, text, examples);
    sentences.set(key, sentence);
    examplesOf.set(sentence.source, sentence.examples);
    return sentence;
  };
  const runAll = <Result>(jobs: { size: number; task: Task<Result> }[], signal?: AbortSignal) =>
    isOneBatch
      ? workspace.run(
          jobs.map(({ task }) => task),
          signal,
        )
      : workspace.runInBatches(jobs, signal);
  return {
    async answer(questions, signal) {
      const asked = questions.map((question) => ({ question, sentence: sentenceFor(question) }));
      // Several questions may be about one sentence, which is translated only once.
      const needed = asked.flatMap(({ question, sentence }) => (isLive(question) ? [] : sentence));
      const fresh = [...new Set(needed)].filter(({ isTranslated }) => !isTranslated);
      await runAll(
        fresh.map((sentence) => ({ size: sentence.size, task: sentence.translate() })),
        signal,
      );
      return runAll(
        asked.map(({ question, sentence }) => ({ size: sentence.size, task: sentence.answer(question) })),
        signal,
      );
    },
    forgetOld() {
      [sentences, older] = [new Map(), sentences];
      workspace.keepOnly([...older.values()].map(({ source }) => source));
    },
    rest: () => workspace.keepOnly([]),
    dispose: () => workspace.dispose(),
  };
}
