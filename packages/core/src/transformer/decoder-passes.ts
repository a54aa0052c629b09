// Runs the decoder's layers on new tokens, against the cache and the encoder's output. It only records work.

import { extendPathsKernel } from '@foreword/kernels';
import { attendSpans, attentionWeights } from '../ops/attention.ts';
import { attendPadded, type Run } from '../ops/attention-runs.ts';
import { embed } from '../ops/embed.ts';
import { runSpread } from '../ops/spread.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type Branch, DecoderCache } from './cache.ts';
import { crossOptions, type Operations, runStack, selfOptions } from './layers.ts';
import type { ResidentWeights } from './resident.ts';
import { embeddingName, outputName, stackOf, type TransformerSettings } from './settings.ts';
import type { StackSettings } from './stack.ts';

/** A token to be computed. Its path, which ends in its own slot, starts at `pathStart` in the pass's paths. */
interface Row {
  sentence: number;
  position: number;
  slot: number;
  pathStart: number;
}

export class DecoderPasses {
  readonly weights: ResidentWeights;
  readonly settings: TransformerSettings;
  readonly cache: DecoderCache;
  readonly sourceLengths: readonly number[];
  /** The layers whose cross-attention can be read. Their queries are cached. */
  readonly attentionLayers: readonly number[];
  computedTokens = 0;
  readonly #stack: StackSettings;
  /** For each layer, the keys and values of all sources. */
  readonly #memories: readonly Tensor[];
  /** The same for the padding that follows every source, if there is any. */
  readonly #padding: readonly Tensor[] | undefined;
  readonly #sourceStarts: number[] = [0];

  constructor(
    weights: ResidentWeights,
    settings: TransformerSettings,
    memories: readonly Tensor[],
    sourceLengths: readonly number[],
    attentionLayers: readonly number[],
    padding?: readonly Tensor[],
  ) {
    this.weights = weights;
    this.settings = settings;
    this.#stack = stackOf(settings, 'decoder');
    this.cache = new DecoderCache(weights.gpu, settings, sourceLengths.length, attentionLayers.length);
    this.attentionLayers = attentionLayers;
    this.sourceLengths = sourceLengths;
    this.#memories = memories;
    this.#padding = padding;
    for (const length of sourceLengths) this.#sourceStarts.push(this.#sourceStarts.at(-1)! + length);
  }

  /** Computes, in one pass, whatever the cache lacks of the branches. Returns each one's path of slots. */
  force(branches: readonly Branch[]): number[][] {
    const { gpu } = this.weights;
    const rows: Row[] = [];
    const tokens: number[] = [];
    let pathStart = 0;
    const paths = branches.map((branch) => {
      const nodes = this.cache.link(branch, (position) => {
        const slot = this.cache.take(1)[0]!;
        rows.push({ sentence: branch.sentence, position, slot, pathStart });
        tokens.push(branch.inputs[position]!);
        return slot;
      });
      pathStart += nodes.length;
      return nodes.map(({ slot }) => slot);
    });
    if (rows.length === 0) return paths;
    gpu.scope(() => {
      const [ids, joinedPaths] = [Uint32Array.from(tokens), Uint32Array.from(paths.flat())];
      this.#run(this.weights, rows, gpu.upload(ids), this.#upload(rows), gpu.upload(joinedPaths));
    });
    return paths;
  }

  /** The last states of the tokens in these slots. */
  states(slots: readonly number[]): Tensor {
    return embed(this.cache.states, Uint32Array.from(slots));
  }

  /** [rows, targetVocabulary], or with a column for each of `picks`. With `exactTop`, all but that many may be rough. */
  logits(states: Tensor, picks?: Uint32Array, exactTop?: number): Tensor {
    const bias = this.weights.vectors.get('output.bias');
    return this.weights
      .matrix(outputName(this.settings))
      .linear(states, { bias, picks, rounded: exactTop !== undefined, exactTop });
  }

