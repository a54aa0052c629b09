// Turns a pretrained checkpoint into a model folder, with the importer that a plugin offers for its type.

import { existsSync } from 'node:fs';
import {
  ForewordError,
  type Importer,
  ModelError,
  type ModelInfo,
  type Plugin,
  parseOptions,
  readPretrainedJson,
  type WeightStorage,
} from '@foreword/core';
import { prepareModelFolder, saveModel } from '@foreword/core/node';
import { z } from 'zod';
import type { HostOptions } from '../host.ts';
import { loadPlugin, pluginNames } from '../plugins.ts';
import { asPretrained, openFolder, type PretrainedSource } from './pretrained-source.ts';

export interface ImportOptions extends Omit<HostOptions, 'gpu' | 'requireHardware'> {
  /** The model folder to write. */
  out: string;
  /** `f32` if left out. */
  storage?: WeightStorage;
  /** A branch, tag or commit on the hub; `main` if left out. */
  revision?: string;
}

/** Every importer by its `model_type`. The caller's own plugins win. */
export async function listImporters(own: readonly Plugin[] = []): Promise<Map<string, Importer>> {
  const names = [...pluginNames, ...own.map(({ name }) => name)];
  const plugins = await Promise.all(names.map((name) => loadPlugin(name, own)));
  return new Map(plugins.flatMap(({ importers = {} }) => Object.entries(importers)));
}

/** `source` is a folder if one of that name exists, and otherwise an id on the Hugging Face hub. */
export async function importModel(source: string, host: ImportOptions): Promise<ModelInfo> {
  const { storage = 'f32', signal = new AbortController().signal, progress = () => {}, log = () => {} } = host;
  const out = await prepareModelFolder(host.out);
  try {
    const opened = await openSource(source, host.revision, { signal, progress, log });
    const pretrained = asPretrained(opened, signal);
    const { model_type } = await readPretrainedJson(pretrained, 'config.json', z.object({ model_type: z.string() }));
    const importers = await listImporters(host.plugins);
    const importer = importers.get(model_type);
    if (!importer) {
      throw new ModelError(`it is a "${model_type}" model, and Foreword imports ${[...importers.keys()].join(', ')}.`);
    }
    const options = parseOptions(importer.options, host.options);
    const model = await importer.run({ pretrained, options, signal, progress, log });
    signal.throwIfAborted();
    const info = { licence: opened.licence, credit: opened.credit, ...model.info, storage };
    log({ event: 'saving', message: `Storing the weights as ${storage}.` });
    await saveModel(out, { ...model, info });
    return info;
  } catch (cause) {
    if (!(cause instanceof ForewordError)) throw cause;
    throw new ModelError(`Cannot import ${source}: ${cause.message}`, { cause });
  }
}

async function openSource(
  source: string,
  revision: string | undefined,
  reporting: Required<Pick<HostOptions, 'signal' | 'progress' | 'log'>>,
): Promise<PretrainedSource> {
  if (existsSync(source)) {
    if (revision !== undefined) throw new ModelError('it is a folder, and only a model on the hub has revisions.');
    return openFolder(source);
  }
  const { HUB_ID, openHub } = await import('./hub.ts');
  const id = source.replace(/^https:\/\/huggingface\.co\/(.*?)\/?$/, '$1');
  if (!HUB_ID.test(id))
    throw new ModelError('it is neither a folder nor a hub id, such as Helsinki-NLP/opus-mt-fr-en.');
  return openHub(id, revision ?? 'main', reporting);
}
