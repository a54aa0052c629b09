// BERT (Devlin and others, 2019) as one of core's stacks, with a table of tokens before it.

import {
  embeddingLayer,
  type Gpu,
  InferenceStack,
  type Initialiser,
  initialisers,
  type Model,
  ModelError,
  PackedMatrix,
  type Parameters,
  type StackSettings,
  stackSettings,
  stackShapes,
  type Tensor,
  TransformerStack,
} from '@foreword/core';
import type { Noise } from '../network/encoder.ts';
import type { BertSettings } from '../settings.ts';

export const TOKEN_TABLE = 'bert.tokens.weight';

/** The names that model folders and checkpoints have for the stack's parts. */
const STORED_PARTS: Record<string, string> = {
  'input.norm': 'norm',
  'self.input': 'joined',
  'self.output': 'attended',
  'self.norm': 'attentionNorm',
  'feedForward.input': 'inner',
  'feedForward.output': 'outer',
  'feedForward.norm': 'outerNorm',
};

export function storedName(name: string): string {
  return name.replace(/(input|self|feedForward)\.\w+/, (part) => STORED_PARTS[part]!);
}

export function stackOf({ width, innerSize, heads, layers, epsilon, positions }: BertSettings): StackSettings {
  const parsed = stackSettings.safeParse({
    ...{ name: 'bert', layers, width, heads, headSize: width / heads, feedForward: innerSize, activation: 'gelu' },
    ...{ positions: 'learned', maxPositions: positions, normPlacement: 'post', inputNorm: true, epsilon },
  });
  if (!parsed.success) throw new ModelError("The size of BERT's heads must be a multiple of 4, up to 256.");
  return parsed.data;
}

export interface Bert {
  /** Ids [rows] -> [rows, width] */
  tokens(ids: Uint32Array): Tensor;
  /** In training, the lowest layers if they are frozen: one sequence's embeddings -> what `run` then takes. */
  frozen?(embeddings: Tensor): Tensor;
  /** Embeddings [rows, width], sequence after sequence -> the last layer's states. */
  run(embeddings: Tensor, lengths: readonly number[], noise?: Noise): Tensor;
  /** Frees what no `Parameters` own. */
  dispose?(): void;
}

/** Which weights training may change. The table of tokens never is: it is large, and a treebank reaches little of it. */
export interface Owners {
  trained: Parameters;
  frozen: Parameters;
  frozenLayers: number;
}

/** The layers from `first` on. */
function trainableLayers({ trained, frozen, frozenLayers }: Owners, settings: BertSettings, first = 0) {
  // Pretrained values replace these. They draw as many random numbers as a resumed run's checkpoint expects.
  function placeholder(name: string, own: Initialiser): Initialiser {
    if (name.includes('.norm.')) return own;
    return name.includes('.positions.') ? initialisers.normal(1) : initialisers.uniform(1);
  }
  const add: Parameters['add'] = (own, shape, initialiser) => {
    const name = own.replace(/\d+/, (layer) => `${first + Number(layer)}`);
    const layer = Number(/\d+/.exec(name)?.[0] ?? 0);
    return (layer < frozenLayers ? frozen : trained).add(storedName(name), shape, placeholder(name, initialiser));
  };
  const input = first > 0 && ({ positions: 'none', inputNorm: false } as const);
  return new TransformerStack({ add }, { ...stackOf(settings), layers: settings.layers - first, ...input });
}

export function trainableBert(owners: Owners, model: Model, settings: BertSettings): Bert {
  const split = canPack(settings) ? Math.min(owners.frozenLayers, settings.layers) : 0;
  const upper = split < settings.layers ? trainableLayers(owners, settings, split) : undefined;
  const run: Bert['run'] = (rows, lengths, noise) => upper?.run(rows, lengths, noise) ?? rows;
  if (split === 0) {
    return {
      run,
      tokens: embeddingLayer(owners.frozen, 'bert.tokens', { count: settings.vocabulary, size: settings.width }),
    };
  }
  const lower = packedBert(owners.frozen.gpu, model, { ...settings, layers: split });
  return { ...lower, run, frozen: (embeddings) => lower.run(embeddings, [embeddings.rows]) };
}

/** The names of all its weights. */
export const weightNames = (settings: BertSettings) => [
  TOKEN_TABLE,
  ...[...stackShapes(stackOf(settings)).keys()].map(storedName),
];

/** Packed weights are read sixteen at a time. */
export const canPack = ({ width, innerSize }: BertSettings) => width % 16 === 0 && innerSize % 16 === 0;

/** For inference, with the weights in their stored type. */
export function packedBert(gpu: Gpu, { weights, info: { storage } }: Model, settings: BertSettings): Bert {
  const table = weights.get(TOKEN_TABLE);
  if (`${table?.shape}` !== `${[settings.vocabulary, settings.width]}`) {
    throw new ModelError(`The model has no weight "${TOKEN_TABLE}" of the shape that its settings need.`);
  }
  const own = stackOf(settings);
  const renamed = [...stackShapes(own).keys()].flatMap((name) => {
    const weight = weights.get(storedName(name));
    return weight ? [[name, weight] as const] : [];
  });
  const stack = new InferenceStack(gpu, own, new Map(renamed), { storage });
  const tokens = new PackedMatrix(gpu, table!, storage);
  return {
    tokens: (ids) => tokens.rows(gpu.upload(ids)),
    run: (embeddings, lengths) => stack.run(embeddings, lengths),
    dispose() {
      stack.dispose();
      tokens.dispose();
    },
  };
}
