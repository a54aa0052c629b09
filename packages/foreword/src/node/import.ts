// Turns a pretrained checkpoint, on disk or on the hub, into a model folder.

import { existsSync } from 'node:fs';
import { ForewordError, ModelError, type ModelInfo, type WeightStorage } from '@foreword/core';
import { prepareModelFolder, saveModel } from '@foreword/core/node';
import { importedModel } from '../convert.ts';
import type { HostOptions } from '../host.ts';
import { parseHubId } from '../hub/id.ts';
import { asPretrained, openFolder, type PretrainedSource } from './pretrained-source.ts';

export interface ImportOptions
  extends Omit<HostOptions, 'gpu' | 'backend' | 'threads' | 'requireHardware' | 'language'> {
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
    return model.info;
  } catch (cause) {
    signal.throwIfAborted();
    if (!(cause instanceof ForewordError)) throw cause;
    throw new ModelError(`Cannot import ${source}: ${cause.message}`, { cause });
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
