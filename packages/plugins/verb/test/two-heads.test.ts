// What the starters add to the network: n-grams, two heads, shared stems and German particles.

import { Parameters, Random } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { loadJapaneseTokenizer } from '@foreword/text';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { earlierJapaneseVerbs } from '../src/examples/japanese.ts';
import { finalGermanVerb } from '../src/german/examples.ts';
import verb from '../src/index.ts';
import { verbNetwork } from '../src/model/network.ts';
import { networkSettings } from '../src/settings.ts';
import { Ngrams } from '../src/text/ngrams.ts';
import { calibrated, withNextOdds } from '../src/train/calibration.ts';
import { collect, corpusOf } from './corpus.ts';
import { germanSentences, toyContext, trainToy } from './toy-model.ts';

const gpu = await testGpu();

test('the n-grams are the most frequent runs, and each is found wherever it ends', () => {
  const sentence = fc.array(fc.nat(3), { minLength: 4, maxLength: 30 });
  const runsOf = (ids) =>
    ids.flatMap((_, last) =>
      [2, 3, 4].flatMap((n) => (n > last + 1 ? [] : { last, run: ids.slice(last + 1 - n, last + 1).join('') })),
    );
  fc.assert(
    fc.property(
      fc.array(sentence, { minLength: 12, maxLength: 40 }),
      fc.nat(60),
      fc.nat(6),
      (sentences, most, from) => {
        const counts = new Map();
        // Id 0 is an unknown token.
        for (const { run } of sentences.flatMap(runsOf))
          if (!run.includes('0')) counts.set(run, (counts.get(run) ?? 0) + 1);
        const ngrams = Ngrams.fromBytes(Ngrams.count(sentences, most).toBytes());
        const found = (ids, start = 0) => {
          const all = [];
          ngrams.find(ids, start, (id, last) => all.push({ id, last }));
          return all;
        };
        const known = [...counts.keys()].filter(
          (run) => found([...run].map(Number)).length === runsOf([...run]).length && run.length > 1,
        );
        const ranked = [...counts.values()].filter((count) => count >= 5).sort((a, b) => b - a);
        expect(ngrams.size).toBe(Math.min(most, ranked.length));
        for (const [run, count] of counts) if (count >= 5 && count > (ranked[most] ?? 0)) expect(known).toContain(run);
        expect(found(sentences[0], from)).toEqual(found(sentences[0]).filter(({ last }) => last >= from));
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

test('the heads are mixed by the gate, and then calibrated', async () => {
  const shape = { ...networkSettings.parse({ twoHeads: true, hiddenSize: 8, layers: 1 }), tokens: 2, classes: 5 };
  const parameters = new Parameters(gpu, new Random(1));
  const { heads, classify, logProbabilities } = verbNetwork(parameters, shape);
  const calibration = { scale: 0.8, otherShift: 0.5, noneShift: -1 };
  parameters.write(calibrated(calibrated(withNextOdds(await parameters.read(), 3), calibration), calibration));
  const [later, next, gate, found] = await gpu.scope(() => {
    const features = gpu.upload(
      Float32Array.from({ length: 8 }, (_, at) => 2 * Math.sin(at)),
      [1, 8],
    );
    const parts = [
      classify(heads.later(features)),
      classify(heads.next(features)),
      heads.gate(features),
      logProbabilities(features),
    ];
    return Promise.all(parts.map(async (tensor) => [...(await tensor.read())].map(Math.exp)));
  });
  parameters.dispose();
  const shares = (values) => values.map((value) => value / values.reduce((a, b) => a + b));
  const calibrate = (values) => shares(values.map((value, at) => value ** 0.8 * Math.exp([0, 0, 0, 0.5, -1][at])));
  const mixed = shares(later).map((own, at) => gate[0] * own + 3 * gate[1] * shares(next)[at]);
  expect(found).toEqual(calibrate(calibrate(mixed)).map((share) => expect.closeTo(share, 5)));
});

test.each([
  ['Ich nehme an der Konferenz teil.', 'teil'],
  ['wir stimmen dem vorschlag zu', 'zu'],
  ['Was hast du am Sonntag vor?', 'vor'],
  ['Wir haben den Antrag gelesen.', 'gelesen'],
  ['Die Pause ist um.', undefined],
  ['Das gilt nach wie vor.', undefined],
  ['Das war der beste Teil.', undefined],
  ['sie kennt den weg', undefined],
  ['sie läuft schnell weg', 'weg'],
  ['Der Weg ist lang und frei.', undefined],
  ['Die Preise sind für Brot und Milch zu hoch.', undefined],
])('with particles, %s ends in %s', (sentence, ending) => {
  expect(finalGermanVerb(sentence, { label: 'form', particles: true })?.verb).toBe(ending);
});

test("a Japanese sentence's earlier verbs leave out auxiliaries", async () => {
  const [preverb, rest] = ['姉が書いている本を翻訳して、友人に', '送った。'];
  expect(earlierJapaneseVerbs(preverb + rest, preverb.length, await loadJapaneseTokenizer())).toEqual([
    { verb: '書く', start: 2 },
    { verb: '翻訳する', start: 9 },
  ]);
});

describe('a model with all of them', async () => {
  const split = ['Ich nehme an der Sitzung teil.', 'Ich rufe nach der Sitzung an.'];
  const sentences = corpusOf([...(await collect(germanSentences)), ...Array(5).fill(split).flat()]);
  const options = { layers: 1, minCount: 1, embeddingSize: 12, residual: true, optimiser: 'muon' };
  const model = await trainToy(
    gpu,
    { ...options, twoHeads: true, ngrams: 20, shareStems: true, particles: true, nextOdds: 2 },
    { language: 'de', train: [sentences], dev: [sentences] },
  );
  const load = () => verb.load(toyContext(gpu, { model }));
  const inputs = [{ text: 'ich nehme an der Sitzung' }, { text: 'wenn es regnet wollen wir das lied' }];

  test('predicts particles and verbs, and keeps no weight that only training needs', async () => {
    const predictor = await load();
    const results = await predictor.predict(inputs).finally(predictor.dispose);
    expect(results.map(({ candidates }) => candidates[0].text)).toEqual(['teil', 'singen']);
    expect([...model.weights.keys()].filter((name) => /stems|clause|nextToken/.test(name))).toEqual([]);
  });

  test("is scored on particles too, but not in the paper's way", async () => {
    const count = async (given) =>
      (await verb.evaluate(toyContext(gpu, { model, options: given, corpora: [sentences] }))).count;
    expect([await count({}), await count({ verbs: 3 })]).toEqual([22, 12]);
  });

  test.each(conformanceChecks.filter(({ name }) => /stream equals|leak/.test(name)))('conforms: $name', ({ run }) =>
    run({ gpu, inputs, load }),
  );
});
