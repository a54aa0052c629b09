// How often each key occurs.

export class Counter<Key = string> extends Map<Key, number> {
  add(key: Key, times = 1): void {
    this.set(key, (this.get(key) ?? 0) + times);
  }
}
