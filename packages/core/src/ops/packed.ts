// A weight that stays on the GPU as f32, f16 or int8, for inference. It has no gradients.

import {
  type Activation,
  FEW_ROWS,
  packedRedoKernel,
  packedRowsKernel,
  SPARSE_COLUMNS,
  transposeBytesKernel,
} from '@foreword/kernels';
import type { Weight, WeightStorage } from '../model/model.ts';
import { packWeight } from '../model/weights.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { PendingNorm, type Rows, settled, takeOverNorm } from './layer-norm.ts';
import { runPackedProduct } from './packed-product.ts';
import { eachRange, requireBelow, requireShape, rowsInOneDispatch, runSpread } from './spread.ts';
import { topK } from './top-k.ts';

export interface PackedLinearOptions {
  /** [outputs] */
  bias?: Tensor;
  activation?: Activation;
  /** Added last. It has the result's shape. */
  residual?: Tensor;
  /** Computes only these outputs, which must be in rising order. */
  picks?: Uint32Array;
  /** Lets a CPU round `x` to 16 bits for an int8 weight, which is nearly twice as fast. */
  rounded?: boolean;
  /** With `rounded`, this many of each row's largest outputs are exact all the same. It is for logits. */
  exactTop?: number;
  /** Says that `x` is mostly zeros, which a CPU then skips. An int8 weight keeps a transposed copy for that. */
  sparse?: boolean;
}

/** A decoder's input for each row: the embedding times `factor`, plus the row of `positions` that its span names. */
interface Placing {
  factor: number;
  positions: Tensor | undefined;
  /** [rows, 4] */
  spans: Tensor<'u32'>;
}

/** One vector that has each part, or zeros where there is none. A kernel has only eight bindings. */
function joinVectors(gpu: Gpu, parts: readonly (readonly [part: Tensor | undefined, length: number])[]): Tensor {
  const joined = gpu.zeros([parts.reduce((sum, [, length]) => sum + length, 0)]);
  let start = 0;
  for (const [part, length] of parts) {
    if (part) gpu.backend.copy(part.from(0), joined.from(start), 4 * length);
    start += length;
  }
  return joined;
}

export class PackedMatrix {
  readonly #format: WeightStorage;
  readonly #depth: number;
  /** [outputs, words] */
  readonly #words: Tensor<'u32'>;
  readonly #scales: Tensor | undefined;

  /** From [outputs, depth], with a depth that is a multiple of 16. It belongs to no scope. */
  constructor(gpu: Gpu, weight: Weight, format: WeightStorage) {
    const [outputs = 0, depth = 0] = weight.shape;
    if (weight.shape.length !== 2 || outputs * depth === 0 || depth % 16 !== 0) {
      throw new RangeError(
        `A packed weight cannot have shape [${weight.shape}]: its rows must be multiples of 16 long`,
      );
    }
    const { values, scales } = packWeight(`[${weight.shape}]`, weight, format);
    const words = new Uint32Array(values.buffer, values.byteOffset, values.byteLength / 4);
    this.#format = format;
    this.#depth = depth;
    this.#words = gpu.upload(words, [outputs, words.length / outputs]).keep();
    this.#scales = scales && gpu.upload(scales).keep();
  }

