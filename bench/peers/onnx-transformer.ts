// A Marian or T5 model as ONNX graphs of any batch size and length: the encoder, and a decoder with a key-value cache.
import { sinusoids, type TransformerSettings, type Weights } from '@foreword/core';
import proto from 'onnx-proto';
import { Graph } from './onnx-builder.ts';

const { ModelProto, TensorProto } = proto.onnx;
const { FLOAT, INT32, INT64 } = TensorProto.DataType;
const BLOCK = 32;

/** How weights are multiplied: as floats, as 8-bit blocks on WebGPU, or with 8-bit activations too on a CPU. */
export type Products = 'float' | 'blocks' | 'dynamic';

class TransformerGraph extends Graph {
  readonly #settings: TransformerSettings;
  readonly #weights: Weights;
  readonly #products: Products;
  readonly #inputs: proto.onnx.IValueInfoProto[] = [];
  readonly #outputs: proto.onnx.IValueInfoProto[] = [];

  constructor(settings: TransformerSettings, weights: Weights, products: Products) {
    super();
    this.#settings = settings;
    this.#weights = weights;
    this.#products = products;
  }

  input(name: string, elemType = FLOAT): string {
    this.#inputs.push({ name, type: { tensorType: { elemType } } });
    return name;
  }

  output(name: string, value: string, elemType = FLOAT): string {
    this.node.push({ opType: 'Identity', input: [value], output: [name] });
    this.#outputs.push({ name, type: { tensorType: { elemType } } });
    return value;
  }

