// What an smt model folder holds. Its settings and weights are in model.json, and its tables in one archive.

import { checkModelData, type Model, modelFile, readSettings } from '@foreword/core';
import { z } from 'zod';
import { packArchive, unpackArchive } from './data/archive.ts';
import { FEATURES } from './features.ts';
import { VERB_CLASSES } from './linguistic/generalise.ts';
import { reductionsSchema } from './linguistic/reduce.ts';
import { type StoredLanguageModel, storedLanguageModel } from './lm/stored.ts';
import { searchSettings } from './options.ts';
import type { Pair } from './text/corpus.ts';
import { patternSchema } from './tuples/patterns.ts';
import { tupleTable } from './tuples/table.ts';

const ARCHITECTURE = 'ngram-smt.v1';
const TABLES_FILE = 'tables.zip';

const settingsSchema = searchSettings.extend({
  tokenised: z.boolean(),
  capitalises: z.boolean(),
  verbClasses: z.enum(VERB_CLASSES),
  reduce: reductionsSchema,
  reduceSource: reductionsSchema,
  /** Of the features that the model has. */
  weights: z.partialRecord(z.enum(FEATURES), z.number().min(-1000).max(1000)),
});
export type Settings = z.output<typeof settingsSchema>;

const covers = (model: StoredLanguageModel, symbols: number) => (model.symbolOf?.length ?? model.size) >= symbols;

const hashedWeights = z
  .custom<Int8Array | Int32Array>((value) => value instanceof Int8Array || value instanceof Int32Array)
  .refine(({ length }) => Number.isInteger(Math.log2(length)))
  .optional();

const tablesSchema = z
  .object({
    table: tupleTable,
    models: z.object({ tuples: storedLanguageModel, target: storedLanguageModel, pos: storedLanguageModel.optional() }),
    choiceWeights: hashedWeights,
    jumpWeights: hashedWeights,
    patterns: z.array(patternSchema).optional(),
  })
  .refine(
    ({ table, models }) =>
      covers(models.tuples, table.tupleCount) &&
      covers(models.target, table.targetSymbols.length) &&
      (!models.pos || covers(models.pos, table.tagSymbols.length)),
    'A language model lacks symbols of the tuple table',
  );
export type Tables = z.output<typeof tablesSchema>;

export interface Parts {
  languages: Pair<string>;
  settings: Settings;
  tables: Tables;
}

export function toModel(
  { languages, settings, tables }: Parts,
  info: Pick<Model['info'], 'scores' | 'dependencies'>,
): Model {
  return {
    info: { plugin: 'smt', architecture: ARCHITECTURE, languages: [...languages], settings, storage: 'f32', ...info },
    weights: new Map(),
    files: new Map([[TABLES_FILE, packArchive(tables, { compress: true })]]),
  };
}

export async function readParts(model: Model): Promise<Parts> {
  const settings = readSettings(model, [ARCHITECTURE], settingsSchema);
  const bytes = modelFile(model, TABLES_FILE);
  return {
    languages: checkModelData(z.tuple([z.string(), z.string()]), model.info.languages, "The model's list of languages"),
    settings,
    tables: checkModelData(tablesSchema, await unpackArchive(bytes, TABLES_FILE), TABLES_FILE),
  };
}
