// The baselines, presets and heat maps, on German sentences in which the object decides the verb.

import { parseOptions } from '@foreword/core';
import { conformanceChecks, differencesBetween } from '@foreword/core/conformance';
import { beforeAll, describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import verb from '../src/index.ts';
import { resolveOptions } from '../src/settings.ts';
import { corpusOf } from './corpus.ts';
import { germanSentences as sentences, toyContext, trainToy } from './toy-model.ts';

const gpu = await testGpu();
const trainGerman = (options, fields = {}) =>
  trainToy(
    gpu,
    { layers: 1, minCount: 1, ...options },
    { language: 'de', train: [sentences], dev: [sentences], ...fields },
  );
const open = (model, options = {}) => verb.load(toyContext(gpu, { model, options }));
const score = (model, options = {}) => verb.evaluate(toyContext(gpu, { model, options, corpora: [sentences] }));
const inputs = [{ text: 'Sie sagt, dass wir einen Tee' }, { text: 'wenn es regnet wollen wir das lied' }];

async function predict(model, options = {}, given = inputs) {
  const predictor = await open(model, options);
  return predictor.predict(given).finally(predictor.dispose);
}

describe.each([
  ['a regression', { encoder: 'regression', learningRate: 0.5 }],
  ['a network with no attention', { views: 0, residual: true, positionShare: 0.5 }],
  ['a BiGRU with no attention', { views: 0, encoder: 'bigru', epochs: 25 }],
])('%s', (_, options) => {
  let model;
  beforeAll(async () => {
    model = await trainGerman(options);
  });

  test('learns which verb an object takes', async () => {
    const results = await predict(model);
    expect(results.map(({ candidates, attention }) => [candidates[0].text, attention])).toEqual([
      ['trinken', undefined],
      ['singen', undefined],
    ]);
  });

  const checks = conformanceChecks.filter(({ name }) => options.encoder === 'regression' || /stream equals/.test(name));
  test.each(checks)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => open(model) }));
});

test('the floor always answers the most frequent verb, with its frequency', async () => {
  const model = await trainGerman({ encoder: 'majority' });
  const [{ candidates }] = await predict(model);
  expect([candidates[0].text, Math.exp(candidates[0].score)]).toEqual(['lesen', expect.closeTo(0.5, 1)]);
  expect(await score(model)).toMatchObject({ top1_30: 50, top1_100: 50, majority: 50 });
});

test('flags win over a preset, and that over the language', () => {
  expect(resolveOptions({}, 'de')).toMatchObject({ unit: 'word', lowerCase: true, label: 'form', hiddenSize: 256 });
  const given = parseOptions(verb.options.train, { preset: 'paper-character', layers: 3 });
  expect(resolveOptions(given, 'de')).toMatchObject({ encoder: 'bigru', unit: 'character', layers: 3, verbs: 100 });
  expect(resolveOptions({ preset: 'paper-word' }, 'ja')).toMatchObject({ embeddingSize: 300, hiddenSize: 512 });
});

describe('a German network', () => {
  let model;
  beforeAll(async () => {
    model = await trainGerman({ residual: true, calibrate: false });
  });

  test('reads capitals as small letters, and only the last sentence', async () => {
    const texts = ['Wir wollen das Lied', 'WIR wollen das lied', 'Es regnet. Wir wollen das Lied'];
    const [first, ...others] = await predict(
      model,
      {},
      texts.map((text) => ({ text })),
    );
    for (const { candidates } of others) expect(candidates).toEqual(first.candidates);
    expect((await score(model, { spoken: true })).top1_100).toBe(100);
  });

  test('can be calibrated afterwards, which keeps its ranking', async () => {
    const tuned = await trainGerman({ epochs: 0 }, { init: model });
    expect(tuned.info.scores.dev_loss).toBeLessThan(model.info.scores.dev_loss);
    expect(tuned.weights.get('gru0.hiddenWeight')).toEqual(model.weights.get('gru0.hiddenWeight'));
    const ranking = async (model) => (await predict(model)).map(({ candidates }) => candidates.map(({ text }) => text));
    expect(await ranking(tuned)).toEqual(await ranking(model));
  });

  test('groups synonyms in its results', async () => {
    const [[plain], [grouped]] = [
      await predict(model),
      await predict(model, { synonyms: corpusOf(['singen;trinken']) }),
    ];
    const mass = plain.candidates.reduce((sum, { text, score }) => sum + (text === 'lesen' ? 0 : Math.exp(score)), 0);
    expect(grouped.candidates.map(({ text }) => text)).toEqual(['trinken / singen', 'lesen']);
    expect(Math.exp(grouped.candidates[0].score)).toBeCloseTo(mass, 5);
  });

  test('has a history that equals its prefixes, and draws it', async () => {
    const [result] = await predict(model, { history: true }, [{ text: 'Wir <wollen' }]);
    const [{ candidates, attention }] = await predict(model, {}, [{ text: 'Wir <' }]);
    const { best, attention: weights } = result.history[1];
    const moment = { text: '', candidates: [best], attention: [weights] };
    expect(differencesBetween(moment, { text: '', candidates: candidates.slice(0, 1), attention })).toEqual([]);
    expect(verb.formats.heatmap.format(result, 1).split('\n')).toHaveLength(3);
    expect(verb.formats.svg.format(result, 1).match(/>&#60;</g)).toHaveLength(2);
  });
});

test('a heat map shades each token by its share of the largest weight', () => {
  const tokens = [
    { text: 'a', start: 0, end: 1 },
    { text: 'b', start: 2, end: 3 },
  ];
  const result = { text: 'a b', tokens, attention: [[0.2, 0.8]], candidates: [{ text: 'v', score: Math.log(0.5) }] };
  expect(verb.formats.heatmap.format(result, 1)).toBe(
    '\x1b[38;5;16;48;5;229ma\x1b[0m \x1b[38;5;16;48;5;203mb\x1b[0m\tv 50.0%',
  );
  expect(verb.formats.svg.format(result, 1).match(/(?<=opacity=")[\d.]+/g)).toEqual(['0.250', '1.000']);
  expect(verb.formats.heatmap.format({ text: '', candidates: [] }, 1)).toBe('');
});
