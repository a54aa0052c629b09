// The network. A BiGRU reads each word's characters; with the embeddings of the word and its affixes,
// that feeds a BiGRU over the sentence, whose states feed one linear layer for each output.

import {
  add,
  dropout,
  embed,
  embeddingLayer,
  embedSum,
  gruLayer,
  layerNormLayer,
  linearLayer,
  Packing,
  type Parameters,
  type Random,
  type Tensor,
} from '@foreword/core';
import { memoised, Vocabulary } from '@foreword/text';
import { type Lexicon, OUTPUTS, type Output } from './lexicon.ts';
import type { ModelSettings } from './settings.ts';
import { AFFIXES_PER_WORD, spellingOf } from './spelling.ts';

/** Small, so that a row which training seldom touches says little. */
const EMBEDDING_DEVIATION = 0.1;

export interface Noise {
  random: Random;
  dropout: number;
  /** The chance that a word, by its key, is shown as unknown. */
  hidingRate(word: string): number;
  /** For each sentence, 1 if it is annotated by conventions that the model is not to follow, else 0. */
  conventions: readonly number[];
}

export interface TaggerNetwork {
  parameters: Parameters;
  lexicon: Lexicon;
  /** Sentences of at least one word -> [packing.rows, 2 * hiddenSize]. */
  encode(sentences: readonly (readonly string[])[], noise?: Noise): { states: Tensor; packing: Packing };
  /** States -> logits, for the outputs that the lexicon has. */
  outputs: Map<Output, (states: Tensor) => Tensor>;
}

export function taggerNetwork(parameters: Parameters, settings: ModelSettings, lexicon: Lexicon): TaggerNetwork {
  const { embeddingSize: size, spellingSize, hiddenSize: hidden, layers } = settings;
  const width = 2 * spellingSize;
  const table = (name: string, count: number, deviation = EMBEDDING_DEVIATION) =>
    embeddingLayer(parameters, name, { count, size, deviation });

  const words = table('words', lexicon.words.size);
  const affixes = table('affixes', lexicon.affixes.size);
  const characters = table('characters', lexicon.characters.size, 1);
  const conventions = table('conventions', 2);
  const fromWord = linearLayer(parameters, 'fromWord', { input: size, output: width });
  const fromAffixes = linearLayer(parameters, 'fromAffixes', { input: size, output: width, bias: false });
  const spellingGru = gruLayer(parameters, 'spelling', { input: size, hidden: spellingSize, directions: 2 });
  const norm = layerNormLayer(parameters, 'norm', { size: width });
  const sentenceGrus = Array.from({ length: layers }, (_, layer) =>
    gruLayer(parameters, `sentence.${layer}`, { input: layer === 0 ? width : 2 * hidden, hidden, directions: 2 }),
  );
  const outputs = new Map(
    OUTPUTS.filter((name) => lexicon[name].keys.length > 0).map((name) => [
      name,
      linearLayer(parameters, name, { input: 2 * hidden, output: lexicon[name].keys.length }),
    ]),
  );

  const idsOf = memoised((form) => {
    const spelling = spellingOf(form);
    return {
      key: spelling.word,
      word: lexicon.words.id(spelling.word),
      characters: spelling.characters.map((key) => lexicon.characters.id(key)),
      affixes: spelling.affixes.map((key) => lexicon.affixes.id(key)),
    };
  });

  /** Distinct words -> [words, width]. */
  function readSpellings(spellings: ReturnType<typeof idsOf>[]): Tensor {
    const packing = new Packing(spellings.map((spelling) => spelling.characters.length));
    const ids = packing.pack(new Uint32Array(packing.rows), (word, step) => spellings[word]!.characters[step]!);
    const states = spellingGru(characters(ids), packing);
    // Each direction has read the whole word at one of its ends.
    const ends = add(embed(states, packing.ranks), embed(states, packing.lastRows()));
    const affixIds = new Uint32Array(spellings.length * AFFIXES_PER_WORD);
    for (const [word, spelling] of spellings.entries()) affixIds.set(spelling.affixes, word * AFFIXES_PER_WORD);
    const owners = affixIds.map((_, at) => at / AFFIXES_PER_WORD);
    return add(ends, fromAffixes(embedSum(affixes.table, affixIds, owners, spellings.length)));
  }

  const encode: TaggerNetwork['encode'] = (sentences, noise) => {
    const drop = (x: Tensor) => (noise ? dropout(x, noise.dropout, noise.random.uint32()) : x);
    const packing = new Packing(sentences.map((sentence) => sentence.length));
    const places = new Map([...new Set(sentences.flat())].map((form, place) => [form, place]));
    const spellings = [...places.keys()].map(idsOf);
    const byRow = (value: (sentence: number, step: number) => number) =>
      packing.pack(new Uint32Array(packing.rows), value);

    const spellingIds = byRow((sentence, step) => places.get(sentences[sentence]![step]!)!);
    const wordIds = spellingIds.map((place) => {
      const { key, word } = spellings[place]!;
      return noise && noise.random.float() < noise.hidingRate(key) ? Vocabulary.UNKNOWN : word;
    });
    const named = add(words(wordIds), conventions(byRow((sentence) => noise?.conventions[sentence] ?? 0)));
    let states = drop(norm(add(fromWord(named), embed(readSpellings(spellings), spellingIds))));
    for (const [layer, gru] of sentenceGrus.entries()) {
      const read = drop(gru(states, packing));
      states = layer === 0 ? read : add(states, read);
    }
    return { states, packing };
  };

  return { parameters, lexicon, encode, outputs };
}