  encode(): Uint8Array {
    const { node, initializer } = this;
    return ModelProto.encode({
      irVersion: 8,
      opsetImport: [{ version: 17 }, { domain: 'com.microsoft', version: 1 }],
      graph: { name: 'transformer', input: this.#inputs, output: this.#outputs, node, initializer },
    }).finish();
  }

  /** From the inputs `ids` [batch, length] and, unless positions are relative, `positions` [length]. */
  embed(): string {
    const { width, maxPositions } = this.#settings;
    const rows = this.op('Gather', this.#stored('embedding.weight'), this.input('ids', INT32));
    if (this.#settings.positions === 'relative') return rows;
    const table = this.floats([maxPositions, width], sinusoids(this.#settings));
    return this.op(
      'Add',
      this.#times(rows, Math.sqrt(width)),
      this.op('Gather', table, this.input('positions', INT32)),
    );
  }

  linear(x: string, weight: string, bias: string): string {
    const product = this.#product(x, weight);
    return this.#weights.has(bias) ? this.op('Add', product, this.#stored(bias)) : product;
  }

  #product(x: string, weight: string): string {
    const { shape, data } = this.#weights.get(weight)!;
    const [outputs, depth] = shape as [number, number];
    const transpose = <Values extends Float32Array | Uint8Array>(values: Values) =>
      values.map((_, at) => values[(at % outputs) * depth + Math.floor(at / outputs)]!) as Values;
    if (this.#products === 'float') return this.op('MatMul', x, this.floats([depth, outputs], transpose(data)));

    const scales = new Float32Array(outputs);
    for (let at = 0; at < data.length; at++) {
      const row = Math.floor(at / depth);
      scales[row] = Math.max(scales[row]!, Math.abs(data[at]!) / 127);
    }
    const levels = (zero: number) =>
      new Uint8Array(data.length).map((_, at) => zero + Math.round(data[at]! / scales[Math.floor(at / depth)]!));
    if (this.#products === 'dynamic') {
      const operands = [x, this.bytes([depth, outputs], transpose(levels(0)), 'INT8'), this.floats([outputs], scales)];
      return this.opWith('DynamicQuantizeMatMul', operands, {}, 'com.microsoft');
    }
    const byBlock = new Float32Array(data.length / BLOCK).map((_, at) => scales[Math.floor((at * BLOCK) / depth)]!);
    const operands = [
      x,
      this.bytes([outputs, depth / BLOCK, BLOCK], levels(128)),
      this.floats([byBlock.length], byBlock),
    ];
    return this.opWith('MatMulNBits', operands, { K: depth, N: outputs, bits: 8, block_size: BLOCK }, 'com.microsoft');
  }

  project(name: string, x: string): string {
    return this.linear(x, `${name}.weight`, `${name}.bias`);
  }

  /** [batch, length, parts * width] -> parts of [batch, heads, length, headSize] */
  heads(x: string, parts: number): string[] {
    const { heads, headSize } = this.#settings;
    const shaped = this.op('Reshape', x, this.integers(0, 0, -1, headSize));
    const turned = this.opWith('Transpose', [shaped], { perm: [0, 2, 1, 3] });
    return parts === 1 ? [turned] : this.split(turned, new Array<number>(parts).fill(heads), 1);
  }

  /** Keys are stored with their last two axes swapped, ready to be multiplied by. */
  turnKeys(keys: string): string {
    return this.opWith('Transpose', [keys], { perm: [0, 1, 3, 2] });
  }

  attend(queries: string, keys: string, values: string, mask?: string): string {
    const products = this.op('MatMul', queries, keys);
    const scores = this.#settings.scaleAttention ? this.#times(products, this.#settings.headSize ** -0.5) : products;
    const mixed = this.op('MatMul', this.op('Softmax', mask ? this.op('Add', scores, mask) : scores), values);
    return this.op('Reshape', this.opWith('Transpose', [mixed], { perm: [0, 2, 1, 3] }), this.integers(0, 0, -1));
  }

  /** The norm of that name, if it has this place in a block. */
  norm(place: 'pre' | 'post', name: string, x: string): string {
    if (place !== this.#settings.normPlacement) return x;
    const gain = this.#stored(`${name}.norm.gain`);
    if (this.#settings.norm === 'rms') return this.op('SimplifiedLayerNormalization', x, gain);
    return this.op('LayerNormalization', x, gain, this.#stored(`${name}.norm.bias`));
  }

  block(name: string, x: string, inner: (input: string) => string): string {
    return this.norm('post', name, this.op('Add', this.project(`${name}.output`, inner(this.norm('pre', name, x))), x));
  }

  feedForward(layer: string, x: string): string {
    return this.block(`${layer}.feedForward`, x, (input) => {
      const wide = this.project(`${layer}.feedForward.input`, input);
      return this.#settings.activation === 'relu'
        ? this.op('Relu', wide)
        : this.op('Mul', wide, this.op('Sigmoid', wide));
    });
  }

  /** The decoder's last states. With `beam`, that many rows share a source, and each goes on from one of `parents`. */
  decode(beam?: number): string {
    const { decoderLayers, width, scaleOutput } = this.#settings;
    const mask = this.input('mask');
    const [parents, padding] = beam ? [this.input('parents', INT32), this.input('padding')] : [];
    const past = (name: string) => (parents ? this.op('Gather', this.input(name), parents) : this.input(name));
    const regroup = (x: string, rows: number) => (beam ? this.op('Reshape', x, this.integers(-1, rows, width)) : x);
    let x = this.embed();
    for (let layer = 0; layer < decoderLayers; layer++) {
      const name = `decoder.${layer}`;
      x = this.block(`${name}.self`, x, (input) => {
        const [queries, keys, values] = this.heads(this.project(`${name}.self.input`, input), 3);
        const allKeys = this.output(`newKeys${layer}`, this.concat([past(`keys${layer}`), this.turnKeys(keys!)], 3));
        const allValues = this.output(`newValues${layer}`, this.concat([past(`values${layer}`), values!], 2));
        return this.attend(queries!, allKeys, allValues, mask);
      });
      x = this.block(`${name}.cross`, x, (input) => {
        const [queries] = this.heads(regroup(this.project(`${name}.cross.query`, input), beam!), 1);
        return regroup(
          this.attend(queries!, this.input(`sourceKeys${layer}`), this.input(`sourceValues${layer}`), padding),
          1,
        );
      });
      x = this.feedForward(name, x);
    }
    x = this.norm('pre', 'decoder', x);
    return scaleOutput ? this.#times(x, width ** -0.5) : x;
  }

  #stored(name: string): string {
    const { shape, data } = this.#weights.get(name)!;
    return this.floats([...shape], data);
  }

  #times(x: string, factor: number): string {
    return this.op('Mul', x, this.floats([], Float32Array.of(factor)));
  }
}

/** Gives each decoder layer's `sourceKeys` and `sourceValues`. */
export function encoderModel(settings: TransformerSettings, weights: Weights, products: Products): Uint8Array {
  const graph = new TransformerGraph(settings, weights, products);
  let x = graph.embed();
  const mask =
    settings.positions === 'relative' ? graph.op('Add', graph.input('mask'), graph.input('padding')) : undefined;
  for (let layer = 0; layer < settings.encoderLayers; layer++) {
    x = graph.block(`encoder.${layer}.self`, x, (input) => {
      const [queries, keys, values] = graph.heads(graph.project(`encoder.${layer}.self.input`, input), 3);
      return graph.attend(queries!, graph.turnKeys(keys!), values!, mask);
    });
    x = graph.feedForward(`encoder.${layer}`, x);
  }
  x = graph.norm('pre', 'encoder', x);
  for (let layer = 0; layer < settings.decoderLayers; layer++) {
    const [keys, values] = graph.heads(graph.project(`decoder.${layer}.cross.memory`, x), 2);
    graph.output(`sourceKeys${layer}`, graph.turnKeys(keys!));
    graph.output(`sourceValues${layer}`, values!);
  }
  return graph.encode();
}

/** From `keys` and `values` to `newKeys` and `newValues` for each layer, and the `logits` at the last position. */
export function decoderModel(settings: TransformerSettings, weights: Weights, products: Products): Uint8Array {
  const graph = new TransformerGraph(settings, weights, products);
  const x = graph.decode();
  const last = graph.op('Slice', x, graph.integers(-1), graph.integers(settings.maxPositions), graph.integers(1));
  const flat = graph.op('Reshape', last, graph.integers(0, -1));
  graph.output('logits', graph.linear(flat, 'embedding.weight', 'output.bias'));
  return graph.encode();
}

/** One step of a beam search, which gives each row's best `picks` and their `scores` in place of logits. */
export function searchModel(settings: TransformerSettings, weights: Weights, beam: number): Uint8Array {
  const graph = new TransformerGraph(settings, weights, 'dynamic');
  const logits = graph.linear(graph.decode(beam), 'embedding.weight', 'output.bias');
  const [scores, picks] = graph.topK(graph.op('LogSoftmax', logits), beam + 1);
  graph.output('scores', scores);
  graph.output('picks', picks, INT64);
  return graph.encode();
}
