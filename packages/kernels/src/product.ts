// The tiled matrix product inside matmul and the GRU steps. A kernel says where its operands start and what becomes
// of each sum; the loops come from here. Strides are uniforms, so one pipeline serves every size and transposition.

import type { Kernel } from './kernel.ts';
import { type HardwareTile, hardwareProduct } from './product-hardware.ts';
import { type SoftwareTile, softwareProduct } from './product-software.ts';

export type Tile = HardwareTile | SoftwareTile;

const OPERANDS = { left: 'read f32', right: 'read f32' } as const;
const SIZES = {
  columns: 'u32',
  leftRowStride: 'u32',
  leftDepthStride: 'u32',
  rightDepthStride: 'u32',
} as const;

/** Its grid is (tiles down, tiles across, layers). Each layer is a product of its own. */
export interface ProductKernel<Buffer extends string = string, Uniform extends string = string>
  extends Kernel<Buffer | keyof typeof OPERANDS, Uniform | keyof typeof SIZES> {
  readonly tile: Tile;
}

interface Definition<Buffer extends string, Uniform extends string> extends Kernel<Buffer, Uniform> {
  /** With 3, `Sum` is a `vec3f` of columns that are `params.columns` apart: a GRU unit's gates. */
  readonly parts: 1 | 3;
  /**
   * Four functions:
   * - `blockOf(layer: u32) -> Block`, with a depth of at least 1;
   * - `rightStart(layer: u32, column: u32) -> u32`, the index of the column's first term in `right`;
   * - `biasOf(layer: u32, column: u32) -> Sum`, which is added to each sum of the column;
   * - `finish(layer: u32, row: u32, column: u32, sum: Sum)`, which is called once for each sum.
   */
  readonly code: string;
}

export function productKernel<Buffer extends string, Uniform extends string>(
  tile: Tile,
  { name, buffers, uniforms, parts, code }: Definition<Buffer, Uniform>,
): ProductKernel<Buffer, Uniform> {
  const loops = tile.variant === 'hardware' ? hardwareProduct(tile, parts) : softwareProduct(tile, parts);
  return {
    name,
    tile,
    buffers: { ...OPERANDS, ...buffers },
    uniforms: { ...SIZES, ...uniforms },
    code: `
alias Sum = ${parts === 3 ? 'vec3f' : 'f32'};
struct Block { rows: u32, depth: u32, leftStart: u32 }
${code}
${loops}`,
  };
}

export function productGrid(tile: Tile, rows: number, columns: number, layers: number): [number, number, number] {
  return [Math.ceil(rows / tile.rows), Math.ceil(columns / tile.columns), layers];
}
