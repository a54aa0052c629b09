import { parseOptions } from '@foreword/core';
import { bleu } from '@foreword/text';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { PLACE, STARTING_WEIGHTS, toVector } from '../src/features.ts';
import smt from '../src/index.ts';
import { optimise } from '../src/train/optimise.ts';
import { corpusOf, filesOf, open, pairs, runCommand, toyContext, trainToy, translateAll } from './toy.ts';

const gpu = await testGpu();

async function logged(options, fields = {}) {
  const entries = [];
  const model = await trainToy(gpu, options, { log: (entry) => entries.push(entry), ...fields });
  return { model, of: (event) => entries.filter((entry) => entry.event === event) };
}

test('a resumed run redoes only the stages that an option changes', async () => {
  let saved;
  const checkpoints = { read: async () => saved, write: async (bytes) => (saved = bytes) };
  await trainToy(gpu, {}, { checkpoints });
  const redone = async (options, fields = {}) => {
    const { model, of } = await logged(options, { checkpoints, ...fields });
    expect(model).toEqual(await trainToy(gpu, options, fields));
    return of('stage').flatMap(({ stage, cached }) => (cached ? [] : stage));
  };
  expect(await redone({})).toEqual([]);
  expect(await redone({ targetOrder: 2 })).toEqual(['Language model: target']);
  expect((await redone({ attach: 'entropy' }))[0]).toBe('Tuples');
  expect((await redone({}, { train: filesOf(pairs.slice(1)) }))[0]).toBe('Words');
});

test('TMX gives the model that its lines give', async () => {
  const variant = (language, text) => `<tuv xml:lang="${language}"><seg>${text.replaceAll('<', '&lt;')}</seg></tuv>`;
  const rows = pairs.slice(0, -2);
  const units = rows.map(([es, en]) => `<tu>${variant('es', es)}${variant('en', en)}</tu>`);
  const memory = corpusOf(['<tmx><body>', ...units, '</body></tmx>'], 'memory.tmx');
  expect(await trainToy(gpu, {}, { train: [memory] })).toEqual(await trainToy(gpu, {}, { train: filesOf(rows) }));
});

test('without taggers it says what it leaves out, and still reorders', async () => {
  const { model, of } = await logged({}, { language: 'xx-yy' });
  expect(of('no-tagger').map(({ message }) => message)).toEqual([
    expect.stringMatching(/xx.*patterns/),
    expect.stringMatching(/yy.*POS/),
  ]);
  expect(model.info.settings.weights).not.toHaveProperty('posLm');
  expect(await translateAll(gpu, model, ['Veo el vaso rojo.'])).toEqual(['I see the red glass.']);
  await expect(open(gpu, model, { search: 'patterns' })).rejects.toThrow('no reordering patterns');
  await expect(trainToy(gpu, { search: 'patterns' }, { language: 'xx-yy' })).rejects.toThrow('none for xx');
});

test('outside links are followed, and a word seen only inside a tuple stays translatable', async () => {
  const train = filesOf([
    ['casa blanca', 'white house'],
    ['sí', 'yes'],
    ['sí', 'yes'],
    ['sí', 'indeed'],
  ]);
  const options = { search: 'monotone', alignments: corpusOf(['0-1 1-0', '0-0', '0-0', '0-0']) };
  const model = await trainToy(gpu, { ...options, tokenised: true, keepTranslations: 1 }, { train });
  expect(await translateAll(gpu, model, ['casa blanca', 'casa', 'blanca'])).toEqual(['white house', 'house', 'white']);
  const lines = await runCommand('export-arpa', [], { model: '', lm: 'tuples' }, { readModel: async () => model });
  expect(lines.join()).toMatch(/casa_blanca\|white_house.*sí\|yes/);
  expect(lines.join()).not.toContain('indeed');
  await expect(trainToy(gpu, options, { train })).rejects.toThrow('--tokenised');
});

test('the tuple table and the lexicon as text have the counts of the corpus', async () => {
  const train = [
    corpusOf(['casa blanca', 'casa', 'casa', 'casa', 'hogar', 'a_b']),
    corpusOf(['white house', 'house', 'house', 'home', 'home', 'c|d']),
  ];
  const alignments = corpusOf(['0-1 1-0', ...Array(5).fill('0-0')]);
  const model = await trainToy(gpu, { search: 'monotone', alignments, tokenised: true }, { train });
  const rowsOf = async (command) =>
    (await runCommand(command, [], { model: '' }, { readModel: async () => model })).map((line) => line.split('\t'));
  const [headings, ...tuples] = await rowsOf('export-tuples');
  const columns = ['source', 'target', 'count', 'direct', 'inverse', 'tuple'].map((name) => headings.indexOf(name));
  // Scores are stored in eighths: the logarithms of 2/3, 1/3 and 1/2 are -0.41, -1.10 and -0.69.
  expect(tuples.map((row) => columns.map((column) => row[column]).join(';'))).toEqual([
    'a_b;c|d;1;0;0;a%5Fb|c%7Cd',
    'blanca;white;0;-0.75;-0.75;blanca|white',
    'casa;house;2;-0.375;0;casa|house',
    'casa;home;1;-1.125;-0.75;casa|home',
    'casa blanca;white house;1;0;0;casa_blanca|white_house',
    'hogar;home;1;0;-0.75;hogar|home',
  ]);
  expect((await rowsOf('export-lexicon')).map((row) => row.join(';'))).toEqual([
    'source;target;count;direct;inverse',
    'a_b;c|d;1;1;1',
    'blanca;white;0.5;1;1',
    'casa;house;2;0.6667;1',
    'casa;home;1;0.3333;0.5',
    'hogar;home;1;1;0.5',
  ]);
});

