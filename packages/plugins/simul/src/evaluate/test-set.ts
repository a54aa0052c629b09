// The sentences to be scored: all, or those that end in a verb.

import { type Corpus, ForewordError } from '@foreword/core';
import { baseLanguage, evenlySpaced, lineSource, readTestSet, type TestLine } from '@foreword/text';
import { z } from 'zod';
import type { OpenParts } from '../parts.ts';
import { MAX_OPEN_CHARACTERS } from '../transcript.ts';

export const selectionOptions = z.object({
  verbFinal: z
    .boolean()
    .optional()
    .describe('de and ja: only single sentences with three words or more before a final verb'),
  spoken: z.boolean().optional().describe('Give the source in lower case and without punctuation'),
  ignoreCase: z.boolean().optional().describe('Score BLEU in lower case'),
  corrections: z.boolean().default(true).describe('With --no-corrections, what was committed always stands'),
  sample: z.int().min(1).optional().describe('Only this many sentences, evenly spaced'),
});

export interface TestSentence extends TestLine {
  /** The final verb, and the number of words before it. */
  verb?: { text: string; after: number };
}

const WORDS_BEFORE_VERB = 3;

const findsVerbs = (language: string): boolean => ['de', 'ja'].includes(baseLanguage(language));

const asSpoken = (text: string) =>
  text.toLowerCase().replace(/(?<![\p{L}\p{N}])\p{P}+|\p{P}+(?![\p{L}\p{N}])|[、。「」]/gu, '');

async function finalVerb({ languages, source: language }: OpenParts, source: string, spoken?: boolean) {
  const { readExamples } = await import('@foreword/verb');
  const text = source.trim().replaceAll('\t', ' ');
  const corpus = lineSource('the source', [text]);
  const examples = [];
  const base = baseLanguage(languages[0]);
  for await (const example of readExamples([corpus], { language: base, label: 'form' })) examples.push(example);
  const [{ verb, verbStart } = { verb: undefined, verbStart: 0 }] = examples;
  const before = text.slice(0, verbStart);
  const after = language.wordEnds(spoken ? asSpoken(before) : before).length;
  return verb && examples.length === 1 && after >= WORDS_BEFORE_VERB ? { text: verb, after } : undefined;
}

export async function readSentences(
  parts: OpenParts,
  corpora: readonly Corpus[],
  { verbFinal, spoken, sample }: Partial<z.output<typeof selectionOptions>>,
): Promise<TestSentence[]> {
  if (verbFinal && !findsVerbs(parts.languages[0])) {
    throw new ForewordError(`Final verbs can be found only in German and Japanese, not in ${parts.languages[0]}.`);
  }
  const kept: TestSentence[] = [];
  for (const { number, source, references } of await readTestSet(corpora, parts.languages)) {
    if (source.length > MAX_OPEN_CHARACTERS) {
      throw new ForewordError(
        `Line ${number} has ${source.length} characters, and the limit is ${MAX_OPEN_CHARACTERS}.`,
      );
    }
    const verb = verbFinal ? await finalVerb(parts, source, spoken) : undefined;
    if (verb || !verbFinal) kept.push({ number, source: spoken ? asSpoken(source) : source, references, verb });
  }
  if (kept.length === 0) throw new ForewordError('No sentence of the test set ends in a verb.');
  return evenlySpaced(kept, sample);
}
