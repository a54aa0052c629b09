// What the benchmark and a contender's process say to each other: one JSON object a line, one reply a request.
// peers/protocol.py speaks it too.
import type { AdamWSettings, TransformerSettings } from '@foreword/core';
import type { NetworkShape } from '@foreword/verb';

/** A row-major float32 array. `data` is its bytes in base64. */
export interface Packed {
  shape: number[];
  data: string;
}

export function pack(values: Float32Array, shape: number[] = [values.length]): Packed {
  return { shape, data: Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64') };
}

export function unpack({ data }: Packed): Float32Array<ArrayBuffer> {
  return new Float32Array(new Uint8Array(Buffer.from(data, 'base64')).buffer);
}

/** [m, k] times [k, n]. */
export interface Matmul {
  kind: 'matmul';
  a: Packed;
  b: Packed;
}

/** PyTorch's GRU equations and gate order (reset, update, new), with the forward direction first. */
export interface GruLayer {
  /** [2 * 3 * hidden, inputs] */
  inputWeight: Packed;
  /** [2 * 3 * hidden, hidden] */
  hiddenWeight: Packed;
  /** [2 * 3 * hidden] */
  inputBias: Packed;
  /** [2 * 3 * hidden] */
  hiddenBias: Packed;
}

/** From `input` [steps, batch, inputs] to the last layer's states [steps, batch, 2 * hidden]. */
export interface Bigru {
  kind: 'bigru';
  input: Packed;
  layers: GruLayer[];
}

/** One AdamW update of the verb network for each batch. The output is each batch's loss before its update. */
export interface Train {
  kind: 'train';
  network: NetworkShape;
  /** By the names that the network gives them. */
  weights: Record<string, Packed>;
  optimiser: AdamWSettings & { learningRate: number };
  batches: { ids: number[]; label: number }[][];
}

/**
 * The verb probabilities once the last of `ids` has arrived. Foreword updates a stream of `network`, which reads left
 * to right. PyTorch's output is that network's too, but it is timed encoding all of `ids` with the `paper` BiGRU.
 */
export interface Stream {
  kind: 'stream';
  network: NetworkShape;
  weights: Record<string, Packed>;
  paper: Record<string, Packed>;
  /** The last is 1, whose embedding equals that of 2. */
  ids: number[];
  /** The output is this many of the best verbs' log-probabilities. */
  top: number;
}

/**
 * Greedy decoding by a Marian model. The output is the `steps` tokens that follow each correction, which adds to what
 * was typed for a source that is already encoded; or, with no corrections, the first `steps` tokens for each source.
 */
export interface Translation {
  kind: 'translation';
  settings: TransformerSettings;
  /** Safetensors in float32. They are too large for a line of JSON. */
  weightsFile: string;
  /** All of one length. */
  sources: number[][];
  corrections: number[][];
  steps: number;
}

/** Beam search by an imported model. The output counts each token in all the translations together. */
export interface News {
  kind: 'news';
  hubId: string;
  /** Of Foreword's import. */
  folder: string;
  settings: TransformerSettings;
  texts: string[];
  /** The texts as tokens, with the task before them and the end token after. */
  sources: number[][];
  beam: number;
  /** The peers' limits on the sentences in a batch, and on the tokens in a translation. */
  batch: number;
  maxTokens: number;
}

export function countTokens({ targetVocabulary, endId }: TransformerSettings, translations: number[][]): Float32Array {
  const counts = new Float32Array(targetVocabulary);
  for (const token of translations.flat()) if (token !== endId) counts[token]!++;
  return counts;
}

/** As `Train`, for a pre-norm Transformer. Each side ends with its end token. */
export interface TrainTransformer extends Pick<Train, 'weights' | 'optimiser'> {
  kind: 'trainTransformer';
  settings: TransformerSettings;
  smoothing: number;
  batches: { source: number[]; target: number[] }[][];
}

export type Problem = Matmul | Bigru | Train | TrainTransformer | Stream | Translation | News;

export interface Workload {
  problem: Problem;
  flop: number;
}

/** `warmUp` sets the problem up and runs it `runs` times. `time` then repeats it for `ms`, and at least once. */
export type Request = { do: 'warmUp'; problem: Problem; runs: number } | { do: 'time'; ms: number };

export interface WarmedUp {
  /** From the last run, so that a replayed graph or a reused buffer is checked too. */
  output: Packed;
}

export interface Timed {
  /** Milliseconds for each run. */
  samples: number[];
}

export interface Failed {
  error: string;
}
