// Picks rows by number: from an embedding table, or from activations.

import { gatherBackwardKernel, gatherKernel } from '@foreword/kernels';
import { withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { eachRange, requireBelow, rowLayout, runSpread } from './spread.ts';

/** As an id given to `gatherInto`, leaves the output's row alone. */
export const NO_ROW = 0xffffffff;

/** table [size, ...rest] -> [ids.length, ...rest]. Ids may repeat. */
export function embed(table: Tensor, ids: Uint32Array): Tensor {
  requireBelow('embed: ids', ids, table.rows);
  const output = table.gpu.empty([ids.length, ...table.shape.slice(1)]);
  gatherInto(output, table, ids);
  // The caller may fill its array again before the backward pass runs.
  const saved = ids.slice();
  return withBackward(output, [table], (gradient) => [sumById(gradient, saved, table.shape)]);
}

/** Sets output[row] to table[ids[row]], outside the tape. */
export function gatherInto(output: Tensor, table: Tensor, rowIds: Uint32Array): void {
  const ids = table.gpu.upload(rowIds);
  gatherRows(table, ids, output);
  ids.dispose();
}

/** `embed` for ids that are already on the GPU, such as a beam's parents. They are not checked, and it has no gradient. */
export function gatherRows(
  table: Tensor,
  ids: Tensor<'u32'>,
  output = table.gpu.empty([ids.rows, ...table.shape.slice(1)]),
): Tensor {
  const { gpu } = table;
  const { layout, cells } = rowLayout(table);
  eachRange({ table }, (source, { start: tableStart, count: tableRows }) =>
    eachRange({ ids, output }, (target, { count }) => {
      const uniforms = { count: count * cells, cells, tableStart, tableRows };
      runSpread(gpu, gatherKernel(layout), { ...source, ...target }, uniforms);
    }),
  );
  return output;
}

/** A counting sort: the places in `ids` that hold an id are members[starts[id]] to members[ends[id] - 1], in order. */
function bucket(ids: Uint32Array, size: number): Record<'members' | 'starts' | 'ends', Uint32Array> {
  const starts = new Uint32Array(size);
  for (const id of ids) starts[id]!++;
  for (let id = 0, taken = 0; id < size; id++) {
    const count = starts[id]!;
    starts[id] = taken;
    taken += count;
  }
  const ends = starts.slice();
  const members = new Uint32Array(ids.length);
  for (let place = 0; place < ids.length; place++) members[ends[ids[place]!]!++] = place;
  return { members, starts, ends };
}

function sumById(gradient: Tensor, ids: Uint32Array, shape: readonly number[]): Tensor {
  const { gpu } = gradient;
  if (ids.length === 0) return gpu.zeros(shape);
  const tableGradient = gpu.empty(shape);
  const { layout, cells } = rowLayout(tableGradient);
  eachRange({ gradient }, (source, { start, count }) =>
    gpu.scope(() => {
      const buckets = bucket(ids.subarray(start, start + count), tableGradient.rows);
      const members = gpu.upload(buckets.members);
      eachRange(
        { starts: gpu.upload(buckets.starts), ends: gpu.upload(buckets.ends), tableGradient },
        (target, range) => {
          const uniforms = { count: range.count * cells, cells, accumulate: Number(start > 0) };
          runSpread(gpu, gatherBackwardKernel(layout), { ...source, ...target, members }, uniforms);
        },
      );
    }),
  );
  return tableGradient;
}
