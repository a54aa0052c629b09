// Tells whether the oracles still write what is committed.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Processors differ in their last digits, and some oracles round to three places. */
const TOLERANCE = 2e-3;
/** Weights, whose last bits differ too. The JSON beside them has their values, or what follows from those. */
const WEIGHTS = /\.(?:bin|safetensors)$/;

/** Every file in a `fixtures` folder, by its path. @returns {Map<string, Buffer>} */
export function readFixtures(/** @type {string} */ folder, isInside = false) {
  const found = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return isInside ? [/** @type {[string, Buffer]} */ ([path, readFileSync(path)])] : [];
    return /^(?:node_modules|dist|\..*)$/.test(entry.name)
      ? []
      : [...readFixtures(path, isInside || entry.name === 'fixtures')];
  });
  return new Map(found);
}

/** @type {(a: unknown, b: unknown) => boolean} */
function isClose(a, b) {
  if (typeof a === 'number' && typeof b === 'number') {
    return Number.isInteger(a) && Number.isInteger(b)
      ? a === b
      : Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a));
  }
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const [own, other] = [Object.entries(a), new Map(Object.entries(b))];
  return own.length === other.size && own.every(([key, value]) => isClose(value, other.get(key)));
}

/** The paths of the files in `now` that are new, or differ by more than rounding. @type {(...sides: Map<string, Buffer>[]) => string[]} */
export const staleFixtures = (before, now) =>
  [...now].flatMap(([path, bytes]) => {
    const old = before.get(path);
    if (!old) return path;
    if (old.equals(bytes)) return [];
    if (path.endsWith('.json')) return isClose(JSON.parse(`${old}`), JSON.parse(`${bytes}`)) ? [] : path;
    // A pickle names its tensors by their addresses in memory, which may be of any length.
    return WEIGHTS.test(path) && Math.abs(old.length - bytes.length) <= 0.01 * old.length ? [] : path;
  });
