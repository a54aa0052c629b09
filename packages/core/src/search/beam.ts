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
  /**
   * The most requests that run at once. The others start as those finish, with a step 0 of their own, so the `parents`
   * of a request's second step are rows of that one. All start together if it is left out.
   */
  mostRunning?: number;
  /** Called once a request's `step` is read back. Its rows up to there that no survivor came through are done with. */
  onStep?(request: number, step: number, survivors: () => TracedHypothesis[], done: boolean): void;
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

/** Waiting for a GPU takes about as long as a step. A search that ends between two reads wastes the steps after that. */
export const stepsPerRead = (gpu: Gpu) => (gpu.capabilities.parallelLanes ? 4 : 1);

/** Step 0 costs a reading of the output layer, so waiting requests start only once this share of the places is free. */
const LEAST_FREE_SHARE = 1 / 8;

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

type PlannedStep = Pick<BeamStep, 'index' | 'searches'>;

/** The part of the searches that lives on the GPU. */
class Beams {
  readonly #gpu: Gpu;
  readonly #requests: readonly BeamRequest[];
  readonly #options: BeamOptions & BeamShape;
  readonly #rankers: Ranker[] = [];
  /** `current` is each request's state. */
  readonly #tables: { current: Tensor; limits: Tensor<'u32'>; lengthFactors: Tensor };
  #running: { searches: readonly number[]; uploaded: Tensor<'u32'> } | undefined;

