// A trie over the source sides of a tuple table.

import { PairTable } from '../data/pair-table.ts';
import { histogram, type Rows, rowLength, rowOf, sortedBy, startsOf } from '../data/rows.ts';
import type { TupleTable } from './table.ts';

export const ROOT = -1;

export class SourceIndex {
  readonly table: TupleTable;
  readonly #keyIds: Map<string, number>;
  readonly #trie = new PairTable();
  /** Each entry's node, and each node's entries. Both count the root as node 0. */
  readonly #nodes: Int32Array;
  readonly #entries: Rows;

  constructor(table: TupleTable) {
    this.table = table;
    this.#keyIds = new Map(table.sourceKeys.map((key, id) => [key, id]));
    const { ids, starts } = table.sources;
    const nodes = table.tuples.map((_, entry) => {
      let node = ROOT;
      for (let at = starts[entry]!; at < starts[entry + 1]!; at++) node = this.#trie.add(node, ids[at]!);
      return node + 1;
    });
    const [all, size] = [nodes.map((_, entry) => entry), this.#trie.size + 1];
    this.#nodes = nodes;
    this.#entries = { ids: sortedBy(all, nodes, size), starts: startsOf(histogram(nodes, size)) };
  }

  idOf(key: string): number | undefined {
    return this.#keyIds.get(key);
  }

  /** The node after one more word, or -1 if no entry goes on with it. */
  follow(node: number, id: number): number {
    return this.#trie.find(node, id);
  }

  entriesAt(node: number): Int32Array {
    return node < 0 ? new Int32Array() : rowOf(this.#entries, node + 1);
  }

  /** The entries for this word alone. */
  entriesOf(id: number | undefined): Int32Array {
    return this.entriesAt(id === undefined ? -1 : this.follow(ROOT, id));
  }

  /** The entries with the same source side, itself included. */
  candidatesFor(entry: number): Int32Array {
    return rowOf(this.#entries, this.#nodes[entry]!);
  }

  deletes(entry: number): boolean {
    return rowLength(this.table.targets, entry) === 0;
  }
}
