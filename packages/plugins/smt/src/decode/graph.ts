// The orders in which a line's slots may be translated, as a graph whose arcs are tuples' source sides.
// The three modes of search differ only in this graph. No path through it has a dead end.

import type { JumpModel } from '../context/jump.ts';
import { range } from '../data/rows.ts';
import { PLACE } from '../features.ts';
import type { PatternIndex } from '../tuples/patterns.ts';
import { ROOT } from '../tuples/source-index.ts';
import { COPY_ENTRY, END_ENTRY } from '../tuples/table.ts';
import type { Choices, Chooser } from './choices.ts';
import { endsSentence, type Slot, stopsReordering } from './source.ts';

export interface GraphNode {
  /** The number of slots translated on the way here. */
  covered: number;
  /** An estimate of the score of the others. */
  future: number;
  arcs(): Arc[];
}

/** The features of the order in which slots are read. */
export interface Reordering {
  distortion: number;
  jump: number;
  pattern: number;
}

const STRAIGHT: Reordering = { distortion: 0, jump: 0, pattern: 0 };

function both(a: Reordering, b: Reordering): Reordering {
  if (a === STRAIGHT || b === STRAIGHT) return a === STRAIGHT ? b : a;
  return { distortion: a.distortion + b.distortion, jump: a.jump + b.jump, pattern: a.pattern + b.pattern };
}

export interface GraphSources {
  chooser: Chooser;
  jumps: JumpModel | undefined;
  /** See `Chooser.choose`. */
  bonus?: ((entry: number) => number) | undefined;
}

export interface Arc {
  to: GraphNode;
  /** The slots that it reads, in order. */
  positions: number[];
  choices: Choices;
  reordering: Reordering;
  /** Its weighted sum. */
  bias: number;
}

/** A point in a lattice of slots. */
interface Vertex {
  covered: number;
  future: number;
  steps: { position: number; to: Vertex; reordering: Reordering }[];
}

type Match = Omit<Arc, 'to' | 'bias'> & { to: Vertex };

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

export class LineGraph {
  readonly #slots: readonly Slot[];
  readonly #sources: GraphSources;
  /** Before each slot, and after the last. */
  readonly #vertices: Vertex[];
  /** The matches in the source's own order that start at each slot. */
  readonly #straight: Match[][];
  /** Each slot's share of the best estimate of any match that covers it. */
  readonly #worth: number[];
  readonly #moves = new Map<number, Reordering>();

  constructor(slots: readonly Slot[], sources: GraphSources) {
    this.#slots = slots;
    this.#sources = sources;
    const vertices = range(slots.length + 1).map((covered): Vertex => ({ covered, future: 0, steps: [] }));
    for (const position of slots.keys()) {
      vertices[position]!.steps.push({ position, to: vertices[position + 1]!, reordering: STRAIGHT });
    }
    this.#straight = slots.map((_, position) => this.#matchesFrom(vertices[position]!));
    const worth = slots.map(() => Number.NEGATIVE_INFINITY);
    for (const { positions, choices } of this.#straight.flat()) {
      for (const at of positions) worth[at] = Math.max(worth[at]!, choices.estimates[0]! / positions.length);
    }
    for (let at = slots.length - 1; at >= 0; at--) vertices[at]!.future = vertices[at + 1]!.future + worth[at]!;
    this.#vertices = vertices;
    this.#worth = worth;
  }

  monotone(): GraphNode {
    return this.#nodeOf(this.#vertices[0]!, new Map());
  }

  /** Adds a path for each pattern that matches, unless one tuple already translates those words. */
  withPatterns(patterns: PatternIndex): GraphNode {
    const tags = this.#slots.map((slot) => (stopsReordering(slot) ? undefined : slot.tag));
    for (const start of tags.keys()) {
      for (const { order, probability } of patterns.startingAt(tags, start)) {
        if (this.#straight[start]!.some(({ positions }) => positions.length === order.length)) continue;
        const moves = [...order, order.length].map((offset, at) =>
          this.#move(start + (order[at - 1] ?? -1) + 1, start + offset),
        );
        let to = this.#vertices[start + order.length]!;
        for (let at = order.length - 1; at > 0; at--) {
          const position = start + order[at]!;
          const steps = [{ position, to, reordering: STRAIGHT }];
          to = { covered: start + at, future: to.future + this.#worth[position]!, steps };
        }
        const pattern = Math.log(probability / (1 - probability));
        this.#vertices[start]!.steps.push({
          position: start + order[0]!,
          to,
          reordering: { ...moves.reduce(both), pattern },
        });
      }
    }
    return this.monotone();
  }

