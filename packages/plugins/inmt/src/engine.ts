// The model as the translation layer sees it: sessions that answer questions about plain sentences.

import type { Hints, LayerOptions, Session } from '@foreword/translation';
import { Workspace } from './decode/workspace.ts';
import { Sentence } from './sentence.ts';
import { familiarityIn, unreadable } from './text/vocabulary.ts';
import type { Translator } from './translator.ts';

export function layerOptions(translator: Translator): LayerOptions & Hints {
  const { languages, options, standIns, source, target, knownWords } = translator;
  return {
    languages,
    split: options.split,
    verbatim: options.verbatim,
    standIns,
    unreadable: (sentence) => unreadable(sentence, translator),
    sourceFamiliarity: familiarityIn(source, knownWords),
    targetFamiliarity: familiarityIn(target),
  };
}

export function openSession(translator: Translator): Session {
  const layers = translator.alignment.map(({ layer }) => layer);
  const workspace = new Workspace(translator.transformer, layers);
  let [sentences, older] = [new Map<string, Sentence>(), new Map<string, Sentence>()];
  const sentenceFor = (text: string) => {
    if (!sentences.has(text)) sentences.set(text, older.get(text) ?? new Sentence(translator, text));
    return sentences.get(text)!;
  };
  return {
    async answer(questions, signal) {
      const asked = questions.map((question) => ({ question, sentence: sentenceFor(question.text) }));
      // Several questions may be about one sentence, which is translated only once.
      const fresh = [...new Set(asked.map(({ sentence }) => sentence))].filter(({ isTranslated }) => !isTranslated);
      await workspace.runInBatches(
        fresh.map((sentence) => ({ size: sentence.source.length, task: sentence.translate() })),
        signal,
      );
      return workspace.runInBatches(
        asked.map(({ question, sentence }) => ({ size: sentence.source.length, task: sentence.answer(question) })),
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