  constructor(gpu: Gpu, requests: readonly BeamRequest[], options: BeamOptions & BeamShape) {
    const { width, count, lengthPenalty } = options;
    const limits = Uint32Array.from(requests, ({ maxTokens }) => maxTokens);
    const longest = limits.reduce((most, limit) => Math.max(most, limit), 0);
    this.#gpu = gpu;
    this.#requests = requests;
    this.#options = options;
    this.#tables = {
      current: gpu.zeros([requests.length, (1 + width + count) * BEAM_ENTRY.words]).keep(),
      limits: gpu.upload(limits).keep(),
      lengthFactors: gpu
        .upload(Float32Array.from({ length: longest }, (_, step) => (step + 1) ** -lengthPenalty))
        .keep(),
    };
  }

  /** Records the steps, and reads the states after each, search after search. */
  async advance(steps: readonly PlannedStep[], scorer: BeamScorer): Promise<Uint32Array[]> {
    const gpu = this.#gpu;
    const count = steps.reduce((sum, { searches }) => sum + searches.length, 0);
    const { columns } = this.#tables.current;
    const words = await gpu.scope(() => {
      const states = gpu.empty([count, columns], 'u32');
      let firstState = 0;
      for (const step of steps) {
        gpu.scope(() => this.#record(step, scorer, states, firstState));
        firstState += step.searches.length;
      }
      return states.read();
    });
    return Array.from({ length: count }, (_, state) => words.subarray(state * columns, (state + 1) * columns));
  }

  dispose(): void {
    for (const held of [...this.#rankers, ...Object.values(this.#tables), this.#running?.uploaded]) held?.dispose();
  }

  #record({ index, searches: list }: PlannedStep, scorer: BeamScorer, states: Tensor<'u32'>, firstState: number): void {
    const gpu = this.#gpu;
    const { width, count: kept, endId, stopEarly = true, banned, bannedInTurn = [banned] } = this.#options;
    const { searches, uploaded } = this.#setRunning(list);
    const buffers = { searches: uploaded, ...this.#tables };
    const step: BeamStep = { index, searches, rowsEach: index > 0 ? width : 1 };
    const rows = searches.length * step.rowsEach;
    if (index > 0) {
      const next = { tokens: gpu.empty([rows], 'u32'), parents: gpu.empty([rows], 'u32') };
      runSpread(gpu, beamRowsKernel(gpu.capabilities), { ...buffers, ...next }, { count: rows, width, kept });
      Object.assign(step, next);
    }

    const scores = scorer(step);
    const turn = index % bannedInTurn.length;
    this.#rankers[turn] ??= new Ranker(gpu, scores.columns, { ...this.#options, banned: bannedInTurn[turn] });
    const asked = index > 0 ? new Array(rows).fill({}) : searches.map((search) => this.#requests[search]!);
    const ranked = this.#rankers[turn].rank(scores, width + 1, asked);
    const kernel = beamSelectKernel(gpu.capabilities, width <= 16 ? 16 : MAX_BEAM_WIDTH);
    const uniforms = { count: searches.length, width, kept, firstState, endId, stopEarly: Number(stopEarly) };
    runSpread(gpu, kernel, { ranked, states, ...buffers }, uniforms);
  }

  /** While the same requests run, the scorer is given the very same list. */
  #setRunning(searches: readonly number[]) {
    const old = this.#running;
    if (old?.searches.length === searches.length && searches.every((search, at) => search === old.searches[at]))
      return old;
    old?.uploaded.dispose();
    this.#running = { searches, uploaded: this.#gpu.upload(Uint32Array.from(searches)).keep() };
    return this.#running;
  }
}

/** Which requests take each step. */
class Schedule {
  /** For each request that is running, the steps that it may still take. */
  readonly #left = new Map<number, number>();
  readonly #waiting: [request: number, maxTokens: number][];
  readonly #places: number;
  readonly #turns: number;
  #index = 1;

  constructor(requests: readonly BeamRequest[], { mostRunning = requests.length, bannedInTurn }: BeamOptions) {
    this.#waiting = requests.map(({ maxTokens }, request) => [request, maxTokens]);
    // The longest start first, so that few are left to run alone at the end.
    if (mostRunning < requests.length) this.#waiting.sort(([, a], [, b]) => b - a);
    this.#places = mostRunning;
    this.#turns = bannedInTurn?.length ?? 1;
  }

  isRunning(request: number): boolean {
    return this.#left.has(request);
  }

  end(request: number): void {
    this.#left.delete(request);
  }

  /** There are none once all have ended. */
  next(most: number): PlannedStep[] {
    const steps: PlannedStep[] = [];
    if (this.#left.size === 0) this.#index = 1;
    while (steps.length < most) {
      const starting = this.#start();
      const searches = starting ?? [...this.#left].flatMap(([request, left]) => (left > 0 ? request : []));
      if (searches.length === 0) break;
      for (const request of searches) this.#left.set(request, this.#left.get(request)! - 1);
      steps.push({ index: starting ? 0 : this.#index++, searches });
    }
    return steps;
  }

  #start(): number[] | undefined {
    const count = Math.min(this.#places - this.#left.size, this.#waiting.length);
    const isWorthwhile = count > 0 && count >= Math.min(this.#waiting.length, LEAST_FREE_SHARE * this.#places);
    // Those that start must be in step with the others' `bannedInTurn`.
    if (!isWorthwhile || (this.#index - 1) % this.#turns !== 0) return undefined;
    const starting = this.#waiting.splice(0, count);
    for (const [request, maxTokens] of starting) this.#left.set(request, maxTokens);
    return starting.map(([request]) => request);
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
  const { watch, onStep, signal, mostRunning = 1 } = options;
  requireWhole('mostRunning', mostRunning, 1, Number.MAX_SAFE_INTEGER);
  const trellises = requests.map(() => new Trellis(shape));
  const best = (trellis: Trellis) => trellis.hypotheses().slice(0, shape.count);
  const schedule = new Schedule(requests, options);
  const absorb = (request: number, state: Uint32Array) => {
    const trellis = trellises[request]!;
    const finished = trellis.add(state);
    const leaders = watch ? trellis.hypotheses() : [];
    const done = (leaders[0] && watch?.(request, leaders[0], sharedLength(leaders)) === true) || finished;
    if (done) schedule.end(request);
    onStep?.(request, trellis.length - 1, () => (done ? best(trellis) : trellis.hypotheses()), done);
  };

  const beams = new Beams(gpu, requests, { ...options, ...shape });
  try {
    for (let steps = schedule.next(stepsPerRead(gpu)); steps.length > 0; steps = schedule.next(stepsPerRead(gpu))) {
      if (signal?.turns) await signal.turns.giveWay();
      signal?.throwIfAborted();
      const states = await beams.advance(steps, scorer);
      for (const [at, request] of steps.flatMap(({ searches }) => searches).entries()) {
        if (schedule.isRunning(request)) absorb(request, states[at]!);
      }
    }
  } finally {
    beams.dispose();
  }
  return trellises.map(best);
}
