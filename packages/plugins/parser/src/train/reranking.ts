// The stage after the network's training: counts associations, and tunes the re-ranker on the dev data.

import type { Context, Corpus } from '@foreword/core';
import { groupsOf } from '@foreword/text';
import { dependentsToCome } from '../decode.ts';
import type { Trial } from '../evaluate/trees.ts';
import type { Parse, Parser } from '../parser.ts';
import { MAX_SENTENCE_LENGTH } from '../settings.ts';
import { sentencesOf } from '../text/sentences.ts';
import type { TuningExample } from '../words/rerank.ts';

const LINES_AT_ONCE = 500;

/** Parses raw text and counts its arcs. Sentences past a limit are passed over. */
export async function labelRawText(parser: Parser, raw: Corpus, { signal, progress, log }: Context): Promise<void> {
  let done = 0;
  for await (const lines of groupsOf(raw, LINES_AT_ONCE)) {
    const utterances = lines
      .flatMap((line) => sentencesOf(line, true))
      .filter(({ text }) => text.length <= MAX_SENTENCE_LENGTH)
      .map(({ text }) => ({ phrases: parser.chunk(text), complete: true }))
      .filter((utterance) => utterance.phrases.length > 1 && !parser.refusal(utterance))
      .sort((a, b) => a.phrases.length - b.phrases.length);
    for (const [index, { heads }] of (await parser.parse(utterances, signal)).entries()) {
      parser.lexicon.associations.add(utterances[index]!.phrases, heads);
    }
    done += utterances.length;
    progress({ stage: 'Labelling raw text', done });
  }
  log({ event: 'labelled', message: `Labelled ${done} sentences of ${raw.name}.`, sentences: done });
}

/** One example for each chunk that the parser gives a head to come. If its real head has been heard, no word is right. */
export function tuningExamples({ heads: gold, headWords }: Trial, parses: readonly Parse[]): TuningExample[] {
  return parses.flatMap(({ heads, anticipated }) =>
    dependentsToCome(heads).flatMap((dependents, rank) => {
      const list = anticipated[rank]!;
      return dependents.map((chunk) => {
        const row = gold[chunk]! >= heads.length ? list.words.indexOf(headWords[gold[chunk]!]!) : -1;
        return { list, row: row < 0 ? list.words.length : row };
      });
    }),
  );
}
