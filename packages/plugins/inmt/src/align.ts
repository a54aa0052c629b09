// Word alignment by the decoder's cross-attention, and the choice of the layers that give it best.

import { type InferenceTransformer, Random } from '@foreword/core';
import type { Link } from '@foreword/translation';
import type { Attention } from './decode/scorer.ts';
import type { Scoring } from './decode/scoring.ts';
import { type Task, Workspace } from './decode/workspace.ts';
import { type ModelSettings, type Specification, sourceIds } from './settings.ts';

export type Alignment = NonNullable<ModelSettings['alignment']>;
type Range = { start: number; end: number };

/** Smaller weights are left out of a word's links. */
const LEAST_WEIGHT = 0.02;
const PROBES = 8;
const PROBE_ITEMS = 6;
const NAMES = ['Maria', 'Tom', 'Toronto', 'Paul', 'Boston', 'Anna'];
/** The best layer at the other step is used too if its score is at least this share of the best one's. */
const RUNNER_UP = 0.6;

/** For each subword, the words that it overlaps. One that is only a space belongs to the next word. */
function wordsUnder(subwords: readonly Range[], words: readonly Range[]): number[][] {
  let first = 0;
  return subwords.map(({ start, end }) => {
    while (first < words.length - 1 && words[first]!.end <= start) first++;
    const own = words.length > 0 ? [first] : [];
    while ((words[own.at(-1)! + 1]?.start ?? end) < end) own.push(own.at(-1)! + 1);
    return own;
  });
}

// These two run for every pair of words in every translation, and iterators would take most of their time.

/** Adds each source subword's attention, from `first` on, in equal parts to the weights of its words. */
function spreadOverWords(attention: ArrayLike<number>, first: number, words: number[][], weights: Float64Array): void {
  for (let at = 0; at < words.length; at++) {
    const own = words[at]!;
    for (let part = 0; part < own.length; part++) weights[own[part]!]! += attention[first + at]! / own.length;
  }
}

function strongLinks(weights: Float64Array): Link[] {
  let total = 0;
  let most = 0;
  for (let i = 0; i < weights.length; i++) {
    total += weights[i]!;
    most = Math.max(most, weights[i]!);
  }
  const least = Math.min(LEAST_WEIGHT * total, most);
  const links: Link[] = [];
  for (let i = 0; i < weights.length; i++)
    if (weights[i]! > 0 && weights[i]! >= least) links.push([i, weights[i]! / total]);
  return links;
}

/** Each side has its subwords and its words. The task's prefix and the end token draw attention, but are no words. */
export function linksOf(
  { alignment, sourcePrefixIds }: Specification & { alignment: Alignment },
  attention: readonly Attention[],
  source: Record<'subwords' | 'words', readonly Range[]>,
  target: Record<'subwords' | 'words', readonly Range[]>,
): Link[][] {
  const sourceWords = wordsUnder(source.subwords, source.words);
  const weights = target.words.map(() => new Float64Array(source.words.length));
  for (const [subword, words] of wordsUnder(target.subwords, target.words).entries()) {
    for (const [layer, { step }] of alignment.entries()) {
      const row = attention[layer]![step][subword]!;
      for (const j of words) spreadOverWords(row, sourcePrefixIds.length, sourceWords, weights[j]!);
    }
  }
  return weights.map(strongLinks);
}

/**
 * Needs no gold links and no text in the model's languages: every translator copies a list of names and numbers, so
 * the right links are known. A layer scores by the attention that follows them, and by how nearly one-to-one it is.
 */
export async function chooseAlignment(
  specification: Specification,
  transformer: InferenceTransformer,
  scoring: Scoring,
): Promise<Alignment> {
  const { source, target, sourcePrefixIds, network, targetPositions } = specification;
  const layers = Array.from({ length: network.decoderLayers }, (_, layer) => layer);
  const choices = (['predicts', 'reads'] as const).flatMap((step) =>
    layers.map((layer) => ({ layer, step, score: 0 })),
  );
  const random = new Random(1);

  function* probe(): Task<void> {
    const names = random.shuffle(
      NAMES.filter((name) => source.unknownSpans(name).length + target.unknownSpans(name).length === 0),
    );
    const numbers = random.shuffle(Array.from({ length: 90 }, (_, i) => String(10 + i)));
    const text = `${Array.from({ length: PROBE_ITEMS }, (_, i) => (i % 2 === 1 && names.pop()) || numbers.pop()).join(', ')}.`;
    const [read, written] = [source.tokenise(text), target.tokenise(text)];
    const ids = sourceIds(specification, text);
    if (ids.length > network.maxPositions || written.length >= targetPositions) return;
    const attention = yield* scoring.scorerFor(ids).attention(written.map(({ id }) => id));
    for (const choice of choices) {
      const rows = attention[choice.layer]![choice.step].map((row) => [...row.subarray(sourcePrefixIds.length, -1)]);
      const shares = rows.map((row) => row.map((weight) => weight / (row.reduce((a, b) => a + b, 0) || 1)));
      const columns = read.map((_, i) => shares.reduce((sum, row) => sum + row[i]!, 0) || 1);
      let [right, oneToOne] = [0, 0];
      for (const [j, { start, end, text: spelling }] of written.entries()) {
        for (const [i, own] of read.entries()) {
          if (own.start < end && start < own.end && /\w/.test(spelling)) right += rows[j]![i]!;
          oneToOne += shares[j]![i]! ** 2 / columns[i]!;
        }
      }
      choice.score += right * oneToOne;
    }
  }

  const workspace = new Workspace(transformer, layers);
  try {
    await workspace.run(Array.from({ length: PROBES }, probe));
  } finally {
    workspace.dispose();
  }
  choices.sort((a, b) => b.score - a.score);
  const best = choices[0]!;
  const other = choices.find(({ step }) => step !== best.step)!;
  return (other.score > RUNNER_UP * best.score ? [best, other] : [best]).map(({ layer, step }) => ({ layer, step }));
}
