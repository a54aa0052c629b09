// What it means for two results to be identical, given that sums on a GPU depend on their order.

import type { Candidate, Result } from '../plugin/result.ts';

const TOLERANCE = 1e-3;

/**
 * Empty if the results are identical: numbers agree within 1e-3 and all else exactly, except that
 * candidates whose scores are that close may change places, also with one past the end of the list.
 */
export function differencesBetween(actual: Result, expected: Result): string[] {
  return compare(actual, expected, 'result');
}

function compare(actual: unknown, expected: unknown, path: string): string[] {
  if (Array.isArray(actual) && Array.isArray(expected)) {
    if (actual.length !== expected.length) return [`${path} has ${actual.length} items, not ${expected.length}`];
    if (path.endsWith('.candidates')) return compareCandidates(actual, expected, path);
    return actual.flatMap((item, i) => compare(item, expected[i], `${path}[${i}]`));
  }
  if (isRecord(actual) && isRecord(expected)) {
    return Object.keys({ ...actual, ...expected }).flatMap((key) =>
      compare(actual[key], expected[key], `${path}.${key}`),
    );
  }
  const same =
    typeof actual === 'number' && typeof expected === 'number' ? near(actual, expected) : actual === expected;
  return same ? [] : [`${path} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`];
}

function compareCandidates(actual: Candidate[], expected: Candidate[], path: string): string[] {
  const tiesWithLast = (candidate: Candidate, list: Candidate[]) => near(candidate.score, list.at(-1)!.score);
  return actual.flatMap((candidate, rank) => {
    const rival = expected[rank]!;
    const twin = expected.find(({ text }) => text === candidate.text);
    const rivalIsKept = actual.some(({ text }) => text === rival.text);
    const mayDiffer =
      near(candidate.score, rival.score) &&
      (twin !== undefined || tiesWithLast(candidate, expected)) &&
      (rivalIsKept || tiesWithLast(rival, actual));
    const counterpart = mayDiffer ? twin : rival;
    return counterpart ? compare(candidate, counterpart, `${path}[${rank}]`) : [];
  });
}

function near(a: number, b: number): boolean {
  return Math.abs(a - b) <= TOLERANCE;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
