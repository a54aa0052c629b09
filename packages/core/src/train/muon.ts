// Muon's update of one matrix: its momentum, orthogonalised by Newton-Schulz steps.

import { muonFactorKernel, muonMomentumKernel, muonStepKernel } from '@foreword/kernels';
import { matrix, transpose } from '../ops/matrix.ts';
import { product } from '../ops/product.ts';
import { runSpread } from '../ops/spread.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { total } from './total.ts';

const MOMENTUM = 0.95;
const NEWTON_SCHULZ_STEPS = 5;
/** The usual root mean square of AdamW's updates. Matching it lets both optimisers share one learning rate. */
const UPDATE_SIZE = 0.2;

/** A new tensor with the singular vectors of `direction`, and singular values near 1. */
function orthogonalise(direction: Tensor): Tensor {
  const { gpu, rows, columns } = direction;
  const size = Math.min(rows, columns);
  const one = gpu.upload(Float32Array.of(1));
  let x = direction;
  for (let step = 0; step < NEWTON_SCHULZ_STEPS; step++) {
    const next = gpu.scope(() => {
      const [upright, flipped] = [matrix(x), transpose(matrix(x))];
      const gram = rows === size ? product(upright, flipped) : product(flipped, upright);
      const gramSquared = product(matrix(gram), matrix(gram));
      const squaredNorm = step === 0 ? total(gpu, [x], true) : one;
      const factor = gpu.empty(gram.shape);
      const buffers = { gram, gramSquared, squaredNorm, factor };
      runSpread(gpu, muonFactorKernel(gpu.capabilities), buffers, { size, count: factor.size });
      return (rows === size ? product(matrix(factor), upright) : product(upright, matrix(factor))).keep();
    });
    x.dispose();
    x = gpu.adopt(next);
  }
  return x;
}

/** Changes `weights` and `mean`, which fit one binding. `squaredNorm` [1] is that of all the model's gradients. */
export function muonUpdate(
  { weights, ...buffers }: Record<'weights' | 'mean' | 'gradient' | 'squaredNorm', Tensor>,
  { learningRate, shrink, clipNorm }: Record<'learningRate' | 'shrink' | 'clipNorm', number>,
): void {
  const { gpu, size: count } = weights;
  const stepSize = learningRate * UPDATE_SIZE * Math.sqrt(Math.max(weights.rows, weights.columns));
  gpu.scope(() => {
    const direction = gpu.empty(weights.shape);
    const rates = { clipNorm, meanRate: 1 - MOMENTUM, count };
    runSpread(gpu, muonMomentumKernel(gpu.capabilities), { ...buffers, direction }, rates);
    const step = { direction: orthogonalise(direction), weights };
    runSpread(gpu, muonStepKernel(gpu.capabilities), step, { shrink, stepSize, count });
  });
}
