import { InputError, ModelError, parseOptions } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { translationMetrics } from '@foreword/text';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { packArchive, unpackArchive } from '../src/data/archive.ts';
import smt from '../src/index.ts';
import { loadReader } from '../src/text/words.ts';
import { corpusOf, open, toyContext, trainToy, translateAll } from './toy.ts';

const gpu = await testGpu();
const model = await trainToy(gpu);
const predictor = await open(gpu, model, { wordGraph: true });
afterAll(() => predictor.dispose());
const answer = async (input, top = 1) => (await predictor.predict([input], { top }))[0];
const inputs = [{ text: 'Veo el vaso rojo. Gracias.' }, { text: 'El gatito duerme.', prefix: 'The k' }];

test.each(conformanceChecks)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => open(gpu, model) }));

test('only reordering moves an adjective that the noun was never seen with', async () => {
  const texts = ['Quiere el vaso nuevo.'];
  expect(await translateAll(gpu, model, texts)).toEqual(['He wants the new glass.']);
  expect(await translateAll(gpu, model, texts, { search: 'reordered' })).toEqual(['He wants the new glass.']);
  expect(await translateAll(gpu, model, texts, { search: 'monotone' })).toEqual(['He wants the glass new.']);
});

test.each([
  ['Gracias. El perro duerme. Vemos el gato.', 'Thanks. The dog sleeps. We see the cat.'],
  ['el gato no duerme.', "the cat doesn't sleep."],
  ['–', '–'],
  ['Q-7', 'Q-7'],
  ['Gracias 🎈 Veo el coche.', 'Thanks 🎈 I see the car.'],
  ['Zwirblax duerme.', 'Zwirblax sleeps.'],
  ['Veo https://example.org/a?b=1.', 'I see https://example.org/a?b=1.'],
  ['Gracias, {name}.', 'Thanks, {name}.'],
  ['Veo 12.', 'I see 12.'],
  ['Pulsa <s> o ||| aqui\u0301.', 'Press <s> or ||| here.'],
  ['Veo\rel\u2028libro.', 'I see the book.'],
])('%j', async (text, expected) => {
  expect((await answer({ text })).candidates[0].text).toBe(expected);
});

test.each([
  ['El gatito duerme.', 'The kit', 'The kitten sleeps.'],
  ['El gatito duerme.', 'The ', 'The kitten sleeps.'],
  ['El gatito duerme.', 'THE', 'THE kitten sleeps.'],
  ['El gatito duerme.', 'The kitty ', 'The kitty sleeps.'],
  ['El gatito duerme.', 'The little kitten', 'The little kitten sleeps.'],
  ['El gatito duerme.', 'The kitten sleeps. Good', 'The kitten sleeps. Good'],
  ['El gatito duerme.', ' ', ' The kitten sleeps.'],
  ['El gato no duerme.', 'The cat doesn', "The cat doesn't sleep."],
  ['El Dr. Roy duerme.', 'Dr.', 'Dr. Roy sleeps.'],
  ['Gracias. Veo el gato.', 'Thanks. I', 'Thanks. I see the cat.'],
  ['Veo el gato rojo.', 'I see the cat ', 'I see the cat red.'],
])('%j with the prefix %j', async (text, prefix, expected) => {
  expect((await answer({ text, prefix })).candidates[0].text).toEqual(expected);
});

test.each(['patterns', 'reordered'])(
  '%s search moves a tag with its word, and no word past an emoji or an unknown mark',
  async (search) => {
    const texts = ['Veo el <b>vaso</b> rojo.', 'Veo el vaso 🎈 rojo.', 'Veo el vaso => rojo.'];
    expect(await translateAll(gpu, model, texts, { search })).toEqual([
      'I see the red <b>glass</b>.',
      'I see the glass 🎈 red.',
      'I see the glass => red.',
    ]);
  },
);

test.each([
  ['de', 'Der Q-7 ist 7-jährig', 'Der Q-7 ist 7 - jährig'],
  ['en', 'COVID-19, a B-52 and X-RAY', 'COVID-19 , a B-52 and X - RAY'],
  ['ja', 'Q-7を書く', 'Q-7 を 書く'],
])('a code is one word in %s', async (language, text, expected) => {
  const read = await loadReader(language, false);
  expect(read(text)[0].map((word) => word.text)).toEqual(expected.split(' '));
});

test('a long line is translated whole, or refused', async () => {
  const { candidates } = await answer({ text: 'Veo el gato. '.repeat(100) }, 3);
  expect(candidates[0].text).toBe('I see the cat. '.repeat(100));
  await expect(answer({ text: '雨が降り、'.repeat(4000) })).rejects.toThrow(InputError);
});

