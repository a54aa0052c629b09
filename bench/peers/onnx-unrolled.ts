// The BiGRU as an ONNX graph of plain operators, step by step. At large batches it beats the GRU operator on WebGPU.
import { type Bigru, type GruLayer, type Packed, unpack } from '../src/protocol.ts';
import { Graph } from './onnx-builder.ts';
import { model, type OnnxModel } from './onnx-graph.ts';

/** Input projections are hoisted out of the loop, and each step does both directions as a batch of two. */
function bigruLayer(graph: Graph, input: string, layer: GruLayer, [steps, batch]: [number, number]): string {
  const hidden = layer.hiddenWeight.shape[1]!;
  const gates = 3 * hidden;

  /** Weights become [2, inputs, gates], and biases [2, 1, gates]. */
  function byDirection(packed: Packed): string {
    const [values, inputs] = [unpack(packed), packed.shape[1] ?? 1];
    const transposed = values.map((_, i) => {
      const [direction, row] = [Math.floor(i / (inputs * gates)), Math.floor(i / gates) % inputs];
      return values[(direction * gates + (i % gates)) * inputs + row]!;
    });
    return graph.floats([2, inputs, gates], transposed);
  }

  /** Gives the reset and update gates together, then the new gate. */
  function projection(matrix: Packed, vector: Packed): (x: string) => [string, string, ...string[]] {
    const [weights, bias] = [byDirection(matrix), byDirection(vector)];
    return (x) => graph.split(graph.op('Add', graph.op('MatMul', x, weights), bias), [2 * hidden, hidden], 2);
  }

  const backwards = graph.integers(...Array.from({ length: steps }, (_, step) => steps - 1 - step));
  const bothWays = graph.concat([input, graph.op('Gather', input, backwards)], 0);
  const fromInput = projection(layer.inputWeight, layer.inputBias);
  const fromState = projection(layer.hiddenWeight, layer.hiddenBias);
  const [xGates, xNew] = fromInput(graph.op('Reshape', bothWays, graph.integers(2, steps * batch, -1)));

  let state = graph.floats([2, batch, hidden], new Float32Array(2 * batch * hidden));
  const states: string[] = [];
  for (let step = 0; step < steps; step++) {
    const startEndAxis = [step * batch, (step + 1) * batch, 1].map((value) => graph.integers(value));
    const plusInput = (x: string, h: string) => graph.op('Add', graph.op('Slice', x, ...startEndAxis), h);
    const [hGates, hNew] = fromState(state);
    const [reset, update] = graph.split(graph.op('Sigmoid', plusInput(xGates, hGates)), [hidden, hidden], 2);
    const candidate = graph.op('Tanh', plusInput(xNew, graph.op('Mul', reset, hNew)));
    state = graph.op('Add', candidate, graph.op('Mul', update, graph.op('Sub', state, candidate)));
    states.push(state);
  }
  const stacked = graph.op('Reshape', graph.concat(states, 1), graph.integers(2 * steps, batch, hidden));
  const [forward, backward] = graph.split(stacked, [steps, steps], 0);
  return graph.concat([forward, graph.op('Gather', backward, backwards)], 2);
}

export function unrolledBigruModel({ input, layers }: Bigru): OnnxModel {
  const [steps, batch] = input.shape as [number, number];
  const graph = new Graph();
  layers.reduce((x, layer) => bigruLayer(graph, x, layer, [steps, batch]), 'x');
  graph.node.at(-1)!.output = ['y'];
  return model(input, [steps, batch, 2 * layers[0]!.hiddenWeight.shape[1]!], graph);
}
