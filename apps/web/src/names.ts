// Names for things that are listed together.

/** `name`, or else the first of `name (2)`, `name (3)` and so on that is free. An extension stays at the end. */
export function unusedName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let count = 2; taken.includes(free); count++) free = name.replace(/(?:\.[a-z]+)?$/i, ` (${count})$&`);
  return free;
}
