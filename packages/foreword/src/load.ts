// Loads models and lists the starters, on either platform.

import {
  type Gpu,
  type Manifest,
  type ModelInfo,
  type Plugin,
  type Predictor,
  readManifest,
  type StoredModel,
} from '@foreword/core';
import { recalled } from '@foreword/translation/resources';
import {
  type HostOptions,
  loadPredictor,
  locate,
  type ModelSource,
  openSession,
  openWithPlugin,
  type Platform,
} from './host.ts';
import { starterNames } from './starters.ts';

export interface LoadedModel extends Predictor {
  readonly info: ModelInfo;
  readonly hash: string;
  readonly plugin: Plugin;
  readonly gpu: Gpu;
  /** With a `memory`, its translation of this very text, if it has one. One in the same `context` wins. */
  recall?(text: string, context?: string): string | undefined;
}

export interface ModelDescription extends Manifest {
  /** The starter's name, or where the folder is. */
  name: string;
  /** Of the weights and vocabularies together. */
  bytes: number;
}

export interface Library {
  /**
   * Loads a model and its plugin. Call `dispose` on the result when done.
   * Pairs that are loaded on one `gpu` from one result of core's `openModel` share their weights.
   */
  load(source: ModelSource | StoredModel, options?: HostOptions): Promise<LoadedModel>;
  /** Reads `model.json` alone, with no GPU and no plugin. */
  describeModel(source: ModelSource): Promise<ModelDescription>;
  listModels(): Promise<ModelDescription[]>;
}

export function createLibrary(platform: Platform): Library {
  return {
    load: (source, options = {}) => load(platform, source, options),
    describeModel: (source) => describeModel(platform, source),
    listModels: () => Promise.all(starterNames.map((name) => describeModel(platform, name))),
  };
}

async function load(platform: Platform, source: ModelSource | StoredModel, host: HostOptions): Promise<LoadedModel> {
  const { model, plugin } = await openWithPlugin(platform, source, host);
  const { context, close } = await openSession(platform, host, plugin.options?.load, model);
  try {
    const predictor = await loadPredictor(plugin, { ...context, model });
    const { memory } = host;
    const recall =
      memory &&
      ((text: string, context = '') => recalled(memory.inContext?.(context) ?? memory, text) ?? recalled(memory, text));
    return withDetails(predictor, { info: model.info, hash: model.hash, plugin, gpu: context.gpu, recall }, close);
  } catch (error) {
    close();
    throw error;
  }
}

function withDetails(
  predictor: Predictor,
  details: Omit<LoadedModel, keyof Predictor>,
  close: () => void,
): LoadedModel {
  return {
    ...details,
    defaultTop: predictor.defaultTop,
    traits: predictor.traits,
    predict: predictor.predict.bind(predictor),
    stream: predictor.stream.bind(predictor),
    prefixes: predictor.prefixes?.bind(predictor),
    listen: predictor.listen?.bind(predictor),
    dispose() {
      try {
        predictor.dispose();
      } finally {
        close();
      }
    },
  };
}

async function describeModel(platform: Platform, source: ModelSource): Promise<ModelDescription> {
  const folder = await locate(platform, source);
  const manifest = await readManifest(folder);
  const bytes = Object.values(manifest.files).reduce((sum, file) => sum + file.bytes, 0);
  return { ...manifest, name: folder.name, bytes };
}