  /**
   * A tuple may start up to `distortionLimit` slots after the first one that is still open. Starting it neither there
   * nor right after the tuple before is a jump, and each sentence may have `jumpLimit`.
   */
  reordered(distortionLimit: number, jumpLimit: number): GraphNode {
    const nodes = new Map<number, GraphNode>();
    const isWall = this.#slots.map(stopsReordering);
    /** Bit b of `ahead` is set if slot `open + b` is covered, and `next` is the slot after the last tuple. */
    const nodeAt = (open: number, ahead: number, next: number, jumps: number): GraphNode => {
      for (; ahead & 1; ahead >>= 1) open++;
      const key = ((ahead * 64 + (next - open + 32)) * 16 + jumps) * this.#vertices.length + open;
      const known = nodes.get(key);
      if (known) return known;
      let { covered, future } = this.#vertices[open]!;
      for (let bit = 1; ahead >> bit > 0; bit++) {
        if (((ahead >> bit) & 1) === 0) continue;
        covered++;
        future -= this.#worth[open + bit]!;
      }
      future += this.#costOfReturning(open, ahead, next);
      const node = { covered, future, arcs: once(() => arcsFrom(open, ahead, next, jumps)) };
      nodes.set(key, node);
      return node;
    };
    const arcsFrom = (open: number, ahead: number, next: number, jumps: number): Arc[] => {
      const arcs: Arc[] = [];
      for (let start = open; start <= open + distortionLimit; start++) {
        const isEnd = endsSentence(this.#slots[start]!);
        const jumped = jumps + (start === open || start === next ? 0 : 1);
        if (isWall[start] && start > open) break;
        if (jumped > jumpLimit || (ahead >> (start - open)) & 1) continue;
        const reordering = this.#move(next, start);
        for (const { positions, choices } of this.#straight[start]!) {
          const bits = ((1 << positions.length) - 1) << (start - open);
          if (bits & ahead) continue;
          const to = nodeAt(open, ahead | bits, start + positions.length, isEnd ? 0 : jumped);
          arcs.push({ to, positions, choices, reordering, bias: this.#bias(reordering) });
        }
        if (isWall[start]) break;
      }
      return arcs;
    };
    return nodeAt(0, 0, 0, 0);
  }

  /**
   * The moves that an order still owes: back to the open slot, and then over each stretch that is already covered.
   * Without them, orders that have only begun a jump crowd the others out of the beam.
   */
  #costOfReturning(open: number, ahead: number, next: number): number {
    let cost = this.#bias(this.#move(next, open));
    for (let bit = 1, first = 0; ahead >> (bit - 1) > 0; bit++) {
      const change = ((ahead >> bit) & 1) - ((ahead >> (bit - 1)) & 1);
      if (change > 0) first = bit;
      if (change < 0) cost += this.#bias(this.#move(open + first, open + bit));
    }
    return cost;
  }

  /** Reading the slot `to` where the slot `next` was due. */
  #move(next: number, to: number): Reordering {
    if (to === next) return STRAIGHT;
    const key = next * this.#slots.length + to;
    let move = this.#moves.get(key);
    if (!move) {
      const { sentence, place } = this.#slots[to]!;
      const jump = this.#sources.jumps?.logOdds(sentence, place + next - to - 1, place) ?? 0;
      move = { distortion: Math.abs(to - next), jump, pattern: 0 };
      this.#moves.set(key, move);
    }
    return move;
  }

  #bias({ distortion, jump, pattern }: Reordering): number {
    const { weights } = this.#sources.chooser;
    return weights[PLACE.distortion]! * distortion + weights[PLACE.jump]! * jump + weights[PLACE.pattern]! * pattern;
  }

  #nodeOf(vertex: Vertex, nodes: Map<Vertex, GraphNode>): GraphNode {
    const toArc = ({ to, positions, choices, reordering }: Match): Arc => {
      return { to: this.#nodeOf(to, nodes), positions, choices, reordering, bias: this.#bias(reordering) };
    };
    const { covered, future } = vertex;
    const node = nodes.get(vertex) ?? { covered, future, arcs: once(() => this.#matchesFrom(vertex).map(toArc)) };
    nodes.set(vertex, node);
    return node;
  }

  /** Every source side that can be read from a vertex. */
  #matchesFrom(vertex: Vertex, node = ROOT, before?: Omit<Match, 'choices' | 'to'>): Match[] {
    const { chooser, bonus } = this.#sources;
    const matches: Match[] = [];
    for (const step of vertex.steps) {
      const slot = this.#slots[step.position]!;
      const positions = before ? [...before.positions, step.position] : [step.position];
      const reordering = both(before?.reordering ?? STRAIGHT, step.reordering);
      const add = (entries: Int32Array) => {
        if (entries.length === 0) return;
        const choices = chooser.choose(
          entries,
          positions.map((position) => this.#slots[position]!),
          bonus,
        );
        if (choices.entries.length > 0) matches.push({ to: step.to, positions, choices, reordering });
      };
      if (!before && endsSentence(slot)) add(Int32Array.of(END_ENTRY));
      if (!before && slot.copies) add(Int32Array.of(COPY_ENTRY));
      for (const id of slot.ids) {
        const next = chooser.index.follow(node, id);
        if (next < 0) continue;
        add(chooser.index.entriesAt(next));
        matches.push(...this.#matchesFrom(step.to, next, { positions, reordering }));
      }
    }
    return matches;
  }
}
