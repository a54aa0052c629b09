// Annotated sentences as the parser will see them in use: only the chunks and heads are the treebank's. Words come
// from its own analysis of the raw text, and a prefix is analysed without what follows it.

import type { Corpus } from '@foreword/core';
import { characters, readBunsetsu } from '@foreword/text';
import { type Phrase, phraseOf } from './phrases.ts';
import { shifted, startsOf, type Word, type WordReader } from './words.ts';

export interface Tree {
  text: string;
  starts: number[];
  /** As the file has them, so an arc may point backwards or cross another. */
  heads: number[];
}

/** Leaves out unfinished sentences, and any with a chunk of nothing but space. */
export async function* readTrees(corpora: readonly Corpus[], signal?: AbortSignal): AsyncGenerator<Tree> {
  for (const corpus of corpora) {
    for await (const chunks of readBunsetsu(corpus)) {
      signal?.throwIfAborted();
      if (chunks.some(({ text, head }) => head >= chunks.length || !/[^\s\p{Cc}\p{Cf}]/u.test(text))) continue;
      yield {
        text: chunks.map(({ text }) => text).join(''),
        starts: startsOf(chunks),
        heads: chunks.map(({ head }) => head),
      };
    }
  }
}

export function goldPhrases(
  reader: WordReader,
  text: string,
  starts: readonly number[],
  words?: readonly Word[],
): Phrase[] {
  return reader.group(words ?? reader.read(text), starts).map(phraseOf);
}

/** The first `count` chunks, analysed as a text of their own. */
export function goldPrefix(reader: WordReader, { text, starts }: Tree, count: number): Phrase[] {
  return goldPhrases(reader, text.slice(0, starts[count]), starts.slice(0, count));
}

/**
 * A chunk as it is analysed when the text ends with it, or, with `share`, that far into it. For training, where this
 * is much cheaper than `goldPrefix`: only the word before it is read with it.
 */
export function lastPhrase(
  reader: WordReader,
  tree: Tree,
  phrases: readonly Phrase[],
  chunk: number,
  share = 1,
): Phrase {
  const start = tree.starts[chunk]!;
  const from = phrases[chunk - 1]?.words.at(-1)?.start ?? start;
  const heard = characters(tree.text.slice(start, tree.starts[chunk + 1]));
  const end = start + heard[Math.max(0, Math.ceil(share * heard.length) - 1)]!.end;
  const words = shifted(reader.read(tree.text.slice(from, end)), from);
  return phraseOf(reader.group(words, [from, start])[1]!);
}

/** The heads of the first `count` chunks, with those to come numbered from `count` on. */
export function headsOfPrefix(heads: readonly number[], count: number): number[] {
  const heard = heads.slice(0, count);
  const toCome = [...new Set(heard.filter((head) => head >= count))].sort((a, b) => a - b);
  return heard.map((head) => (head >= count ? count + toCome.indexOf(head) : head));
}
