// TensorFlow.js on WebGPU. Its GRU layer refuses `resetAfter`, PyTorch's equations, so the GRU is built from core ops.
import * as tf from '@tensorflow/tfjs-core';
import { type GruLayer, type Packed, unpack } from '../src/protocol.ts';
import { type Run, servePeer } from '../src/serve.ts';

const upload = (packed: Packed) => tf.tensor(unpack(packed), packed.shape);

/** Input projections are hoisted out of the loop, and each step does both directions as a batch of two. */
function bigruLayer(layer: GruLayer): (input: tf.Tensor) => tf.Tensor {
  const hidden = layer.hiddenWeight.shape[1]!;
  // Weights become [2, inputs, gates], and biases [2, 1, gates].
  const byDirection = (packed: Packed) => tf.transpose(tf.reshape(upload(packed), [2, 3 * hidden, -1]), [0, 2, 1]);
  const [inputWeight, inputBias] = [byDirection(layer.inputWeight), byDirection(layer.inputBias)];
  const [hiddenWeight, hiddenBias] = [byDirection(layer.hiddenWeight), byDirection(layer.hiddenBias)];
  const splitGates = (gates: tf.Tensor, axis: number) => tf.split(gates, [2 * hidden, hidden], axis);

  return (input) => {
    const [steps, batch] = input.shape as [number, number];
    const bothWays = tf.reshape(tf.stack([input, tf.reverse(input, 0)]), [2, steps * batch, -1]);
    const projected = tf.reshape(tf.add(tf.matMul(bothWays, inputWeight), inputBias), [2, steps, batch, -1]);
    const [xGates, xNew] = splitGates(projected, 3).map((part) => tf.unstack(part, 1));

    let state: tf.Tensor = tf.zeros([2, batch, hidden]);
    const states: tf.Tensor[] = [];
    for (let step = 0; step < steps; step++) {
      const [hGates, hNew] = splitGates(tf.add(tf.matMul(state, hiddenWeight), hiddenBias), 2);
      const [reset, update] = tf.split(tf.sigmoid(tf.add(xGates![step]!, hGates!)), 2, 2);
      const candidate = tf.tanh(tf.add(xNew![step]!, tf.mul(reset!, hNew!)));
      state = tf.add(candidate, tf.mul(update!, tf.sub(state, candidate)));
      states.push(state);
    }
    const [forward, backward] = tf.unstack(tf.stack(states, 1));
    return tf.concat([forward!, tf.reverse(backward!, 0)], 2);
  };
}

function readingBack(compute: () => tf.Tensor): Run {
  return async () => {
    const output = tf.tidy(compute);
    const values = await output.data<'float32'>();
    output.dispose();
    return values;
  };
}

await servePeer(['matmul', 'bigru'], async (problem) => {
  // The back end registers itself only if `navigator.gpu` exists when it is imported.
  await import('@tensorflow/tfjs-backend-webgpu');
  tf.enableProdMode();
  if (!(await tf.setBackend('webgpu'))) throw new Error('its WebGPU back end did not start');

  if (problem.kind === 'matmul') {
    const [a, b] = [upload(problem.a), upload(problem.b)];
    return readingBack(() => tf.matMul(a, b));
  }
  const input = upload(problem.input);
  const layers = problem.layers.map(bigruLayer);
  return readingBack(() => layers.reduce((x, layer) => layer(x), input));
});
