// The verb plugin's side of the contract: text in, ranked verbs out.

import {
  type Candidate,
  DEFAULT_TOP,
  InputError,
  type Predictor,
  type Result,
  refuseLongInput,
  type Stream,
  softmaxInPlace,
  streamOf,
} from '@foreword/core';
import type { Token } from '@foreword/text';
import type { IncrementalScorer } from './model/incremental.ts';
import type { VerbModel } from './model/open.ts';
import { bestIndices, type Scored } from './model/scoring.ts';
import type { Stop } from './model/stopping.ts';
import { groupSynonyms, type SynonymSets } from './text/synonyms.ts';
import { lastSentenceStart } from './text/tokens.ts';

/** Far above any real sentence. */
export const MAX_SENTENCE_TOKENS = 2000;
/** A group's text names its likeliest members; its `tokens` list them all. */
const NAMES_IN_GROUP = 3;

/** The sentence's tokens, with offsets into the whole text. */
function sentenceTokens({ tokenize, language }: VerbModel, text: string): Token[] {
  const offset = lastSentenceStart(text, language);
  const sentence = text.slice(offset);
  refuseLongInput(sentence, 'sentence');
  const tokens = tokenize(sentence);
  if (tokens.length > MAX_SENTENCE_TOKENS) {
    throw new InputError(`The sentence has ${tokens.length} tokens; the limit is ${MAX_SENTENCE_TOKENS}.`);
  }
  return offset === 0
    ? tokens
    : tokens.map((token) => ({ ...token, start: token.start + offset, end: token.end + offset }));
}

/** The vector `a` of equation 4: the mean over the views of each one's softmax along the sentence. */
function attentionWeights(scores: Float32Array, views: number): number[] {
  const weights = new Array<number>(scores.length / views).fill(0);
  for (let view = 0; view < views; view++) {
    const shares = softmaxInPlace(weights.map((_, step) => scores[step * views + view]!));
    for (const [step, share] of shares.entries()) weights[step]! += share / views;
  }
  return weights;
}

/** With `synonymSets`, each candidate is a group of synonyms. */
export function verbPredictor(model: VerbModel, stop?: Stop, synonymSets?: SynonymSets): Predictor {
  const { classifier, lexicon } = model;
  const scorers = new Set<IncrementalScorer>();

  function rank(logProbabilities: Float32Array, top: number): Candidate[] {
    const candidate = (verb: number) => ({ text: lexicon.verbs[verb]!, score: logProbabilities[verb]! });
    if (!synonymSets) return bestIndices(logProbabilities, lexicon.verbs.length, top).map(candidate);
    return groupSynonyms(logProbabilities, synonymSets)
      .slice(0, top)
      .map(({ members, score }) => {
        const tokens = members.map(candidate);
        return {
          text: tokens
            .slice(0, NAMES_IN_GROUP)
            .map(({ text }) => text)
            .join(' / '),
          score,
          tokens,
        };
      });
  }

  /** The rule vouches for one verb, and with synonyms the best group need not hold it. */
  function holds(best: Candidate | undefined, verb: number | undefined): boolean {
    if (!best || verb === undefined) return false;
    return (best.tokens ?? [best]).some(({ text }) => text === lexicon.verbs[verb]);
  }

  function toResult(text: string, tokens: Token[], scored: Scored | undefined, top = DEFAULT_TOP): Result {
    if (!scored) return { text, candidates: [] };
    const { logProbabilities, attentionScores } = scored;
    const candidates = rank(logProbabilities, top);
    return {
      text,
      candidates,
      ...(stop && { commits: holds(candidates[0], stop(tokens, logProbabilities)) }),
      other: Math.exp(logProbabilities[lexicon.other]!),
      none: Math.exp(logProbabilities[lexicon.none]!),
      tokens: tokens.map(({ text, start, end }) => ({ text, start, end })),
      ...(attentionScores.length > 0 && {
        attention: [attentionWeights(attentionScores, attentionScores.length / tokens.length)],
      }),
    };
  }

  const predict: Predictor['predict'] = async (inputs, { top, signal } = {}) => {
    signal?.throwIfAborted();
    const sentences = inputs.map(({ text }) => ({ text, tokens: sentenceTokens(model, text) }));
    const sequences = sentences.flatMap(({ tokens }) => (tokens.length > 0 ? [classifier.encode(tokens)] : []));
    const scored = (await classifier.score(sequences, signal)).values();
    return sentences.map(({ text, tokens }) =>
      toResult(text, tokens, tokens.length > 0 ? scored.next().value : undefined, top),
    );
  };

  function stream(): Stream {
    const scorer = classifier.incremental?.();
    if (!scorer) return streamOf(predict);
    scorers.add(scorer);
    return {
      async update({ text }, { top, signal } = {}) {
        signal?.throwIfAborted();
        if (!scorers.has(scorer)) throw new Error('The stream was used after it was disposed of');
        const tokens = sentenceTokens(model, text);
        const scored = tokens.length > 0 ? await scorer.score(classifier.encode(tokens)) : undefined;
        signal?.throwIfAborted();
        return toResult(text, tokens, scored, top);
      },
      dispose() {
        scorers.delete(scorer);
        scorer.dispose();
      },
    };
  }

  return {
    predict,
    stream,
    prefixes(text) {
      // Refuses an overlong sentence at once, not after all its shorter prefixes.
      sentenceTokens(model, text);
      const allButLast = model.tokenize(text).slice(0, -1);
      return [...allButLast.map(({ end }) => text.slice(0, end)), text];
    },
    dispose() {
      for (const scorer of scorers) scorer.dispose();
      scorers.clear();
      classifier.dispose();
    },
  };
}
