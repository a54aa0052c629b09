// Finds stored segments again in their file, which a later version may read in a slightly different way.

/** For each of `stored`, its index in `read`. Each key in turn pairs off, in order, those that are left. */
export function counterparts<Item>(
  stored: readonly Item[],
  read: readonly Item[],
  keys: readonly ((item: Item) => string)[],
): (number | undefined)[] {
  const found = stored.map((): number | undefined => undefined);
  for (const keyOf of keys) {
    const taken = new Set(found);
    const free = new Map<string, number[]>();
    for (let i = read.length - 1; i >= 0; i--) {
      const key = keyOf(read[i]!);
      if (!taken.has(i)) free.get(key)?.push(i) ?? free.set(key, [i]);
    }
    for (const [i, item] of stored.entries()) found[i] ??= free.get(keyOf(item))?.pop();
  }
  return found;
}
