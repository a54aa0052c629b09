// Beam search for any model that scores next tokens on the GPU, over many searches at once.

import { BEAM_ENTRY, beamRowsKernel, beamSelectKernel, MAX_BEAM_WIDTH } from '@foreword/kernels';
import { runSpread } from '../ops/spread.ts';
import type { CallSignal } from '../plugin/turns.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { Ranker, type RankerOptions } from './ranker.ts';
import { type BeamShape, type Hypothesis, sharedLength, type TracedHypothesis, Trellis } from './trellis.ts';

export interface BeamRequest {
  /** The most tokens, the end token included. */
  maxTokens: number;
  /** The tokens that may come first. */
  allowed?: ArrayLike<number>;
}

export interface SearchOptions {
  /** Hypotheses kept at each step; 4 if left out. 1 is greedy search. */
  width?: number;
  /** Hypotheses returned, at most `width`; 1 if left out. */
  count?: number;
  /** The power of the length by which totals are divided; 1 if left out. */
  lengthPenalty?: number;
  /**
   * Stop once `count` finished hypotheses score at least as well as the best live one does now; true if left out.
   * That loses nothing if the penalty is 0 and no score is positive.
   */
  stopEarly?: boolean;
  /** In place of `banned`: lists that take turns, step by step, for output in which kinds of token alternate. */
  bannedInTurn?: readonly ArrayLike<number>[];
  signal?: CallSignal;
  /**
   * Called after each step of each request. The leader's first `settled` tokens can no longer change.
   * Returning true ends that request with its leaders as they are.
   */
  watch?(request: number, leader: Hypothesis, settled: number): unknown;
}

export interface BeamOptions extends SearchOptions, RankerOptions {
  endId: number;
  /** Called once step `index` is read back. Rows up to it that none of the `survivors` came through are done with. */
  onStep?(index: number, survivors: () => TracedHypothesis[]): void;
}

export interface BeamStep {
  index: number;
  /** The requests still running. Each has `rowsEach` rows: one at step 0, and the width after. */
  searches: readonly number[];
  rowsEach: number;
  /** After step 0: each row's last token, and the row of the step before that it continues. */
  tokens?: Tensor<'u32'>;
  parents?: Tensor<'u32'>;
}

/** Gives the next token's scores [rows, vocabulary]. It runs in a scope, so it must `keep` the state that it carries. */
export type BeamScorer = (step: BeamStep) => Tensor;

/** A GPU would idle while a step is read back, so it is given further steps first, unless someone is watching. */
const HARDWARE_STEPS_AHEAD = 2;

export function requireWhole(what: string, value: number, least: number, most: number): void {
  if (!(Number.isInteger(value) && value >= least && value <= most)) {
    throw new RangeError(`${what} must be a whole number from ${least} to ${most}, not ${value}`);
  }
}

export function beamShape({ width = 4, count = 1, lengthPenalty = 1, endId }: BeamOptions): BeamShape {
  requireWhole('The beam width', width, 1, MAX_BEAM_WIDTH);
  requireWhole('The number of hypotheses', count, 1, width);
  if (!(Math.abs(lengthPenalty) <= 5)) throw new RangeError(`A length penalty is from -5 to 5, not ${lengthPenalty}`);
  return { width, count, lengthPenalty, endId };
}

/** The part of the searches that lives on the GPU. */
class Beams {
  readonly #gpu: Gpu;
  readonly #requests: readonly BeamRequest[];
  readonly #options: BeamOptions & BeamShape;
  readonly #rankers: Ranker[] = [];
  #last: { step: BeamStep; states: Tensor<'u32'> } | undefined;

  constructor(gpu: Gpu, requests: readonly BeamRequest[], options: BeamOptions & BeamShape) {
    this.#gpu = gpu;
    this.#requests = requests;
    this.#options = options;
  }

