// Builds an ONNX graph operator by operator.
import proto from 'onnx-proto';
import { weight } from './onnx-graph.ts';

const { AttributeProto, TensorProto } = proto.onnx;
const { INT, INTS } = AttributeProto.AttributeType;

type Attributes = Record<string, number | number[]>;

/** Each method returns the names of the values that it adds. */
export class Graph {
  readonly node: proto.onnx.INodeProto[] = [];
  readonly initializer: proto.onnx.ITensorProto[] = [];
  #names = 0;

  floats(dims: number[], values: Float32Array): string {
    const name = this.#name();
    this.initializer.push(weight(name, dims, values));
    return name;
  }

  integers(...values: number[]): string {
    const name = this.#name();
    this.initializer.push({ name, dims: [values.length], dataType: TensorProto.DataType.INT64, int64Data: values });
    return name;
  }

  bytes(dims: number[], rawData: Uint8Array, type: 'UINT8' | 'INT8' = 'UINT8'): string {
    const name = this.#name();
    this.initializer.push({ name, dims, dataType: TensorProto.DataType[type], rawData });
    return name;
  }

  opWith(opType: string, input: string[], attributes: Attributes, domain?: string): string {
    return this.#add({ opType, input, domain }, 1, attributes)[0]!;
  }

  op(opType: string, ...input: string[]): string {
    return this.#add({ opType, input }, 1)[0]!;
  }

  concat(input: string[], axis: number): string {
    return this.opWith('Concat', input, { axis });
  }

  split(input: string, sizes: number[], axis: number): [string, string, ...string[]] {
    const node = { opType: 'Split', input: [input, this.integers(...sizes)] };
    return this.#add(node, sizes.length, { axis }) as [string, string];
  }

  topK(input: string, k: number): [values: string, indices: string] {
    return this.#add({ opType: 'TopK', input: [input, this.integers(k)] }, 2) as [string, string];
  }

  #add(node: proto.onnx.INodeProto, outputs: number, attributes: Attributes = {}): string[] {
    const output = Array.from({ length: outputs }, () => this.#name());
    const attribute = Object.entries(attributes).map(([name, value]) =>
      Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: INT, i: value },
    );
    this.node.push({ ...node, output, attribute });
    return output;
  }

  #name(): string {
    return `value${this.#names++}`;
  }
}
