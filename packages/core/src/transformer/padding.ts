// A model that was trained on sources of one length, as Whisper was, attends to their padding and goes wrong without
// it. The padding's keys and values depend little on what comes before it, so those of one source can serve them all.

import { requireWeight } from '../layers/parameters.ts';
import type { Weights } from '../model/model.ts';
import { floatsOf, heldForm } from '../model/weights.ts';
import { attendPadded, attendRuns, PADDING_STRIDE, type Run } from '../ops/attention-runs.ts';
import { embed } from '../ops/embed.ts';
import { slice } from '../ops/slice.ts';
import { requireShape } from '../ops/spread.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { crossOptions, type Operations, runStack } from './layers.ts';
import type { ResidentWeights } from './resident.ts';
import { stackOf, type TransformerSettings } from './settings.ts';
import { positionsOf } from './stack.ts';

const STATES = 'states';
const keysAndValuesName = (layer: number) => `${layer}.keysAndValues`;

/** What `Padding` is made from, for a source of the full length. */
export async function recordPadding(
  weights: ResidentWeights,
  settings: TransformerSettings,
  embedded: Tensor,
): Promise<Weights> {
  const stack = stackOf(settings, 'encoder');
  const rows = stack.maxPositions;
  requireShape('The embedded rows', embedded, [rows, stack.width]);
  const reads: Promise<[string, { shape: readonly number[]; data: Float32Array }]>[] = [];
  const middleOf = (row: number) => Math.min(rows - 1, Math.floor((row + 0.5) * PADDING_STRIDE));
  const kept = new Uint32Array(Math.ceil(rows / PADDING_STRIDE)).map((_, row) => middleOf(row));
  function record(name: string, all: Tensor): void {
    const tensor = embed(all, kept);
    reads.push(tensor.read().then((data) => [name, { shape: tensor.shape, data }]));
  }
  weights.gpu.scope(() => {
    const self = (joined: Tensor, layer: number) => {
      record(keysAndValuesName(layer), slice(joined, joined.columns / 3, joined.columns, { axis: 1 }));
      return attendRuns(joined, joined, [{ queries: rows, first: 0, count: rows }], crossOptions(stack)).output;
    };
    record(STATES, runStack(weights, stack, embedded, positionsOf(stack, [rows]), { self }));
  });
  return new Map(await Promise.all(reads));
}

/** Use `InferenceTransformer.usePadding`. */
export class Padding {
  /** For each of the decoder's layers, keys and values [rows, 2 * inner]. */
  readonly memories: readonly Tensor[];
  readonly #keysAndValues: readonly Tensor[];
  readonly #weights: ResidentWeights;
  readonly #settings: TransformerSettings;

  constructor(weights: ResidentWeights, settings: TransformerSettings, recorded: Weights) {
    const { maxPositions, width, heads, headSize, layers, positions } = stackOf(settings, 'encoder');
    if (positions === 'relative') throw new RangeError('Padding needs absolute positions');
    const upload = (name: string, columns: number) => {
      const weight = recorded.get(name);
      requireWeight(weight, name, [Math.ceil(maxPositions / PADDING_STRIDE), columns]);
      return weights.gpu.upload(floatsOf(heldForm(weight!)), weight!.shape);
    };
    this.#weights = weights;
    this.#settings = settings;
    [this.#keysAndValues, this.memories] = weights.gpu.scope(() => {
      const own = Array.from({ length: layers }, (_, layer) => upload(keysAndValuesName(layer), 2 * heads * headSize));
      return [own, crossMemories(weights.rounding, settings, upload(STATES, width))].map((list) =>
        list.map((t) => t.keep()),
      );
    }) as [Tensor[], Tensor[]];
  }

  /** The encoder's last states, for sources that each go on with the padding. That is inexact, so it rounds too. */
  encode(embedded: Tensor, lengths: readonly number[]): Tensor {
    const stack = stackOf(this.#settings, 'encoder');
    const positions = positionsOf(stack, lengths);
    requireShape('The embedded rows', embedded, [positions.length, stack.width]);
    const runs: Run[] = [];
    let first = 0;
    for (const count of lengths) {
      runs.push({ queries: count, first, count });
      first += count;
    }
    return runStack(this.#weights.rounding, stack, embedded, positions, {
      self: (joined, layer) =>
        attendPadded(joined, { memory: joined, padding: this.#keysAndValues[layer]! }, runs, crossOptions(stack)),
    });
  }

  dispose(): void {
    for (const tensor of [...this.#keysAndValues, ...this.memories]) tensor.dispose();
  }
}

/** The keys and values that each of the decoder's layers makes of the encoder's states. */
export function crossMemories({ project }: Operations, { decoderLayers }: TransformerSettings, states: Tensor) {
  return Array.from({ length: decoderLayers }, (_, layer) => project(`decoder.${layer}.cross.memory`, states));
}
