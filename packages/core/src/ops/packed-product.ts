// Picks the kernel for one product with a packed weight, all of whose tensors are within a binding, and runs it.

import {
  type Activation,
  bandProductKernel,
  CELLS_PER_BLOCK,
  countPackedGroups,
  countSparseGroups,
  type Format,
  type packedEpilogue,
  packedProductKernel,
  planBands,
  planPacked,
  roundInputKernel,
  sparseProductKernel,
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
}

/** It changes `buffers`. */
export function runPackedProduct(
  gpu: Gpu,
  { format, depth, activation, rounded, transposed }: Form,
  buffers: Record<keyof Epilogue['buffers'] | 'input', Tensor<DataType> | Binding>,
  sizes: Record<keyof Epilogue['uniforms'], number>,
): void {
  const { rows, columns, outputStart, outputStride, picked } = sizes;
  if (gpu.capabilities.parallelLanes) {
    const [tile, blocks] = [planPacked(rows), depth / 4 / CELLS_PER_BLOCK[format]];
    const kernel = packedProductKernel(tile, format, activation);
    gpu.run(kernel, buffers, { blocks, ...sizes }, countPackedGroups(tile, rows, columns));
    return;
  }
  if (transposed) {
    buffers.weight = transposed;
    gpu.run(sparseProductKernel(), buffers, { depth, ...sizes }, countSparseGroups(rows, columns));
    return;
  }
  const { form, steps, groupBands, groups, rounding } = planBands(format, rounded, rows, depth);
  const levels = rounded ? gpu.empty([rounding.words], 'u32') : undefined;
  if (levels) {
    const kernel = roundInputKernel(gpu.capabilities, form.height);
    runSpread(gpu, kernel, { input: buffers.input, rounded: levels }, { rows, steps, count: rounding.items });
    buffers.input = levels;
  }
  const aligned = !picked && (outputStart | outputStride | columns) % 4 === 0;
  gpu.run(bandProductKernel(form, aligned, activation), buffers, { steps, groupBands, ...sizes }, groups(columns));
  levels?.dispose();
}
