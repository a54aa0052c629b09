// Picks rows by number: from an embedding table, or from activations.

import { gatherBackwardKernel, gatherKernel } from '@foreword/kernels';
import { withBackward } from '../runtime/tape.ts';
import type { RowRange, Tensor } from '../runtime/tensor.ts';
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

/**
 * table [size, ...rest] -> [count, ...rest], in which row `rows[i]` has `table[ids[i]]` added to it, for every i.
 * It embeds bags of features without making a row for each feature. A row that is not named is zeros.
 */
export function embedSum(table: Tensor, ids: Uint32Array, rows: Uint32Array, count: number): Tensor {
  if (ids.length !== rows.length) throw new RangeError(`embedSum: ${ids.length} ids have ${rows.length} rows`);
  requireBelow('embedSum: ids', ids, table.rows);
  requireBelow('embedSum: rows', rows, count);
  const [from, to] = [ids.slice(), rows.slice()];
  const output = sumById(table, to, [count, ...table.shape.slice(1)], from);
  return withBackward(output, [table], (gradient) => [sumById(gradient, from, table.shape, to)]);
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
  eachRange({ table }, ({ table }, { start: tableStart, count: tableRows }) =>
    eachRange({ ids, output }, (target, { count }) => {
      const uniforms = { count: count * cells, cells, tableStart, tableRows };
      runSpread(gpu, gatherKernel(layout), { table, ...target }, uniforms);
    }),
  );
  return output;
}

/** A counting sort: the places in `ids` that hold an id are members[starts[id]] to members[ends[id] - 1], in order. */
function bucket(ids: Uint32Array, size: number): Record<'members' | 'starts' | 'ends', Uint32Array> {
  const starts = new Uint32Array(size);
  for (let place = 0; place < ids.length; place++) starts[ids[place]!]!++;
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

/** `bucket` for the rows of one range, numbered from its start. Row `sources[i]` goes to `ids[i]`. */
function bucketSources(
  ids: Uint32Array,
  sources: Uint32Array,
  size: number,
  { start, count }: RowRange,
  total: number,
) {
  const isInRange = (_: number, place: number) => sources[place]! >= start && sources[place]! < start + count;
  const isWhole = count === total;
  const rows = isWhole ? sources : sources.filter(isInRange);
  const buckets = bucket(isWhole ? ids : ids.filter(isInRange), size);
  for (let at = 0; at < rows.length; at++) buckets.members[at] = rows[buckets.members[at]!]! - start;
  return buckets;
}

/** Adds row i of `gradient`, or row `sources[i]`, to row `ids[i]` of zeros. */
function sumById(gradient: Tensor, ids: Uint32Array, shape: readonly number[], sources?: Uint32Array): Tensor {
  const { gpu } = gradient;
  if (ids.length === 0) return gpu.zeros(shape);
  const tableGradient = gpu.empty(shape);
  const { layout, cells } = rowLayout(tableGradient);
  eachRange({ gradient }, (source, { start, count }) =>
    gpu.scope(() => {
      const buckets = sources
        ? bucketSources(ids, sources, tableGradient.rows, { start, count }, gradient.rows)
        : bucket(ids.subarray(start, start + count), tableGradient.rows);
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
