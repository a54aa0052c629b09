// jax-js on WebGPU. It has no GRU layer: the whole network is traced into one jitted function.
import { defaultDevice, init, jit, nn, numpy as np, tree } from '@jax-js/jax';
import { type GruLayer, type Packed, unpack } from '../src/protocol.ts';
import { servePeer } from '../src/serve.ts';

type Layer = Record<keyof GruLayer, np.Array>;

const upload = (packed: Packed) => np.array(unpack(packed), { shape: packed.shape });

/** Weights become [2, inputs, gates], and biases [2, 1, gates]. A transpose is only a view, so it is copied. */
function byDirection(packed: Packed): np.Array {
  const view = upload(packed)
    .reshape([2, packed.shape[0]! / 2, -1])
    .transpose([0, 2, 1]);
  return jit((array: np.Array) => array.mul(1))(view);
}

/** Input projections are hoisted out of the loop, and each step does both directions as a batch of two. */
function bigruLayer(input: np.Array, { inputWeight, hiddenWeight, inputBias, hiddenBias }: Layer): np.Array {
  const [steps, batch, inputs] = input.shape as [number, number, number];
  const hidden = hiddenWeight.shape[1]!;
  const bothWays = np.stack([input.ref, np.flip(input, 0)]).reshape([2, steps * batch, inputs]);
  const projected = np.matmul(bothWays, inputWeight).add(inputBias).reshape([2, steps, batch, -1]);

  let state = np.zeros([2, batch, hidden]);
  const states: np.Array[] = [];
  for (let step = 0; step < steps; step++) {
    const [xReset, xUpdate, xNew] = np.split(projected.ref.slice([], step), 3, -1);
    const [hReset, hUpdate, hNew] = np.split(np.matmul(state.ref, hiddenWeight.ref).add(hiddenBias.ref), 3, -1);
    const candidate = np.tanh(xNew!.add(nn.sigmoid(xReset!.add(hReset!)).mul(hNew!)));
    state = candidate.ref.add(nn.sigmoid(xUpdate!.add(hUpdate!)).mul(state.sub(candidate)));
    states.push(state.ref);
  }
  for (const array of [state, projected, hiddenWeight, hiddenBias]) array.dispose();

  const stacked = np.stack(states, 1);
  return np.concatenate([stacked.ref.slice(0), np.flip(stacked.slice(1), 0)], -1);
}

await servePeer(['matmul', 'bigru'], async (problem) => {
  await init('webgpu');
  defaultDevice('webgpu');

  if (problem.kind === 'matmul') {
    const [a, b] = [upload(problem.a), upload(problem.b)];
    const matmul = jit((left: np.Array, right: np.Array) => np.matmul(left, right));
    return () => matmul(a.ref, b.ref).data() as Promise<Float32Array>;
  }

  const input = upload(problem.input);
  const layers = problem.layers.map(
    (layer) => Object.fromEntries(Object.entries(layer).map(([name, packed]) => [name, byDirection(packed)])) as Layer,
  );
  const bigru = jit((x: np.Array, weights: Layer[]) => weights.reduce(bigruLayer, x));
  return () => bigru(input.ref, tree.ref(layers)).data() as Promise<Float32Array>;
});
