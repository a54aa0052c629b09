// Glossaries and memories with the starter translators.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testGpu } from '../../core/test/gpu.ts';
import { Glossary, load, Memory } from '../src/node/index.ts';

const gpu = await testGpu();
const TERMS = {
  voiture: 'automobile',
  chien: 'hound',
  maison: 'cottage',
  coche: 'automobile',
  Auto: 'automobile',
  Pierre: 'Pierre',
};
const glossary = new Glossary(Object.entries(TERMS).map(([source, target]) => ({ source, targets: [target] })));
const textOf = ({ candidates }) => candidates[0].text;

test.each([
  ['inmt-fr-en', 'Il a acheté une voiture.', 'He bought an automobile.'],
  [
    'inmt-fr-en',
    'Les chiens sont dans la <b>maison</b>.',
    expect.stringMatching(/ounds are in the <b>cottage<\/b>\.$/),
  ],
  ['inmt-fr-en', 'Ma voiture est rouge.', 'My automobile is red.'],
  ['smt-es-en', 'Tengo un coche.', 'I have an automobile.'],
  ['inmt-fr-en-ccg', 'Ma voiture est rouge.', 'My automobile is red.'],
  ['smt-es-en', 'Mi coche es rojo.', 'My automobile is red.'],
  ['simul-de-en', 'Mein Auto ist rot.', 'My automobile is red.'],
])('%s uses the terms in %s', async (name, text, expected) => {
  const model = await load(name, { gpu, glossary });
  expect((await model.predict([{ text }])).map(textOf)).toEqual([expected]);
  model.dispose();
});

test('similar sentences steer the model, from the very next one', async () => {
  const model = await load('inmt-fr-en', { gpu });
  const stream = model.stream();
  const input = { text: 'Le film était très bon hier.' };
  expect(textOf(await stream.update(input))).toContain('very good');
  stream.remember('Le film était très bon.', 'The picture was really great.');
  const result = await stream.update(input);
  expect([textOf(result), result.memory]).toEqual([expect.stringContaining('picture was really great'), 'similar']);
  model.dispose();
});

test('with both, a stream gives what a batch gives, keeps what was typed, and completes with the terms', async () => {
  const memory = new Memory([
    ['Il a vendu son vélo hier.', 'Yesterday he sold his bike.'],
    ['Elle dort dans le jardin.', 'She is asleep in the garden.'],
  ]);
  const model = await load('inmt-fr-en', { gpu, glossary, memory });
  const texts = { 'Il a vendu sa voiture hier.': 'automobile', 'Elle dort dans la maison.': 'cottage' };
  const starts = fc
    .tuple(fc.constantFrom('Well, he', 'She has just', 'Yesterday, Tom'), fc.nat(14))
    .map(([own, length]) => own.slice(0, length));
  const inputs = fc.sample(fc.record({ text: fc.constantFrom(...Object.keys(texts)), prefix: starts }), {
    seed: 1,
    numRuns: 12,
  });
  const stream = model.stream();
  for (const [i, result] of (await model.predict(inputs)).entries()) {
    expect(textOf(await stream.update(inputs[i]))).toBe(textOf(result));
    expect(textOf(result)).toMatch(new RegExp(`^${inputs[i].prefix}.*${texts[inputs[i].text]}`, 'i'));
  }
  model.dispose();
  expect(gpu.liveBytes).toBe(0);
});
