// Changes a batch's pairs anew at every step, so that no made-up name or cut sentence can be learnt by heart.

import type { Random } from '@foreword/core';
import type { SentencePair } from '@foreword/text';
import type { Specification } from '../settings.ts';
import { Augmentations } from './copying.ts';
import { fits } from './data.ts';
import type { Encoded, Example, Objective } from './objective.ts';
import type { TrainOptions } from './options.ts';
import { Speech } from './speech.ts';

/** Another plugin's own change to the pairs that a translator is trained on. */
export interface Rewording {
  /** Signs that it adds, for a new model to have subwords for. */
  symbols: readonly string[];
  /** Plain data for its settings. Resuming checks it. */
  identity: unknown;
  /** May give the pair itself. All its randomness comes from `random`. */
  reword(pair: SentencePair, random: Random): SentencePair;
}

/** The share of other pairs that get noise, as a part of the copy rate. */
const NOISE_SHARE = 0.15;

export function augmenter(
  objective: Objective,
  specification: Specification,
  { copyRate, joinRate, spokenRate }: TrainOptions,
  rewording?: Rewording,
): (batch: readonly Example[], random: Random) => Encoded[] {
  const { source, target, sourcePrefixIds } = specification;
  const augmentations = new Augmentations(specification);
  const speech = new Speech(specification);

  return (batch, random) => {
    const happens = (rate: number) => rate > 0 && random.float() < rate;
    const groups: { pair: SentencePair; plain: SentencePair; examples: Example[] }[] = [];
    for (const example of batch) {
      const plain: SentencePair = [
        source.decode(example.source.slice(sourcePrefixIds.length)),
        target.decode(example.target),
      ];
      const isChanged = random.float() < copyRate * (example.copies ? 1 : NOISE_SHARE);
      const pair = isChanged ? augmentations[example.copies ? 'swapShared' : 'addNoise'](plain, random) : plain;
      const last = groups.at(-1);
      const joined = last && happens(joinRate) ? speech.joined(last.pair, pair) : undefined;
      if (last && joined) Object.assign(last, { pair: joined, examples: [...last.examples, example] });
      else groups.push({ pair, plain, examples: [example] });
    }
    return groups.flatMap(({ pair, plain, examples }): Encoded[] => {
      const reworded = rewording?.reword(pair, random) ?? pair;
      const changed = happens(spokenRate) ? speech.spoken(reworded, random) : reworded;
      if (changed === plain) return examples;
      const encoded = objective.reworded(specification, changed, examples[0]!);
      return fits(specification, encoded) ? [encoded] : examples;
    });
  };
}
