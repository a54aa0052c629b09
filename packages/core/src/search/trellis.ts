// One search's states as they are read back, from which its hypotheses are traced.

import { BEAM_ENTRY, BEAM_HEADER } from '@foreword/kernels';

export interface Hypothesis {
  /** With the end token, if it `ended`. */
  tokens: number[];
  logProbabilities: number[];
  /** Their sum, divided by the length to the power of the length penalty. */
  score: number;
  /** False if it was cut off, by the limit or by `watch`. */
  ended: boolean;
}

export interface TracedHypothesis extends Hypothesis {
  /** For each token, the row of that step's scores from which it was chosen. */
  rows: number[];
}

export interface BeamShape {
  width: number;
  count: number;
  endId: number;
  lengthPenalty: number;
}

export class Trellis {
  readonly #steps: { words: Uint32Array; floats: Float32Array }[] = [];
  readonly #shape: BeamShape;

  constructor(shape: BeamShape) {
    this.#shape = shape;
  }

  get length(): number {
    return this.#steps.length;
  }

  /** Takes the state after the next step, and returns whether the search is done. */
  add(words: Uint32Array): boolean {
    this.#steps.push({ words, floats: new Float32Array(words.buffer, words.byteOffset, words.length) });
    return words[BEAM_HEADER.done] !== 0;
  }

  /** All that are still in the running, best first: the finished, and unless the search is done, the live. */
  hypotheses(): TracedHypothesis[] {
    const { words } = this.#steps.at(-1)!;
    const live = words[BEAM_HEADER.done] ? 0 : words[BEAM_HEADER.live]!;
    const entries = [
      ...Array.from({ length: words[BEAM_HEADER.finished]! }, (_, place) => 1 + this.#shape.width + place),
      ...Array.from({ length: live }, (_, place) => 1 + place),
    ];
    return entries.map((entry) => this.#trace(entry)).sort((a, b) => b.score - a.score);
  }

  #trace(entry: number): TracedHypothesis {
    let state = this.#steps.at(-1)!;
    let at = entry * BEAM_ENTRY.words;
    const length = state.words[at + BEAM_ENTRY.step]! + 1;
    const [tokens, logProbabilities, rows] = [new Array(length), new Array(length), new Array(length)];
    let total = 0;
    for (let step = length - 1; step >= 0; step--) {
      const parent = state.words[at + BEAM_ENTRY.parent]!;
      tokens[step] = state.words[at + BEAM_ENTRY.token];
      logProbabilities[step] = state.floats[at + BEAM_ENTRY.logProbability];
      rows[step] = this.#steps[step]!.words[BEAM_HEADER.firstRow]! + parent;
      total += logProbabilities[step];
      state = this.#steps[step - 1]!;
      at = (1 + parent) * BEAM_ENTRY.words;
    }
    const { endId, lengthPenalty } = this.#shape;
    return { tokens, logProbabilities, rows, score: total / length ** lengthPenalty, ended: tokens.at(-1) === endId };
  }
}

/** How many first tokens the hypotheses share. */
export function sharedLength([first, ...others]: readonly Hypothesis[]): number {
  const tokens = first?.tokens ?? [];
  const parting = tokens.findIndex((token, at) => others.some((other) => other.tokens[at] !== token));
  return parting < 0 ? tokens.length : parting;
}
