// Turns rows of scores into each row's best allowed tokens and their log-probabilities, on the GPU.

import { NO_TOKEN } from '@foreword/kernels';
import { requireShape } from '../ops/spread.ts';
import { rankRows } from '../ops/top-k.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';

export interface RankerOptions {
  /** Tokens that are never ranked. They keep their share of the probability. */
  banned?: ArrayLike<number>;
  /** Each column's token, if the scores cover only a shortlist. Other tokens in `banned` and `allowed` are ignored. */
  labels?: Uint32Array;
  /** Whether rows go through a log-softmax; true if left out. If not, scores are taken as they are. */
  normalise?: boolean;
}

export interface RankedRow {
  /** Only these tokens are ranked. */
  allowed?: ArrayLike<number>;
  /** A token whose log-probability is wanted wherever it ranks. */
  wanted?: number;
}

export interface ScoredToken {
  token: number;
  logProbability: number;
}

export interface Prediction {
  /** Of the token that was asked about, if any. */
  logProbability: number | undefined;
  best: ScoredToken[];
}

export class Ranker {
  readonly #columns: number;
  readonly #normalise: boolean;
  readonly #columnOf: Map<number, number> | undefined;
  readonly #unbanned: Uint32Array;
  readonly #labels: Tensor<'u32'> | undefined;
  /** For rows that ask for nothing, as most of a search's do, so that they need no upload. */
  #plain: { masks: Tensor<'u32'>; zeros: Tensor } | undefined;

  constructor(gpu: Gpu, columns: number, { banned = [], labels, normalise = true }: RankerOptions) {
    if (labels && labels.length !== columns) throw new RangeError(`${columns} columns have ${labels.length} labels`);
    this.#columns = columns;
    this.#normalise = normalise;
    this.#columnOf = labels && new Map(Array.from(labels, (token, column) => [token, column]));
    this.#unbanned = this.#maskOf(banned).map((word) => ~word);
    this.#labels = labels && gpu.upload(labels).keep();
  }

  /** scores [rows, columns] -> [rows, k + 1, 2], as `rankMergeKernel` describes. Call it inside a scope. */
  rank(scores: Tensor, k: number, rows: readonly RankedRow[]): Tensor<'u32'> {
    const { gpu } = scores;
    const columns = this.#columns;
    requireShape('The tensor of scores', scores, [rows.length, columns]);
    const isPlain = rows.every(({ allowed, wanted }) => !allowed && wanted === undefined);
    const { masks, maskStarts, wanted } = isPlain ? this.#plainRows(gpu, rows.length) : this.#uploadRows(gpu, rows);
    const ranked = gpu.empty([rows.length, k + 1, 2], 'u32');
    rankRows({ scores, maskStarts, wanted, ranked }, k, {
      buffers: { masks, labels: this.#labels ?? masks },
      uniforms: { normalise: Number(this.#normalise), labelled: this.#labels ? 1 : 0 },
    });
    return ranked;
  }

  /** `rank`, read back. The work is recorded before this returns. */
  async predict(scores: Tensor, k: number, rows: readonly RankedRow[]): Promise<Prediction[]> {
    const words = await this.rank(scores, k, rows).read();
    const floats = new Float32Array(words.buffer);
    return rows.map(({ wanted }, row) => {
      const pick = (place: number) => {
        const at = 2 * (row * (k + 1) + place);
        return { token: words[at]!, logProbability: floats[at + 1]! };
      };
      return {
        logProbability: wanted === undefined ? undefined : pick(k).logProbability,
        best: Array.from({ length: k }, (_, place) => pick(place)).filter(({ token }) => token !== NO_TOKEN),
      };
    });
  }

  dispose(): void {
    for (const tensor of [this.#labels, this.#plain?.masks, this.#plain?.zeros]) tensor?.dispose();
  }

  #plainRows(gpu: Gpu, rows: number) {
    if (!this.#plain || this.#plain.zeros.rows < rows) {
      this.#plain?.zeros.dispose();
      this.#plain = { masks: this.#plain?.masks ?? gpu.upload(this.#unbanned).keep(), zeros: gpu.zeros([rows]).keep() };
    }
    return { masks: this.#plain.masks, maskStarts: this.#plain.zeros, wanted: this.#plain.zeros };
  }

  #uploadRows(gpu: Gpu, rows: readonly RankedRow[]) {
    const words = this.#unbanned.length;
    const masks = new Uint32Array(words * (1 + rows.filter(({ allowed }) => allowed).length));
    masks.set(this.#unbanned);
    let maskStart = 0;
    const starts = Uint32Array.from(rows, ({ allowed }) => {
      if (!allowed) return 0;
      maskStart += words;
      masks.set(
        this.#maskOf(allowed).map((word, at) => word & this.#unbanned[at]!),
        maskStart,
      );
      return maskStart;
    });
    const wanted = Uint32Array.from(rows, ({ wanted }) => (wanted === undefined ? 0 : this.#column(wanted)!));
    return { masks: gpu.upload(masks), maskStarts: gpu.upload(starts), wanted: gpu.upload(wanted) };
  }

  #column(token: number): number | undefined {
    if (this.#columnOf) return this.#columnOf.get(token);
    if (Number.isInteger(token) && token >= 0 && token < this.#columns) return token;
    throw new RangeError(`${token} is not one of the ${this.#columns} tokens`);
  }

  #maskOf(tokens: ArrayLike<number>): Uint32Array {
    const mask = new Uint32Array(Math.ceil(this.#columns / 32));
    for (let at = 0; at < tokens.length; at++) {
      const column = this.#column(tokens[at]!);
      if (column !== undefined) mask[column >> 5]! |= 1 << (column & 31);
    }
    return mask;
  }
}
