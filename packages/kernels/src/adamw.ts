// AdamW with clipping by the global norm. The norm stays on the GPU, so a step needs no read-back.

import { wgsl } from 'wgsl-preprocessor/wgsl-preprocessor.js';
import type { Capabilities } from './capabilities.ts';
import { type Kernel, template } from './kernel.ts';

const LANES = 256;

/**
 * Adds up `values` [size], or their squares, in runs of `valuesPerSum`, into `sums` from `offset` on.
 * A workgroup makes one sum.
 */
export const partialSumsKernel = template((capabilities: Capabilities, squared: boolean) => {
  const lanes = capabilities.parallelLanes ? LANES : 1;
  /** The `vec4`s that one invocation adds up. */
  const depth = capabilities.parallelLanes ? 4 : 64;
  const kernel: Kernel<'values' | 'sums', 'size' | 'offset'> = {
    name: 'partialSums',
    buffers: { values: 'read vec4f', sums: 'write f32' },
    uniforms: { size: 'u32', offset: 'u32' },
    code: wgsl`
      #if ${lanes > 1}
      var<workgroup> totals: array<f32, ${lanes}>;
      #endif

      @compute @workgroup_size(${lanes})
      fn main(
        @builtin(workgroup_id) group: vec3u,
        @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32,
      ) {
        let run = flatGroup(group, groups);
        let first = run * ${lanes * depth};
        let end = min(first + ${lanes * depth}, (params.size + 3) / 4);
        var sum = vec4f();
        for (var index = first + lane; index < end; index += ${lanes}) {
          // The padding of the last vec4 holds anything, NaN included.
          let value = select(vec4f(), values[index], 4 * index + vec4u(0, 1, 2, 3) < vec4u(params.size));
          sum += ${squared ? 'value * value' : 'value'};
        }
        var total = (sum.x + sum.y) + (sum.z + sum.w);
        #if ${lanes > 1}
        totals[lane] = total;
        for (var half = ${lanes / 2}u; half > 0; half /= 2) {
          workgroupBarrier();
          if (lane < half) {
            total += totals[lane + half];
            totals[lane] = total;
          }
        }
        #endif
        if (lane == 0 && first < end) { sums[params.offset + run] = total; }
      }`,
  };
  return { kernel, valuesPerSum: 4 * lanes * depth };
});

/**
 * Updates `weights`, `mean` and `variance` [size] in place from `gradient` [size] and `squaredNorm` [1].
 * `meanRate` and `varianceRate` are 1 - beta; `stepSize` and `varianceScale` carry the bias corrections.
 */
export const adamwKernel = template(() => {
  const kernel = {
    name: 'adamw',
    buffers: {
      gradient: 'read vec4f',
      squaredNorm: 'read f32',
      weights: 'write vec4f',
      mean: 'write vec4f',
      variance: 'write vec4f',
    },
    uniforms: {
      size: 'u32',
      clipNorm: 'f32',
      meanRate: 'f32',
      varianceRate: 'f32',
      stepSize: 'f32',
      varianceScale: 'f32',
      shrink: 'f32',
    },
    code: `
      @compute @workgroup_size(${LANES})
      fn main(
        @builtin(workgroup_id) group: vec3u,
        @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32,
      ) {
        let index = flatGroup(group, groups) * ${LANES} + lane;
        if (4 * index >= params.size) { return; }
        // Both small constants are PyTorch's.
        let clipped = gradient[index] * min(1.0, params.clipNorm / (sqrt(squaredNorm[0]) + 1e-6));
        let newMean = mix(mean[index], clipped, params.meanRate);
        let newVariance = mix(variance[index], clipped * clipped, params.varianceRate);
        let change = params.stepSize * newMean / (sqrt(newVariance * params.varianceScale) + 1e-8);
        mean[index] = newMean;
        variance[index] = newVariance;
        weights[index] = weights[index] * params.shrink - change;
      }`,
  } as const satisfies Kernel;
  return { kernel, valuesPerGroup: 4 * LANES };
});
