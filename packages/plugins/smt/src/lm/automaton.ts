// Lays a language model out for the GPU, as an automaton in one array of 32-bit words, and the WGSL that walks it.
//
// A state is the offset of [back-off, shorter state, slots], which is followed by a hash table of that many
// [symbol, log probability, next state]. Only contexts that can change a score are states, so that more hypotheses
// recombine. State 0, the empty context, has one slot for each symbol, in order. `</s>` leads back to the start.

import { BEGIN, childCounts, END, type ScoredLevel } from './ngrams.ts';

const EMPTY = 0xffffffff;
const MULTIPLIER = 0x9e3779b1;

export interface Automaton {
  words: Uint32Array;
  /** The state after `<s>`. */
  start: number;
}

const slotsFor = (children: number) => (children < 3 ? children : Math.ceil(1.4 * children));

const isState = (children: number, backoff: number) => children > 0 || backoff !== 0;

function wordsOfStates({ backoffs }: ScoredLevel, children: Int32Array): number {
  let length = 0;
  for (let ngram = 0; ngram < children.length; ngram++) {
    if (isState(children[ngram]!, backoffs[ngram]!)) length += 3 + 3 * slotsFor(children[ngram]!);
  }
  return length;
}

class Layout {
  readonly words: Uint32Array;
  readonly #floats: Float32Array;
  #length = 0;

  constructor(length: number) {
    this.words = new Uint32Array(length).fill(EMPTY);
    this.#floats = new Float32Array(this.words.buffer);
  }

  addState(backoff: number, shorter: number, slots: number): number {
    const state = this.#length;
    this.#floats[state] = backoff;
    this.words[state + 1] = shorter;
    this.words[state + 2] = slots;
    this.#length += 3 + 3 * slots;
    return state;
  }

  /** The state after each n-gram: its own, or that of its longest suffix that has one. `before` is the last level's. */
  addStates({ suffixes, backoffs }: ScoredLevel, children: Int32Array, before: Int32Array): Int32Array {
    const after = new Int32Array(suffixes.length);
    for (let ngram = 0; ngram < after.length; ngram++) {
      const shorter = before[suffixes[ngram]!]!;
      const count = children[ngram]!;
      after[ngram] = isState(count, backoffs[ngram]!)
        ? this.addState(backoffs[ngram]!, shorter, slotsFor(count))
        : shorter;
    }
    return after;
  }

  fillSlots(
    { contexts, symbols, logProbabilities }: ScoredLevel,
    before: Int32Array,
    after: Int32Array,
    start: number,
  ) {
    const [words, floats] = [this.words, this.#floats];
    for (let ngram = 0; ngram < symbols.length; ngram++) {
      const symbol = symbols[ngram]!;
      const context = before[contexts[ngram]!]!;
      const slots = words[context + 2]! | 0;
      let slot = context === 0 ? symbol : slots === 1 ? 0 : (Math.imul(symbol, MULTIPLIER) >>> 8) % slots;
      while (words[context + 3 + 3 * slot] !== EMPTY) slot = slot + 1 === slots ? 0 : slot + 1;
      const at = context + 3 + 3 * slot;
      words[at] = symbol;
      floats[at + 1] = logProbabilities[ngram]!;
      words[at + 2] = symbol === END ? start : after[ngram]!;
    }
  }
}

export function buildAutomaton(levels: readonly ScoredLevel[]): Automaton {
  const size = levels[0]!.symbols.length;
  const children = levels.map((level, n) => childCounts(level, levels[n + 1]));
  const layout = new Layout(levels.reduce((sum, level, n) => sum + wordsOfStates(level, children[n]!), 3 + 3 * size));
  let before: Int32Array = Int32Array.of(layout.addState(0, 0, size));
  let start = 0;
  for (const [n, level] of levels.entries()) {
    const after = layout.addStates(level, children[n]!, before);
    if (n === 0) start = after[BEGIN]!;
    layout.fillSlots(level, before, after, start);
    before = after;
  }
  return { words: layout.words, start };
}

/** WGSL for `<buffer>Step(before, symbol)`, which adds a symbol's log probability and moves to the next state. */
export const stepFunction = (buffer: string): string => /* wgsl */ `
fn ${buffer}Step(before: Walk, symbol: u32) -> Walk {
  let hash = (symbol * ${MULTIPLIER}u) >> 8u;
  var state = before.state;
  var score = before.score;
  var found = 3u + 3u * symbol;
  while (state != 0u) {
    let slots = ${buffer}[state + 2u];
    var slot = hash % max(slots, 1u);
    var held = ${EMPTY}u;
    for (var tried = 0u; tried < slots; tried++) {
      held = ${buffer}[state + 3u + 3u * slot];
      if (held == symbol || held == ${EMPTY}u) { break; }
      slot = select(slot + 1u, 0u, slot + 1u == slots);
    }
    if (held == symbol) {
      found = state + 3u + 3u * slot;
      break;
    }
    score += bitcast<f32>(${buffer}[state]);
    state = ${buffer}[state + 1u];
  }
  return Walk(${buffer}[found + 2u], score + bitcast<f32>(${buffer}[found + 1u]));
}`;

export const WALK = 'struct Walk { state: u32, score: f32 }';
