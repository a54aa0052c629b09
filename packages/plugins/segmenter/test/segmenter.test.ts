// A segmenter that is trained on a toy language, through the contract and through its hook for other plugins.

import { NoSuchStarterError, parseOptions, Random, streamOf } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { lineSource } from '@foreword/text';
import { describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import segmenter, { withLastSentence } from '../src/index.ts';
import { MARK } from '../src/units.ts';

const gpu = await testGpu();
const contextOf = (schema, options, fields) => ({
  ...{ gpu, signal: new AbortController().signal, progress() {}, log() {} },
  options: parseOptions(schema, options),
  ...fields,
});

/** `heute` may end a sentence or begin one, which shows only at the word after it. */
function corpusOf(count, seed) {
  const random = new Random(seed);
  const pick = (...words) => words[random.integer(words.length)];
  const sentence = () =>
    random.float() < 0.3
      ? `Heute ${pick('liest', 'singt')} ${pick('Anna', 'Tom')}.`
      : `${pick('Anna', 'Tom')} ${pick('lacht', 'ruht')}${pick('', ' oft', ' heute')}.`;
  return lineSource('toy', Array.from({ length: count }, sentence));
}

const options = {
  embeddingSize: 8,
  hiddenSize: 16,
  layers: 1,
  lookahead: 3,
  epochs: 6,
  batchTokens: 256,
  learningRate: 0.02,
};
const checkpoints = { read: async () => undefined, async write() {} };
const data = { language: 'de', train: [corpusOf(1200, 1)], dev: [corpusOf(50, 2)], seed: 1, checkpoints };
const model = await segmenter.train(contextOf(segmenter.options.train, options, data));
const load = () => segmenter.load(contextOf(segmenter.options.load, {}, { model }));

const inputs = [{ text: 'anna lacht oft tom ruht heute liest anna' }, { text: 'Tom ruht. Anna lacht' }];
for (const { name, run } of conformanceChecks) test(name, () => run({ gpu, load, inputs }));

test('finds every end of unseen text, and waits only where it has to', async () => {
  const scores = await segmenter.evaluate(
    contextOf(segmenter.options.evaluate, {}, { model, corpora: [corpusOf(400, 3)] }),
  );
  expect(scores.f1).toBeGreaterThan(99);
  expect(scores.delay).toBeLessThan(1.5);
});

test('says where an end may be, and trusts a writer who punctuates', async () => {
  const predictor = await load();
  const long = 'tom ruht oft '.repeat(60);
  const texts = ['Anna  LACHT heute singt Tom', 'anna lacht heute', 'Ja, anna lacht tom ruht', `Ja, ${long}`];
  const [decided, open, punctuated, runOn] = await predictor.predict(texts.map((text) => ({ text })));
  predictor.dispose();
  expect(decided).toMatchObject({ ends: [11], candidates: [{ text: 'Anna  LACHT. heute singt Tom' }] });
  expect(open).toMatchObject({ ends: [], possibleEnds: [10] });
  expect(punctuated.ends).toEqual([]);
  expect(runOn.candidates[0].text).toBe(`Ja, ${'tom ruht oft. '.repeat(59)}tom ruht oft `);
});

describe('a predictor that reads the last sentence', () => {
  const predict = async (given) =>
    given.map(({ text }) => ({ text, candidates: [], tokens: [{ text, start: 0, end: text.length }] }));
  const echo = { predict, stream: () => streamOf(predict), dispose() {} };
  const hooked = (loadDependency) =>
    withLastSentence(echo, { loadDependency, log() {}, options: { findEnds: true } }, 'de');

  test('is given only that, after any length of text', async () => {
    const predictor = await hooked(load);
    const text = `${'tom ruht oft '.repeat(20_000)}anna lacht`;
    const expected = {
      text,
      candidates: [],
      tokens: [{ text: ' anna lacht', start: text.length - 11, end: text.length }],
    };
    expect(await predictor.stream().update({ text })).toEqual(expected);
    // A line of a batch has the usual limit.
    await expect(predictor.predict([{ text }])).rejects.toThrow('the limit is 100000');
    const [{ tokens }] = await predictor.predict([{ text: text.slice(-13 * 7000 - 10) }]);
    expect(tokens.map((token) => token.text)).toEqual([' anna lacht']);
    predictor.dispose();
  });

  test('goes on without a segmenter too', async () => {
    const predictor = await hooked(() => Promise.reject(new NoSuchStarterError('None')));
    const { tokens } = await predictor.stream().update({ text: 'wort '.repeat(50_000) });
    expect(tokens[0].text).toMatch(/^(wort ){150,300}$/);
  });
});

test.each([
  ['もちろん,行きます', 1],
  ['その後,2008年に', 1],
  ['1,500円と2.5キロ', 0],
  ['z.B. am 3. Mai, 1,5 km', 1],
])('the marks of %s', (text, count) => expect(text.match(MARK) ?? []).toHaveLength(count));
