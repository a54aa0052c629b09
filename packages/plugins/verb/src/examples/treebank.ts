// Finds the final verb of each sentence of a CoNLL-U file from its parts of speech, in any language but Japanese.

import type { Corpus } from '@foreword/core';
import { type AnnotatedSentence, loadJapaneseTokenizer, readAnnotated } from '@foreword/text';
import { endsInParticle } from '../german/particles.ts';
import type { Labelling } from '../settings.ts';
import { exampleOf, type VerbExample } from './extracted.ts';
import { findFinalVerb } from './japanese.ts';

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

function labelled({ words, contractions }: AnnotatedSentence, { label, particles }: Labelling): VerbExample {
  // A contraction is written once, in place of its first word.
  const written = words.map(({ form }) => `${form} `);
  for (const { form, first, count } of contractions) written.fill('', first, first + count)[first] = `${form} `;
  const text = written.join('').trimEnd();
  const tags = words.map(({ tag = '' }) => tag);
  const clause = words.slice(0, tags.findLastIndex((tag) => !AFTER_CLUSTER.has(tag)) + 1);
  const isNoun = ['NOUN', 'PROPN'].includes(tags[clause.length - 1]!);
  const hasParticle = particles && !isNoun && endsInParticle(clause.map(({ form }) => form.toLowerCase()));
  const index = contentVerb(tags) ?? (hasParticle ? clause.length - 1 : undefined);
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

/** Labelled as raw text is. UD tags the いる of 読んでいる as the verb, parts 勉強 from する and spells なる as 成る. */
async function labelledJapanese({ words }: AnnotatedSentence): Promise<VerbExample> {
  const text = words.map(({ form }) => form).join('');
  return exampleOf(text, findFinalVerb(text, await loadJapaneseTokenizer()));
}

export async function* treebankExamples(
  corpus: Corpus,
  language: string,
  labelling: Labelling,
): AsyncGenerator<VerbExample> {
  for await (const sentence of readAnnotated(corpus)) {
    yield language === 'ja' ? labelledJapanese(sentence) : labelled(sentence, labelling);
  }
}
