// A Marian model as two ONNX graphs of any batch size and length: the encoder, and the decoder with a key-value cache.
import { sinusoids, type TransformerSettings, type Weights } from '@foreword/core';
import proto from 'onnx-proto';
import { Graph } from './onnx-builder.ts';

const { ModelProto, TensorProto } = proto.onnx;
const { FLOAT, INT32 } = TensorProto.DataType;
const BLOCK = 32;

class MarianGraph extends Graph {
  readonly #settings: TransformerSettings;
  readonly #weights: Weights;
  readonly #int8: boolean;
  readonly #inputs: proto.onnx.IValueInfoProto[] = [];
  readonly #outputs: proto.onnx.IValueInfoProto[] = [];

  constructor(settings: TransformerSettings, weights: Weights, int8: boolean) {
    super();
    this.#settings = settings;
    this.#weights = weights;
    this.#int8 = int8;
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
      graph: { name: 'marian', input: this.#inputs, output: this.#outputs, node, initializer },
    }).finish();
  }

  /** From the inputs `ids` [batch, length] and `positions` [length]. */
  embed(): string {
    const { width, maxPositions } = this.#settings;
    const rows = this.op('Gather', this.#stored('embedding.weight'), this.input('ids', INT32));
    const table = this.floats([maxPositions, width], sinusoids(this.#settings));
    return this.op(
      'Add',
      this.#times(rows, Math.sqrt(width)),
      this.op('Gather', table, this.input('positions', INT32)),
    );
  }

  linear(x: string, weight: string, bias: string): string {
    const { shape, data } = this.#weights.get(weight)!;
    const [outputs, depth] = shape as [number, number];
    if (!this.#int8) {
      const transposed = new Float32Array(data.length);
      for (let row = 0; row < outputs; row++) {
        for (let term = 0; term < depth; term++) transposed[term * outputs + row] = data[row * depth + term]!;
      }
      return this.op('Add', this.op('MatMul', x, this.floats([depth, outputs], transposed)), this.#stored(bias));
    }
    const [levels, scales] = [new Uint8Array(data.length), new Float32Array(data.length / BLOCK)];
    for (let start = 0; start < data.length; start += depth) {
      let scale = 0;
      for (let at = start; at < start + depth; at++) scale = Math.max(scale, Math.abs(data[at]!) / 127);
      scales.fill(scale, start / BLOCK, (start + depth) / BLOCK);
      for (let at = start; at < start + depth; at++) levels[at] = 128 + Math.round(data[at]! / scale);
    }
    const operands = [x, this.bytes([outputs, depth / BLOCK, BLOCK], levels), this.floats([scales.length], scales)];
    const sizes = { K: depth, N: outputs, bits: 8, block_size: BLOCK };
    return this.op('Add', this.opWith('MatMulNBits', operands, sizes, 'com.microsoft'), this.#stored(bias));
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
    const scores = this.#times(this.op('MatMul', queries, keys), this.#settings.headSize ** -0.5);
    const mixed = this.op('MatMul', this.op('Softmax', mask ? this.op('Add', scores, mask) : scores), values);
    return this.op('Reshape', this.opWith('Transpose', [mixed], { perm: [0, 2, 1, 3] }), this.integers(0, 0, -1));
  }

  closeBlock(name: string, x: string, inner: string): string {
    const sum = this.op('Add', this.project(`${name}.output`, inner), x);
    return this.op('LayerNormalization', sum, this.#stored(`${name}.norm.gain`), this.#stored(`${name}.norm.bias`));
  }

  feedForward(layer: string, x: string): string {
    const wide = this.project(`${layer}.feedForward.input`, x);
    return this.closeBlock(`${layer}.feedForward`, x, this.op('Mul', wide, this.op('Sigmoid', wide)));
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
export function encoderModel(settings: TransformerSettings, weights: Weights, int8: boolean): Uint8Array {
  const graph = new MarianGraph(settings, weights, int8);
  let x = graph.embed();
  for (let layer = 0; layer < settings.encoderLayers; layer++) {
    const [queries, keys, values] = graph.heads(graph.project(`encoder.${layer}.self.input`, x), 3);
    x = graph.closeBlock(`encoder.${layer}.self`, x, graph.attend(queries!, graph.turnKeys(keys!), values!));
    x = graph.feedForward(`encoder.${layer}`, x);
  }
  for (let layer = 0; layer < settings.decoderLayers; layer++) {
    const [keys, values] = graph.heads(graph.project(`decoder.${layer}.cross.memory`, x), 2);
    graph.output(`sourceKeys${layer}`, graph.turnKeys(keys!));
    graph.output(`sourceValues${layer}`, values!);
  }
  return graph.encode();
}

/** From `keys` and `values` to `newKeys` and `newValues` for each layer, and the `logits` at the last position. */
export function decoderModel(settings: TransformerSettings, weights: Weights, int8: boolean): Uint8Array {
  const graph = new MarianGraph(settings, weights, int8);
  const mask = graph.input('mask');
  let x = graph.embed();
  for (let layer = 0; layer < settings.decoderLayers; layer++) {
    const name = `decoder.${layer}`;
    const [queries, keys, values] = graph.heads(graph.project(`${name}.self.input`, x), 3);
    const allKeys = graph.output(
      `newKeys${layer}`,
      graph.concat([graph.input(`keys${layer}`), graph.turnKeys(keys!)], 3),
    );
    const allValues = graph.output(`newValues${layer}`, graph.concat([graph.input(`values${layer}`), values!], 2));
    x = graph.closeBlock(`${name}.self`, x, graph.attend(queries!, allKeys, allValues, mask));
    const [across] = graph.heads(graph.project(`${name}.cross.query`, x), 1);
    const source = graph.attend(across!, graph.input(`sourceKeys${layer}`), graph.input(`sourceValues${layer}`));
    x = graph.feedForward(name, graph.closeBlock(`${name}.cross`, x, source));
  }
  const last = graph.op('Slice', x, graph.integers(-1), graph.integers(settings.maxPositions), graph.integers(1));
  const flat = graph.op('Reshape', last, graph.integers(0, -1));
  graph.output('logits', graph.linear(flat, 'embedding.weight', 'output.bias'));
  return graph.encode();
}
