// Finds the final verb of each sentence of a CoNLL-U file from its parts of speech, in any language.

import type { Corpus } from '@foreword/core';
import { type AnnotatedSentence, readAnnotated } from '@foreword/text';
import { exampleOf, type VerbExample } from './extracted.ts';
import type { Label } from './settings.ts';

const COLUMNS = 10;
/** What may follow the content verb: auxiliaries, and particles such as zu, て and か. */
const IN_CLUSTER = new Set(['AUX', 'PART', 'SCONJ']);
const AFTER_CLUSTER = new Set(['PUNCT', 'SYM']);

export function isTreebankRow(line: string): boolean {
  return /^\d+([-.]\d+)?\t/.test(line) && line.split('\t').length >= COLUMNS;
}

/** The verb before the closing auxiliaries; failing that the first of them, as in "weil es wichtig ist". */
function contentVerb(tags: readonly string[]): number | undefined {
  const end = tags.findLastIndex((tag) => !AFTER_CLUSTER.has(tag)) + 1;
  const head = tags.slice(0, end).findLastIndex((tag) => !IN_CLUSTER.has(tag));
  const verb = tags[head] === 'VERB' ? head : tags.indexOf('AUX', head + 1);
  return verb < 0 ? undefined : verb;
}

function labelled({ words, contractions }: AnnotatedSentence, space: string, label: Label): VerbExample {
  // A contraction is written once, in place of its first word.
  const written = words.map(({ form }) => form + space);
  for (const { form, first, count } of contractions) written.fill('', first, first + count)[first] = form + space;
  const text = written.join('').trimEnd();
  const index = contentVerb(words.map(({ tag = '' }) => tag));
  if (index === undefined) return exampleOf(text, undefined);
  const { form, lemma = form } = words[index]!;
  const start = written
    .slice(
      0,
      written.findLastIndex((word, at) => at <= index && word !== ''),
    )
    .join('').length;
  return exampleOf(text, { verb: (label === 'lemma' ? lemma : form).normalize('NFKC'), start });
}

export async function* treebankExamples(corpus: Corpus, language: string, label: Label): AsyncGenerator<VerbExample> {
  for await (const sentence of readAnnotated(corpus)) yield labelled(sentence, language === 'ja' ? '' : ' ', label);
}
