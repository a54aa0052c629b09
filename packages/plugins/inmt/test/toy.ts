// A toy language pair that a very small model learns in seconds, and the contexts that a host would supply.

import { parseOptions } from '@foreword/core';
import { corpusOf } from '../../verb/test/corpus.ts';
import { toyContext } from '../../verb/test/toy-model.ts';
import inmt from '../src/index.ts';

export { corpusOf };

const SUBJECTS = [
  ['Le chat', 'The cat'],
  ['Le chien', 'The dog'],
  ['Ma sœur', 'My sister'],
  ['Un enfant', 'A child'],
];
const ENDINGS = [
  ['dort.', 'sleeps.'],
  ['mange.', 'eats.'],
  ['chante bien.', 'sings well.'],
  ['arrive demain.', 'comes tomorrow.'],
];
export const toyPairs = SUBJECTS.flatMap((subject) =>
  ENDINGS.map((ending) => [0, 1].map((side) => `${subject[side]} ${ending[side]}`)),
);

export function filesOf(pairs) {
  return [0, 1].map((side) => corpusOf(pairs.map((pair) => pair[side])));
}

export const TOY_SHAPE = { width: 32, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1, subwords: 128 };

export function trainToy(gpu, options = {}, fields = {}) {
  const schedule = { epochs: 120, patience: 120, learningRate: 0.02, warmupSteps: 5, dropout: 0, copyRate: 0 };
  // At this size a step is all dispatches, and Muon has many more of them.
  const optimiser = 'adamw';
  return inmt.train(
    toyContext(gpu, {
      options: parseOptions(inmt.options.train, { ...(!fields.init && TOY_SHAPE), ...schedule, optimiser, ...options }),
      language: 'fr-en',
      train: filesOf(toyPairs),
      dev: filesOf(toyPairs.slice(0, 2)),
      seed: 1,
      checkpoints: { read: async () => undefined, write: async () => {} },
      ...fields,
    }),
  );
}

/** A model that has learnt the pairs by heart. A pair that is listed twice is twice as likely. */
export function learn(gpu, pairs) {
  return trainToy(gpu, { subwords: 200, epochs: 100, storage: 'f32' }, { train: filesOf(pairs), dev: filesOf(pairs) });
}

export function open(gpu, model, options = {}, fields = {}) {
  return inmt.load(toyContext(gpu, { model, options: parseOptions(inmt.options.load, options), ...fields }));
}

export function evaluate(gpu, model, corpora, { baseline, ...options } = {}, fields = {}) {
  return inmt.evaluate(
    toyContext(gpu, { model, baseline, corpora, options: parseOptions(inmt.options.evaluate, options), ...fields }),
  );
}

export async function best(predictor, text, prefix) {
  const [{ candidates }] = await predictor.predict([{ text, prefix }]);
  return candidates[0]?.text;
}