test('the tuples, the features and the word graph all explain the score', async () => {
  const { candidates, tokens, alignments, graph } = await answer({ text: 'Veo el vaso rojo.' }, 5);
  const [best] = candidates;
  expect(best.tuples.map(({ source, target }) => `${source}#${target}`).join()).toBe(
    'Veo#I see,el#the,rojo#red,vaso#glass,.#.,#',
  );
  expect(alignments.map(([i, j]) => `${tokens[i].text}-${best.tokens[j].text}`)).toContain('rojo-red');
  for (const { score, features, tuples } of candidates) {
    const weighted = Object.entries(features).map(([name, value]) => model.info.settings.weights[name] * value);
    for (const terms of [weighted, tuples.map((tuple) => tuple.score)])
      expect(terms.reduce((a, b) => a + b)).toBeCloseTo(score, 6);
  }
  const reached = [0];
  for (const { from, to, score } of graph) reached[to] = Math.max(reached[to] ?? -1e9, reached[from] + score);
  expect(reached.at(-1)).toBeCloseTo(best.score, 4);
});

test('an n-best line has four fields, whatever the text', async () => {
  const fields = smt.formats.moses.format(await answer({ text: 'Pulsa <s> o ||| aquí.' }), 3).split(' ||| ');
  expect(fields).toEqual([
    '2',
    'Press <s> or &#124;&#124;&#124; here.',
    expect.stringMatching(/^tupleLm= -\S+ targetLm= /),
    expect.any(String),
  ]);
  expect(smt.formats.moses.format(await answer({ text: '' }), 1)).toBe('0 |||  |||  ||| 0');
  expect(smt.formats.trace.format(await answer({ text: 'Gracias' }), 1)).toMatch(
    /^Thanks\t.*\n\tGracias\tthanks\t.*\n\t<\/s>/,
  );
});

test('eval takes several references, and can reduce morphology', async () => {
  const corpora = [
    ['Ve el perro rojo.', ''],
    ['He see the red dog.', ''],
    ['She has a red dog.', ''],
  ].map((lines) => corpusOf(lines));
  const score = (options) =>
    smt.evaluate(toyContext(gpu, { model, corpora, options: parseOptions(smt.options.evaluate, options) }));
  expect(await score({})).toEqual({
    bleu: expect.closeTo(53.73, 1),
    chrf: expect.any(Number),
    nist: expect.any(Number),
    mwer: 100 / 6,
  });
  expect(await score({ reduce: ['V'] })).toMatchObject({ bleu: expect.closeTo(100), mwer: 0 });
});

test('a damaged model is refused', async () => {
  const files = new Map([['tables.zip', model.files.get('tables.zip').subarray(0, 500)]]);
  await expect(open(gpu, { ...model, files })).rejects.toThrow(ModelError);
  await expect(open(gpu, { ...model, info: { ...model.info, settings: {} } })).rejects.toThrow(ModelError);
});

test('tables with one value changed are refused, or still give a finite score', async () => {
  const whole = await unpackArchive(model.files.get('tables.zip'), '');
  const tables = () => structuredClone(whole);
  /** The object and key of every value, with only the ends and the middle of a list. */
  function placesIn(data) {
    if (typeof data !== 'object' || data === null) return [];
    const keys = data.length > 3 ? [0, 1, data.length >> 1, data.length - 1] : Object.keys(data);
    return keys.flatMap((key) => [[data, key], ...placesIn(data[key])]);
  }
  const value = fc.constantFrom(0, 1, -1, 3, 2 ** 31 - 1, -(2 ** 31), '%FF', '', null, [], new Int32Array(1));
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat(placesIn(tables()).length - 1)), value, async (place, changed) => {
      const data = tables();
      const [holder, key] = placesIn(data)[place];
      holder[key] = changed;
      const files = new Map([['tables.zip', packArchive(data, { compress: false })]]);
      const damaged = await open(gpu, { ...model, files }).catch((error) => {
        expect(error.name).toMatch(/^(Model|Foreword)Error$/);
      });
      const results = await damaged?.predict([{ text: 'Veo el vaso rojo Zz.' }]).finally(damaged.dispose);
      if (results) expect(results[0].candidates[0].score).toSatisfy(Number.isFinite);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each(['ja', 'zh'])('scores %s by its characters', (language) => {
  const references = ['東西南北春夏秋山'];
  const { bleu, mwer } = translationMetrics([references], language, false);
  const scores = [bleu, mwer].map(({ score, statistics }) => score(statistics('東西南北春夏秋冬', references)));
  expect(scores).toEqual([expect.closeTo(100 * (4 / 8) ** (1 / 4)), 12.5]);
});
