// Turns a pretrained checkpoint, on disk or on the hub, into a model folder.

import { existsSync } from 'node:fs';
import { ForewordError, ModelError, type ModelInfo, type WeightStorage } from '@foreword/core';
import { prepareModelFolder, saveModel } from '@foreword/core/node';
import { startConversion } from '../convert.ts';
import type { HostOptions } from '../host.ts';
import { asPretrained, openFolder, type PretrainedSource } from './pretrained-source.ts';

export interface ImportOptions extends Omit<HostOptions, 'gpu' | 'requireHardware'> {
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
    const opened = await openSource(source, host.revision, { signal, progress, log });
    const pretrained = asPretrained(opened, signal);
    const model = await startConversion({ pretrained, options: host.options, signal, progress, log }, host.plugins);
    const info = { licence: opened.licence, credit: opened.credit, ...model.info, storage };
    log({ event: 'saving', message: `Storing the weights as ${storage}.` });
    await saveModel(out, { ...model, info });
    return info;
  } catch (cause) {
    signal.throwIfAborted();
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
  const [{ parseHubId }, { openHub }] = await Promise.all([import('../hub.ts'), import('./hub.ts')]);
  const id = parseHubId(source);
  if (!id) throw new ModelError('it is neither a folder nor a hub id, such as Helsinki-NLP/opus-mt-fr-en.');
  return openHub(id, revision ?? 'main', reporting);
}
