// Lays a language model out for the GPU, as an automaton in one array of 32-bit words, and the WGSL that walks it.
//
// A state is the offset of [back-off, shorter state, slots], which is followed by a hash table of that many
// [symbol, log probability, next state]. Only contexts that can change a score are states, so that more hypotheses
// recombine. State 0, the empty context, has one slot for each symbol, in order. `</s>` leads back to the start.

import { BEGIN, childStarts, END, type ScoredLevel } from './ngrams.ts';

const EMPTY = 0xffffffff;
const MULTIPLIER = 0x9e3779b1;

export interface Automaton {
  words: Uint32Array;
  /** The state after `<s>`. */
  start: number;
}

const slotsFor = (children: number) => (children < 3 ? children : Math.ceil(1.4 * children));

export function buildAutomaton(levels: readonly ScoredLevel[]): Automaton {
  let length = 3 + 3 * levels[0]!.symbols.length;
  const starts = levels.map((level, n) => childStarts(level, levels[n + 1]));
  const isState = (n: number, ngram: number) =>
    starts[n]![ngram + 1]! > starts[n]![ngram]! || levels[n]!.backoffs[ngram] !== 0;
  /** The state after each n-gram: its own, or that of its longest suffix that has one. */
  const states: Int32Array[] = [];
  for (const [n, { suffixes }] of levels.entries()) {
    const after = suffixes.map((suffix, ngram) => {
      if (!isState(n, ngram)) return n > 0 ? states[n - 1]![suffix]! : 0;
      const state = length;
      length += 3 + 3 * slotsFor(starts[n]![ngram + 1]! - starts[n]![ngram]!);
      return state;
    });
    states.push(after);
  }

  const words = new Uint32Array(length).fill(EMPTY);
  const floats = new Float32Array(words.buffer);
  const start = states[0]![BEGIN]!;
  words[2] = levels[0]!.symbols.length;
  for (const [n, { contexts, suffixes, symbols, logProbabilities, backoffs }] of levels.entries()) {
    for (let ngram = 0; ngram < symbols.length; ngram++) {
      const symbol = symbols[ngram]!;
      const state = states[n]![ngram]!;
      if (isState(n, ngram)) {
        floats[state] = backoffs[ngram]!;
        words[state + 1] = n > 0 ? states[n - 1]![suffixes[ngram]!]! : 0;
        words[state + 2] = slotsFor(starts[n]![ngram + 1]! - starts[n]![ngram]!);
      }
      const context = n > 0 ? states[n - 1]![contexts[ngram]!]! : 0;
      const slots = words[context + 2]!;
      let slot = n > 0 ? (Math.imul(symbol, MULTIPLIER) >>> 8) % slots : symbol;
      while (words[context + 3 + 3 * slot] !== EMPTY) slot = (slot + 1) % slots;
      const at = context + 3 + 3 * slot;
      words[at] = symbol;
      floats[at + 1] = logProbabilities[ngram]!;
      words[at + 2] = symbol === END ? start : state;
    }
  }
  return { words, start };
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
