// Foreword as a contender, through its public entries.
import {
  AdamW,
  crossEntropy,
  differentiate,
  type Gpu,
  gru,
  matmul,
  Packing,
  Parameters,
  type Tensor,
} from '@foreword/core';
import { openGpu } from '@foreword/core/node';
import { verbNetwork } from '@foreword/verb';
import { type Bigru, type Matmul, type Packed, type Train, unpack } from './protocol.ts';
import { type Run, serve } from './serve.ts';

const upload = (gpu: Gpu, packed: Packed, shape = packed.shape) => gpu.upload(unpack(packed), shape);

function prepareMatmul(gpu: Gpu, problem: Matmul): Run {
  const [a, b] = [upload(gpu, problem.a), upload(gpu, problem.b)];
  return () => gpu.scope(() => matmul(a, b).read());
}

function prepareBigru(gpu: Gpu, problem: Bigru): Run {
  const [steps, batch, inputs] = problem.input.shape as [number, number, number];
  const input = upload(gpu, problem.input, [steps * batch, inputs]);
  const layers = problem.layers.map((layer) => ({
    inputWeight: upload(gpu, layer.inputWeight),
    inputBias: upload(gpu, layer.inputBias),
    hiddenWeight: upload(gpu, layer.hiddenWeight),
    hiddenBias: upload(gpu, layer.hiddenBias),
  }));
  return () => {
    const packing = new Packing(new Array<number>(batch).fill(steps));
    return gpu.scope(() => layers.reduce((x, weights) => gru(x, packing, weights), input).read());
  };
}

function prepareTrain(gpu: Gpu, problem: Train): Run {
  const weights = Object.entries(problem.weights).map(
    ([name, packed]) => [name, { shape: packed.shape, data: unpack(packed) }] as const,
  );
  const parameters = new Parameters(gpu, new Map(weights));
  const network = verbNetwork(parameters, problem.network);
  const optimiser = new AdamW(parameters, problem.optimiser);
  let steps = 0;

  function loss(batch: Train['batches'][number]): Tensor {
    const packing = new Packing(batch.map(({ ids }) => ids.length));
    const ids = packing.pack(new Uint32Array(packing.rows), (index, step) => batch[index]!.ids[step]!);
    const encoding = network.encode(ids, packing);
    const [features, labels] =
      problem.network.encoder === 'bigru'
        ? [network.whole(encoding), Uint32Array.from(batch, ({ label }) => label)]
        : [network.everyPrefix(encoding), packing.pack(new Uint32Array(packing.rows), (index) => batch[index]!.label)];
    const mean = new Float32Array(labels.length).fill(1 / labels.length);
    return crossEntropy(network.classify(features), labels, { weights: mean });
  }

  return async () => {
    const reads = problem.batches.map((batch) =>
      gpu.scope(() => {
        const { value, gradients } = differentiate(parameters.tensors, () => loss(batch));
        optimiser.update(gradients, ++steps, problem.optimiser.learningRate);
        return value.read();
      }),
    );
    return Float32Array.from(await Promise.all(reads), (terms) => terms.reduce((total, term) => total + term, 0));
  };
}

await serve(async (problem) => {
  const gpu = await openGpu();
  if (problem.kind === 'matmul') return prepareMatmul(gpu, problem);
  return problem.kind === 'bigru' ? prepareBigru(gpu, problem) : prepareTrain(gpu, problem);
});
