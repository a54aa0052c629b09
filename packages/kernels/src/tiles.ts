// The tiles of the hardware products. A kind of adapter that has been measured has its own, in tuned-tiles.ts.

import type { HardwareTile } from './product-hardware.ts';

/** A cluster of 8 to 32 `lanes` makes the sums of up to four `rows` and `width` columns. */
export interface ClusterTile {
  readonly kind: 'clustered';
  readonly rows: number;
  readonly width: number;
  readonly lanes: number;
}

type Size = 'large' | 'medium' | 'small';

/** The cluster tiles are for packed weights too. */
export type Tiles = Readonly<
  Record<`${Size}Product` | `${Size}Packed` | 'gru' | 'gruBackward', HardwareTile> &
    Record<'oneRow' | 'fewRows' | 'fewWideRows', ClusterTile>
>;

const staged = (rows: number, columns: number, depth: number, cells: 1 | 2, slices: number): HardwareTile =>
  Object.freeze({ kind: 'staged', rows, columns, depth, cells, slices });

/** Chosen by reasoning, and not by measurement. */
export const USUAL_TILES: Tiles = Object.freeze({
  largeProduct: staged(128, 128, 8, 2, 1),
  mediumProduct: staged(64, 64, 16, 1, 1),
  smallProduct: staged(4, 32, 64, 1, 16),
  largePacked: staged(128, 128, 8, 2, 1),
  mediumPacked: staged(64, 64, 16, 1, 1),
  smallPacked: staged(32, 32, 32, 1, 2),
  // A GRU's steps wait for each other, so its tiles are small and sliced: many short workgroups finish soonest.
  gru: staged(16, 16, 32, 1, 4),
  gruBackward: staged(16, 32, 64, 1, 4),
  oneRow: Object.freeze({ kind: 'clustered', rows: 1, width: 1, lanes: 16 }),
  fewRows: Object.freeze({ kind: 'clustered', rows: 4, width: 1, lanes: 16 }),
  // Logits have workgroups to spare, so each load of the input can serve four columns.
  fewWideRows: Object.freeze({ kind: 'clustered', rows: 4, width: 4, lanes: 8 }),
});

/** About two for each core of the largest GPUs. */
export const ENOUGH_GROUPS = 256;

export const countTiles = (tile: Pick<HardwareTile, 'rows' | 'columns'>, rows: number, columns: number) =>
  Math.ceil(rows / tile.rows) * Math.ceil(columns / tile.columns);
