// Tunes the weights: it translates the dev data, pools the n-best lists, and refits from the best round's weights.

import { type Metric, sumStatistics } from '@foreword/text';
import { type Host, yieldToEventLoop } from '../data/pace.ts';
import { bestDerivations } from '../decode/nbest.ts';
import type { WordGraph } from '../decode/search.ts';
import type { Slot } from '../decode/source.ts';
import { type FeatureScores, named, toVector } from '../features.ts';
import { writeDerivation } from '../results.ts';
import type { Translator } from '../translator.ts';
import { optimise, type Scored } from './optimise.ts';

const LIST_LENGTH = 30;

export interface DevLine {
  slots: Slot[];
  references: string[];
}

export interface Tuned {
  weights: FeatureScores;
  score: number;
  /** Whether the time limit ended it. */
  cutShort: boolean;
}

export async function tune(
  host: Host,
  translator: Translator,
  dev: readonly DevLine[],
  { metric, rounds, deadline }: { metric: Metric; rounds: number; deadline: number },
): Promise<Tuned> {
  // One text may come from several derivations, and which of them is best changes with the weights.
  const lines = dev.map((line) => ({ ...line, pool: new Map<string, Scored[]>() }));
  function addToPool(graph: WordGraph, { slots, references, pool }: (typeof lines)[number], count: number) {
    return bestDerivations(graph, translator.table, count).map((derivation) => {
      const text = writeDerivation(translator, derivation, slots).text.normalize('NFC');
      const features = translator.featuresOf(derivation);
      const known = pool.get(text) ?? [];
      const statistics = known[0]?.statistics ?? metric.statistics(text, references);
      const isKnown = known.some((other) =>
        other.features.every((value, at) => Math.abs(value - features[at]!) < 1e-4),
      );
      if (!isKnown) pool.set(text, [...known, { features, statistics }]);
      return statistics;
    })[0]!;
  }

  let best = { weights: translator.settings.weights, score: Number.NEGATIVE_INFINITY };
  for (let round = 0; ; round++) {
    const stage = round === 0 ? 'Translating the dev data' : `Tuning, round ${round} of ${rounds}`;
    const count = round < rounds ? LIST_LENGTH : 1;
    const firsts = await translator.search(lines, (graph, line) => addToPool(graph, line, count), {
      signal: host.signal,
      onProgress: (done) => host.progress({ stage, done, total: lines.length }),
    });
    const outcome = {
      weights: named(translator.weights, translator.features),
      score: metric.score(sumStatistics(firsts)),
    };
    const when = round === 0 ? 'Before tuning' : `After round ${round} of ${rounds}`;
    host.log({ event: 'tuning', message: `${when}: dev score ${outcome.score.toFixed(2)}`, round, ...outcome });
    if (outcome.score >= best.score) best = outcome;
    if (round === rounds || performance.now() > deadline) return { ...best, cutShort: round < rounds };

    await yieldToEventLoop(host, `Tuning, round ${round + 1} of ${rounds}`);
    const lists = lines.map(({ pool }) => [...pool.values()].flat());
    translator.setWeights(
      named(optimise(lists, metric.score, toVector(best.weights), translator.features), translator.features),
    );
  }
}
