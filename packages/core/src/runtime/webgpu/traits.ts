// The optional features that a device is opened with, and what kernels are told of it.

import type { Traits } from '../backend.ts';

/** No reduction is helped by more. */
const WIDEST_SUBGROUP = 32;
/** WebGPU does not tell a device's memory. Its largest buffer stands in, within these bounds. */
const GUESSED_MEMORY = { least: 2 ** 30, most: 2 ** 33 };

export function featuresFor({ wgslLanguageFeatures }: GPU, { features }: GPUAdapter): GPUFeatureName[] {
  // Without `subgroup_id`, nothing says which of a workgroup's invocations share a subgroup.
  const wanted: GPUFeatureName[] = wgslLanguageFeatures?.has('subgroup_id')
    ? ['subgroups', 'shader-f16']
    : ['shader-f16'];
  return wanted.filter((feature) => features.has(feature));
}

export function traitsOf({ info }: GPUAdapter, { features, limits }: GPUDevice, memoryBytes?: number): Traits {
  return {
    kind: `${info.vendor} ${info.architecture}`.trim(),
    subgroupSize: features.has('subgroups') ? Math.min(info.subgroupMinSize || 1, WIDEST_SUBGROUP) : 1,
    hasF16: features.has('shader-f16'),
    memoryBytes: memoryBytes ?? Math.max(GUESSED_MEMORY.least, Math.min(limits.maxBufferSize, GUESSED_MEMORY.most)),
  };
}
