// The loss and every gradient of both whole networks, on every target, against PyTorch.
import { differentiate, Parameters, Random } from '@foreword/core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { TARGETS } from '../../../core/test/gpu.ts';
import { verbNetwork } from '../src/model/network.ts';
import { everyPrefixLoss, wholeSequenceLoss } from '../src/train/losses.ts';
import oracle from './fixtures/gradients.json';

const batch = oracle.batch.map((sentence) => ({ ...sentence, ids: Uint32Array.from(sentence.ids) }));

describe.each(Object.entries(TARGETS))('%s', (_, open) => {
  test.each([
    ['bigru', wholeSequenceLoss],
    ['gru', everyPrefixLoss],
  ] as const)('the %s network agrees with PyTorch', async (encoder, lossOf) => {
    const gpu = await open();
    onTestFinished(() => gpu.destroy());
    const expected: { loss: number } & Record<'weights' | 'gradients', Record<string, number[]>> = oracle[encoder];
    const parameters = new Parameters(gpu, new Random(1));
    const loss = lossOf(verbNetwork(parameters, { ...oracle.shape, encoder, residual: false }), {
      ...oracle.options,
      positionShare: 1,
    });
    const names = [...parameters.named.keys()];
    expect(names.toSorted()).toEqual(Object.keys(expected.weights).toSorted());
    for (const [name, tensor] of parameters.named) tensor.write(Float32Array.from(expected.weights[name]));

    const [losses, ...gradients] = await gpu.scope(() => {
      const { value, gradients } = differentiate(parameters.tensors, () => loss(batch, new Random(1)));
      return Promise.all([value, ...gradients].map((tensor) => tensor.read()));
    });
    expect(losses.reduce((a, b) => a + b)).toBeCloseTo(expected.loss, 4);
    for (const [index, name] of names.entries()) {
      const errors = expected.gradients[name].map((value, at) => Math.abs(value - gradients[index][at]));
      expect(Math.max(...errors) / Math.max(...expected.gradients[name].map(Math.abs)), name).toBeLessThan(5e-4);
    }
  });
});
