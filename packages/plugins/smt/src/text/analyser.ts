// Parts of speech, lemmas and features: from a starter tagger, or for Japanese from IPADIC.

import { type Context, NoSuchStarterError, type Traits } from '@foreword/core';
import { asTagger } from '@foreword/tagger';
import { baseLanguage, loadJapaneseTokenizer } from '@foreword/text';
import type { Analysis, Word } from './words.ts';

export interface Analyser {
  /** The starters that it is made of: what a model needs of each, and the hash that decides its analyses. */
  dependencies: Record<string, Traits>;
  hashes: Record<string, string>;
  analyse(sentences: readonly (readonly Word[])[], signal?: AbortSignal): Promise<Analysis[][]>;
  dispose(): void;
}

/** Each word gets the analysis of the dictionary's word in which it starts, so any tokenisation will do. */
async function japaneseAnalyser(): Promise<Analyser> {
  const tokenise = await loadJapaneseTokenizer();
  function analyse(words: readonly Word[]): Analysis[] {
    const found = tokenise(words.map(({ text }) => text).join(''));
    let [offset, index] = [0, 0];
    return words.map(({ text }) => {
      while ((found[index]?.end ?? Number.POSITIVE_INFINITY) <= offset) index++;
      offset += text.length;
      const word = found[index];
      return { tag: word?.pos ?? '記号', lemma: word?.text === text ? word.lemma : text };
    });
  }
  return { dependencies: {}, hashes: {}, analyse: async (sentences) => sentences.map(analyse), dispose() {} };
}

export async function loadAnalyser(context: Pick<Context, 'loadDependency'>, language: string): Promise<Analyser> {
  if (baseLanguage(language) === 'ja') return japaneseAnalyser();
  const name = `tagger-${baseLanguage(language)}`;
  const loaded = await context.loadDependency(name);
  const tagger = asTagger(loaded);
  return {
    dependencies: { [name]: loaded.traits ?? {} },
    hashes: { [name]: loaded.hash },
    async analyse(sentences, signal) {
      const forms = sentences.map((words) => words.map(({ text }) => text));
      const tagged = await tagger.tagWords(forms, { signal });
      return tagged.map((words) => words.map(({ tag, lemma, features }) => ({ tag, lemma, features })));
    },
    dispose: () => tagger.dispose(),
  };
}

/** `undefined` for a language that has no tagger. */
export function findAnalyser(
  context: Pick<Context, 'loadDependency'>,
  language: string,
): Promise<Analyser | undefined> {
  return loadAnalyser(context, language).catch((error) => {
    if (error instanceof NoSuchStarterError) return undefined;
    throw error;
  });
}

export async function analysed<Own extends Word>(
  analyser: Analyser,
  sentences: readonly (readonly Own[])[],
  signal?: AbortSignal,
): Promise<Own[][]> {
  const analyses = await analyser.analyse(sentences, signal);
  return sentences.map((words, row) => words.map((word, at) => ({ ...word, ...analyses[row]![at] })));
}
