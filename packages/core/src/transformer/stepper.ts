// Runs the decoder for a search's steps. Tokens, parents and paths are known only to the device. The rest is a plan
// with slots for many steps, so nothing is uploaded for as long as the same requests are running.

import { stepRowsKernel } from '@foreword/kernels';
import { runSpread } from '../ops/spread.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type BeamStep, stepsPerRead } from '../search/beam.ts';
import type { TracedHypothesis } from '../search/trellis.ts';
import type { Branch } from './cache.ts';
import type { DecoderPasses } from './decoder-passes.ts';

/** On a GPU a plan takes this many slots, if the searches may need them. On a CPU an upload is free and slots are not. */
const PLANNED_SLOTS = 1024;
const STEPS_BETWEEN_SWEEPS = 3;

interface Search extends Branch {
  maxTokens: number;
}

interface Plan {
  searches: readonly number[];
  /** Of each row. */
  sentences: number[];
  /** For each turn, each row's. */
  slots: number[][];
  turn: number;
  words: Tensor<'u32'>;
}

export class Stepper {
  readonly #passes: DecoderPasses;
  readonly #searches: readonly Search[];
  readonly #prefixEnds: number[];
  /** [searches, stride] */
  readonly #prefixes: Tensor<'u32'>;
  /** For each search and step, the slots of all that step's rows, and which of them are the search's own. */
  readonly #steps: { slots: readonly number[]; own: readonly number[] }[][];
  /** For each search, the slots that have not been given back, up to step `swept`. */
  readonly #held: { slots: number[]; swept: number }[];
  #paths: Tensor<'u32'> | undefined;
  #plan: Plan | undefined;

  constructor(passes: DecoderPasses, searches: readonly Search[], prefixPaths: readonly number[][]) {
    const stride = searches.reduce((most, { inputs, maxTokens }) => Math.max(most, inputs.length + maxTokens), 0);
    const padded = new Uint32Array(searches.length * stride);
    for (const [search, path] of prefixPaths.entries()) padded.set(path, search * stride);
    this.#passes = passes;
    this.#searches = searches;
    this.#prefixEnds = prefixPaths.map((path) => path.at(-1)!);
    this.#prefixes = passes.weights.gpu.upload(padded, [searches.length, stride]).keep();
    this.#steps = searches.map(() => []);
    this.#held = searches.map(() => ({ slots: [], swept: 0 }));
  }

  /** The last states of the step's rows, and each row's sentence. */
  advance({ searches, rowsEach, tokens, parents }: BeamStep): { states: Tensor; sentences: readonly number[] } {
    const passes = this.#passes;
    if (!tokens || !parents) {
      const slots = searches.map((search) => this.#prefixEnds[search]!);
      for (const search of searches) this.#steps[search]!.push({ slots, own: [] });
      return { states: passes.states(slots), sentences: searches.map((search) => this.#searches[search]!.sentence) };
    }
    const { gpu } = passes.weights;
    const plan = this.#planFor(searches, rowsEach);
    const [rows, stride, turn] = [tokens.rows, this.#prefixes.columns, plan.turn++];
    const slots = plan.slots[turn]!;
    for (const [place, search] of searches.entries()) {
      this.#steps[search]!.push({ slots, own: slots.slice(place * rowsEach, (place + 1) * rowsEach) });
    }
    const made = {
      paths: gpu.empty([rows, stride], 'u32'),
      slots: gpu.empty([rows], 'u32'),
      spans: gpu.empty([rows, 4], 'u32'),
      sourceSpans: gpu.empty([rows, 4], 'u32'),
    };
    const buffers = {
      plan: plan.words,
      prefixes: this.#prefixes,
      earlier: this.#paths ?? this.#prefixes,
      parents,
      ...made,
    };
    runSpread(gpu, stepRowsKernel(gpu.capabilities), buffers, { count: rows * stride, rows, stride, turn });
    this.#paths?.dispose();
    this.#paths = made.paths.keep();
    return { states: passes.run({ tokens, ...made }, plan.sentences, true), sentences: plan.sentences };
  }

  /** The slot of the token that a hypothesis of this search gave the decoder at `step`. */
  slotOf(search: number, { rows }: Pick<TracedHypothesis, 'rows'>, step: number): number {
    return this.#steps[search]![step]!.slots[rows[step]!]!;
  }

  /** Most hypotheses die within a few steps. Taking back their slots lets a beam cost little more than its best. */
  sweep(search: number, step: number, survivors: () => TracedHypothesis[], done: boolean): void {
    const [held, steps] = [this.#held[search]!, this.#steps[search]!];
    if (!done && step < held.swept + STEPS_BETWEEN_SWEEPS) return;
    const slots = held.slots.concat(steps.slice(held.swept + 1, done ? undefined : step + 1).flatMap(({ own }) => own));
    const needed = new Set(survivors().flatMap((own) => own.rows.map((_, at) => this.slotOf(search, own, at))));
    this.#passes.cache.give(slots.filter((slot) => !needed.has(slot)));
    this.#held[search] = { slots: slots.filter((slot) => needed.has(slot)), swept: step };
  }

  dispose(): void {
    for (const tensor of [this.#prefixes, this.#paths, this.#plan?.words]) tensor?.dispose();
  }

  #planFor(searches: readonly number[], rowsEach: number): Plan {
    const { cache, weights } = this.#passes;
    const old = this.#plan;
    if (old?.searches === searches && old.turn < old.slots.length) return old;
    cache.give(old?.slots.slice(old.turn).flat() ?? []);
    old?.words.dispose();

    const [sentences, words] = [[] as number[], [] as number[]];
    const burst = stepsPerRead(weights.gpu);
    let turns = burst === 1 ? 1 : Math.max(burst, Math.floor(PLANNED_SLOTS / (searches.length * rowsEach)));
    for (const search of searches) {
      const { sentence, inputs, maxTokens } = this.#searches[search]!;
      const step = this.#steps[search]!.length;
      turns = Math.min(turns, maxTokens - step);
      for (let row = 0; row < rowsEach; row++) {
        sentences.push(sentence);
        words.push(...this.#passes.sourceSpan(sentence), inputs.length - 1 + step, step === 1 ? search + 1 : 0);
      }
    }
    const all = cache.take(turns * sentences.length);
    const slots = Array.from({ length: turns }, (_, turn) =>
      all.slice(turn * sentences.length, (turn + 1) * sentences.length),
    );
    this.#plan = {
      searches,
      sentences,
      slots,
      turn: 0,
      words: weights.gpu.upload(Uint32Array.from(words.concat(all))).keep(),
    };
    return this.#plan;
  }
}
