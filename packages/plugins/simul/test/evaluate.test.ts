// `eval` and tuning. The logs in fixtures are what oracles/simuleval_scores.py gives to SimulEval.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import simul from '../src/index.ts';
import { fakeHost, filesOf, modelOf, output, PAIRS, phrasebook } from './fakes.ts';

const evaluate = (options, pairs = PAIRS, model = phrasebook) =>
  simul.evaluate(fakeHost().context(simul.options.evaluate, options, { model, corpora: filesOf(pairs) }));

const KANA = { a: '雨が', b: '今日も', c: '降る', '.': '。' };
const intoJapanese = modelOf('any', ['en', 'ja'], ({ text }) => ({
  candidates: [{ text: [...text.toLowerCase()].map((letter) => KANA[letter] ?? '').join(''), score: 0 }],
}));

test.each([
  ['wait-k', [{ policy: 'wait-k', k: 2 }]],
  ['agreement', [{ policy: 'agreement' }]],
  ['anticipate', [{}]],
  [
    'into-ja',
    [
      {},
      [
        ['a b c.', '雨が今日も降る。'],
        ['b a c.', '今日も雨だ。'],
      ],
      intoJapanese,
    ],
  ],
])("%s has SimulEval's scores", async (name, [options, ...rest]) => {
  const instances = output();
  const metrics = await evaluate({ ...options, instances }, ...rest);
  await expect(`${instances.lines.join('\n')}\n`).toMatchFileSnapshot(`fixtures/${name}.jsonl`);
  const expected = JSON.parse(readFileSync(new URL('fixtures/simuleval.json', import.meta.url), 'utf8'))[name];
  for (const key of ['bleu', 'al', 'laal', 'dal', 'ap']) expect(metrics[key], key).toBeCloseTo(expected[key], 9);
});

test('delays and flicker, counted by hand', async () => {
  const instances = output();
  const { flicker } = await evaluate({ instances }, [['Ich habe das Buch gelesen.', 'I have read the book.']]);
  expect(JSON.parse(instances.lines[0]).delays).toEqual([2, 3, 4, 4, 5]);
  // "I have bought the" loses two words when "read" takes over.
  expect(flicker).toBe(2 / 5);
});

test('the ceiling knows the verbs that the model does not', async () => {
  const [own, ceiling, spoken] = [
    await evaluate({ verbFinal: true }),
    await evaluate({ ceiling: true }),
    await evaluate({ ceiling: true, spoken: true }),
  ];
  expect(ceiling).toMatchObject({ sentences: 3, bleu: own.bleu });
  expect(ceiling.laal).toBeLessThan(own.laal - 0.5);
  expect(spoken).toEqual(ceiling);
});

test('training holds the translator, pins the verb starter, and keeps the quality asked for', async () => {
  const train = (options, fields = {}) =>
    simul.train(
      fakeHost({ phrasebook }).context(
        simul.options.train,
        { translator: 'phrasebook', ...options },
        { language: 'de-en', train: filesOf(PAIRS), dev: [], ...fields },
      ),
    );
  const [careful, quick] = [
    await train({ policy: 'wait-k', quality: 1 }),
    await train({ policy: 'wait-k', quality: 0 }),
  ];
  expect([careful, quick].map(({ info }) => info.settings.policy.k)).toEqual([5, 2]);
  expect(careful.info).toMatchObject({ languages: ['de', 'en'], dependencies: { 'verb-de': {} } });
  expect((await evaluate({}, PAIRS, careful)).laal).toBe(careful.info.scores.dev_laal);
  await expect(train({}, { language: 'fr-en' })).rejects.toThrow('The translator is for de-en, not fr-en');
});
