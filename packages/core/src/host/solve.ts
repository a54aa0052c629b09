// The small systems of equations in a step of Newton's method.

/** Gauss-Jordan elimination of a positive definite system. Each row ends in its right-hand side, and is overwritten. */
export function solvePositiveDefinite(rows: readonly (number[] | Float64Array)[]): number[] {
  for (const [pivot, pivotRow] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivotRow ? 0 : row[pivot]! / pivotRow[pivot]!;
      for (let column = 0; column < row.length; column++) row[column]! -= factor * pivotRow[column]!;
    }
  }
  return rows.map((row, pivot) => row.at(-1)! / row[pivot]!);
}
