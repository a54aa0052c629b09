// Reads annotated corpora with one word a line: CoNLL-U, the Parallel Meaning Bank's columns, and word<TAB>tag.

import { UnreadableInputError } from '../lines/decode.ts';
import type { LineSource } from '../lines/parallel.ts';
import { type Annotation, type Layout, layoutOf } from './layouts.ts';
import { fieldsOf, isHeader, unquoted } from './rows.ts';

/** A CoNLL-U multiword token: `du` is written for the `count` words from index `first` on, `de le`. */
export interface Contraction {
  form: string;
  first: number;
  count: number;
}

export interface AnnotatedSentence {
  /** Syntactic words: no multiword ranges or empty nodes. */
  words: Annotation[];
  contractions: Contraction[];
}

export interface AnnotatedOptions {
  /** Where the tag is: a column's name or number, or `feats:Key` or `misc:Key`. By default UPOS or the supertag. */
  column?: string;
  keepFields?: boolean;
}

/** Far above any real sentence. A file past it has lost its blank lines. */
export const MAX_SENTENCE_WORDS = 2000;

/** With all of its columns. */
const MAX_SENTENCE_CHARACTERS = 4_000_000;

const MIN_TELLING_WORDS = 3;
/** UPOS, and the coarse tags that came before it. */
const WORD_CLASS = /^(ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PA?RT|PRON|PROPN|PUNCT|SYM|VERB|X|\.)$/;
const WORD_RANGE = /^(\d+)-(\d+)$/;
const EMPTY_NODE = /^\d+\.\d+$/;

/** In word<TAB>tag files `#` and `#topic` are words. */
function isComment(line: string, layout: Layout | undefined): boolean {
  return line.startsWith('#') && (layout?.numbered === true || line.startsWith('# ') || !line.includes('\t'));
}

function addRow(
  { words, contractions }: AnnotatedSentence,
  fields: string[],
  layout: Layout,
  keepFields = false,
): void {
  if (fields.length !== layout.width) {
    throw new UnreadableInputError(`expected ${layout.width} columns between tabs, but found ${fields.length}`);
  }
  if (fields.includes('')) throw new UnreadableInputError(`column ${fields.indexOf('') + 1} is empty`);
  if (layout.numbered) {
    const [id = '', form = ''] = fields;
    if (EMPTY_NODE.test(id)) return;
    const [, first = id, last] = WORD_RANGE.exec(id) ?? [];
    if (first !== String(words.length + 1) || Number(last) <= Number(first)) {
      throw new UnreadableInputError(`expected word ${words.length + 1}, but found "${id}". Is a blank line missing?`);
    }
    if (last !== undefined) {
      const before = contractions.at(-1);
      if (before && before.first + before.count > words.length) {
        throw new UnreadableInputError(`the range of "${form}" overlaps the one before`);
      }
      contractions.push({ form, first: words.length, count: Number(last) - words.length });
      return;
    }
  }
  if (words.length === MAX_SENTENCE_WORDS) {
    throw new UnreadableInputError(`a sentence has over ${MAX_SENTENCE_WORDS} words. End each with a blank line`);
  }
  const word = layout.read(fields);
  word.tag &&= word.tag.normalize('NFC');
  words.push(keepFields ? { ...word, fields } : word);
}

/** For the first sentence of a file whose first column is taken for the words. */
function checkFirstColumn({ words }: AnnotatedSentence): void {
  if (words.length < MIN_TELLING_WORDS) return;
  if (words.every(({ form }) => WORD_CLASS.test(form))) {
    throw new UnreadableInputError('the first column holds tags. The word must come first');
  }
  if (words.every(({ form }, index) => form === String(index + 1))) {
    throw new UnreadableInputError('the first column numbers the words. Remove it, or give all 10 columns of CoNLL-U');
  }
}

function checkContractions({ words, contractions }: AnnotatedSentence): void {
  const last = contractions.at(-1);
  if (last && last.first + last.count > words.length) {
    throw new UnreadableInputError(`the range of "${last.form}" does not fit the sentence before this line`);
  }
}

/** Keeps a sentence's memory bounded when its lines are long. */
export function refuseLongSentence(characters: number): void {
  if (characters > MAX_SENTENCE_CHARACTERS) {
    throw new UnreadableInputError(`a sentence's lines have over ${MAX_SENTENCE_CHARACTERS} characters`);
  }
}

/** The first word's line decides the format. A fault is reported with the file's name and the line. */
export async function* readAnnotated(
  source: LineSource,
  { column, keepFields }: AnnotatedOptions = {},
): AsyncGenerator<AnnotatedSentence> {
  let layout: Layout | undefined;
  let sentence: AnnotatedSentence = { words: [], contractions: [] };
  let [number, characters] = [0, 0];
  let isFirstSentence = true;

  /** Gives the sentence that this line ends, if any. */
  function take(line: string): AnnotatedSentence | undefined {
    number++;
    try {
      if (line.trim() === '') {
        const ended = sentence;
        checkContractions(ended);
        if (isFirstSentence && !layout?.numbered) checkFirstColumn(ended);
        isFirstSentence &&= ended.words.length === 0;
        sentence = { words: [], contractions: [] };
        characters = 0;
        return ended.words.length > 0 ? ended : undefined;
      }
      if (number === 1 && line.split('\r').slice(1).join().includes('\t')) {
        throw new UnreadableInputError('lines end in a lone CR. Save the file with LF or CRLF');
      }
      if (isComment(line, layout)) return undefined;
      characters += line.length;
      refuseLongSentence(characters);
      const fields = layout?.numbered ? fieldsOf(line) : unquoted(fieldsOf(line));
      if (!layout && isHeader(fields)) return undefined;
      layout ??= layoutOf(fields, column);
      addRow(sentence, fields, layout, keepFields);
      return undefined;
    } catch (error) {
      if (!(error instanceof UnreadableInputError)) throw error;
      throw new UnreadableInputError(`${source.name}, line ${number}: ${error.message}.`);
    }
  }

  for await (const line of source) {
    const ended = take(line);
    if (ended) yield ended;
  }
  const last = take('');
  if (last) yield last;
}
