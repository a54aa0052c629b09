// Runs the network over sentences of words, and reads its outputs as tags, lemmas and features.

import { batchesByLength, InputError, inPieces, logSoftmax, type Tensor, topK } from '@foreword/core';
import { MAX_SENTENCE_WORDS } from '@foreword/text';
import { editOf, type LemmaEdit } from './lemma-rules.ts';
import { exceptionKey, type Output } from './lexicon.ts';
import type { TaggerNetwork } from './network.ts';
import { normalForm } from './spelling.ts';

const BATCH_WORDS = 4096;
/** The best rule may not fit the word, so a few are tried. */
const LEMMA_RULES_TRIED = 8;

export interface ScoredTag {
  tag: string;
  /** A natural-log probability. */
  score: number;
}

export interface TaggedWord extends ScoredTag {
  /** Only from a model that has learnt them. */
  lemma?: string;
  /** As in CoNLL-U: `Number=Sing|Person=3`. Left out if the word has none. */
  features?: string;
}

export interface Analysis {
  word: TaggedWord;
  /** Best first, starting with the word's own tag. */
  ranking: ScoredTag[];
}

export interface AnalyseOptions {
  /** The length of each ranking. */
  top?: number;
  signal?: AbortSignal;
}

export type Analyser = (sentences: readonly (readonly string[])[], options?: AnalyseOptions) => Promise<Analysis[][]>;

/** The indices of the sentences that have words, in batches of similar lengths, which take the fewest GRU steps. */
function batchesOf(sentences: readonly (readonly string[])[]): number[][] {
  const indices = [...sentences.keys()].filter((index) => sentences[index]!.length > 0);
  return batchesByLength(indices, (index) => sentences[index]!.length, BATCH_WORDS);
}

export function checkSentence(words: readonly string[]): void {
  if (words.length > MAX_SENTENCE_WORDS) {
    throw new InputError(`A sentence has ${words.length} words; the limit is ${MAX_SENTENCE_WORDS}.`);
  }
  if (words.includes('')) throw new InputError('A word is empty.');
}

export function analyser({ parameters: { gpu }, lexicon, encode, outputs }: TaggerNetwork): Analyser {
  const edits: LemmaEdit[] = lexicon.lemmaRules.keys.map(editOf);

  /** Each row's `count` best classes, which are none if the network lacks the output. */
  async function rank(output: Output, states: Tensor, wanted: number) {
    const logits = outputs.get(output)?.(states);
    if (!logits) return { count: 0, scores: [], ids: [] };
    const count = Math.min(wanted, logits.columns);
    const { values, indices } = topK(output === 'tags' ? logSoftmax(logits) : logits, count);
    const [scores, ids] = await Promise.all([output === 'tags' ? values.read() : [], indices.read()]);
    return { count, scores, ids };
  }

  function lemmaOf(form: string, tag: string, rules: ArrayLike<number>, first: number, end: number): string {
    const word = normalForm(form);
    let lemma = lexicon.exceptions.get(exceptionKey(word, tag));
    for (let at = first; at < end && lemma === undefined; at++) lemma = edits[rules[at]!]!(word);
    return lemma ?? word;
  }

  async function analyseBatch(sentences: (readonly string[])[], top: number): Promise<Analysis[][]> {
    const [packing, tags, rules, featureSets] = await gpu.scope(() => {
      const { states, packing } = encode(sentences);
      const lemmaRules = rank('lemmaRules', states, LEMMA_RULES_TRIED);
      return Promise.all([packing, rank('tags', states, top), lemmaRules, rank('featureSets', states, 1)]);
    });
    return sentences.map((forms, sentence) =>
      forms.map((form, step) => {
        const row = packing.row(sentence, step);
        const ranking: ScoredTag[] = [];
        for (let at = row * tags.count; ranking.length < tags.count; at++) {
          ranking.push({ tag: lexicon.tags.keys[tags.ids[at]!]!, score: tags.scores[at]! });
        }
        const { tag, score } = ranking[0]!;
        const word: TaggedWord = { tag, score };
        if (rules.count > 0) word.lemma = lemmaOf(form, tag, rules.ids, row * rules.count, (row + 1) * rules.count);
        const features = featureSets.count > 0 ? lexicon.featureSets.keys[featureSets.ids[row]!]! : '_';
        if (features !== '_') word.features = features;
        return { word, ranking };
      }),
    );
  }

  async function analyseAll(sentences: readonly (readonly string[])[], top: number, signal?: AbortSignal) {
    const analyses = sentences.map((): Analysis[] => []);
    for (const batch of batchesOf(sentences)) {
      const members = batch.map((index) => sentences[index]!);
      for (const [place, analysis] of (await analyseBatch(members, top)).entries()) analyses[batch[place]!] = analysis;
      signal?.throwIfAborted();
    }
    return analyses;
  }

  return async (sentences, { top = 1, signal } = {}) => {
    signal?.throwIfAborted();
    for (const sentence of sentences) checkSentence(sentence);
    const charactersOf = (words: readonly string[]) => words.join(' ').length;
    return inPieces(signal, sentences, charactersOf, (piece) => analyseAll(piece, top, signal));
  };
}
