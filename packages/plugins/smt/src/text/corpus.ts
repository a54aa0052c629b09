// Reads a parallel corpus into numbered words, and tags one side of it.

import { type Corpus, ForewordError } from '@foreword/core';
import { sentencePairs } from '@foreword/text';
import { MAX_ALIGNED_WORDS } from '../align/links.ts';
import { type Host, yieldToEventLoop } from '../data/pace.ts';
import { Numbering, RowsBuilder, range, rowCount, type Sentences, typesOf } from '../data/rows.ts';
import type { Analyser } from './analyser.ts';
import { loadReader, type Word } from './words.ts';

export type Side = Sentences<Word>;
export type Pair<Each> = readonly [source: Each, target: Each];

export interface Bitext {
  source: Side;
  target: Side;
}

const ROWS_AT_ONCE = 2048;

export async function readBitext(
  host: Host,
  files: readonly Corpus[],
  languages: Pair<string>,
  tokenised: boolean,
): Promise<Bitext> {
  const readers = await Promise.all(languages.map((language) => loadReader(language, tokenised)));
  const sides = readers.map((read) => ({ read, rows: new RowsBuilder(), words: new Numbering<Word>() }));
  let pairs = 0;
  for await (const pair of sentencePairs(files, languages)) {
    for (const [side, { read, rows, words }] of sides.entries()) {
      for (const sentence of read(pair[side]!)) {
        for (const { text, joinsLeft, joinsRight, initial } of sentence) {
          const flags = (joinsLeft ? 1 : 0) + (joinsRight ? 2 : 0) + (initial ? 4 : 0);
          rows.push(words.add(flags + text, { text, joinsLeft, joinsRight, initial }));
        }
      }
      rows.endRow();
    }
    if (++pairs % ROWS_AT_ONCE === 0) await yieldToEventLoop(host, 'Reading pairs', pairs);
  }
  if (pairs === 0) throw new ForewordError('The parallel data is empty.');
  const [source, target] = sides.map(({ rows, words }): Side => ({ ...rows.build(), types: words.types }));
  return { source: source!, target: target! };
}

/** A line that is too long to align is left untagged. */
export async function tagSide(host: Host, side: Side, analyser: Analyser, stage: string): Promise<Side> {
  const [words, rows, total] = [new Numbering<Word>(), new RowsBuilder(), rowCount(side)];
  for (let done = 0; done < total; done += ROWS_AT_ONCE) {
    await yieldToEventLoop(host, stage, done, total);
    const sentences = range(Math.min(ROWS_AT_ONCE, total - done), done).map((row) => typesOf(side, row));
    const taggable = sentences.map((sentence) => (sentence.length > MAX_ALIGNED_WORDS ? [] : sentence));
    const analyses = await analyser.analyse(taggable, host.signal);
    for (const [row, sentence] of sentences.entries()) {
      for (const [at, word] of sentence.entries()) {
        const analysis = analyses[row]![at];
        const key = `${side.ids[side.starts[done + row]! + at]} ${analysis?.tag} ${analysis?.features} ${analysis?.lemma}`;
        rows.push(words.add(key, { ...word, ...analysis }));
      }
      rows.endRow();
    }
  }
  return { ...rows.build(), types: words.types };
}