  /** For each of `attentionLayers`, [tokens, stride]: the weights that these cached tokens gave to their sources. */
  attention(tokens: readonly Pick<Row, 'sentence' | 'slot'>[], stride: number, heads?: readonly number[][]): Tensor[] {
    const slots = Uint32Array.from(tokens, ({ slot }) => slot);
    const spans = this.#sourceSpans(tokens);
    const options = (table: number) => ({ stride, chosen: heads?.[table], ...crossOptions(this.#stack) });
    return this.attentionLayers.map((layer, table) =>
      attentionWeights(embed(this.cache.queries(table), slots), this.#memories[layer]!, spans, options(table)),
    );
  }

  /** One step of a search, whose tokens and parents are known only to the GPU. `earlier` is [rows, stride] of paths. */
  step(
    places: readonly Pick<Row, 'sentence' | 'position'>[],
    { tokens, parents, earlier }: Record<'tokens' | 'parents' | 'earlier', Tensor<'u32'>>,
  ): { states: Tensor; paths: Tensor<'u32'>; slots: number[] } {
    const { gpu } = this.weights;
    const stride = earlier.columns;
    const slots = this.cache.take(places.length);
    const rows = places.map((place, row) => ({ slot: slots[row]!, pathStart: row * stride, ...place }));
    const uploaded = this.#upload(rows);
    const paths = gpu.empty([rows.length, stride], 'u32');
    const buffers = { earlier, parents, paths, ...uploaded };
    runSpread(gpu, extendPathsKernel(gpu.capabilities), buffers, { count: paths.size, stride });
    return { states: this.#run(this.weights.rounding, rows, tokens, uploaded, paths), paths, slots };
  }

  dispose(): void {
    this.cache.dispose();
    for (const memory of this.#memories) memory.dispose();
  }

  #upload(rows: readonly Row[]) {
    const each = (values: (row: Row) => number[]) => this.weights.gpu.upload(Uint32Array.from(rows.flatMap(values)));
    return {
      slots: each(({ slot }) => [slot]),
      spans: each(({ pathStart, position }) => [pathStart, position + 1, position, 0]),
      sourceSpans: this.#sourceSpans(rows),
    };
  }

  #sourceSpans(rows: readonly Pick<Row, 'sentence'>[]): Tensor<'u32'> {
    const spans = rows.flatMap(({ sentence }) => [this.#sourceStarts[sentence]!, this.sourceLengths[sentence]!, 0, 0]);
    return this.weights.gpu.upload(Uint32Array.from(spans));
  }

  #sourceRuns(rows: readonly Row[]): Run[] {
    const runs: Run[] = [];
    for (const { sentence } of rows) {
      const first = this.#sourceStarts[sentence]!;
      if (runs.at(-1)?.first !== first) runs.push({ queries: 0, first, count: this.sourceLengths[sentence]! });
      runs.at(-1)!.queries++;
    }
    return runs;
  }

  #run(
    operations: Operations,
    rows: readonly Row[],
    tokens: Tensor<'u32'>,
    { slots, spans, sourceSpans }: Record<'slots' | 'spans' | 'sourceSpans', Tensor<'u32'>>,
    paths: Tensor<'u32'>,
  ): Tensor {
    const { weights, cache } = this;
    const positions = Uint32Array.from(rows, ({ position }) => position);
    const farthest = positions.reduce((a, b) => Math.max(a, b));
    const [within, across] = [selfOptions(weights, this.#stack, farthest), crossOptions(this.#stack)];
    const embedded = weights.matrix(embeddingName(this.settings, 'decoder')).rows(tokens);
    const states = runStack(operations, this.#stack, embedded, positions, {
      self(joined, layer) {
        cache.store(cache.keysAndValues(layer), joined, slots);
        return attendSpans(joined, cache.keysAndValues(layer), { spans, paths }, within).output;
      },
      cross: (query, layer) => {
        for (const [table, own] of this.attentionLayers.entries()) {
          if (own === layer) cache.store(cache.queries(table), query, slots);
        }
        const [memory, padding] = [this.#memories[layer]!, this.#padding?.[layer]];
        if (padding) return attendPadded(query, { memory, padding }, this.#sourceRuns(rows), across);
        return attendSpans(query, memory, { spans: sourceSpans }, across).output;
      },
    });
    cache.store(cache.states, states, slots);
    this.computedTokens += rows.length;
    return states;
  }
}
