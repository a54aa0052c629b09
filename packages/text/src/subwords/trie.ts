// Finds which of a set of strings start at a place in a text. Edges live in one open-addressed table.

export class Trie {
  static readonly ROOT = 0;

  /** [slots, 3]: parent, code unit, child. A child of 0 marks a free slot. */
  readonly #edges: Int32Array;
  readonly #values: Int32Array;
  readonly #shift: number;

  constructor(keys: readonly string[]) {
    const mostNodes = keys.reduce((sum, key) => sum + key.length, 2);
    this.#shift = Math.clz32(mostNodes);
    this.#edges = new Int32Array(3 * 2 ** (32 - this.#shift));
    this.#values = new Int32Array(mostNodes).fill(-1);
    let nodes = 1;
    keys.forEach((key, value) => {
      let node = Trie.ROOT;
      for (let i = 0; i < key.length; i++) {
        const slot = this.#slot(node, key.charCodeAt(i));
        if (this.#edges[slot + 2] === 0) this.#edges.set([node, key.charCodeAt(i), nodes++], slot);
        node = this.#edges[slot + 2]!;
      }
      this.#values[node] = value;
    });
  }

  /** The node after reading one more code unit, or 0 if no key goes on that way. */
  next(node: number, unit: number): number {
    return this.#edges[this.#slot(node, unit) + 2]!;
  }

  /** The index of the key that ends at this node, or -1. */
  value(node: number): number {
    return this.#values[node]!;
  }

  /** The length of the longest key that starts at `at`, or 0. */
  longestAt(text: string, at: number): number {
    let longest = 0;
    for (let node = Trie.ROOT, end = at; end < text.length; ) {
      node = this.next(node, text.charCodeAt(end++));
      if (node === 0) break;
      if (this.value(node) >= 0) longest = end - at;
    }
    return longest;
  }

  #slot(node: number, unit: number): number {
    const edges = this.#edges;
    let slot = 3 * (Math.imul(Math.imul(node, 0x10001) ^ (unit << 8), 0x9e3779b1) >>> this.#shift);
    while (edges[slot + 2] !== 0 && (edges[slot] !== node || edges[slot + 1] !== unit)) {
      slot = (slot + 3) % edges.length;
    }
    return slot;
  }
}
