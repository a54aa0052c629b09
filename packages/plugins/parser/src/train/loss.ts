// The paper's loss, λ × words + (1 − λ) × arcs, over whole sentences and prefixes drawn from them.

import { add, crossEntropy, embed, embedSum, Random, type Tensor } from '@foreword/core';
import type { Vocabulary } from '@foreword/text';
import { asRows } from '../network/kernels.ts';
import type { Network } from '../network/network.ts';
import { NPD, USED } from '../network/network.ts';
import { chunkChoice, slotChoice } from '../network/pairs.ts';
import type { Utterance } from '../text/phrases.ts';
import type { Tree } from '../text/treebank.ts';
import type { TrainingData } from './data.ts';

export interface LossOptions {
  lambda: number;
  dropout: number;
  prefixes: number;
  hidingRates: Float32Array;
}

/** The share of prefixes that end inside a chunk. */
const BROKEN_OFF = 0.12;
const FIXED_PREFIX_SEED = 5;

/** An utterance, with the heads and head words of its whole sentence. */
interface Sample extends Utterance {
  heads: readonly number[];
  headWordAt(chunk: number): string;
}

function drawSamples(data: TrainingData, tree: Tree, prefixes: number, random: Random): Sample[] {
  const phrases = data.phrasesOf(tree);
  const gold = { heads: tree.heads, headWordAt: (chunk: number) => phrases[chunk]!.headWord };
  const samples: Sample[] = [{ ...gold, phrases, complete: true }];
  // Each prefix of the corpus is as likely as any other.
  for (let left = (prefixes * (phrases.length - 1)) / data.meanPrefixes; random.float() < left; left--) {
    const last = random.integer(phrases.length - 1);
    const share = random.float() < BROKEN_OFF ? random.float() : 1;
    samples.push({
      ...gold,
      phrases: [...phrases.slice(0, last), data.lastPhrase(tree, last, share)],
      complete: false,
    });
  }
  return samples;
}

/** The right choice of a chunk, unless its arc is not one that the parser can draw. */
function rightChoice({ phrases: { length }, heads, complete }: Sample, chunk: number): number | undefined {
  const head = heads[chunk]!;
  if (head === -1 && complete) return slotChoice(length, chunk, chunk);
  if (head <= chunk) return undefined;
  return head < length ? chunkChoice(chunk, head) : slotChoice(length, chunk, heads.lastIndexOf(head, length - 1));
}

/** The sum of the rows' losses, each times `weight`, as a tensor [1]. A row without a target has none. */
function weightedLoss(logits: Tensor, targets: readonly (number | undefined)[], weight: number): Tensor {
  const weights = Float32Array.from(targets, (target) => (target === undefined ? 0 : weight));
  const losses = crossEntropy(
    logits,
    Uint32Array.from(targets, (target) => target ?? 0),
    { weights },
  );
  return embedSum(losses, Uint32Array.from(targets.keys()), new Uint32Array(targets.length), 1);
}

/** With a `fixedSeed`, a sentence has the same prefixes in every epoch. */
export function parserLoss(
  network: Network,
  data: TrainingData,
  headWords: Vocabulary,
  options: LossOptions,
  fixedSeed?: number,
) {
  const { lambda, dropout, prefixes, hidingRates } = options;
  const places = new Map(fixedSeed === undefined ? [] : data.trees.map((tree, place) => [tree, place]));
  const drawerOf = (tree: Tree, random: Random) =>
    fixedSeed === undefined ? random : new Random(fixedSeed, FIXED_PREFIX_SEED, places.get(tree)!);
  return (batch: readonly Tree[], random: Random): Tensor => {
    const samples = batch
      .flatMap((tree) => drawSamples(data, tree, prefixes, drawerOf(tree, random)))
      .filter(network.encoder.fits);
    const { arcs, counts, slots } = network.score(samples, { random, dropout, hidingRates });
    const choices = samples.flatMap((sample) => sample.phrases.map((_, chunk) => rightChoice(sample, chunk)));
    const arcLoss = weightedLoss(asRows(arcs, counts), choices, (1 - lambda) / choices.length);

    // Every chunk whose head is to come learns its word, though only the last of those that share one owns a slot.
    const [uses, rows, words]: [number[], number[], number[]] = [[], [], []];
    for (const { phrases, heads, complete, headWordAt } of samples) {
      for (const [chunk, head] of complete ? [] : heads.slice(0, phrases.length).entries()) {
        const isOpen = head >= phrases.length;
        if (isOpen) rows.push(uses.length);
        if (isOpen) words.push(headWords.id(headWordAt(head)));
        uses.push(isOpen && heads.lastIndexOf(head, phrases.length - 1) === chunk ? USED : NPD);
      }
    }
    if (!slots || rows.length === 0) return arcLoss;
    const weight = lambda / uses.length;
    const wordLoss = weightedLoss(network.words(embed(slots.states, new Uint32Array(rows))), words, weight);
    return add(arcLoss, add(weightedLoss(slots.use, uses, weight), wordLoss));
  };
}
