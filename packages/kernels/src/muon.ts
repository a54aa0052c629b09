// The element-wise parts of Muon, an optimiser that moves a matrix by its momentum with all singular values made
// nearly 1. The matrix products between them are ordinary ones. An item is one element.

import type { Capabilities } from './capabilities.ts';
import { template } from './kernel.ts';
import { byItem } from './spread.ts';

/** Updates `mean` from the clipped gradient, and gives Nesterov's look-ahead in `direction`. */
export const muonMomentumKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'muonMomentum',
      buffers: { gradient: 'read f32', squaredNorm: 'read f32', mean: 'write f32', direction: 'write f32' },
      uniforms: { clipNorm: 'f32', meanRate: 'f32' },
      body: `
  let clipped = gradient[index] * min(1.0, params.clipNorm / (sqrt(squaredNorm[0]) + 1e-6));
  let newMean = mix(mean[index], clipped, params.meanRate);
  mean[index] = newMean;
  direction[index] = mix(newMean, clipped, params.meanRate);`,
    },
  ),
);

/**
 * The factor of one Newton-Schulz step X <- factor X, from `gram` = X Xᵀ [size, size] and its square. The step is
 * that of X divided by its norm, whose square is `squaredNorm` [1]. The coefficients are Keller Jordan's.
 */
export const muonFactorKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'muonFactor',
      buffers: { gram: 'read f32', gramSquared: 'read f32', squaredNorm: 'read f32', factor: 'write f32' },
      uniforms: { size: 'u32' },
      body: `
  let inverse = 1.0 / max(squaredNorm[0], 1e-14);
  let identity = f32(index % (params.size + 1u) == 0u);
  let polynomial = 3.4445 * identity + inverse * (2.0315 * inverse * gramSquared[index] - 4.775 * gram[index]);
  factor[index] = sqrt(inverse) * polynomial;`,
    },
  ),
);

export const muonStepKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'muonStep',
      buffers: { direction: 'read f32', weights: 'write f32' },
      uniforms: { shrink: 'f32', stepSize: 'f32' },
      body: 'weights[index] = weights[index] * params.shrink - params.stepSize * direction[index];',
    },
  ),
);
