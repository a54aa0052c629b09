// Lets the code that finishes a product's sums be written once, for one column at a time or for four.

import { type Element, unroll } from './kernel.ts';

/** A `Cell` is one float, or four. Four are `aligned` if they always start at a multiple of four in their buffers. */
export type CellForm = 'single' | 'aligned' | 'unaligned';

export const cellAlias = (form: CellForm) => `alias Cell = ${form === 'single' ? 'f32' : 'vec4f'};`;

/**
 * Declares buffers of floats, and for each `x` the WGSL functions `loadX(start, column)` and `storeX(start, column,
 * value)`. They reach the cell at a column of the row that begins at `start`, and no column from `params.columns` on.
 */
export function cellBuffers<Name extends string>(form: CellForm, access: Record<Name, 'read' | 'write'>) {
  const entries = Object.entries<'read' | 'write'>(access);
  const element: Element = form === 'aligned' ? 'vec4f' : 'f32';
  const functions = entries.map(([name, mode]) => {
    const whole = `${name}[(start + column)${form === 'aligned' ? ' / 4u' : ''}]`;
    const load = unroll(4, (at) => `${name}[start + min(column + ${at}u, params.columns - 1u)]`, ', ');
    const store = unroll(
      4,
      (at) => `if (column + ${at}u < params.columns) { ${name}[start + column + ${at}u] = value[${at}]; }`,
    );
    const suffix = name[0]!.toUpperCase() + name.slice(1);
    const storeFunction = `
fn store${suffix}(start: u32, column: u32, value: Cell) { ${form === 'unaligned' ? store : `${whole} = value;`} }`;
    return `
fn load${suffix}(start: u32, column: u32) -> Cell { return ${form === 'unaligned' ? `Cell(${load})` : whole}; }${mode === 'write' ? storeFunction : ''}`;
  });
  const buffers = Object.fromEntries(entries.map(([name, mode]) => [name, `${mode} ${element}`]));
  return { buffers: buffers as Record<Name, `${'read' | 'write'} ${Element}`>, functions: functions.join('') };
}
