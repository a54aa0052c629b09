// Finds the final verb of each sentence of a CoNLL-U file from its parts of speech, in any language.

import { ForewordError } from '@foreword/core';
import type { Line } from './examples.ts';
import { isLabel, type VerbExample, withoutVerb } from './extracted.ts';
import type { Label } from './settings.ts';

interface Word {
  form: string;
  lemma: string;
  upos: string;
  /** Where the word, or the contraction that it is part of, begins in the text. */
  start: number;
}

const COLUMNS = 10;
/** What may follow the content verb: auxiliaries, and particles such as zu, て and か. */
const IN_CLUSTER = new Set(['AUX', 'PART', 'SCONJ']);
const AFTER_CLUSTER = new Set(['PUNCT', 'SYM']);

export function isTreebankRow(line: string): boolean {
  return /^\d+([-.]\d+)?\t/.test(line) && line.split('\t').length >= COLUMNS;
}

/** The verb before the closing auxiliaries; failing that the first of them, as in "weil es wichtig ist". */
function contentVerb(words: readonly Word[]): Word | undefined {
  const spoken = words.slice(0, words.findLastIndex(({ upos }) => !AFTER_CLUSTER.has(upos)) + 1);
  const head = spoken.findLastIndex(({ upos }) => !IN_CLUSTER.has(upos));
  return spoken[head]?.upos === 'VERB' ? spoken[head] : spoken.slice(head + 1).find(({ upos }) => upos === 'AUX');
}

function exampleOf(rows: readonly string[][], label: Label): VerbExample {
  const words: Word[] = [];
  let [text, start, contractedUntil] = ['', 0, 0];
  for (const [id = '', form = '', lemma = '', upos = '', ...others] of rows) {
    const [first = 0, last] = id.split('-').map(Number);
    if (id.includes('.')) continue;
    if (first > contractedUntil) {
      start = text.length;
      text += others[5]?.includes('SpaceAfter=No') ? form : `${form} `;
    }
    if (last === undefined) words.push({ form, lemma, upos, start });
    else contractedUntil = last;
  }
  text = text.trimEnd();
  const word = contentVerb(words);
  const verb = (label === 'lemma' && word?.lemma !== '_' ? word?.lemma : word?.form)?.normalize('NFKC');
  return word && verb && isLabel(verb) ? { text, verb, verbStart: word.start } : withoutVerb(text);
}

export async function* treebankExamples(
  lines: AsyncIterable<Line>,
  name: string,
  label: Label,
): AsyncGenerator<VerbExample> {
  const rows: string[][] = [];
  for await (const { text, number } of lines) {
    if (text.startsWith('#')) continue;
    if (rows.length > 0 && (text.trim() === '' || (/^1[\t-]/.test(text) && !rows.at(-1)![0]!.startsWith('1-')))) {
      yield exampleOf(rows.splice(0), label);
    }
    if (text.trim() === '') continue;
    if (!isTreebankRow(text)) {
      throw new ForewordError(
        `${name}, line ${number}: a CoNLL-U row has a number and ${COLUMNS - 1} more columns, between tabs.`,
      );
    }
    rows.push(text.split('\t'));
  }
  if (rows.length > 0) yield exampleOf(rows, label);
}
