// Runs many sentences' work in step. A task is a generator that yields its questions to the network; each round,
// the questions of all tasks go to the GPU together. So decoding is written for one sentence and runs in batches.

import type {
  Decoder,
  Hypothesis,
  InferenceTransformer,
  Neighbour,
  Prediction,
  RankingOptions,
  SearchOptions,
} from '@foreword/core';

/** A source's ids. The same array means the same encoder output and cache. */
export type Source = readonly number[];

/** As the decoder's own requests, but the workspace says where the sentence is. */
export type PredictRequest = { tokens: number[]; from: number; allowed?: number[]; next?: number };
export type SearchRequest = { prefix: number[]; maxTokens: number };

export interface Question {
  source: Source;
  /** Questions with the same key can share a call. */
  key: string;
  requests: object[];
  call(decoder: Decoder, requests: never[], signal?: AbortSignal): Promise<unknown[]>;
}

export type Task<Result> = Generator<Question, Result, unknown[]>;

type InBatch<Request> = Request & { sentence: number };

/** A model has one list for each option that takes a list, so calls are told apart without reading them. */
function keyOf(call: string, options: object): string {
  return [call, ...Object.entries(options).map(([name, value]) => (Array.isArray(value) ? name : value))].join();
}

export function* predict(source: Source, requests: PredictRequest[], options: RankingOptions): Task<Prediction[][]> {
  if (requests.length === 0) return [];
  const call = (decoder: Decoder, all: InBatch<PredictRequest>[]) => decoder.predict(all, options);
  return (yield { source, requests, call, key: keyOf('predict', options) }) as Prediction[][];
}

export function* search(source: Source, requests: SearchRequest[], options: SearchOptions): Task<Hypothesis[][]> {
  if (requests.length === 0) return [];
  const call = (decoder: Decoder, all: InBatch<SearchRequest>[], signal?: AbortSignal) =>
    decoder.search(all, { ...options, signal });
  return (yield { source, requests, call, key: keyOf('search', options) }) as Hypothesis[][];
}

/** For each of the workspace's attention layers, a row for the start token and one for each of `tokens`. */
export function* attention(source: Source, tokens: readonly number[]): Task<Float32Array[][]> {
  const call = (decoder: Decoder, all: InBatch<{ tokens: number[] }>[]) => decoder.attention(all);
  return ((yield { source, requests: [{ tokens }], call, key: 'attention' }) as Float32Array[][][])[0]!;
}

/** The decoder's last state for the start token and for each of `tokens`. */
export function* states(source: Source, tokens: readonly number[]): Task<Float32Array[]> {
  const call = (decoder: Decoder, all: InBatch<{ tokens: number[] }>[]) => decoder.states(all);
  return ((yield { source, requests: [{ tokens }], call, key: 'states' }) as Float32Array[][])[0]!;
}

/** For each source, the neighbours that steer its decoding. */
type DatastoresFor = (sources: readonly Source[], signal?: AbortSignal) => Promise<Neighbour[][]>;

interface Waiting {
  index: number;
  question: Question;
}

/** However short a sentence is, it takes this much of a batch's source subwords. */
const LEAST_SIZE = 16;

export class Workspace {
  readonly #network: InferenceTransformer;
  readonly #attentionLayers: readonly number[];
  readonly #datastoresFor: DatastoresFor | undefined;
  readonly #encodings = new Map<Source, { decoder: Decoder; sentence: number }>();
  #disposed = false;

  constructor(network: InferenceTransformer, attentionLayers: readonly number[], datastoresFor?: DatastoresFor) {
    this.#datastoresFor = datastoresFor;
    this.#network = network;
    this.#attentionLayers = attentionLayers;
  }

  /** Runs tasks in step, and gives their results in order. Calls must not overlap. */
  async run<Result>(tasks: readonly Task<Result>[], signal?: AbortSignal): Promise<Result[]> {
    const results = new Array<Result>(tasks.length);
    let answers = new Map(tasks.map((_, index): [number, unknown[]] => [index, []]));
    while (answers.size > 0) {
      signal?.throwIfAborted();
      const waiting: Waiting[] = [];
      for (const [index, answer] of answers) {
        const step = tasks[index]!.next(answer);
        if (step.done) results[index] = step.value;
        else waiting.push({ index, question: step.value });
      }
      answers = await this.#answer(waiting, signal);
    }
    return results;
  }

  /** Runs any number of tasks, in batches of similar size. Only the last batch's caches stay on the GPU. */
  async runInBatches<Result>(
    jobs: readonly { size: number; task: Task<Result> }[],
    signal?: AbortSignal,
  ): Promise<Result[]> {
    const order = jobs.map((_, index) => index).sort((a, b) => jobs[a]!.size - jobs[b]!.size);
    const results = new Array<Result>(jobs.length);
    for (let start = 0, end = 1; start < order.length; start = end++) {
      const fits = () => (end - start + 1) * Math.max(LEAST_SIZE, jobs[order[end]!]!.size) <= this.#network.batchTokens;
      while (end < order.length && fits()) end++;
      if (start > 0) this.keepOnly([]);
      const batch = order.slice(start, end);
      const done = await this.run(
        batch.map((index) => jobs[index]!.task),
        signal,
      );
      for (const [i, index] of batch.entries()) results[index] = done[i]!;
    }
    return results;
  }

  /** Frees what other sources hold. One that is needed again is encoded again. */
  keepOnly(sources: readonly Source[]): void {
    const needed = new Set(sources.map((source) => this.#encodings.get(source)?.decoder));
    const unneeded = [...this.#encodings].filter(([, { decoder }]) => !needed.has(decoder));
    for (const [source] of unneeded) this.#encodings.delete(source);
    for (const decoder of new Set(unneeded.map(([, encoding]) => encoding.decoder))) decoder.dispose();
  }

  dispose(): void {
    this.#disposed = true;
    this.keepOnly([]);
  }

  async #answer(waiting: readonly Waiting[], signal?: AbortSignal): Promise<Map<number, unknown[]>> {
    const unencoded = [...new Set(waiting.map(({ question }) => question.source))].filter(
      (source) => !this.#encodings.has(source),
    );
    const datastores = unencoded.length > 0 ? await this.#datastoresFor?.(unencoded, signal) : undefined;
    if (this.#disposed) throw new Error('The translator or its stream was used after it was disposed of');
    if (unencoded.length > 0) {
      const decoder = this.#network.encode(unencoded, this.#attentionLayers);
      for (const [sentence, source] of unencoded.entries()) this.#encodings.set(source, { decoder, sentence });
      if (datastores?.some(({ length }) => length > 0)) decoder.steer(datastores);
    }
    const encodingOf = ({ question }: Waiting) => this.#encodings.get(question.source)!;
    const answers = new Map<number, unknown[]>();
    for (const first of waiting) {
      if (answers.has(first.index)) continue;
      const { decoder } = encodingOf(first);
      const group = waiting.filter(
        (other) => other.question.key === first.question.key && encodingOf(other).decoder === decoder,
      );
      const requests = group.flatMap((member) =>
        member.question.requests.map((request) => ({ ...request, sentence: encodingOf(member).sentence })),
      );
      const all = await first.question.call(decoder, requests as never[], signal);
      for (const { index, question } of group) answers.set(index, all.splice(0, question.requests.length));
    }
    return answers;
  }
}
