// Writes a problem as the ONNX model that an exporter would: fixed shapes, weights as initialisers, the GRU operator.
import proto from 'onnx-proto';
import { type Bigru, type Matmul, type Packed, unpack } from '../src/protocol.ts';

const { AttributeProto, ModelProto, TensorProto } = proto.onnx;
const { FLOAT, INT64 } = TensorProto.DataType;
const { INT, INTS, STRING } = AttributeProto.AttributeType;

/** A model from one input, `x`, to one output, `y`. */
export interface OnnxModel {
  bytes: Uint8Array;
  input: Packed;
}

export function model(input: Packed, outputShape: number[], graph: proto.onnx.IGraphProto): OnnxModel {
  const value = (name: string, shape: number[]) => ({
    name,
    type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
  });
  const bytes = ModelProto.encode({
    irVersion: 8,
    opsetImport: [{ version: 17 }],
    graph: { name: 'bench', input: [value('x', input.shape)], output: [value('y', outputShape)], ...graph },
  }).finish();
  return { bytes, input };
}

export function weight(name: string, dims: number[], values: Float32Array): proto.onnx.ITensorProto {
  return { name, dims, dataType: FLOAT, rawData: new Uint8Array(values.buffer) };
}

export function matmulModel({ a, b }: Matmul): OnnxModel {
  return model(a, [a.shape[0]!, b.shape[1]!], {
    initializer: [weight('b', b.shape, unpack(b))],
    node: [{ opType: 'MatMul', input: ['x', 'b'], output: ['y'] }],
  });
}

export function bigruModel({ input, layers }: Bigru): OnnxModel {
  const hidden = layers[0]!.hiddenWeight.shape[1]!;
  const outputShape = [input.shape[0]!, input.shape[1]!, 2 * hidden];

  /** Each direction's gates of each tensor in turn, in ONNX's order: update, reset, new. */
  function gates(name: string, ...tensors: Packed[]) {
    const blocks = [0, 3].flatMap((direction) =>
      tensors.map(unpack).flatMap((values) => {
        const size = values.length / 6;
        return [1, 0, 2].map((gate) => values.subarray((direction + gate) * size, (direction + gate + 1) * size));
      }),
    );
    const dims = [2, 3 * hidden * tensors.length, ...tensors[0]!.shape.slice(1)];
    return weight(name, dims, Float32Array.from(blocks.flatMap((block) => [...block])));
  }

  const layerInput = (i: number) => (i === 0 ? 'x' : i === layers.length ? 'y' : `x${i}`);
  return model(input, outputShape, {
    initializer: [
      { name: 'shape', dims: [3], dataType: INT64, int64Data: outputShape },
      ...layers.flatMap((layer, i) => [
        gates(`w${i}`, layer.inputWeight),
        gates(`r${i}`, layer.hiddenWeight),
        gates(`b${i}`, layer.inputBias, layer.hiddenBias),
      ]),
    ],
    node: layers.flatMap((_, i) => [
      {
        opType: 'GRU',
        input: [layerInput(i), `w${i}`, `r${i}`, `b${i}`],
        output: [`states${i}`],
        attribute: [
          { name: 'direction', type: STRING, s: Buffer.from('bidirectional') },
          { name: 'hidden_size', type: INT, i: hidden },
          { name: 'linear_before_reset', type: INT, i: 1 },
        ],
      },
      {
        opType: 'Transpose',
        input: [`states${i}`],
        output: [`byBatch${i}`],
        attribute: [{ name: 'perm', type: INTS, ints: [0, 2, 1, 3] }],
      },
      { opType: 'Reshape', input: [`byBatch${i}`, 'shape'], output: [layerInput(i + 1)] },
    ]),
  });
}
