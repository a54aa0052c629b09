// Trains tag heads along with the network.

import {
  add,
  crossEntropy,
  decodeWeights,
  embed,
  embedSum,
  encodeWeights,
  type Gpu,
  Parameters,
  Random,
  type Tensor,
  topK,
} from '@foreword/core';
import { readSpecification, type Specification } from '../../settings.ts';
import type { Encoded, Heads } from '../../train/objective.ts';
import type { TrainOptions } from '../../train/options.ts';
import type { TaggedPair } from '../labels.ts';
import { HEADS_FILE, isHeadWeight, nextTagHead, ownTagHead, startsOf } from './network.ts';

/** The share of targets that are read only in part, as the next word of a suggestion is before the rest is known. */
const BROKEN_OFF = 0.1;
/** New heads need this much, however gently the network is fine-tuned. */
const LEAST_RATE = 0.003;
const HEADS_SEED = 5;

const subwordsOf = (batch: readonly Encoded[]) => batch.map(({ target }) => target.slice(0, -1));

/** `weight` times the rows' mean cross-entropy, as a tensor [1]. */
function meanLoss(logits: Tensor, tags: readonly number[], weight: number): Tensor {
  const weights = new Float32Array(tags.length).fill(weight / tags.length);
  const losses = crossEntropy(logits, Uint32Array.from(tags), { weights });
  return embedSum(losses, Uint32Array.from(tags.keys()), new Uint32Array(tags.length), 1);
}

export function trainedHeads(gpu: Gpu, { tagWeight: weight, tagsOnly }: TrainOptions, seed: number): Heads {
  const headsIn = (parameters: Parameters, { network, tags }: Specification) => ({
    own: ownTagHead(parameters, network, tags!.names.length),
    next: tagsOnly ? undefined : nextTagHead(parameters, network, tags!.names.length),
  });
  return {
    identity: { weight, tagsOnly },
    rateOf: (name, peak) => (isHeadWeight(name) ? Math.max(peak, LEAST_RATE) : peak),
    async start(model) {
      const parameters = new Parameters(gpu, new Random(seed, HEADS_SEED));
      try {
        headsIn(parameters, readSpecification(model));
        const stored = model.files.get(HEADS_FILE);
        if (stored) await parameters.writeLeadingRows(decodeWeights(stored));
        return await parameters.read();
      } finally {
        parameters.dispose();
      }
    },
    attach(parameters, specification) {
      const heads = headsIn(parameters, specification);
      return {
        loss(states, batch: readonly TaggedPair[], random) {
          const whole = subwordsOf(batch);
          const starts = startsOf(whole);
          const read = whole.map((tokens) =>
            random.float() < BROKEN_OFF ? tokens.slice(0, 1 + random.integer(tokens.length)) : tokens,
          );
          const ownTags = batch.flatMap((pair, i) => pair.tags.slice(0, read[i]!.length));
          const own = meanLoss(heads.own(states, read, starts), ownTags, weight);
          if (!heads.next) return own;
          const predicting = whole.flatMap((tokens, i) => tokens.map((_, at) => starts[i]! + at));
          const nextTags = batch.flatMap((pair) => pair.tags);
          return add(own, meanLoss(heads.next(embed(states, Uint32Array.from(predicting))), nextTags, weight));
        },
        async judge(states, batch: readonly TaggedPair[]) {
          const targets = subwordsOf(batch);
          const best = await topK(heads.own(states, targets, startsOf(targets)), 1).indices.read();
          return batch.flatMap((pair) => pair.tags).map((tag, i) => ({ kind: 'tag', isRight: best[i] === tag }));
        },
      };
    },
    stored(model) {
      const part = (isHead: boolean) => new Map([...model.weights].filter(([name]) => isHeadWeight(name) === isHead));
      const files = new Map(model.files).set(HEADS_FILE, encodeWeights(part(true), model.info.storage));
      return { ...model, weights: part(false), files };
    },
  };
}
