// Turns a pretrained checkpoint into a model in memory, with the importer that a plugin offers for its type.

import {
  type ImportContext,
  type Importer,
  inMemory,
  type Model,
  ModelError,
  type Plugin,
  parseOptions,
  readPretrainedJson,
  type WeightStorage,
  type WeightStream,
} from '@foreword/core';
import { z } from 'zod';
import { loadPlugin, pluginNames } from './plugins.ts';

/** Every importer by its `model_type`. The caller's own plugins win. */
export async function listImporters(own: readonly Plugin[] = []): Promise<Map<string, Importer>> {
  const names = [...pluginNames, ...own.map(({ name }) => name)];
  const plugins = await Promise.all(names.map((name) => loadPlugin(name, own)));
  return new Map(plugins.flatMap(({ importers = {} }) => Object.entries(importers)));
}

/** The model with all its weights in memory. The context's options are as the user gave them. */
export async function convertPretrained(context: ImportContext, plugins?: readonly Plugin[]): Promise<Model> {
  return inMemory(await startConversion(context, plugins));
}

/** Where a checkpoint comes from. */
export interface Origin {
  licence?: string;
  credit?: string;
}

/** The model to save: in the storage wanted, and with its licence, which the user is told before the long work. */
export async function importedModel(
  context: ImportContext,
  { licence, credit, storage, plugins }: Origin & { storage: WeightStorage; plugins?: readonly Plugin[] },
): Promise<Model> {
  const tell = (own: string) =>
    context.log({ event: 'licence', licence: own, message: `Licence: ${explainLicence(own)}` });
  if (licence) tell(licence);
  const model = await startConversion({ ...context, pretrained: { ...context.pretrained, licence } }, plugins);
  if (model.info.licence && model.info.licence !== licence) tell(model.info.licence);
  return { ...model, info: { licence, credit, ...model.info, storage } };
}

export function explainLicence(licence: string): string {
  return /\bnc\b|non-?commercial/i.test(licence) ? `${licence}, for non-commercial use only.` : `${licence}.`;
}

/** The model with its weights still in `weightStream`, if the importer allows: they are converted as it is saved. */
export async function startConversion(context: ImportContext, plugins?: readonly Plugin[]): Promise<Model> {
  const { model_type } = await readPretrainedJson(
    context.pretrained,
    'config.json',
    z.object({ model_type: z.string() }),
  );
  const importers = await listImporters(plugins);
  const importer = importers.get(model_type);
  if (!importer) {
    throw new ModelError(`it is a "${model_type}" model, and Foreword imports ${[...importers.keys()].join(', ')}.`);
  }
  const model = await importer.run({ ...context, options: parseOptions(importer.options, context.options) });
  context.signal.throwIfAborted();
  const { weightStream } = model;
  return weightStream ? { ...model, weightStream: () => followed(weightStream, context) } : model;
}

async function* followed(stream: WeightStream, { signal, progress }: ImportContext): ReturnType<WeightStream> {
  let values = 0;
  for await (const entry of stream()) {
    signal.throwIfAborted();
    values += entry[1].shape.reduce((product, size) => product * size, 1);
    progress({ stage: 'Converting (millions of weights)', done: Math.round(values / 1e6) });
    yield entry;
  }
}
