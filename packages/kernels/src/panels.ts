// Copies a weight into panels of a few columns each, so that a product reads it in unbroken runs, which a CPU can
// fetch ahead. Read in place, its rows are a power of two apart and evict each other from the cache.

import { template, type Variant } from './kernel.ts';
import { byItem } from './spread.ts';

/** The columns in a panel: one cache line. */
export const PANEL = 16;

/** weight, read as [depth, columns] -> panels [columns / PANEL, depth, PANEL]. An item is one element of the panels. */
export const panelsKernel = template((variant: Variant) =>
  byItem(
    { variant, cellSize: 1 },
    {
      name: 'panels',
      buffers: { weight: 'read f32', panels: 'write f32' },
      uniforms: { depth: 'u32', columns: 'u32', depthStride: 'u32', columnStride: 'u32' },
      body: `
  let line = index / ${PANEL}u;
  let column = min(line / params.depth * ${PANEL}u + index % ${PANEL}u, params.columns - 1u);
  panels[index] = weight[line % params.depth * params.depthStride + column * params.columnStride];`,
    },
  ),
);
