// The decoder's key-value cache: a pool of slots on the GPU, and for each source a trie of the target prefixes in it.
// A token attends along its path of slots, so prefixes share their stems, and nothing is copied to fork or go back.

import { cacheStoreKernel } from '@foreword/kernels';
import { runSpread } from '../ops/spread.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { budgetsOf } from './budgets.ts';
import type { TransformerSettings } from './settings.ts';

/** One input token of the decoder, after all those on its path. */
export interface CacheNode {
  readonly slot: number;
  readonly children: Map<number, CacheNode>;
}

/** A source's number, and the decoder's inputs from the start token on. */
export interface Branch {
  sentence: number;
  inputs: readonly number[];
}

const FIRST_CAPACITY = 64;

export class DecoderCache {
  /** The most slots. That many rows of queries, keys and values fit one binding too. */
  readonly limit: number;
  /** `budgetsOf`, in slots. A single request may take more than a group's. */
  readonly budgets: { group: number; kept: number };
  readonly #gpu: Gpu;
  readonly #roots: Map<number, CacheNode>[];
  readonly #layers: number;
  /** Each layer's keys and values, any cross-attention queries, then the last states, with a row for each slot. */
  #tables: Tensor[];
  #free: number[] = [];

  constructor(gpu: Gpu, settings: TransformerSettings, sentences: number, queryTables: number) {
    const inner = settings.heads * settings.headSize;
    this.limit = rowsInOneBinding(gpu, settings);
    this.#gpu = gpu;
    this.#roots = Array.from({ length: sentences }, () => new Map());
    this.#layers = settings.decoderLayers;
    const pairs = gpu.capabilities.halfCache ? inner : 2 * inner;
    const widths = [...new Array(this.#layers).fill(pairs), ...new Array(queryTables).fill(inner), settings.width];
    const slotBytes = 4 * widths.reduce((sum, columns) => sum + columns);
    const { groupBytes, keptBytes } = budgetsOf(gpu);
    const slotsIn = (bytes: number) => Math.min(this.limit, Math.floor(bytes / slotBytes));
    this.budgets = { group: slotsIn(groupBytes), kept: slotsIn(keptBytes) };
    this.#tables = widths.map((columns) => gpu.empty([0, columns]).keep());
  }

  get used(): number {
    return this.states.rows - this.#free.length;
  }

  get states(): Tensor {
    return this.#tables.at(-1)!;
  }

  keysAndValues(layer: number): Tensor {
    return this.#tables[layer]!;
  }

  queries(table: number): Tensor {
    return this.#tables[this.#layers + table]!;
  }

  /** Puts each row into its slot of one of this cache's tables. Of queries, keys and values, the queries are left out. */
  store(cache: Tensor, input: Tensor, slots: Tensor<'u32'>): void {
    const keysAndValues = this.#tables.indexOf(cache) < this.#layers;
    const inputCells = input.columns / 4;
    const cells = keysAndValues ? (2 * inputCells) / 3 : inputCells;
    const uniforms = { count: input.rows * cells, cells, inputCells };
    runSpread(this.#gpu, cacheStoreKernel(this.#gpu.capabilities, keysAndValues), { input, slots, cache }, uniforms);
  }

  /** Slots that belong to no node until they are linked. `sweep` frees those that are not. */
  take(count: number): number[] {
    if (count > this.#free.length) this.#grow(this.used + count);
    return this.#free.splice(this.#free.length - count);
  }

  /** Takes back slots that were never linked. */
  give(slots: readonly number[]): void {
    for (const slot of slots) this.#free.push(slot);
  }

  /** The branch's nodes. A missing one gets the slot that `create` gives for its position. */
  link({ sentence, inputs }: Branch, create: (position: number) => number): CacheNode[] {
    let children = this.#roots[sentence]!;
    return inputs.map((token, position) => {
      const node = children.get(token) ?? { slot: create(position), children: new Map() };
      children.set(token, node);
      children = node.children;
      return node;
    });
  }

  /** Forgets all that is not on one of the branches. */
  keepOnly(branches: readonly Branch[]): void {
    const kept = new Set<CacheNode>();
    for (const { sentence, inputs } of branches) {
      let children: Map<number, CacheNode> | undefined = this.#roots[sentence];
      for (const token of inputs) {
        const node: CacheNode | undefined = children?.get(token);
        if (node) kept.add(node);
        children = node?.children;
      }
    }
    for (const children of [...this.#roots, ...[...kept].map((node) => node.children)]) {
      for (const [token, node] of children) if (!kept.has(node)) children.delete(token);
    }
    this.sweep();
  }

  sweep(): void {
    const linked = new Uint8Array(this.states.rows);
    const waiting = [...this.#roots];
    for (const children of waiting) {
      for (const node of children.values()) {
        linked[node.slot] = 1;
        waiting.push(node.children);
      }
    }
    this.#free = [...linked.keys()].filter((slot) => !linked[slot]);
  }

  dispose(): void {
    for (const table of this.#tables) table.dispose();
  }

  #grow(needed: number): void {
    const before = this.states.rows;
    const capacity = Math.min(
      this.limit,
      Math.max(FIRST_CAPACITY, before + Math.min(before, this.budgets.kept >> 2), needed),
    );
    this.#tables = this.#tables.map((table) => {
      const source = before > 0 ? table.from(0) : undefined;
      const grown = this.#gpu.empty([capacity, table.columns]).keep();
      if (source) this.#gpu.backend.copy(source, grown.from(0), 4 * table.size);
      table.dispose();
      return grown;
    });
    for (let slot = before; slot < capacity; slot++) this.#free.push(slot);
  }
}

export function rowsInOneBinding(gpu: Gpu, { heads, headSize, width }: TransformerSettings): number {
  return Math.floor(gpu.maxBindingBytes / (4 * Math.max(3 * heads * headSize, width)));
}