test('its own language models, exported and brought back, give the same scores', async () => {
  const model = await trainToy(gpu);
  const file = async (lm) =>
    corpusOf(await runCommand('export-arpa', [], { model: '', lm }, { readModel: async () => model }));
  const again = await trainToy(gpu, {
    tupleLm: await file('tuples'),
    targetLm: await file('target'),
    posLm: await file('pos'),
  });
  const scores = [];
  for (const own of [model, again]) {
    const predictor = await open(gpu, own);
    scores.push(
      (await predictor.predict([{ text: 'Pulsa el vaso ||| rojo Zz.' }]).finally(predictor.dispose))[0].candidates[0]
        .score,
    );
  }
  expect(scores[1]).toBeCloseTo(scores[0], 4);
});

test('an outside target model needs no spacing marks, and decides between synonyms', async () => {
  const train = filesOf([...pairs, ...pairs.map(([es, en]) => [es, en.replace('dog', 'hound')])]);
  for (const word of ['dog', 'hound']) {
    const targetLm = corpusOf(await runCommand('arpa', [corpusOf(Array(9).fill(`i see the ${word} .`))]));
    expect(await translateAll(gpu, await trainToy(gpu, { targetLm }, { train }), ['Veo el perro.'])).toEqual([
      `I see the ${word}.`,
    ]);
  }
});

test('the context model sees source words that the bilingual model cannot', async () => {
  const rows = ['uno', 'dos', 'tres'].flatMap((word) => [
    [`banco a b c ${word} río`, `shore a b c ${word} river`],
    [`banco a b c ${word} dinero`, `bank a b c ${word} money`],
  ]);
  const model = await trainToy(
    gpu,
    { search: 'monotone', tokenised: true },
    { train: filesOf(Array(5).fill(rows).flat()) },
  );
  expect(await translateAll(gpu, model, ['banco a b c río', 'banco a b c dinero'])).toEqual([
    'shore a b c river',
    'bank a b c money',
  ]);
});

test('the optimiser turns a weight that picks the wrong candidates', () => {
  const candidate = (text, features) => ({
    features: toVector(features),
    statistics: bleu.statistics(text, ['a b c d e']),
  });
  const list = [candidate('a b c d e', { distortion: 2 }), candidate('a b c e d', {})];
  expect(optimise([list], bleu.score, toVector(STARTING_WEIGHTS), ['distortion'])[PLACE.distortion]).toBeGreaterThan(0);
});

test.each(['bleu', 'nist'])('tuning raises %s on the dev data', async (metric) => {
  const hounds = pairs.map(([es, en]) => [es, en.replace('dog', 'hound')]);
  const [train, dev] = [filesOf([...pairs, ...pairs, ...hounds]), filesOf(hounds.slice(0, 5))];
  const { model, of } = await logged({ metric, tuningRounds: 5 }, { train, dev });
  const scores = await smt.evaluate(toyContext(gpu, { model, corpora: dev, options: {} }));
  expect(scores[metric]).toBeCloseTo(model.info.scores[`dev_${metric}`], 9);
  expect(scores[metric]).toBeGreaterThan(of('tuning')[0].score);
});

test('with no dev data it tunes on held-out pairs, and still learns from them', async () => {
  const train = filesOf(pairs.with(9, ['Adiós.', 'Goodbye.']));
  const { model, of } = await logged({ tuningRounds: 1, tuningPairs: 13 }, { train, maxMinutes: 1e-9 });
  expect(of('time-limit')).toHaveLength(1);
  const everyTenth = await logged({ tuningRounds: 1, tuningPairs: 130 }, { train });
  expect(everyTenth.of('untuned')).toHaveLength(1);
  expect(model.files).toEqual(everyTenth.model.files);
});

test.each([
  ['none', 'Queremos the cat.'],
  ['classes', expect.stringMatching(/^(I want|He wants) the cat.$/)],
  ['plain', 'We want the cat.'],
  ['extended', 'We want the cat.'],
])('verb classes %s, on a form that was never seen', async (verbClasses, expected) => {
  const model = await trainToy(gpu, { verbClasses });
  expect(await translateAll(gpu, model, ['Queremos el gato.', 'Ve el gato rojo.'])).toEqual([
    expected,
    'He sees the red cat.',
  ]);
});

test('a reduced model writes reduced words, and is scored against reduced references', async () => {
  const model = await trainToy(gpu, { reduce: ['VMT'], reduceSource: ['N'] });
  expect(await translateAll(gpu, model, ['Ve el gato.'])).toEqual(['He Vmtpn⟨see⟩ the cat.']);
  const score = (options) =>
    smt.evaluate(
      toyContext(gpu, {
        model,
        corpora: filesOf([['Ve el gato.', 'He see the cat.']]),
        options: parseOptions(smt.options.evaluate, options),
      }),
    );
  expect((await score({})).mwer).toBe(0);
  await expect(score({ reduce: ['D'] })).rejects.toThrow('same reduction');
});

test('Japanese is cut by the dictionary, and written without spaces', async () => {
  const rows = [
    ['猫が寝る。', 'A cat sleeps.'],
    ['犬が寝る。', 'A dog sleeps.'],
    ['猫が走る。', 'A cat runs.'],
    ['鳥が走る。', 'A bird runs.'],
  ];
  const model = await trainToy(gpu, {}, { language: 'en-ja', train: filesOf(rows).reverse() });
  expect(await translateAll(gpu, model, ['A dog runs.'])).toEqual(['犬が走る。']);
});

test('unequal files and empty data are refused', async () => {
  await expect(trainToy(gpu, {}, { train: [corpusOf(['a', 'b']), corpusOf(['a'])] })).rejects.toThrow(/has 2.*has 1/);
  await expect(trainToy(gpu, {}, { train: filesOf([['a', '']]) })).rejects.toThrow('No pair');
});
