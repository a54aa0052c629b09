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
import type { CaptionUpdate, Feed, FollowOptions, SimulPredictor } from '@foreword/simul';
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

export type LoadedInterpreter = LoadedModel & Pick<SimulPredictor, 'session' | 'interpret'>;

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
  /** Loads a simul model, or any translator, for live captions. `options.options` are the simul plugin's. */
  loadInterpreter(source: ModelSource | StoredModel, options?: HostOptions): Promise<LoadedInterpreter>;
  /** Loads such a model, follows a speech recogniser's results with it, and disposes of it. */
  interpret(source: ModelSource, results: Feed, options?: HostOptions & FollowOptions): AsyncGenerator<CaptionUpdate>;
  /** Reads `model.json` alone, with no GPU and no plugin. */
  describeModel(source: ModelSource): Promise<ModelDescription>;
  listModels(): Promise<ModelDescription[]>;
}

export function createLibrary(platform: Platform): Library {
  return {
    load: async (source, options = {}) => (await load(platform, source, options)).model,
    loadInterpreter: (source, options = {}) => loadInterpreter(platform, source, options),
    async *interpret(source, results, { pause, idle, maxLag, ...host } = {}) {
      const model = await loadInterpreter(platform, source, host);
      try {
        yield* model.interpret(results, { pause, idle, maxLag, signal: host.signal, log: host.log });
      } finally {
        model.dispose();
      }
    },
    describeModel: (source) => describeModel(platform, source),
    listModels: () => Promise.all(starterNames.map((name) => describeModel(platform, name))),
  };
}

async function loadInterpreter(platform: Platform, source: ModelSource | StoredModel, host: HostOptions) {
  const { model, predictor } = await load(platform, source, host, 'simul');
  const { session, interpret } = predictor as SimulPredictor;
  return { ...model, session, interpret };
}

async function load(platform: Platform, source: ModelSource | StoredModel, host: HostOptions, pluginName?: string) {
  const { model, plugin } = await openWithPlugin(platform, source, host, pluginName);
  const { context, close } = await openSession(platform, host, plugin.options?.load, model);
  try {
    const predictor = await loadPredictor(plugin, { ...context, model });
    const { memory } = host;
    const recall =
      memory &&
      ((text: string, context = '') => recalled(memory.inContext?.(context) ?? memory, text) ?? recalled(memory, text));
    const details = { info: model.info, hash: model.hash, plugin, gpu: context.gpu, recall };
    return { model: withDetails(predictor, details, close), predictor };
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
