// Turns corpora into sentences labelled with their final verb. A corpus is CoNLL-U, or its lines are raw
// Japanese or German, or examples in any language that are already extracted.

import { type Corpus, ForewordError } from '@foreword/core';
import { loadJapaneseTokenizer, splitSentences } from '@foreword/text';
import { earlierGermanVerbs, finalGermanVerb } from '../german/examples.ts';
import type { Labelling } from '../settings.ts';
import {
  EXTRACTED_FORMAT,
  exampleOf,
  type FinalVerb,
  hasLabel,
  hasLabelsFirst,
  headerNames,
  isHeading,
  isOtherTable,
  namesOurColumns,
  parseExample,
  startsWithStranger,
  type VerbExample,
} from './extracted.ts';
import { earlierJapaneseVerbs, findFinalVerb } from './japanese.ts';
import { isTreebankRow, treebankExamples } from './treebank.ts';

export type { VerbExample };

/** The labelling is for raw German and CoNLL-U. Japanese always gives the dictionary form. */
export interface ReadExamplesOptions extends Labelling {
  /** Raw lines are accepted only for `ja`, the default, and `de`. */
  language?: string;
  signal?: AbortSignal;
}

interface Line {
  text: string;
  /** From 1. */
  number: number;
}

/** How many lines, blank ones and comments aside, decide what kind of file it is. */
const HEAD_LINES = 20;
const MAX_HEAD_COMMENTS = 1000;
const COMMENT = /^# [^\t]*\t*$/;

async function* numbered(corpus: Corpus, signal?: AbortSignal): AsyncGenerator<Line> {
  let number = 0;
  for await (const text of corpus) {
    signal?.throwIfAborted();
    yield { text, number: ++number };
  }
}

async function* textsOf(lines: AsyncIterable<Line>): AsyncGenerator<string> {
  for await (const { text } of lines) yield text;
}

/** The first lines that are not blank or comments, and then all lines. The corpus is read once, since it may be a pipe. */
async function peek(source: AsyncGenerator<Line>): Promise<{ head: Line[]; lines: AsyncIterable<Line> }> {
  const taken: Line[] = [];
  const head: Line[] = [];
  while (head.length < HEAD_LINES) {
    const { done, value } = await source.next();
    if (done) break;
    taken.push(value);
    const isComment = COMMENT.test(value.text) && taken.length <= MAX_HEAD_COMMENTS;
    if (value.text.trim() !== '' && !isComment) head.push(value);
  }
  async function* lines() {
    yield* taken;
    yield* source;
  }
  return { head, lines: lines() };
}

/** The number of the header's line, above which are only titles; 0 if there is none. Refuses other tables. */
function headerLine(head: readonly Line[], name: string): number {
  const firstWithTab = head.findIndex(({ text }) => hasLabel(text));
  const header = head.slice(0, firstWithTab + 1 || 1).find(({ text }) => headerNames(text));
  if (isOtherTable(head.map(({ text }) => text)) || (header && !header.text.includes('\t'))) {
    throw new ForewordError(
      `${name} looks like a table with commas or semicolons between its columns. ` +
        `Save it with tabs, as ${EXTRACTED_FORMAT}, or keep only the column of sentences.`,
    );
  }
  const names = header && headerNames(header.text);
  if (names && !namesOurColumns(names)) {
    throw new ForewordError(
      `${name}, line ${header.number}: the columns are ${names.join(', ')}, but they must be ${EXTRACTED_FORMAT}.`,
    );
  }
  if (!header && hasLabelsFirst(head.map(({ text }) => text))) {
    throw new ForewordError(`${name} seems to have its verbs in the first column, but it must be ${EXTRACTED_FORMAT}.`);
  }
  if (!header && startsWithStranger(head.map(({ text }) => text))) {
    throw new ForewordError(
      `${name}, line ${head[firstWithTab]!.number} looks like a header. Remove it, or name the columns preverb and label.`,
    );
  }
  return (header ?? head.slice(0, 1).find(({ text }) => isHeading(text)))?.number ?? 0;
}

export type VerbFinder = (sentence: string) => FinalVerb | undefined;

/** The rules for raw text, which only `de` and `ja` have. */
export async function loadVerbFinder(language: string, labelling: Labelling): Promise<VerbFinder | undefined> {
  if (language === 'de') return (sentence) => finalGermanVerb(sentence, labelling);
  if (language !== 'ja') return undefined;
  const tokenize = await loadJapaneseTokenizer();
  return (sentence) => findFinalVerb(sentence, tokenize);
}

/** Like `loadVerbFinder`, for the verbs of the clauses before the final verb, which starts at `end`. */
export async function loadClauseFinder(language: string, labelling: Labelling) {
  if (language === 'de') return (sentence: string) => earlierGermanVerbs(sentence, labelling);
  if (language !== 'ja') return undefined;
  const tokenize = await loadJapaneseTokenizer();
  return (sentence: string, end: number) => earlierJapaneseVerbs(sentence, end, tokenize);
}

async function rawExamples(line: string, language: string, labelling: Labelling): Promise<VerbExample[] | undefined> {
  const findVerb = await loadVerbFinder(language, labelling);
  return findVerb && splitSentences(line, language).map(({ text }) => exampleOf(text, findVerb(text)));
}

/** One example for each sentence, in order. The Japanese dictionary is loaded only if a raw line needs it. */
export async function* readExamples(
  corpora: readonly Corpus[],
  { language = 'ja', label = 'lemma', particles, signal }: ReadExamplesOptions = {},
): AsyncGenerator<VerbExample> {
  for (const corpus of corpora) {
    const { name } = corpus;
    const source = numbered(corpus, signal);
    try {
      const { head, lines } = await peek(source);
      if (head.some(({ text }) => isTreebankRow(text))) {
        yield* treebankExamples({ name, [Symbol.asyncIterator]: () => textsOf(lines) }, language, { label, particles });
        continue;
      }
      const header = headerLine(head, name);
      const isLabelled = head.some(({ text }) => hasLabel(text));
      // In raw text, a tab at the end of a line is stray space, and does not say "no final verb".
      const isRaw = !isLabelled && head.some(({ text }) => !text.includes('\t'));
      for await (const { text: written, number } of lines) {
        const text = isRaw ? written.trimEnd() : written;
        if (number <= header || text.trim() === '' || (isLabelled && /^# [^\t]*$/.test(text))) continue;
        if (text.includes('\t')) {
          const example = parseExample(text, language !== 'ja');
          if (!example) {
            throw new ForewordError(
              `${name}, line ${number}: a line with a tab must be ${EXTRACTED_FORMAT}, where the ` +
                'label is a verb and no field is quoted. If this is raw text, remove the tabs or keep only the column of sentences.',
            );
          }
          yield example;
          continue;
        }
        const examples = await rawExamples(text, language, { label, particles });
        if (!examples) {
          throw new ForewordError(
            `${name}, line ${number}: verbs can be found in raw text only for Japanese (ja) and German (de). ` +
              `For "${language}", give CoNLL-U or lines of ${EXTRACTED_FORMAT}.`,
          );
        }
        yield* examples;
      }
    } finally {
      await source.return(undefined);
    }
  }
}