  /** x [rows, depth] -> activation(x weightᵀ + bias) + residual. */
  linear(rows: Rows, options: PackedLinearOptions = {}): Tensor {
    const { bias, activation, residual, picks, exactTop = 0 } = options;
    const { gpu, rows: outputs } = this.#words;
    const fuses = rows instanceof PendingNorm && !residual && this.fusesFor(rows);
    const { input: x, pending, norm, normed, epsilon } = takeOverNorm(fuses ? rows : settled(rows));
    const vectors = pending?.gain.derived('with bias', () => joinVectors(gpu, this.#normVectors(pending)));
    const fused = norm && vectors && { norm, vectors, normed, epsilon };
    const shape = [x.rows, picks?.length ?? outputs];
    requireShape('linear: the input', x, [x.rows, this.#depth]);
    if (bias) requireShape('linear: the bias', bias, [outputs]);
    if (residual) requireShape('linear: the residual', residual, shape);
    if (picks) requireBelow('linear: picks', picks, outputs);
    if (picks?.some((pick, at) => pick < picks[at - 1]!)) throw new RangeError('linear: picks must be in rising order');
    const output = gpu.empty(shape);
    const picked = picks && gpu.upload(picks);
    const canRound = this.#format === 'int8' && gpu.capabilities.integerDot;
    const rounded = canRound && options.rounded === true && !(exactTop > 0 && (picks || activation || residual));
    const transposed = options.sparse && !picks && !activation ? this.#transposed() : undefined;
    const form = { format: this.#format, depth: this.#depth, activation, rounded, transposed, fused };

    eachRange({ weight: this.#words }, ({ weight }, { start, count }) => {
      const columnOf = (line: number) => (picks ? picks.findLastIndex((pick) => pick < line) + 1 : line);
      const outputStart = columnOf(start);
      const columns = columnOf(start + count) - outputStart;
      eachRange(
        { input: x, output, residual: residual ?? x },
        (byRow, { count: rows }) =>
          runPackedProduct(
            gpu,
            form,
            // Every buffer has to be bound, whether or not it is used.
            { weight, scales: this.#scales ?? weight, bias: bias ?? weight, picks: picked ?? weight, ...byRow },
            {
              rows,
              columns,
              outputStart,
              outputStride: output.columns,
              weightStart: start,
              biased: bias ? 1 : 0,
              added: residual ? 1 : 0,
              picked: picks ? 1 : 0,
            },
          ),
        rowsInOneDispatch(gpu, columns * this.#depth),
      );
    });
    picked?.dispose();
    if (rounded && exactTop > 0) this.#redoLargest(x, output, Math.min(exactTop, outputs), bias);
    return output;
  }

  /** @internal Whether its product with these rows is small enough to be part of a fused kernel. */
  fusesFor(rows: Rows): boolean {
    const { gpu, rows: count } = rows instanceof PendingNorm ? rows.input : rows;
    const fits = 4 * (4 * this.#words.rows + 2 * this.#depth) <= gpu.maxBindingBytes;
    return gpu.capabilities.parallelLanes && count <= FEW_ROWS && this.#words.pieces.length === 1 && fits;
  }

  /** @internal What `projectedAttentionKernel` takes of a weight. Its norm and biases must be the same every time. */
  forFusing(norm: PendingNorm | undefined, bias: Tensor | undefined, positionBias: Tensor | undefined) {
    const weight = this.#words;
    const vectors = weight.derived('vectors', () =>
      joinVectors(weight.gpu, [
        ...this.#normVectors(norm),
        [this.#scales, weight.rows],
        [bias, weight.rows],
        [positionBias, positionBias?.size ?? 0],
      ]),
    );
    return { format: this.#format, weight, vectors };
  }

  /** The rows that `ids` name, which must exist, as [ids, depth]. */
  rows(ids: Tensor<'u32'>, placing?: Placing): Tensor {
    const { gpu } = ids;
    const blocks = this.#blocks;
    const output = gpu.empty([ids.rows, this.#depth]);
    eachRange({ weight: this.#words }, ({ weight }, { start: weightStart, count: weightRows }) =>
      eachRange({ ids, output, spans: placing?.spans ?? ids }, (target, { count }) => {
        const buffers = { weight, scales: this.#scales ?? weight, positions: placing?.positions ?? weight, ...target };
        const placed = { factor: placing?.factor ?? 1, positioned: placing?.positions ? 1 : 0 };
        const uniforms = { count: count * blocks, blocks, weightStart, weightRows, ...placed };
        runSpread(gpu, packedRowsKernel(gpu.capabilities, this.#format, !!placing), buffers, uniforms);
      }),
    );
    return output;
  }

  dispose(): void {
    this.#words.dispose();
    this.#scales?.dispose();
  }

  #normVectors(norm: PendingNorm | undefined) {
    return [norm?.gain, norm?.bias].map((vector) => [vector, this.#depth] as const);
  }

  /** The copy that a CPU multiplies mostly zeros by, if this weight can have one. */
  #transposed(): Tensor | undefined {
    const weight = this.#words;
    const { gpu, rows: outputs, size: count } = weight;
    const suits = this.#format === 'int8' && outputs % SPARSE_COLUMNS === 0 && weight.pieces.length === 1;
    if (gpu.capabilities.parallelLanes || !suits) return undefined;
    return weight.derived('transposed', () => {
      const transposed = gpu.empty([count]);
      runSpread(
        gpu,
        transposeBytesKernel(gpu.capabilities),
        { weight, transposed },
        { depth: this.#depth, outputs, count },
      );
      return transposed;
    });
  }

  #redoLargest(input: Tensor, output: Tensor, k: number, bias: Tensor | undefined): void {
    const { gpu } = input;
    const { values, indices: chosen } = topK(output, k);
    const sizes = { k, blocks: this.#blocks, outputStride: output.columns, biased: bias ? 1 : 0 };
    eachRange({ weight: this.#words }, ({ weight }, { start: weightStart, count: weightRows }) =>
      eachRange({ input, chosen, output }, (target, { count }) => {
        const buffers = { weight, scales: this.#scales!, bias: bias ?? weight, ...target };
        runSpread(gpu, packedRedoKernel(gpu.capabilities), buffers, {
          weightStart,
          weightRows,
          count: count * k,
          ...sizes,
        });
      }),
    );
    for (const spent of [values, chosen]) spent.dispose();
  }

  get #blocks(): number {
    return this.#words.columns / 4;
  }
}
