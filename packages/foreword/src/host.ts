// Builds the context that a plugin runs in. All that differs between Node and browsers is in `Platform`.

import {
  type Context,
  type Dependency,
  type DeviceChoice,
  type Gpu,
  inMemory,
  type LoadContext,
  type LogEntry,
  type Model,
  ModelError,
  type ModelFolder,
  NoSuchStarterError,
  openModel,
  type Plugin,
  type Predictor,
  type Progress,
  parseOptions,
  type Resources,
  readModel,
  type StoredModel,
} from '@foreword/core';
import { withLanguage } from './pair.ts';
import { loadPlugin } from './plugins.ts';
import { starterNames } from './starters.ts';

/** A starter's name, a folder's path or URL, or an id on the Hugging Face hub. Each wins over those after it. */
export type ModelSource = string | URL | ModelFolder;

export interface Platform {
  openGpu(choice: DeviceChoice): Promise<Gpu>;
  locate(source: string | URL): ModelFolder;
  /** The model that a hub id is imported as, once. `undefined` if `source` is no hub id, or also names a folder. */
  fromHub?(source: string, host: HostOptions): Promise<ModelFolder | undefined>;
  readAsset(url: URL, signal: AbortSignal): Promise<Uint8Array>;
}

/** The choice of a device applies when one is opened. A `glossary` and a `memory` are for translators, and may change later. */
export interface HostOptions extends DeviceChoice, Resources {
  /** A device to share, which stays the caller's to destroy. By default the call opens its own. */
  gpu?: Gpu;
  /** The pair to translate, such as `en-fr`, if the model has several. */
  language?: string;
  /** A mirror of the Hugging Face hub. */
  hubUrl?: string;
  /** Plugins besides the built-in ones. */
  plugins?: readonly Plugin[];
  /** The plugin's own options. */
  options?: Record<string, unknown>;
  /** Finds a model that one of `options` names, or throws to refuse it. By default, as `load` finds one. */
  locateOption?(source: string): ModelSource;
  signal?: AbortSignal;
  progress?(progress: Progress): void;
  log?(entry: LogEntry): void;
}

export interface Session {
  context: Context<Record<string, unknown>>;
  /** Destroys the device, unless it is the caller's. */
  close(): void;
}

export async function locate(platform: Platform, source: ModelSource, host: HostOptions = {}): Promise<ModelFolder> {
  if (typeof source !== 'string') return source instanceof URL ? platform.locate(source) : source;
  return (await platform.fromHub?.(source, host)) ?? platform.locate(source);
}

/** A model as the `load` of its own plugin takes it, or that of the one named. */
export async function openWithPlugin(
  platform: Platform,
  source: ModelSource | StoredModel,
  host: HostOptions,
  pluginName?: string,
) {
  const isOpen = typeof source === 'object' && 'info' in source;
  const opened = isOpen ? source : await openModel(await locate(platform, source, host), host.signal);
  const model = withLanguage(opened, host.language);
  const plugin = await loadPlugin(pluginName ?? model.info.plugin, host.plugins);
  return { model: plugin.streamsWeights ? model : await inMemory(model), plugin };
}

/** A model that an option names. If it has several pairs and no default, it is for the pair of the model that asks. */
async function readOption(platform: Platform, source: ModelSource, host: HostOptions, asker?: Model): Promise<Model> {
  const model = await readModel(await locate(platform, source, host), host.signal);
  const { pairs, languages } = model.info;
  const askers = languages.length === 0 && asker?.info.languages.length === 2 ? asker.info.languages : undefined;
  return pairs ? withLanguage(model, host.language ?? askers?.join('-')) : model;
}

/** With a `model`, a starter that the plugin loads must have what the model needs of it. */
export async function openSession(
  platform: Platform,
  host: HostOptions,
  schema: Parameters<typeof parseOptions>[0],
  model?: Model,
): Promise<Session> {
  const { signal = new AbortController().signal, progress = () => {}, log = () => {} } = host;
  const options = parseOptions(schema, host.options);
  signal.throwIfAborted();
  const { backend, threads, requireHardware, halfPrecision } = host;
  const gpu = host.gpu ?? (await platform.openGpu({ backend, threads, requireHardware, halfPrecision }));
  return {
    context: {
      gpu,
      options,
      glossary: host.glossary,
      memory: host.memory,
      signal,
      progress,
      log,
      readAsset: (url) => platform.readAsset(url, signal),
      loadDependency: (name) => loadDependency(platform, name, { ...host, gpu, options: {} }, model),
      readModel: (source) => readOption(platform, host.locateOption?.(source) ?? source, host, model),
      loadModel: (part) => loadModel(platform, part, { ...host, gpu, options: {} }),
    },
    close() {
      if (!host.gpu) gpu.destroy();
    },
  };
}

async function loadDependency(
  platform: Platform,
  name: string,
  host: HostOptions,
  needer?: Model,
): Promise<Dependency> {
  // The name may come from a model's settings, which must not be able to point at a path or a URL.
  if (!starterNames.includes(name)) {
    throw new NoSuchStarterError(`The model needs "${name}", which is not a starter model.`);
  }
  const model = await readModel(platform.locate(name), host.signal);
  const predictor = await loadModel(platform, model, host);
  const needs = needer?.info.dependencies?.[name];
  const unmet = Object.entries(typeof needs === 'object' ? needs : {}).filter(
    ([trait, value]) => predictor.traits?.[trait] !== value,
  );
  if (unmet.length === 0) return Object.assign(predictor, { hash: model.hash });
  predictor.dispose();
  const wanted = JSON.stringify(Object.fromEntries(unmet));
  throw new ModelError(`The model needs a "${name}" with ${wanted}, which this version's lacks. Train it again.`);
}

async function loadModel(platform: Platform, model: Model, host: HostOptions): Promise<Predictor> {
  const plugin = await loadPlugin(model.info.plugin, host.plugins);
  const { context } = await openSession(platform, host, plugin.options?.load, model);
  return loadPredictor(plugin, { ...context, model });
}

/** A translator gets the translation layer, unless it has its own or commits its output word by word. */
export async function loadPredictor(plugin: Plugin, context: LoadContext<Record<string, unknown>>): Promise<Predictor> {
  const predictor = await plugin.load(context);
  const [source, target, third] = context.model.info.languages;
  if (!source || !target || third || predictor.listen || predictor.takesRawText || plugin.stateful) return predictor;
  const { withTranslationLayer } = await import('@foreword/translation');
  return withTranslationLayer(predictor, {
    languages: [source, target],
    glossary: context.glossary,
    memory: context.memory,
  });
}
