// Runs the decoder's layers on new tokens, against the cache and the encoder's output. It only records work.

import { attendSpans, attentionWeights } from '../ops/attention.ts';
import { attendPadded, type Run } from '../ops/attention-runs.ts';
import { embed } from '../ops/embed.ts';
import { projectAndAttend } from '../ops/projected-attention.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type Branch, DecoderCache } from './cache.ts';
import { crossOptions, inputFactor, runLayers } from './layers.ts';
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

/** A pass's rows as the device has them. The spans are [rows, 4], and those of the sources end with the slots. */
export type PassRows = Record<'tokens' | 'slots' | 'spans' | 'sourceSpans' | 'paths', Tensor<'u32'>>;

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
      const spans = rows.flatMap(({ pathStart, position }) => [pathStart, position + 1, position, 0]);
      const uploaded = {
        tokens: gpu.upload(Uint32Array.from(tokens)),
        slots: gpu.upload(Uint32Array.from(rows, ({ slot }) => slot)),
        spans: gpu.upload(Uint32Array.from(spans), [rows.length, 4]),
        sourceSpans: this.#sourceSpans(rows),
        paths: gpu.upload(Uint32Array.from(paths.flat())),
      };
      const sentences = rows.map(({ sentence }) => sentence);
      this.run(uploaded, sentences, false);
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

  /** The first of a source's rows in the memories, and their number. */
  sourceSpan(sentence: number): [first: number, count: number] {
    return [this.#sourceStarts[sentence]!, this.sourceLengths[sentence]!];
  }

  dispose(): void {
    this.cache.dispose();
    for (const memory of this.#memories) memory.dispose();
  }

  #sourceSpans(rows: readonly Pick<Row, 'sentence' | 'slot'>[]): Tensor<'u32'> {
    const spans = rows.flatMap(({ sentence, slot }) => [...this.sourceSpan(sentence), 0, slot]);
    return this.weights.gpu.upload(Uint32Array.from(spans));
  }

  #sourceRuns(sentences: readonly number[]): Run[] {
    const runs: Run[] = [];
    for (const sentence of sentences) {
      const first = this.#sourceStarts[sentence]!;
      if (runs.at(-1)?.first !== first) runs.push({ queries: 0, first, count: this.sourceLengths[sentence]! });
      runs.at(-1)!.queries++;
    }
    return runs;
  }

  /** Computes the rows, caches them, and gives their last states. In a step of a search, no row sees another. */
  run({ tokens, slots, spans, sourceSpans, paths }: PassRows, sentences: readonly number[], isStep: boolean): Tensor {
    const [{ weights, cache }, stack] = [this, this.#stack];
    const [within, across] = [weights.selfOptions(stack), crossOptions(stack)];
    const placing = { factor: inputFactor(stack), positions: weights.positionTable(stack), spans };
    const placed = weights.matrix(embeddingName(this.settings, 'decoder')).rows(tokens, placing);
    const queryTables = (layer: number) =>
      this.attentionLayers.flatMap((own, table) => (own === layer ? cache.queries(table) : []));
    const states = runLayers(isStep ? weights.rounding : weights, stack, placed, {
      self(joined, layer) {
        cache.store(cache.keysAndValues(layer), joined, slots);
        return attendSpans(joined, cache.keysAndValues(layer), { spans, paths, apart: isStep }, within).output;
      },
      cross: (query, layer) => {
        for (const table of queryTables(layer)) cache.store(table, query, slots);
        const [memory, padding] = [this.#memories[layer]!, this.#padding?.[layer]];
        if (padding) return attendPadded(query, { memory, padding }, this.#sourceRuns(sentences), across);
        return attendSpans(query, memory, { spans: sourceSpans, apart: isStep }, across).output;
      },
      fused: (kind, name, x, layer) => {
        const projection = { matrix: weights.matrix(`${name}.weight`), bias: weights.vectors.get(`${name}.bias`) };
        if (!projection.matrix.fusesFor(x)) return undefined;
        if (kind === 'self') {
          const target = { memory: cache.keysAndValues(layer), spans, paths };
          return isStep ? projectAndAttend(x, projection, target, within) : undefined;
        }
        const [queries, ...others] = queryTables(layer);
        const target = { memory: this.#memories[layer]!, spans: sourceSpans, queries };
        return this.#padding || others.length > 0 ? undefined : projectAndAttend(x, projection, target, across);
      },
    });
    cache.store(cache.states, states, slots);
    this.computedTokens += sentences.length;
    return states;
  }
}
