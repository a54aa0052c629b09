// Scores a parser on annotated sentences: whole from raw text, whole with gold chunks, and after each gold chunk.

import { ForewordError, type Metrics } from '@foreword/core';
import { groupsOf } from '@foreword/text';
import type { Parse, Parser } from '../parser.ts';
import type { Phrase, Utterance } from '../text/phrases.ts';
import { goldPhrases, goldPrefix, type Tree } from '../text/treebank.ts';
import { rerank } from '../words/rerank.ts';
import type { RerankerWeights } from '../words/shortlist.ts';
import { Scoreboard } from './scoreboard.ts';

const SENTENCES_AT_ONCE = 100;

/** A gold sentence made ready to parse. */
export interface Trial {
  heads: readonly number[];
  headWords: string[];
  whole: Utterance;
  prefixes: Utterance[];
}

/** `wanted` picks the prefixes, by their numbers of chunks. */
export function trialOf({ reader }: Parser, tree: Tree, wanted = (_count: number) => true): Trial {
  const phrases = goldPhrases(reader, tree.text, tree.starts);
  const counts = [...phrases.keys()].slice(1).filter(wanted);
  return {
    heads: tree.heads,
    headWords: phrases.map(({ headWord }) => headWord),
    whole: { phrases, complete: true },
    prefixes: counts.map((count) => ({ phrases: goldPrefix(reader, tree, count), complete: false })),
  };
}

/** For each trial, the parses of its prefixes and then of the whole. */
export async function parseTrials(parser: Parser, trials: readonly Trial[], signal?: AbortSignal): Promise<Parse[][]> {
  const utterances = trials.flatMap(({ prefixes, whole }) => [...prefixes, whole]);
  const parses = await parser.parse(utterances, signal);
  return trials.map(({ prefixes }) => parses.splice(0, prefixes.length + 1));
}

export function scoreTrial(board: Scoreboard, trial: Trial, parses: readonly Parse[], reranker: RerankerWeights): void {
  board.addSentence(trial.heads, parses.at(-1)!.heads);
  for (const { heads, anticipated } of parses.slice(0, -1)) {
    const words = anticipated.map((list) => rerank(list, reranker).map(({ text }) => text));
    board.addPrefix(trial, heads, words);
  }
}

const spansOf = (phrases: readonly Phrase[]) => phrases.map(({ words }) => `${words[0]!.start}-${words.at(-1)!.end}`);

export async function scoreTrees(
  parser: Parser,
  trees: AsyncIterable<Tree> | Iterable<Tree>,
  signal?: AbortSignal,
): Promise<Metrics> {
  const board = new Scoreboard();
  let sentences = 0;
  for await (const group of groupsOf(trees, SENTENCES_AT_ONCE)) {
    const raw = group.map(({ text }) => ({ phrases: parser.chunk(text), complete: true }));
    const rawParses = await parser.parse(raw, signal);
    const trials = group.map((tree) => trialOf(parser, tree));
    for (const [index, parses] of (await parseTrials(parser, trials, signal)).entries()) {
      const trial = trials[index]!;
      scoreTrial(board, trial, parses, parser.lexicon.reranker);
      board.addHistory(parses.map(({ heads }) => heads));
      board.addRawSentence(
        { spans: spansOf(trial.whole.phrases), heads: trial.heads },
        { spans: spansOf(raw[index]!.phrases), heads: rawParses[index]!.heads },
      );
    }
    sentences += group.length;
  }
  if (sentences === 0) throw new ForewordError('There is no finished sentence to score.');
  return { ...board.metrics(), sentences };
}