  /** Records a step for `searches`, all of which took the one before, and starts reading their states. */
  advance(index: number, searches: readonly number[], scorer: BeamScorer) {
    const [gpu, last] = [this.#gpu, this.#last];
    const { width, count: kept, endId, lengthPenalty, stopEarly = true } = this.#options;
    const places = new Map(last?.step.searches.map((search, place) => [search, place]));
    const origins = gpu.upload(Uint32Array.from(searches, (search) => places.get(search) ?? 0));
    const step: BeamStep = { index, searches, rowsEach: last ? width : 1 };
    const rows = searches.length * step.rowsEach;
    if (last) {
      const next = { tokens: gpu.empty([rows], 'u32'), parents: gpu.empty([rows], 'u32') };
      const uniforms = { count: rows, width, kept, earlierRowsEach: last.step.rowsEach };
      runSpread(gpu, beamRowsKernel(gpu.capabilities), { origins, states: last.states, ...next }, uniforms);
      Object.assign(step, next);
    }

    const scores = scorer(step);
    const { banned, bannedInTurn = [banned] } = this.#options;
    const turn = index % bannedInTurn.length;
    this.#rankers[turn] ??= new Ranker(gpu, scores.columns, { ...this.#options, banned: bannedInTurn[turn] });
    const buffers = {
      origins,
      ranked: this.#rankers[turn].rank(scores, width + 1, last ? new Array(rows).fill({}) : this.#requests),
      limits: gpu.upload(Uint32Array.from(searches, (search) => this.#requests[search]!.maxTokens)),
      earlier: last?.states ?? origins,
      states: gpu.empty([searches.length, (1 + width + kept) * BEAM_ENTRY.words], 'u32'),
    };
    const kernel = beamSelectKernel(gpu.capabilities, width <= 16 ? 16 : MAX_BEAM_WIDTH);
    const ending = { endId, lengthFactor: (index + 1) ** -lengthPenalty, stopEarly: Number(stopEarly) };
    runSpread(gpu, kernel, buffers, { count: searches.length, width, kept, step: index, ...ending });
    last?.states.dispose();
    this.#last = { step, states: buffers.states.keep() };
    const states = buffers.states.read();
    // If an earlier step fails, this one is never awaited.
    states.catch(() => {});
    return { step, states };
  }

  dispose(): void {
    for (const ranker of this.#rankers) ranker.dispose();
    this.#last?.states.dispose();
  }
}

/** For each request, its best hypotheses, best first. There are fewer than `count` if fewer are possible. */
export async function beamSearch(
  gpu: Gpu,
  scorer: BeamScorer,
  requests: readonly BeamRequest[],
  options: BeamOptions,
): Promise<TracedHypothesis[][]> {
  const shape = beamShape(options);
  for (const { maxTokens } of requests) requireWhole('maxTokens', maxTokens, 1, 2 ** 20);
  const { watch, signal } = options;
  const trellises = requests.map(() => new Trellis(shape));
  const running = new Set(requests.keys());
  const absorb = ({ index, searches, rowsEach }: BeamStep, states: Uint32Array) => {
    const words = states.length / searches.length;
    for (const [place, search] of searches.entries()) {
      if (!running.has(search)) continue;
      const done = trellises[search]!.add(states.subarray(place * words, (place + 1) * words), place * rowsEach);
      const leaders = watch ? trellises[search]!.hypotheses() : [];
      const stopped = leaders[0] && watch?.(search, leaders[0], sharedLength(leaders)) === true;
      if (done || stopped) running.delete(search);
    }
    options.onStep?.(index, () => trellises.flatMap((trellis) => trellis.hypotheses()));
  };

  const beams = new Beams(gpu, requests, { ...options, ...shape });
  const ahead = gpu.capabilities.parallelLanes && !watch ? HARDWARE_STEPS_AHEAD : 0;
  const unread = [];
  try {
    for (let index = 0; running.size > 0; index++) {
      if (signal?.turns) await signal.turns.giveWay();
      signal?.throwIfAborted();
      const searches = [...running].filter((search) => index < requests[search]!.maxTokens);
      if (searches.length > 0) unread.push(gpu.scope(() => beams.advance(index, searches, scorer)));
      const oldest = searches.length === 0 || unread.length > ahead ? unread.shift() : undefined;
      if (oldest) absorb(oldest.step, await oldest.states);
    }
  } finally {
    beams.dispose();
  }
  return trellises.map((trellis) => trellis.hypotheses().slice(0, shape.count));
}
