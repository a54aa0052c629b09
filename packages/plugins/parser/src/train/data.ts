// The training trees, with what is learnt from them by counting: cuts, the chunker and the vocabularies.

import { ForewordError, Random, type TrainContext } from '@foreword/core';
import { Counter, type JapaneseTokenizer, Vocabulary } from '@foreword/text';
import type { Lexicon } from '../lexicon.ts';
import { MAX_CHUNKS, type TrainOptions } from '../settings.ts';
import { type Chunker, chunkerExample, trainChunker } from '../text/chunker.ts';
import { featuresOf, type Phrase } from '../text/phrases.ts';
import { goldPhrases, lastPhrase, readTrees, type Tree } from '../text/treebank.ts';
import { learnCuts, WordReader } from '../text/words.ts';
import { Associations } from '../words/associations.ts';
import { UNTUNED } from '../words/shortlist.ts';

/** Sentences whose analysis stays in memory, and from which the chunker learns. Later ones are analysed at each use. */
const KEPT_SENTENCES = 100_000;
const HELD_OUT_EVERY = 10;
const MIN_COUNT = 3;
const CHUNKER_SEED = 3;

async function readAll(trees: AsyncIterable<Tree>): Promise<Tree[]> {
  const all: Tree[] = [];
  for await (const tree of trees) if (tree.heads.length <= MAX_CHUNKS) all.push(tree);
  return all;
}

/** A known vocabulary keeps its ids, and grows at its end. */
function vocabularyOf(counts: Map<string, number>, maxSize: number, known?: Vocabulary): Vocabulary {
  const { keys } = Vocabulary.fromCounts(counts, { maxSize, minCount: MIN_COUNT });
  return new Vocabulary([...new Set([...(known?.keys ?? []), ...keys])]);
}

export class TrainingData {
  readonly trees: readonly Tree[];
  readonly dev: readonly Tree[];
  readonly reader: WordReader;
  /** Of a sentence with at least one. */
  readonly meanPrefixes: number;
  readonly featureCounts = new Counter();
  readonly #kept = new Map<Tree, { phrases: Phrase[]; endings: Phrase[] }>();
  readonly #chunker: Chunker;

  /** With no dev files, every tenth sentence is held out. */
  static async read(context: TrainContext<TrainOptions>, tokenize: JapaneseTokenizer, known?: Lexicon) {
    const { train, signal, progress } = context;
    progress({ stage: 'Reading trees', done: 0 });
    let [trees, dev] = [await readAll(readTrees(train, signal)), await readAll(readTrees(context.dev, signal))];
    if (context.dev.length === 0) {
      dev = trees.filter((_, index) => (index + 1) % HELD_OUT_EVERY === 0);
      trees = trees.filter((_, index) => (index + 1) % HELD_OUT_EVERY !== 0);
    }
    for (const [name, part] of Object.entries({ training: trees, dev })) {
      if (!part.some(({ heads }) => heads.length > 1)) {
        throw new ForewordError(`The ${name} data has no finished sentence of two chunks or more.`);
      }
    }
    return new TrainingData({ trees, dev }, context, tokenize, known);
  }

  private constructor(
    { trees, dev }: Record<'trees' | 'dev', Tree[]>,
    { seed, options, progress }: TrainContext<TrainOptions>,
    tokenize: JapaneseTokenizer,
    known: Lexicon | undefined,
  ) {
    this.trees = trees;
    this.dev = dev;
    const lengths = trees.map(({ heads }) => heads.length - 1).filter((length) => length > 0);
    this.meanPrefixes = lengths.reduce((sum, length) => sum + length) / lengths.length;
    const kept = options.keepNetwork ? known : undefined;
    const analysed = trees.slice(0, kept ? 0 : KEPT_SENTENCES).map((tree, done, { length: total }) => {
      if (done % 1000 === 0) progress({ stage: 'Analysing words', done, total });
      return { tree, starts: tree.starts, words: tokenize(tree.text) };
    });
    this.reader = new WordReader(tokenize, kept?.cuts ?? new Map([...(known?.cuts ?? []), ...learnCuts(analysed)]));
    const examples = analysed.map(({ tree, starts, words: uncut }) => {
      const words = this.reader.read(tree.text, uncut);
      this.#kept.set(tree, { phrases: goldPhrases(this.reader, tree.text, starts, words), endings: [] });
      return chunkerExample(words, starts);
    });
    this.#chunker = kept?.chunker ?? trainChunker(examples, new Random(seed, CHUNKER_SEED), known?.chunker);
  }

  phrasesOf(tree: Tree): Phrase[] {
    return this.#kept.get(tree)?.phrases ?? goldPhrases(this.reader, tree.text, tree.starts);
  }

  lastPhrase(tree: Tree, chunk: number, share: number): Phrase {
    const endings = (share === 1 && this.#kept.get(tree)?.endings) || [];
    endings[chunk] ??= lastPhrase(this.reader, tree, this.phrasesOf(tree), chunk, share);
    return endings[chunk];
  }

  /** Also fills `featureCounts`. The re-ranker is untuned, and the associations are those already known. */
  countLexicon(options: TrainOptions, known?: Lexicon): Lexicon {
    const wordCounts = new Counter();
    for (const tree of this.trees) {
      const phrases = this.phrasesOf(tree);
      for (const phrase of phrases) for (const feature of featuresOf(phrase)) this.featureCounts.add(feature);
      for (const head of tree.heads) if (phrases[head]) wordCounts.add(phrases[head].headWord);
    }
    return {
      cuts: this.reader.cuts,
      chunker: this.#chunker,
      features: vocabularyOf(this.featureCounts, options.features, known?.features),
      headWords: vocabularyOf(wordCounts, options.headWords, known?.headWords),
      associations: known?.associations ?? new Associations(),
      reranker: UNTUNED,
    };
  }
}
