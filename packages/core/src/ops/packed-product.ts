// Picks the kernel for one product with a packed weight, all of whose tensors are within a binding, and runs it.

import {
  type Activation,
  bandProductKernel,
  clusterProductKernel,
  countPackedGroups,
  countSparseGroups,
  type Format,
  type Kernel,
  type Norm,
  type packedEpilogue,
  planBands,
  planPacked,
  roundInputKernel,
  sparseProductKernel,
  tiledPackedKernel,
} from '@foreword/kernels';
import type { Binding } from '../runtime/backend.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { DataType, Tensor } from '../runtime/tensor.ts';
import { runSpread } from './spread.ts';

type Epilogue = ReturnType<typeof packedEpilogue>;

interface Form {
  format: Format;
  depth: number;
  activation: Activation | undefined;
  rounded: boolean;
  /** For an input of mostly zeros. */
  transposed: Tensor | undefined;
  /** For up to `FEW_ROWS` on a GPU: a norm that the input goes through first. */
  fused?: { norm: Norm; vectors: Tensor; normed: Tensor; epsilon: number };
}

/** It changes `buffers`. */
export function runPackedProduct(
  gpu: Gpu,
  { format, depth, activation, rounded, transposed, fused }: Form,
  buffers: Record<keyof Epilogue['buffers'] | 'input', Tensor<DataType> | Binding>,
  sizes: Record<keyof Epilogue['uniforms'], number>,
): void {
  const { rows, columns, outputStart, outputStride, picked } = sizes;
  if (gpu.capabilities.parallelLanes) {
    const { capabilities } = gpu;
    const tile = planPacked(capabilities, rows, columns);
    const count = countPackedGroups(capabilities, tile, rows, columns);
    const uniforms = { count, cells: depth / 4, epsilon: fused?.epsilon ?? 0, ...sizes };
    const kernel: Kernel =
      tile.kind === 'staged'
        ? tiledPackedKernel(tile, format, activation, capabilities.halfOperands)
        : clusterProductKernel(capabilities, tile, format, activation, fused?.norm);
    if (fused) Object.assign(buffers, { vectors: fused.vectors, normed: fused.normed });
    gpu.run(kernel, buffers, uniforms, count, rows * columns * depth);
    return;
  }
  if (transposed) {
    buffers.weight = transposed;
    gpu.run(sparseProductKernel(), buffers, { depth, ...sizes }, countSparseGroups(rows, columns));
    return;
  }
  const { form, steps, groupBands, groups, rounding } = planBands(gpu.capabilities, { format, rounded }, rows, depth);
  const levels = rounded ? gpu.empty([rounding.words], 'u32') : undefined;
  if (levels) {
    const kernel = roundInputKernel(gpu.capabilities, form);
    runSpread(gpu, kernel, { input: buffers.input, rounded: levels }, { rows, steps, count: rounding.items });
    buffers.input = levels;
  }
  const aligned = !picked && (outputStart | outputStride | columns) % 4 === 0;
  gpu.run(bandProductKernel(form, aligned, activation), buffers, { steps, groupBands, ...sizes }, groups(columns));
  levels?.dispose();
}
