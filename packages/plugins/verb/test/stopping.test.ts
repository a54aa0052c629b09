import { ModelError, Random } from '@foreword/core';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import verb from '../src/index.ts';
import { cutFor, STOPPING_FILE, scoreOf } from '../src/model/stopping.ts';
import { fitCuts, fitStoppingRule } from '../src/train/stopping.ts';
import { corpusOf } from './corpus.ts';
import { toyContext, toySentences, trainToy } from './toy-model.ts';

const gpu = await testGpu();

function firstPassing(sentences, passes) {
  const made = sentences.flatMap((chances) => chances.find(passes) ?? []);
  return { count: made.length, accuracy: made.filter(({ right }) => right).length / made.length };
}

test('each cut is the lowest that a score test of its first commitments accepts', () => {
  const chance = fc.record({ score: fc.nat(8), right: fc.boolean() });
  const property = fc.property(fc.array(fc.array(chance), { maxLength: 40, size: 'max' }), (sentences) => {
    const cuts = fitCuts(sentences);
    const scores = [...new Set(sentences.flat().map(({ score }) => score))].sort();
    for (const threshold of [0.07, 0.29, 0.5, 0.7, 1]) {
      const lowest = scores.find((cut) => {
        const { count, accuracy } = firstPassing(sentences, ({ score }) => score >= cut);
        return (accuracy - threshold) / Math.sqrt((threshold * (1 - threshold)) / count) >= 1.645;
      });
      expect(scores.find((score) => score >= cutFor({ cuts }, threshold))).toBe(lowest);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('the threshold holds on new sentences, where a token misleads and the plain probability fails', () => {
  const random = new Random(1);
  const draw = (length) =>
    Array.from({ length }, () =>
      Array.from({ length: 4 }, (_, index) => {
        const [stated, token] = [random.float(), Math.floor(2 * random.float())];
        const features = [1, Math.log(stated / (1 - stated)), 0, 0, 0, Math.log(index + 1)];
        return { verb: 0, token, features, stated, right: random.float() < (token === 0 ? stated : stated / 10) };
      }),
    );
  const unseen = draw(10_000);
  expect(firstPassing(unseen, ({ stated }) => stated >= 0.5).accuracy).toBeLessThan(0.45);
  // The promise is one of confidence, so a few dev sets may break it.
  const outcomes = Array.from({ length: 20 }, () => {
    const rule = fitStoppingRule(draw(300));
    const cut = cutFor(rule, 0.5);
    return firstPassing(unseen, (chance) => scoreOf(rule, chance) >= cut);
  });
  expect(outcomes.filter(({ accuracy }) => accuracy < 0.5).length).toBeLessThanOrEqual(2);
  expect(Math.min(...outcomes.map(({ count }) => count))).toBeGreaterThan(5000);
});

describe.each(['gru', 'regression'])('a trained %s', (encoder) => {
  let model;
  beforeAll(async () => {
    model = await trainToy(gpu, { encoder });
  });
  const withFile = (bytes?) => {
    const others = [...model.files].filter(([name]) => name !== STOPPING_FILE);
    return { ...model, files: new Map(bytes ? [...others, [STOPPING_FILE, bytes]] : others) };
  };
  async function follow(text, fields = {}) {
    const predictor = await verb.load(toyContext(gpu, { model, ...fields }));
    return predictor.predict(predictor.prefixes(text).map((text) => ({ text }))).finally(predictor.dispose);
  }

  test('commits in results where evaluation says that it does', async () => {
    const firsts = [];
    const sentences = toySentences.filter((sentence) => sentence.endsWith('読んだ。'));
    const options = { threshold: 0.7 };
    for (const sentence of sentences) {
      const results = await follow(sentence.replace('読んだ。', ''), { options });
      expect(results[0].commits).toBe(false);
      firsts.push(results.find(({ commits }) => commits).candidates[0].text);
    }
    const metrics = await verb.evaluate(toyContext(gpu, { model, options, corpora: [corpusOf(sentences)] }));
    const right = firsts.filter((text) => text === '読む').length;
    expect(right).toBeGreaterThan(3);
    expect(metrics).toMatchObject({ commit_rate: 100, commit_accuracy: (100 * right) / sentences.length });
  });

  test('never commits at a threshold that its dev data is too small to support', async () => {
    const results = await follow('母は本を', { options: { threshold: 0.99 } });
    expect(new Set(results.map(({ commits }) => commits))).toEqual(new Set([false]));
  });

  test('stored without a rule, it gives the same results but for the commitment', async () => {
    const results = await follow('母は本を');
    expect(await follow('母は本を', { model: withFile() })).toEqual(results.map(({ commits, ...rest }) => rest));
    await expect(follow('母', { model: withFile(), options: { threshold: 0.5 } })).rejects.toThrow('--epochs 0');
    await expect(follow('母', { model: withFile(new TextEncoder().encode('{}')) })).rejects.toThrow(ModelError);
  });
});
