// The test set for a file of translations, which needs no source and may come with no languages.

import { type Context, type Corpus, ForewordError } from '@foreword/core';
import {
  chrf,
  corpusScore,
  filesWithPairs,
  type LanguagePair,
  languagePair,
  readTestSet,
  type TestLine,
} from '@foreword/text';

const UNKNOWN = 'und';
/** Translations of one text share more than this, and a source shares less with its translation. */
const CHRF_OF_A_REFERENCE = 40;
const SAMPLED_LINES = 200;
/** The scripts that are written without spaces, which decides how words are counted. Japanese has Han too. */
const SCRIPTS = {
  ja: /[\p{sc=Hiragana}\p{sc=Katakana}]/u,
  zh: /\p{sc=Han}/u,
  th: /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u,
};

/** A plain file that is alone holds references. Of several, the first is the source, as for a model. */
export async function readReferences(
  corpora: Corpus[],
  given: string | LanguagePair | undefined,
  log?: Context['log'],
): Promise<{ lines: TestLine[]; language: string }> {
  const named = typeof given === 'string' ? languagePair(given) : given;
  const pair: LanguagePair = named ?? [UNKNOWN, UNKNOWN];
  const [whole] = await filesWithPairs(corpora);
  if (whole && !named) throw new ForewordError(`Name the languages of ${whole.name} with --language, such as fr-en.`);
  const isAlone = corpora.length === 1 && !whole;
  const read = await readTestSet(isAlone ? [corpora[0]!, corpora[0]!] : corpora, isAlone ? [UNKNOWN, UNKNOWN] : pair);
  const lines = isAlone ? read.map((line) => ({ ...line, source: '' })) : read;

  const sample = lines.slice(0, SAMPLED_LINES);
  const [sources, references] = [sample.map((line) => line.source), sample.map((line) => line.references)];
  if (!whole && corpusScore(chrf, sources, references) > CHRF_OF_A_REFERENCE) {
    const message = `warning: ${corpora[0]!.name} is taken as the source, but reads like a reference. Give the source first.`;
    log?.({ event: 'source-like-reference', message });
  }
  const isMostlyIn = (script: RegExp) => 2 * references.filter(([text]) => script.test(text!)).length > sample.length;
  const byScript = Object.entries(SCRIPTS).find(([, script]) => isMostlyIn(script))?.[0];
  return { lines, language: named?.[1] ?? byScript ?? UNKNOWN };
}
