// The tagger's side of the contract: raw text in, tagged tokens out.

import {
  type Input,
  ModelError,
  type PredictOptions,
  type Predictor,
  type Result,
  refuseLongInput,
  type Stream,
  streamOf,
} from '@foreword/core';
import {
  baseLanguage,
  loadJapaneseTokenizer,
  matchSpans,
  type Span,
  splitSentences,
  treebankWords,
} from '@foreword/text';
import { type Analyser, type Analysis, analyser, checkSentence, type TaggedWord } from './analyse.ts';
import type { TaggerNetwork } from './network.ts';
import { bestSequences } from './sequences.ts';
import { type TagSet, tagSetOf } from './tag-sets.ts';

/** Each candidate repeats the whole input. */
const MAX_CANDIDATES = 100;

export interface TaggedToken extends Span, TaggedWord {
  startsSentence?: true;
}

export interface TaggerResult extends Result {
  tokens: TaggedToken[];
  tagSet: TagSet;
}

export interface Tagger extends Predictor {
  /** Every tag that it can give. */
  readonly tags: readonly string[];
  predict(inputs: readonly Input[], options?: PredictOptions): Promise<TaggerResult[]>;
  /** Tags sentences that the caller has already cut into words. */
  tagWords(sentences: readonly (readonly string[])[], options?: { signal?: AbortSignal }): Promise<TaggedWord[][]>;
}

/** For a predictor that came from `loadDependency`. */
export function asTagger(predictor: Predictor): Tagger {
  if (!('tagWords' in predictor)) throw new ModelError('The model is not a tagger.');
  return predictor as Tagger;
}

/** Gives a text's sentences as words, with offsets into the whole text. */
export type Segmenter = (text: string) => Span[][];

export async function loadSegmenter(language: string, tokenised: boolean): Promise<Segmenter> {
  if (tokenised) {
    return (text) => [matchSpans(text, /[^\s\p{Cc}]+/gu)];
  }
  const wordsOf =
    baseLanguage(language) === 'ja' ? await loadJapaneseTokenizer() : (text: string) => treebankWords(text, language);
  return (text) =>
    splitSentences(text, language).map(({ text: sentence, start: offset }) =>
      wordsOf(sentence).map(({ text, start, end }) => ({ text, start: start + offset, end: end + offset })),
    );
}

const formsOf = (sentence: Span[]) => sentence.map(({ text }) => text);

/** Analyses only the sentences that the call before did not have. Within a sentence a new word changes every state. */
function rememberingLast(analyse: Analyser): Analyser {
  let last = new Map<string, Analysis[]>();
  return async (sentences, options) => {
    const keyOf = (sentence: readonly string[]) => JSON.stringify([options?.top, sentence]);
    const known = last;
    const unseen = sentences.filter((sentence) => !known.has(keyOf(sentence)));
    const fresh = (await analyse(unseen, options)).values();
    const analyses = sentences.map((sentence) => known.get(keyOf(sentence)) ?? fresh.next().value!);
    last = new Map(sentences.map((sentence, index) => [keyOf(sentence), analyses[index]!]));
    return analyses;
  };
}

export function taggerPredictor(network: TaggerNetwork, segment: Segmenter): Tagger {
  const tags = network.lexicon.tags.keys;
  const tagSet = tagSetOf(tags);
  const analyseAnew = analyser(network);

  function toResult(text: string, sentences: Span[][], analyses: Analysis[], top: number): TaggerResult {
    const tokens: TaggedToken[] = [];
    for (const words of sentences) {
      for (const [step, { text, start, end }] of words.entries()) {
        const span = step === 0 ? { text, start, end, startsSentence: true as const } : { text, start, end };
        tokens.push(Object.assign(span, analyses[tokens.length]!.word));
      }
    }
    const rankings = analyses.map(({ ranking }) => ranking);
    const candidates = (tokens.length > 0 ? bestSequences(rankings, top) : []).map(({ tags, score }) => ({
      text: tokens.map((token, index) => `${token.text}/${tags[index]}`).join(' '),
      score,
    }));
    return { text, candidates, tokens, tagSet };
  }

  async function predict(analyse: Analyser, inputs: readonly Input[], options: PredictOptions = {}) {
    const top = Math.min(options.top ?? 1, MAX_CANDIDATES);
    for (const { text } of inputs) refuseLongInput(text);
    const texts = inputs.map(({ text }) => ({ text, sentences: segment(text) }));
    const all = texts.flatMap(({ sentences }) => sentences.map(formsOf));
    const analyses = (await analyse(all, { top, signal: options.signal })).values();
    return texts.map(({ text, sentences }) => {
      const own = sentences.flatMap(() => analyses.next().value!);
      return toResult(text, sentences, own, top);
    });
  }

  return {
    defaultTop: 1,
    traits: {
      tagSet,
      ...(network.lexicon.lemmaRules.keys.length > 0 && { lemmas: true }),
      ...(network.lexicon.featureSets.keys.length > 0 && { features: true }),
    },
    tags,
    predict: (inputs, options) => predict(analyseAnew, inputs, options),
    async tagWords(sentences, { signal } = {}) {
      return (await analyseAnew(sentences, { signal })).map((sentence) => sentence.map(({ word }) => word));
    },
    stream(): Stream {
      const analyse = rememberingLast(analyseAnew);
      return streamOf((inputs, options) => predict(analyse, inputs, options));
    },
    prefixes(text) {
      refuseLongInput(text);
      const sentences = segment(text);
      // Refuses an overlong sentence at once, not after all its shorter prefixes.
      for (const sentence of sentences) checkSentence(formsOf(sentence));
      const allButLast = sentences.flat().slice(0, -1);
      return [...allButLast.map(({ end }) => text.slice(0, end)), text];
    },
    dispose: () => network.parameters.dispose(),
  };
}
