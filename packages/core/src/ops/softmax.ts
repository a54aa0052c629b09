// Softmax and its loss, over the rows of logits [rows, classes]. Mask a class with a finite logit such as -1e30.

import {
  crossEntropyBackwardKernel,
  crossEntropyKernel,
  softmaxBackwardKernel,
  softmaxKernel,
} from '@foreword/kernels';
import { needsGradient, withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { eachRange, requireBelow, requireMatrix, rowLayout, runSpread } from './spread.ts';

function normalise(logits: Tensor, log: boolean): Tensor {
  requireMatrix('softmax: logits', logits);
  const { gpu } = logits;
  const { layout, cells } = rowLayout(logits);
  const output = gpu.empty(logits.shape);
  eachRange({ logits, output }, (buffers, { count }) =>
    runSpread(gpu, softmaxKernel(layout, log), buffers, { count, cells }),
  );
  return withBackward(output, [logits], (gradient) => {
    const logitsGradient = gpu.empty(logits.shape);
    eachRange({ output, gradient, logitsGradient }, (buffers, { count }) =>
      runSpread(gpu, softmaxBackwardKernel(layout, log), buffers, { count, cells }),
    );
    return [logitsGradient];
  });
}

export function softmax(logits: Tensor): Tensor {
  return normalise(logits, false);
}

export function logSoftmax(logits: Tensor): Tensor {
  return normalise(logits, true);
}

export interface CrossEntropyOptions {
  /** A factor for each row's loss. 1 / rows gives a mean; 0 leaves a row out. */
  weights?: Float32Array;
  /** The share of the target's probability that is spread evenly over all classes. */
  smoothing?: number;
}

/** Each row's weighted loss in nats: [rows]. */
export function crossEntropy(logits: Tensor, targets: Uint32Array, options: CrossEntropyOptions = {}): Tensor {
  const { gpu, rows } = logits;
  const { weights = new Float32Array(rows).fill(1), smoothing = 0 } = options;
  requireMatrix('crossEntropy: logits', logits);
  if (targets.length !== rows || weights.length !== rows) {
    throw new RangeError(`crossEntropy: ${rows} rows have ${targets.length} targets and ${weights.length} weights`);
  }
  requireBelow('crossEntropy: targets', targets, logits.columns);
  if (!(smoothing >= 0 && smoothing <= 1)) {
    throw new RangeError(`crossEntropy: smoothing must be from 0 to 1, not ${smoothing}`);
  }
  const { layout, cells } = rowLayout(logits);
  const saved = { targets: gpu.upload(targets), weights: gpu.upload(weights), normalisers: gpu.empty([rows, 2]) };
  const losses = gpu.empty([rows]);
  eachRange({ ...saved, logits, losses }, (buffers, { count }) =>
    runSpread(gpu, crossEntropyKernel(layout), buffers, { count, cells, smoothing }),
  );
  if (!needsGradient(logits)) for (const tensor of Object.values(saved)) tensor.dispose();
  return withBackward(losses, [logits], (gradient) => {
    const logitsGradient = gpu.empty(logits.shape);
    eachRange({ ...saved, logits, gradient, logitsGradient }, (buffers, { count }) =>
      runSpread(gpu, crossEntropyBackwardKernel(layout), buffers, { count, cells, smoothing }),
    );
    return [logitsGradient];
  });
}
