import { fileURLToPath } from 'node:url';
import { Random } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { bleu, chrf, corpusScore } from '@foreword/text';
import { beforeAll, describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { readSpecification } from '../src/settings.ts';
import { Augmentations, sharedWords, withStandIns } from '../src/train/copying.ts';
import { planNetwork, trainOptions } from '../src/train/options.ts';
import { importFolder } from './checkpoints.ts';
import { best, corpusOf, evaluate, filesOf, open, toyPairs, trainToy } from './toy.ts';

const gpu = await testGpu();
const BRIEF = { epochs: 2 };
let model;
beforeAll(async () => {
  model = await trainToy(gpu);
});

function tmxOf(pairs) {
  const units = pairs.map(
    ([fr, en]) => `<tu><tuv xml:lang="en-GB"><seg>${en}</seg></tuv><tuv xml:lang="fr"><seg>${fr}</seg></tuv></tu>`,
  );
  return { ...corpusOf(['<tmx version="1.4"><body>', ...units, '</body></tmx>']), name: 'memory.tmx' };
}

describe('training', () => {
  test('learns the toy pairs, so that the simulated translator corrects nothing', async () => {
    expect(await evaluate(gpu, model, filesOf(toyPairs))).toMatchObject({
      bleu: 100,
      chrf: 100,
      wpa: 100,
      wsr: 0,
      ksr: 0,
      sentences: 16,
    });
  });

  test('TMX gives the same weights as aligned files', async () => {
    const fromFiles = await trainToy(gpu, { ...BRIEF, copyRate: 0.9, optimiser: 'muon' });
    const fromTmx = await trainToy(gpu, { ...BRIEF, copyRate: 0.9, optimiser: 'muon' }, { train: [tmxOf(toyPairs)] });
    expect(fromTmx.weights).toEqual(fromFiles.weights);
  });

  test('counts pairs that are empty or too long, and holds out dev data if there is none', async () => {
    const entries = [];
    const pairs = [['', 'Alone.'], ['Seul.', ' '], ['dort '.repeat(300), 'Long.'], ...Array(4).fill(toyPairs).flat()];
    const { info } = await trainToy(gpu, BRIEF, {
      train: filesOf(pairs),
      dev: [],
      log: (entry) => entries.push(entry),
    });
    expect(entries.filter(({ event }) => event === 'data')).toMatchObject([
      { part: 'dev', kept: 1 },
      { part: 'train', kept: 63, empty: 2, tooLong: 1 },
    ]);
    expect(Number.isFinite(info.scores.dev_loss)).toBe(true);
  });

  test('fine-tuning teaches a new translation', async () => {
    const files = filesOf([...toyPairs.slice(4), ['Le chat dort.', 'A child sings well.']]);
    const tuned = await trainToy(gpu, { epochs: 40 }, { init: model, train: files, dev: files });
    const predictor = await open(gpu, tuned);
    expect(await best(predictor, 'Le chat dort.')).toBe('A child sings well.');
    predictor.dispose();
  });

  test.each(['marian', 't5'])('fine-tuning an imported %s model lowers its loss', async (family) => {
    const folder = fileURLToPath(new URL(`fixtures/import/${family}`, import.meta.url));
    const init = await importFolder(folder, { language: 'en-fr' });
    const files = filesOf(toyPairs.slice(0, 2)).reverse();
    const tune = (options) => trainToy(gpu, options, { init, language: 'en-fr', train: files, dev: files });
    const [still, tuned] = [await tune({ epochs: 1, learningRate: 1e-9 }), await tune({ epochs: 10 })];
    expect(tuned.info.scores.dev_loss).toBeLessThan(0.8 * still.info.scores.dev_loss);
    expect(tuned.files).toEqual(init.files);
  });

  test("the paper's size is 6 + 6 layers of width 512 with 8 heads", () => {
    const plan = planNetwork(trainOptions.parse({ size: 'paper' }));
    expect(plan.subwords).toBeGreaterThan(32_000);
    expect(plan.network({ size: plan.subwords, endId: 1 })).toMatchObject({
      encoderLayers: 6,
      decoderLayers: 6,
      width: 512,
      heads: 8,
    });
  });

  test('refuses what cannot work, and names the cause', async () => {
    await expect(trainToy(gpu, {}, { train: [corpusOf(['a', 'b']), corpusOf(['a'])] })).rejects.toThrow(/has 2.*has 1/);
    await expect(trainToy(gpu, {}, { language: 'fr' })).rejects.toThrow('must be a pair');
    await expect(trainToy(gpu, { heads: 3 })).rejects.toThrow('32 / 3');
    await expect(trainToy(gpu, { width: 64 }, { init: model })).rejects.toThrow('leave out: width');
    await expect(trainToy(gpu, {}, { init: model, language: 'de-en' })).rejects.toThrow('is for fr-en');
  });
});

describe('teaching to copy', () => {
  test('swaps shared names and numbers alike on both sides, and nothing else', () => {
    const pair = ['Tom doit 20 euros à Marie.', 'Tom owes Mary 20 euros.'];
    expect(sharedWords(pair)).toEqual(['Tom', '20']);
    const augmentations = new Augmentations(readSpecification(model));
    for (let seed = 0; seed < 20; seed++) {
      const [source, target] = augmentations.swapShared(pair, new Random(seed));
      const [, name, number] = /^(\S+) doit (\S+) euros à Marie\.$/.exec(source);
      expect(target).toBe(`${name} owes Mary ${number} euros.`);
      expect(name).not.toBe('Tom');
    }
  });

  test('gives a placeholder the same stand-in wherever it moves', () => {
    expect(withStandIns(['{a} puis {b} et {c}', '{b} after {a}'], ['①', '②'])).toEqual([
      '① puis ② et {c}',
      '② after ①',
    ]);
  });
});

describe('evaluation', () => {
  const sources = ['Le chat dort.', 'Le chien chante bien. Ma sœur mange.', ''];
  const translations = ['The cat sleeps.', 'The dog sings well. My sister eats.', ''];
  const references = [
    ['The cat sleeps.', 'A cat naps.'],
    ['The dog sings badly. My sister eats.', 'The dog sings well.'],
    ['', ''],
  ];
  const files = [corpusOf(sources), ...filesOf(references)];

  test('without keystrokes, only ksr goes', async () => {
    const all = await evaluate(gpu, model, files, {});
    const others = Object.entries(all).filter(([name]) => !name.startsWith('ksr'));
    expect(await evaluate(gpu, model, files, { keystrokes: false })).toEqual(Object.fromEntries(others));
  });

  test('scores the translations against all references', async () => {
    const metrics = await evaluate(gpu, model, files, { simulate: false });
    expect(metrics.bleu).toBe(corpusScore(bleu, translations, references));
    expect(metrics.chrf).toBe(corpusScore(chrf, translations, references));
    expect(metrics).not.toHaveProperty('wpa');
  });

  test('reads TMX, and samples', async () => {
    expect(await evaluate(gpu, model, [tmxOf(toyPairs)], { sample: 4 })).toMatchObject({ wpa: 100, sentences: 4 });
  });

  test('tells a model from a worse one, but not from itself', async () => {
    const worse = await evaluate(gpu, model, filesOf(toyPairs), { baseline: await trainToy(gpu, BRIEF) });
    const same = await evaluate(gpu, model, filesOf(toyPairs), { baseline: model });
    for (const name of ['bleu', 'chrf', 'wpa', 'wsr', 'ksr']) {
      expect(worse[`${name}_p_value`]).toBeLessThan(0.01);
      expect(same).toMatchObject({ [`${name}_p_value`]: 1, [`${name}_baseline`]: same[name] });
    }
  });

  test('refuses a lone file, files of unequal length and a sentence past the limit', async () => {
    await expect(evaluate(gpu, model, [files[0]])).rejects.toThrow('reference files');
    await expect(evaluate(gpu, model, [files[0], corpusOf(['a'])])).rejects.toThrow(/has 3.*has 1/);
    await expect(evaluate(gpu, model, filesOf([toyPairs[0], ['dort '.repeat(600), 'x']]))).rejects.toThrow('Line 2');
  });
});

const inputs = [
  { text: 'Le chat dort.' },
  { text: 'Ma sœur mange.', prefix: 'The d' },
  { text: 'Un enfant dort. Le chien mange.', prefix: 'A ' },
];
test.each(conformanceChecks)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => open(gpu, model) }));
