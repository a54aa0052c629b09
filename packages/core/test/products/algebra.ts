// Plain float64 matrix algebra for the twins.
import { dot, type Matrix, sum } from '../rowwise/harness.ts';

export const transposed = (a: Matrix): Matrix => a[0].map((_, column) => a.map((row) => row[column]));
/** a x bᵀ */
export const rowDots = (a: Matrix, b: Matrix): Matrix => a.map((row) => b.map((other) => dot(row, other)));
export const multiplied = (a: Matrix, b: Matrix): Matrix => rowDots(a, transposed(b));
export const columnTotals = (a: Matrix): number[] => transposed(a).map(sum);
export const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));
