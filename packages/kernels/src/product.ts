// The tiled matrix product inside matmul and the GRU steps. A kernel says where its operands start and what becomes
// of each sum; the loops come from here. Strides are uniforms, so one pipeline serves every size and transposition.

import { type CellForm, cellAlias } from './cells.ts';
import type { Kernel } from './kernel.ts';
import { type HardwareTile, hardwareProduct } from './product-hardware.ts';
import { type SoftwareTile, softwareProduct } from './product-software.ts';

export type Tile = HardwareTile | SoftwareTile;

/** `leftBlockStride` is `leftRowStride`, unless a CPU has put `left` in panels too: then it is the depth. */
const SIZES = {
  columns: 'u32',
  leftRowStride: 'u32',
  leftBlockStride: 'u32',
  leftDepthStride: 'u32',
  rightDepthStride: 'u32',
} as const;

/** Each z of its grid is a product of its own. */
export interface ProductKernel<Buffer extends string = string, Uniform extends string = string>
  extends Kernel<Buffer | 'left' | 'right', Uniform | keyof typeof SIZES> {
  readonly tile: Tile;
}

interface Definition<Buffer extends string, Uniform extends string> extends Kernel<Buffer, Uniform> {
  /** With 3, a `Sum` is three cells that share their row of `left`: a GRU unit's gates. */
  readonly parts: 1 | 3;
  /**
   * Three functions:
   * - `blockOf(z: u32) -> Block`, with a depth of at least 1;
   * - `rightStart(z: u32, part: u32, column: u32) -> u32`, the index of the column's first term in `right`;
   * - `finish(z: u32, row: u32, column: u32, sum: Sum)`, which is called once for each cell.
   */
  readonly code: string;
}

/** The cells that `finish` gets. `aligned` says that all its rows start at multiples of four, and are such in length. */
export function cellFormOf({ kind }: Tile, aligned: boolean): CellForm {
  return kind === 'staged' ? 'single' : aligned ? 'aligned' : 'unaligned';
}

export function productKernel<Buffer extends string, Uniform extends string>(
  tile: Tile,
  { name, buffers, uniforms, parts, code }: Definition<Buffer, Uniform>,
): ProductKernel<Buffer, Uniform> {
  const staged = tile.kind === 'staged';
  return {
    name,
    tile,
    paired: !staged && tile.paired,
    buffers: { left: 'read f32', right: staged ? 'read f32' : 'read vec4f', ...buffers },
    uniforms: { ...SIZES, ...uniforms },
    code: `${cellAlias(cellFormOf(tile, true))}
alias Sum = ${parts === 1 ? 'Cell' : staged ? 'vec3f' : 'mat3x4f'};
struct Block { rows: u32, depth: u32, leftStart: u32 }
${code}
${staged ? hardwareProduct(tile, parts) : softwareProduct(tile, parts)}`,
  };
}

/** Workgroups that follow each other share their columns on a GPU, and their rows on a CPU. */
export function productGrid(tile: Tile, rows: number, columns: number, products: number): [number, number, number] {
  const [down, across] = [Math.ceil(rows / tile.rows), Math.ceil(columns / tile.columns)];
  return tile.kind === 'staged' ? [down, across, products] : [across, down, products];
}
