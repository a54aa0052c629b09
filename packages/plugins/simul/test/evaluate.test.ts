// `eval`, `compare-policies` and tuning. The logs in fixtures are what oracles/simuleval_scores.py gives to SimulEval.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gapClosed, lagAt } from '../src/evaluate/curves.ts';
import simul from '../src/index.ts';
import { corpusOf, fakeHost, modelOf, output, phrasebook, run } from './fakes.ts';

const PAIRS = [
  ['Ich habe das Buch heute hier gelesen.', 'I have read the book here today.'],
  ['Wir haben ein Brot gekauft.', 'We have bought a bread.'],
  ['Er hat heute hier das Ding gegessen.', 'He has eaten the thing.'],
  ['Es regnet. Er hat ein Buch.', 'It is raining  again in Köln, and he has a book.'],
  ['', 'Nothing was said.'],
  ['Ja.', 'Yes.'],
];
const filesOf = (pairs) => [0, 1].map((side) => corpusOf(pairs.map((pair) => pair[side])));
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

test('the gap is measured between curves at one quality', () => {
  const curve = (series, ...points) => points.map(([laal, bleu]) => ({ series, laal, bleu }));
  const points = [
    ...curve('wait-k', [2, 10], [6, 30]),
    ...curve('agreement', [3, 10], [4, 5], [5, 30]),
    ...curve('ceiling', [1, 10], [3, 30]),
  ];
  expect([5, 20, 31].map((bleu) => lagAt(points.slice(2, 5), bleu))).toEqual([3, 4, undefined]);
  expect(gapClosed({ laal: 3.5, bleu: 20 }, points, 0)).toBe(25);
  expect(gapClosed({ laal: 4, bleu: 20 }, points, 10)).toBe(50);
  expect(gapClosed({ laal: 4, bleu: 31 }, points, 0)).toBeUndefined();
});

test('compare-policies gives for each setting what eval gives, and plots all', async () => {
  const plot = output();
  const rows = (await run('compare-policies', filesOf(PAIRS), { json: true, plot })).map((line) => JSON.parse(line));
  const { sentences: _, ...scores } = await evaluate({ policy: 'agreement', agree: 2, holdBack: 1, verbFinal: true });
  expect(rows).toContainEqual({ policy: 'agreement', flags: '--agree 2 --hold-back 1', ...scores });
  expect(plot.lines.join('').match(/<circle/g)).toHaveLength(rows.length);
  expect(plot.lines.join('')).not.toContain('NaN');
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
