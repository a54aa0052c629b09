// Copies a product's operand into panels of a few columns each, so that the product reads it in unbroken runs, which a
// CPU can fetch ahead. Read in place, its rows are a power of two apart and evict each other from the cache.

import type { Capabilities } from './capabilities.ts';
import { template, unroll } from './kernel.ts';
import { byItem } from './spread.ts';

/** The columns in a panel of the right operand. */
export function panelWidth({ parallelLanes }: Capabilities): number {
  return parallelLanes ? 16 : 8;
}

/**
 * How the source is read, four rows by four columns at a time. The first two need every offset and size to be a
 * multiple of four, and the stride that they name to be 1.
 */
export type PanelSource = 'alongColumns' | 'alongDepth' | 'anyStrides';

/** The panels of this many columns: each `bandColumns` of them start a new panel, as each gate of a GRU does. */
export function countPanels(width: number, columns: number, bandColumns = columns): number {
  return (columns / bandColumns) * Math.ceil(bandColumns / width);
}

/** Terms that one item copies. */
export const PANEL_RUN = 16;

/**
 * source, read as [depth, columns] -> panels [panels, depth, width]. An item is a run of terms of one panel. Items that
 * follow each other read neighbouring memory.
 */
export const panelsKernel = template((capabilities: Capabilities, width: number, reading: PanelSource) => {
  const cells = width / 4;
  const target = (term: string, cell: number) => `panels[(panel * params.depth + ${term}) * ${cells}u + ${cell}u]`;
  const copyCell = {
    alongColumns: (cell: number) =>
      `${target('term', cell)} = source[starts${cell}.x / 4u + term * (params.depthStride / 4u)];`,
    alongDepth: (cell: number) => `
    let block${cell} = transpose(mat4x4f(${unroll(4, (at) => `source[(starts${cell}[${at}] + term) / 4u]`, ', ')}));
    ${unroll(4, (at) => `${target(`term + ${at}u`, cell)} = block${cell}[${at}];`)}`,
    anyStrides: (cell: number) =>
      `${target('term', cell)} = vec4f(${unroll(4, (at) => `source[starts${cell}[${at}] + term * params.depthStride]`, ', ')});`,
  }[reading];
  return byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'panels',
      buffers: { source: reading === 'anyStrides' ? 'read f32' : 'read vec4f', panels: 'write vec4f' },
      uniforms: { start: 'u32', depth: 'u32', bandColumns: 'u32', depthStride: 'u32', columnStride: 'u32' },
      body: `
  let runs = (params.depth + ${PANEL_RUN - 1}u) / ${PANEL_RUN}u;
  let panelCount = params.count / runs;
  let panel = select(index / runs, index % panelCount, params.columnStride == 1u);
  let first = select(index % runs, index / panelCount, params.columnStride == 1u) * ${PANEL_RUN}u;
  let bandPanels = (params.bandColumns + ${width - 1}u) / ${width}u;
  // Past the end of a band, columns are repeated.
  ${unroll(
    cells,
    (cell) => `
  let inBand${cell} = min(panel % bandPanels * ${width}u + ${4 * cell}u + vec4u(0u, 1u, 2u, 3u), vec4u(params.bandColumns - 1u));
  let starts${cell} = params.start + (panel / bandPanels * params.bandColumns + inBand${cell}) * params.columnStride;`,
  )}
  for (var term = first; term < min(first + ${PANEL_RUN}u, params.depth); term += ${reading === 'alongDepth' ? 4 : 1}u) {
    ${unroll(cells, copyCell)}
  }`,
    },
  );
});
