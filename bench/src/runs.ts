// Foreword's run of each problem, through its public entries.
import {
  AdamW,
  crossEntropy,
  differentiate,
  type Gpu,
  gru,
  InferenceTransformer,
  matmul,
  Packing,
  Parameters,
  type Tensor,
  Transformer,
  type Weights,
} from '@foreword/core';
import verb, { verbNetwork } from '@foreword/verb';
import { load } from 'foreword';
import { readSubwords } from './news.ts';
import {
  type Bigru,
  countTokens,
  type Matmul,
  type News,
  type Packed,
  type Problem,
  type Stream,
  type Train,
  type TrainTransformer,
  type Translation,
  unpack,
} from './protocol.ts';
import type { Run } from './serve.ts';
import { playTranslation, readWeights } from './translator.ts';

type Storage = 'int8' | 'f32';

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

function toWeights(weights: Record<string, Packed>): Weights {
  return new Map(
    Object.entries(weights).map(([name, packed]) => [name, { shape: packed.shape, data: unpack(packed) }]),
  );
}

/** The plugin's whole update is timed, from text to ranked verbs and attention. */
async function prepareStream(gpu: Gpu, { network, weights, ids, top }: Stream): Promise<Run> {
  const kanji = (id: number) => String.fromCharCode(0x4e00 + id);
  const vocabulary = (size: number) =>
    new TextEncoder().encode(JSON.stringify(Array.from({ length: size }, (_, index) => kanji(index + 1))));
  const unused = () => Promise.reject(new Error('the verb plugin reads no other files'));
  const predictor = await verb.load({
    ...{ gpu, options: { findEnds: false }, signal: new AbortController().signal, progress() {}, log() {} },
    ...{ readAsset: unused, loadDependency: unused, readModel: unused, loadModel: unused },
    model: {
      info: {
        plugin: 'verb',
        architecture: 'verb-gru.v1',
        settings: { ...network },
        languages: ['ja'],
        storage: 'f32',
      },
      weights: toWeights(weights),
      files: new Map([
        ['tokens.json', vocabulary(network.tokens - 1)],
        ['verbs.json', vocabulary(network.classes - 2)],
      ]),
    },
  });
  const stream = predictor.stream();
  const heard = ids.slice(0, -1).map(kanji).join('');
  await stream.update({ text: heard });
  let runs = 0;
  return async () => {
    // Two tokens with one embedding take turns, so that each update has a new token and the same result.
    const { candidates } = await stream.update({ text: heard + kanji(1 + (runs++ % 2)) }, { top });
    return Float32Array.from(candidates, ({ score }) => score);
  };
}

function prepareTrain(gpu: Gpu, problem: Train): Run {
  const parameters = new Parameters(gpu, toWeights(problem.weights));
  const network = verbNetwork(parameters, problem.network);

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

  return training(parameters, problem, loss);
}

function prepareTransformer(gpu: Gpu, problem: TrainTransformer): Run {
  const parameters = new Parameters(gpu, toWeights(problem.weights));
  const network = new Transformer(parameters, problem.settings);
  return training(parameters, problem, (batch) => network.loss(batch, { smoothing: problem.smoothing }));
}

function training<Batch>(
  parameters: Parameters,
  problem: Pick<Train, 'optimiser'> & { batches: Batch[] },
  loss: (batch: Batch) => Tensor,
): Run {
  const { gpu } = parameters;
  const optimiser = new AdamW(parameters, problem.optimiser);
  let steps = 0;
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

function prepareTranslation(gpu: Gpu, problem: Translation, storage: Storage): Promise<Run> {
  const model = new InferenceTransformer(gpu, problem.settings, readWeights(problem), { storage });
  return playTranslation(problem, (sources) => {
    const decoder = model.encode(sources);
    return {
      async continue(prefix, maxTokens) {
        const requests = sources.map((_, sentence) => ({ sentence, prefix, maxTokens }));
        return (await decoder.search(requests, { width: 1 })).flatMap(([best]) => best!.tokens);
      },
      dispose: () => decoder.dispose(),
    };
  });
}

/** The plugin's whole work is timed, from text to text. */
async function prepareNews(gpu: Gpu, { folder, settings, texts, beam }: News): Promise<Run> {
  const model = await load(folder, { gpu, language: 'en-fr', options: { beam } });
  const subwords = await readSubwords(folder);
  return async () => {
    const results = await model.predict(texts.map((text) => ({ text })));
    return countTokens(
      settings,
      results.map(({ candidates }) => [...subwords.encode(candidates[0]!.text)]),
    );
  };
}

export async function prepareRun(gpu: Gpu, problem: Problem, storage: Storage = 'int8'): Promise<Run> {
  if (problem.kind === 'news') return prepareNews(gpu, problem);
  if (problem.kind === 'trainTransformer') return prepareTransformer(gpu, problem);
  if (problem.kind === 'matmul') return prepareMatmul(gpu, problem);
  if (problem.kind === 'translation') return prepareTranslation(gpu, problem, storage);
  if (problem.kind === 'stream') return prepareStream(gpu, problem);
  return problem.kind === 'bigru' ? prepareBigru(gpu, problem) : prepareTrain(gpu, problem);
}
