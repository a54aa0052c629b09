// Turns corpus lines into sentences labelled with their final verb. A line is raw Japanese, or an
// example in any language that is already extracted: preverb<TAB>label[<TAB>rest of the sentence].

import { type Corpus, ForewordError } from '@foreword/core';
import { type JapaneseTokenizer, loadJapaneseTokenizer, splitJapaneseSentences } from '@foreword/text';
import { findFinalVerb } from './japanese.ts';

export interface VerbExample {
  /** The whole sentence. The model's input, the preverb, is `text.slice(0, verbStart)`. */
  text: string;
  /** Undefined if the sentence has no final verb. */
  verb: string | undefined;
  /** `text.length` if the sentence has no final verb. */
  verbStart: number;
}

const EXTRACTED_FORMAT = 'preverb<TAB>label[<TAB>rest of the sentence]';
const MAX_LABEL_LENGTH = 64;

function withoutVerb(text: string): VerbExample {
  return { text, verb: undefined, verbStart: text.length };
}

/** Whether a field could be a verb, rather than a column of some other table, such as a sentence. */
function isLabel(field: string): boolean {
  return field.length <= MAX_LABEL_LENGTH && /\p{L}/u.test(field) && !/[。、.!?"]$/.test(field);
}

/** Undefined if the line is not in the extracted format. */
function parseExample(line: string): VerbExample | undefined {
  const [preverb = '', label = '', rest = '', ...extra] = line.split('\t');
  const verb = label.normalize('NFKC').trim();
  if (extra.some((field) => field.trim() !== '')) return undefined;
  if (verb === '') return withoutVerb(preverb + rest);
  if (!isLabel(verb)) return undefined;
  return { text: preverb + (rest || label), verb, verbStart: preverb.length };
}

/** The extracted line that `readExamples` reads as this example. */
export function formatExample({ text, verb, verbStart }: VerbExample): string {
  const preverb = text.slice(0, verbStart);
  return verb === undefined ? `${preverb}\t` : `${preverb}\t${verb}\t${text.slice(verbStart)}`;
}

function japaneseExample(text: string, tokenize: JapaneseTokenizer): VerbExample {
  const found = findFinalVerb(text, tokenize);
  // Anything that long is a run of letters before する, and could not be read back as a label.
  return found && isLabel(found.verb) ? { text, verb: found.verb, verbStart: found.start } : withoutVerb(text);
}

export interface ReadExamplesOptions {
  /** Raw lines are accepted only for `ja`, the default. */
  language?: string;
  signal?: AbortSignal;
}

/** One example for each sentence, in order. The dictionary is loaded only if a raw line needs it. */
export async function* readExamples(
  corpora: readonly Corpus[],
  { language = 'ja', signal }: ReadExamplesOptions = {},
): AsyncGenerator<VerbExample> {
  for (const corpus of corpora) {
    let lineNumber = 0;
    for await (const line of corpus) {
      signal?.throwIfAborted();
      lineNumber++;
      if (line.trim() === '') continue;
      if (line.includes('\t')) {
        const example = parseExample(line);
        if (!example) {
          throw new ForewordError(
            `${corpus.name}, line ${lineNumber}: a line with a tab must be ${EXTRACTED_FORMAT}, where the ` +
              'label is a verb and no field is quoted. If this is raw text, remove the tabs or keep only the column of sentences.',
          );
        }
        yield example;
      } else if (language === 'ja') {
        const tokenize = await loadJapaneseTokenizer();
        for (const sentence of splitJapaneseSentences(line)) yield japaneseExample(sentence, tokenize);
      } else {
        throw new ForewordError(
          `${corpus.name}, line ${lineNumber}: verbs can be found in raw text only for Japanese (ja). ` +
            `For "${language}", give lines of ${EXTRACTED_FORMAT}.`,
        );
      }
    }
  }
}
