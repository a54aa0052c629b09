import { InputError, ModelError } from '@foreword/core';
import { conformanceChecks, differencesBetween } from '@foreword/core/conformance';
import fc from 'fast-check';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import verb from '../src/index.ts';
import { bestIndices } from '../src/model/scoring.ts';
import { corpusOf } from './corpus.ts';
import { toyContext, toySentences, trainToy } from './toy-model.ts';

const gpu = await testGpu();
const open = (model) => verb.load(toyContext(gpu, { model }));
const inputs = [{ text: '母は本を' }, { text: '弟が毎朝水を' }, { text: '友人が英語を' }];

describe.each([
  ['gru', 'character'],
  ['gru', 'word'],
  ['bigru', 'character'],
  ['bigru', 'word'],
])('%s by %s', (encoder, unit) => {
  let model;
  beforeAll(async () => {
    model = await trainToy(gpu, { encoder, unit });
  });

  test('learns which verb an object takes', async () => {
    const predictor = await open(model);
    const results = await predictor.predict([...inputs, { text: '母は元気である。' }], { top: 10 });
    predictor.dispose();
    expect(results.slice(0, 3).map(({ candidates }) => candidates[0].text)).toEqual(['読む', '飲む', '勉強する']);
    expect(results[3].none).toBeGreaterThan(0.5);
    for (const { candidates, other, none, attention } of results) {
      expect(candidates.reduce((sum, { score }) => sum + Math.exp(score), other + none)).toBeCloseTo(1, 4);
      expect(attention[0].reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 4);
    }
  });

  test('is scored on raw sentences', async () => {
    const metrics = await verb.evaluate(toyContext(gpu, { model, corpora: [corpusOf(toySentences)] }));
    expect(metrics).toMatchObject({ top1_100: 100, count: 20, coverage: 100, majority: 25 });
    expect(metrics.top1_30).toBeLessThan(50);
  });

  test.each(conformanceChecks)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => open(model) }));
});

describe('the left-to-right model', () => {
  let model;
  let predictor;
  beforeAll(async () => {
    model = await trainToy(gpu);
    predictor = await open(model);
    return () => predictor.dispose();
  });

  test('a stream equals a batch after any edits', async () => {
    const edit = fc.record({
      cut: fc.nat(30),
      add: fc.string({ unit: fc.constantFrom(...'母は本を水。 𠮷'), maxLength: 4 }),
    });
    const property = fc.asyncProperty(fc.array(edit, { maxLength: 40, size: 'max' }), async (edits) => {
      const stream = predictor.stream();
      let text = '';
      for (const { cut, add } of edits) {
        text = [...text].slice(0, cut).join('') + add;
        expect(differencesBetween(await stream.update({ text }), (await predictor.predict([{ text }]))[0])).toEqual([]);
      }
      stream.dispose();
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test('a new token costs the same dispatches however long the sentence is', async () => {
    const stream = predictor.stream();
    const run = vi.spyOn(gpu, 'run');
    const costAfter = async (text) => {
      await stream.update({ text });
      run.mockClear();
      await stream.update({ text: `${text}を` });
      return run.mock.calls.length;
    };
    await costAfter('本');
    expect(await costAfter('本'.repeat(200))).toBe(await costAfter('水'));
    run.mockRestore();
    stream.dispose();
  });

  test('only the last sentence counts, and its tokens slice the whole text', async () => {
    const text = '母は水を飲んだ。𠮷田さんは本を';
    const [both, last] = await predictor.predict([{ text }, { text: '𠮷田さんは本を' }]);
    expect(both.candidates).toEqual(last.candidates);
    expect(both.tokens.map(({ start, end }) => text.slice(start, end))).toEqual([...'𠮷田さんは本を']);
  });

  test('a history keeps its weights under their tokens after a stop inside a quotation', async () => {
    const withHistory = await verb.load(toyContext(gpu, { model, options: { history: true } }));
    const [{ history }] = await withHistory.predict([{ text: '読む。母は「水。本」と' }]).finally(withHistory.dispose);
    expect(history.map(({ attention }) => attention.length)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(history[5].attention).toEqual([0, 0, 0, 0, 0, expect.closeTo(1)]);
  });

  test('spaces and decomposed kana change nothing', async () => {
    const [clean, typed] = await predictor.predict([
      { text: '友人が本を' },
      { text: '友人が\u3000 本を'.normalize('NFD') },
    ]);
    expect(typed.candidates).toEqual(clean.candidates);
  });

  test('an overlong sentence is refused, not cut', async () => {
    const text = '雨が降り、'.repeat(4000);
    await expect(predictor.predict([{ text }])).rejects.toThrow(InputError);
    expect(() => predictor.prefixes(text)).toThrow('20000 tokens; the limit is 2000');
  });

  test('the same seed gives the same weights, and another seed does not', async () => {
    expect((await trainToy(gpu)).weights).toEqual(model.weights);
    expect((await trainToy(gpu, {}, { seed: 2 })).weights).not.toEqual(model.weights);
  });

  test('fine-tuning starts from the model and keeps its shape', async () => {
    const init = model;
    await expect(trainToy(gpu, { hiddenSize: 8 }, { init })).rejects.toThrow('hiddenSize 16, which cannot be changed');
    const tuned = await trainToy(gpu, { epochs: 1, learningRate: 1e-5 }, { init, language: 'ja-JP' });
    expect(tuned.info.settings).toEqual(model.info.settings);
    expect(tuned.info.scores.dev_loss).toBeCloseTo(model.info.scores.dev_loss, 1);
  });

  test('an unknown architecture is refused', async () => {
    await expect(open({ ...model, info: { ...model.info, architecture: 'verb-gru.v9' } })).rejects.toThrow(ModelError);
  });
});

test('a language written with spaces trains from extracted lines, holding out its own dev data', async () => {
  const lines = ['Ich habe das Buch \tgelesen', 'Wir haben den Tee \tgetrunken', 'Sie hat das Lied \tgesungen'];
  const fields = { language: 'de', train: [corpusOf([...lines, ...lines, ...lines])], dev: [] };
  const predictor = await open(await trainToy(gpu, { unit: 'word' }, fields));
  const [{ candidates, tokens }] = await predictor.predict([{ text: 'Wir haben den Tee' }]);
  predictor.dispose();
  expect(candidates[0].text).toBe('getrunken');
  expect(tokens.map(({ text }) => text)).toEqual(['Wir', 'haben', 'den', 'Tee']);
});

test('a corpus without a final verb is refused', async () => {
  await expect(trainToy(gpu, {}, { train: [corpusOf(['母は元気である。'])] })).rejects.toThrow('ends in a verb');
});

test('bestIndices agrees with a stable sort', () => {
  const property = fc.property(fc.array(fc.integer({ min: -5, max: 5 })), fc.nat(12), (values, top) => {
    const sorted = [...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, top);
    expect(bestIndices(Float32Array.from(values), values.length, top)).toEqual(sorted);
  });
  fc.assert(property, { seed: 1 });
});
