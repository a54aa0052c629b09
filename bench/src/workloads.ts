// The problems, drawn from fixed seeds, and the floating-point operations that each counts as.
import { type Gpu, Parameters, Random, Transformer, trainingSettings, transformerSettings } from '@foreword/core';
import { type NetworkShape, verbNetwork } from '@foreword/verb';
import { newsWorkload } from './news.ts';
import { type GruLayer, type Packed, pack, type Train, unpack, type Workload } from './protocol.ts';
import { OPUS_MT, translationWorkload } from './translation.ts';

const countValues = (shape: readonly number[]) => shape.reduce((product, size) => product * size, 1);
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function uniform(random: Random, shape: number[], limit = 1): Packed {
  return pack(
    Float32Array.from({ length: countValues(shape) }, () => limit * (2 * random.float() - 1)),
    shape,
  );
}

export function matmulWorkload(size: number): Workload {
  const random = new Random(1);
  const [a, b] = [uniform(random, [size, size]), uniform(random, [size, size])];
  return { problem: { kind: 'matmul', a, b }, flop: 2 * size ** 3 };
}

export function bigruWorkload(sizes: Record<'steps' | 'batch' | 'inputs' | 'hidden', number>): Workload {
  const { steps, batch, inputs, hidden } = sizes;
  const random = new Random(2);
  const gates = (...columns: number[]) => uniform(random, [6 * hidden, ...columns], hidden ** -0.5);
  const layers = [inputs, 2 * hidden].map(
    (width): GruLayer => ({
      inputWeight: gates(width),
      hiddenWeight: gates(hidden),
      inputBias: gates(),
      hiddenBias: gates(),
    }),
  );
  const weights = sum(
    layers.flatMap((layer) => [layer.inputWeight, layer.hiddenWeight]).map(({ shape }) => countValues(shape)),
  );
  return {
    problem: { kind: 'bigru', input: uniform(random, [steps, batch, inputs]), layers },
    flop: 2 * weights * steps * batch,
  };
}

async function startingWeights(gpu: Gpu, build: (parameters: Parameters) => unknown): Promise<Train['weights']> {
  const parameters = new Parameters(gpu, new Random(3));
  build(parameters);
  const weights = await parameters.read();
  parameters.dispose();
  return Object.fromEntries([...weights].map(([name, { data, shape }]) => [name, pack(data, [...shape])]));
}

const verbWeights = (gpu: Gpu, network: NetworkShape) =>
  startingWeights(gpu, (parameters) => verbNetwork(parameters, network));

const { beta1, beta2, weightDecay, clipNorm, learningRate } = trainingSettings.parse({});
const optimiser = { beta1, beta2, weightDecay, clipNorm, learningRate: learningRate / 10 };

/** Each batch has at most `batchTokens` with padding, and lengths from three quarters of its `longest` up. */
export async function trainWorkload(
  gpu: Gpu,
  network: NetworkShape,
  batchTokens: number,
  longest: number[],
): Promise<Workload> {
  const random = new Random(4);
  // The logarithm of an id is uniform, which gives text's frequencies: a few tokens make up much of a batch.
  const token = () => Math.floor(network.tokens ** random.float());
  const batches = longest.map((most) =>
    Array.from({ length: Math.floor(batchTokens / most) }, () => ({
      ids: Array.from({ length: most - random.integer(most / 4) }, token),
      label: random.integer(network.classes),
    })).sort((a, b) => b.ids.length - a.ids.length),
  );
  const weights = await verbWeights(gpu, network);

  const sentences = batches.flat();
  const tokens = sum(sentences.map(({ ids }) => ids.length));
  // An embedding is looked up, not multiplied, and the BiGRU classifies once a sentence.
  const uses: Record<string, number> = {
    'embedding.weight': 0,
    'output.weight': network.encoder === 'bigru' ? sentences.length : tokens,
  };
  const matrices = Object.entries(weights).filter(([, { shape }]) => shape.length > 1);
  const flop = 6 * sum(matrices.map(([name, { shape }]) => countValues(shape) * (uses[name] ?? tokens)));
  return { problem: { kind: 'train', network, weights, optimiser, batches }, flop };
}

