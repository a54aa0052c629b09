// Turns a pretrained checkpoint, on disk or on the hub, into a model folder.

import { existsSync } from 'node:fs';
import { ForewordError, GpuError, ModelError, type ModelInfo, type WeightStorage } from '@foreword/core';
import { diskFolder, prepareModelFolder, saveModel } from '@foreword/core/node';
import { amendModel } from '@foreword/core/node/internal';
import { firstPair } from '@foreword/text';
import { importedModel } from '../convert.ts';
import { type HostOptions, openSession, openWithPlugin } from '../host.ts';
import { parseHubId } from '../hub/id.ts';
import { loadPlugin } from '../plugins.ts';
import { nodePlatform } from './platform.ts';
import { asPretrained, openFolder, type PretrainedSource } from './pretrained-source.ts';

export interface ImportOptions extends Omit<HostOptions, 'language'> {
  /** The model folder to write. */
  out: string;
  /** `f32` if left out. */
  storage?: WeightStorage;
  /** A branch, tag or commit on the hub; `main` if left out. */
  revision?: string;
}

/** `source` is a folder if one of that name exists, and otherwise an id on the Hugging Face hub. */
export async function importModel(source: string, host: ImportOptions): Promise<ModelInfo> {
  const { storage = 'f32', signal = new AbortController().signal, progress = () => {}, log = () => {} } = host;
  const out = await prepareModelFolder(host.out);
  try {
    const opened = await openSource(source, host.revision, { signal, progress, log, hubUrl: host.hubUrl });
    const context = { pretrained: asPretrained(opened, signal), options: host.options, signal, progress, log };
    const model = await importedModel(context, { ...opened, storage, plugins: host.plugins });
    log({ event: 'saving', message: `Storing the weights as ${storage}.` });
    await saveModel(out, model);
    return { ...model.info, settings: await calibrate(out, model.info, host) };
  } catch (cause) {
    signal.throwIfAborted();
    if (!(cause instanceof ForewordError)) throw cause;
    throw new ModelError(`Cannot import ${source}: ${cause.message}`, { cause });
  }
}

/** The saved model is whole without this step, so one that cannot run here keeps the importer's settings. */
async function calibrate(out: string, info: ModelInfo, given: ImportOptions): Promise<ModelInfo['settings']> {
  if (!(await loadPlugin(info.plugin, given.plugins)).calibrate) return info.settings;
  const host = { ...given, options: {}, language: info.languages.length === 0 ? firstPair(info).join('-') : undefined };
  try {
    const { model, plugin } = await openWithPlugin(nodePlatform, diskFolder(out), host);
    const { context, close } = await openSession(nodePlatform, host, plugin.options?.load, model);
    const amendment = await plugin.calibrate!({ ...context, model }).finally(close);
    await amendModel(out, amendment);
    return amendment.settings ?? info.settings;
  } catch (error) {
    if (!(error instanceof GpuError)) throw error;
    given.log?.({ event: 'uncalibrated', message: `The model was saved, but could not be run here: ${error.message}` });
    return info.settings;
  }
}

async function openSource(
  source: string,
  revision: string | undefined,
  reporting: Required<Pick<HostOptions, 'signal' | 'progress' | 'log'>> & Pick<HostOptions, 'hubUrl'>,
): Promise<PretrainedSource> {
  if (existsSync(source)) {
    if (revision !== undefined) throw new ModelError('it is a folder, and only a model on the hub has revisions.');
    return openFolder(source);
  }
  const id = parseHubId(source);
  if (!id) throw new ModelError('it is neither a folder nor a hub id, such as Helsinki-NLP/opus-mt-fr-en.');
  return (await import('./hub.ts')).openHub(id, revision ?? 'main', reporting);
}
