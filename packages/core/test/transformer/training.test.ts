// Whole Transformers against Hugging Face's and PyTorch's: logits, the loss and every gradient.
import { expect, test } from 'vitest';
import { differentiate, Parameters, Random, Transformer, transformerSettings } from '../../src/index.ts';
import { dot, eachVariant, expectClose, sum, times } from '../rowwise/harness.ts';
import { MODELS, noise, oracle, tinyModel } from './models.ts';

eachVariant((devices) => {
  test.each(MODELS)('%s', async (name) => {
    const { gpu } = devices;
    const { settings, weights } = tinyModel(name);
    const expected = oracle.models[name];
    const parameters = new Parameters(gpu, weights);
    const network = new Transformer(parameters, settings);
    const [logits, losses, ...gradients] = await gpu.scope(() => {
      const loss = () => network.loss(oracle.pairs, { smoothing: oracle.smoothing });
      const { value, gradients } = differentiate(parameters.tensors, loss);
      return Promise.all([network.logits(oracle.pairs), value, ...gradients].map((tensor) => tensor.read()));
    });
    expectClose(logits, expected.logits);
    expect(sum([...losses])).toBeCloseTo(expected.loss, 5);
    expect([...parameters.named.keys()].sort()).toEqual(Object.keys(expected.probes).sort());
    for (const [index, weight] of [...parameters.named.keys()].entries()) {
      const [gradient, probes] = [[...gradients[index]], expected.probes[weight]];
      const directions = [...noise(`${weight}?`, probes.length * gradient.length)];
      const sums = times(probes.length, (probe) => dot(gradient, directions.slice(probe * gradient.length)));
      expectClose(sums, probes, 1e-5, weight);
    }
    parameters.dispose();
    expect(gpu.liveBytes).toBe(0);
  });

  test('dropout follows its seed, and bad batches are refused', async () => {
    const { gpu } = devices;
    const parameters = new Parameters(gpu, new Random(1));
    const network = new Transformer(parameters, tinyModel('marian').settings);
    const loss = (pairs, options = {}) => gpu.scope(() => network.loss(pairs, options).read());
    const dropped = (seed: number) => loss(oracle.pairs, { dropout: 0.3, random: new Random(seed) });
    expect(await dropped(1)).toEqual(await dropped(1));
    expect(await dropped(1)).not.toEqual(await dropped(2));
    expect(() => loss(oracle.pairs, { dropout: 0.3 })).toThrow('needs `random`');
    expect(() => loss([])).toThrow('at least one');
    expect(() => loss([{ source: [], target: [0] }])).toThrow('A source has 0 tokens');
    expect(() => loss([{ source: [0], target: times(33, () => 1) }])).toThrow('takes 1 to 32');
    expect(() => loss([{ source: [0], target: [11] }])).toThrow("11 is not one of the model's 11 target tokens");
    parameters.dispose();
  });
});

test.each([{ width: 24 }, { headSize: 6 }, { heads: 1 }, { endId: 11 }, { sourceVocabulary: 12 }])(
  'the settings refuse %o',
  (change) =>
    expect(transformerSettings.safeParse({ ...oracle.models.marian.settings, ...change }).success).toBe(false),
);
