// Rows picked from a table by id, and their gradients summed back into it.

import { template } from './kernel.ts';
import { byItem, cellType, type Layout } from './spread.ts';

/**
 * output[row] = table[ids[row] - tableStart]. An item is one cell of the output.
 * The binding holds `tableRows` rows of the table; output rows whose ids lie elsewhere are left as they are.
 */
export const gatherKernel = template((layout: Layout) =>
  byItem(layout, {
    name: 'gather',
    buffers: { table: `read ${cellType(layout)}`, ids: 'read u32', output: `write ${cellType(layout)}` },
    uniforms: { cells: 'u32', tableStart: 'u32', tableRows: 'u32' },
    body: `
  let row = index / params.cells;
  let id = ids[row] - params.tableStart; // An id before the binding wraps round to a large one.
  if (id < params.tableRows) { output[index] = table[id * params.cells + index - row * params.cells]; }`,
  }),
);

/**
 * tableGradient[id] = the sum of the gradient's rows members[starts[id]] to members[ends[id] - 1].
 * An item is one cell of the table. Each is summed by one invocation in a fixed order, so no atomics are needed.
 */
export const gatherBackwardKernel = template((layout: Layout) =>
  byItem(layout, {
    name: 'gatherBackward',
    buffers: {
      gradient: `read ${cellType(layout)}`,
      members: 'read u32',
      starts: 'read u32',
      ends: 'read u32',
      tableGradient: `write ${cellType(layout)}`,
    },
    uniforms: { cells: 'u32', accumulate: 'u32' },
    body: `
  let id = index / params.cells;
  let cell = index - id * params.cells;
  var sum = Cell();
  if (params.accumulate != 0u) { sum = tableGradient[index]; }
  let end = ends[id];
  for (var at = starts[id]; at < end; at++) { sum += gradient[members[at] * params.cells + cell]; }
  tableGradient[index] = sum;`,
  }),
);
