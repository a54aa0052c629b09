// All of a parser that is not its network, and the files that hold it.

import { checkModelData, type Model, ModelError, modelFile, parseModelJson, type Weights } from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import { z } from 'zod';
import { CHUNKER_SHAPE, type Chunker } from './text/chunker.ts';
import type { Cuts } from './text/words.ts';
import { Associations } from './words/associations.ts';
import { RERANKER_FEATURES, type RerankerWeights } from './words/shortlist.ts';

export interface Lexicon {
  cuts: Cuts;
  chunker: Chunker;
  features: Vocabulary;
  headWords: Vocabulary;
  associations: Associations;
  reranker: RerankerWeights;
}

const [LEXICON, ASSOCIATIONS, CHUNKER] = ['lexicon.json', 'associations.bin', 'chunker.weight'];

const keys = z
  .array(z.string())
  .refine((list) => new Set(list).size === list.length, 'A key is listed twice')
  .transform((list) => new Vocabulary(list));
const storedLexicon = z.object({
  cuts: z.array(z.tuple([z.string(), z.int().min(0)])).transform((pairs) => new Map(pairs)),
  chunkerHasRules: z.boolean().default(false),
  features: keys,
  headWords: keys,
  reranker: z.record(z.enum(RERANKER_FEATURES), z.number()),
});

/** A BERT that has only been imported has not. */
export function hasLexicon({ files }: Model): boolean {
  return files.has(LEXICON);
}

export async function readLexicon(model: Model): Promise<Lexicon> {
  const stored = checkModelData(storedLexicon, parseModelJson(modelFile(model, LEXICON), LEXICON), LEXICON);
  const chunker = model.weights.get(CHUNKER);
  if (chunker?.shape.join() !== CHUNKER_SHAPE.join()) throw new ModelError(`The model has no usable "${CHUNKER}".`);
  const associations = await Associations.fromBytes(modelFile(model, ASSOCIATIONS), ASSOCIATIONS);
  return { ...stored, chunker: { weights: chunker.data, hasRules: stored.chunkerHasRules }, associations };
}

export function chunkerWeights({ weights }: Chunker): Weights {
  return new Map([[CHUNKER, { shape: CHUNKER_SHAPE, data: weights }]]);
}

export async function lexiconFiles(lexicon: Lexicon): Promise<Map<string, Uint8Array>> {
  const { cuts, chunker, features, headWords, reranker, associations } = lexicon;
  const json = JSON.stringify({
    reranker,
    cuts: [...cuts],
    chunkerHasRules: chunker.hasRules,
    features: features.keys,
    headWords: headWords.keys,
  });
  return new Map([
    [LEXICON, new TextEncoder().encode(json)],
    [ASSOCIATIONS, await associations.toBytes()],
  ]);
}