/** The size of the starter translators, with batches drawn as for `trainWorkload`. */
export async function transformerWorkload(gpu: Gpu, batchTokens: number, longest: number[]): Promise<Workload> {
  const settings = transformerSettings.parse({
    ...{ sourceVocabulary: 4000, targetVocabulary: 4000, startId: 1, endId: 0 },
    ...{ width: 160, heads: 4, headSize: 40, feedForward: 640, encoderLayers: 3, decoderLayers: 2 },
  });
  const random = new Random(8);
  const side = (most: number) =>
    Array.from({ length: most - random.integer(most / 4) }, () => Math.floor(4000 ** random.float())).with(-1, 0);
  const batches = longest.map((most) =>
    Array.from({ length: Math.floor(batchTokens / most) }, () => ({ source: side(most), target: side(most) })),
  );
  const weights = await startingWeights(gpu, (parameters) => new Transformer(parameters, settings));
  const tokens = (of: 'source' | 'target') => sum(batches.flat().map((pair) => pair[of].length));
  const matrices = Object.entries(weights).filter(([, { shape }]) => shape.length > 1);
  const uses = (name: string) => tokens(/^encoder|memory/.test(name) ? 'source' : 'target');
  const flop = 6 * sum(matrices.map(([name, { shape }]) => countValues(shape) * uses(name)));
  return { problem: { kind: 'trainTransformer', settings, smoothing: 0.1, weights, optimiser, batches }, flop };
}

export async function streamWorkload(gpu: Gpu, network: NetworkShape, length: number): Promise<Workload> {
  const random = new Random(5);
  const weights = await verbWeights(gpu, network);
  const table = weights['embedding.weight']!;
  const size = network.embeddingSize;
  weights['embedding.weight'] = pack(unpack(table).copyWithin(2 * size, size, 2 * size), table.shape);
  const paper = await verbWeights(gpu, { ...network, encoder: 'bigru' });
  const ids = [...Array.from({ length: length - 1 }, () => 1 + random.integer(network.tokens - 1)), 1];
  const matrices = Object.values(weights).filter(({ shape }) => shape.length > 1);
  const flop = 2 * (sum(matrices.map(({ shape }) => countValues(shape))) - countValues(table.shape));
  return { problem: { kind: 'stream', network, weights, paper, ids, top: 5 }, flop };
}

/** The paper's character model. */
const PAPER = { embeddingSize: 64, hiddenSize: 256, layers: 2, views: 5, attentionSize: 64 };

const bigru = (batch: number) =>
  bigruWorkload({ steps: 30, batch, inputs: PAPER.embeddingSize, hidden: PAPER.hiddenSize });
const network = (encoder: NetworkShape['encoder']) => ({
  ...PAPER,
  encoder,
  residual: false,
  ngramSize: 32,
  twoHeads: false,
  tokens: 4000,
  classes: 1002,
});
const train = (gpu: Gpu, encoder: NetworkShape['encoder']) => trainWorkload(gpu, network(encoder), 2048, [24, 56]);

export const WORKLOADS = {
  matmul: () => matmulWorkload(512),
  'bigru-1': () => bigru(1),
  'bigru-64': () => bigru(64),
  train: (gpu) => train(gpu, 'bigru'),
  'train-gru': (gpu) => train(gpu, 'gru'),
  'train-transformer': (gpu) => transformerWorkload(gpu, 1500, [12, 32]),
  stream: (gpu) => streamWorkload(gpu, network('gru'), 30),
  'stream-300': (gpu) => streamWorkload(gpu, network('gru'), 300),
  translate: () => translationWorkload(OPUS_MT, { sentences: 16, sourceLength: 8, steps: 8 }),
  'translate-news': (_, news) => newsWorkload(news),
  correct: () => translationWorkload(OPUS_MT, { sentences: 1, sourceLength: 24, steps: 2, corrections: 4 }),
} satisfies Record<string, (gpu: Gpu, news: string) => Workload | Promise<Workload>>;

export type WorkloadName = keyof typeof WORKLOADS;
