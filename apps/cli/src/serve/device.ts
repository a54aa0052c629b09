// The server's GPU and the models loaded on it. After a GPU fault, the next request gets a new one of each.

import {
  type Gpu,
  GpuError,
  ModelError,
  openModel,
  type Plugin,
  type Resources,
  type StoredModel,
} from '@foreword/core';
import { type LanguagePair, pairsOf } from '@foreword/text';
import { type LoadedModel, load, loadInterpreter, loadPlugin, locateModel, withLanguage } from 'foreword/node';
import type { OfferedModel } from '../catalogue.ts';
import { showLogEntry } from '../progress.ts';

export interface DeviceOptions {
  open(): Promise<Gpu>;
  plugins: readonly Plugin[];
  /** Each model's load options, by its name. */
  options: Map<string, Record<string, unknown>>;
  resourcesFor?(pair: LanguagePair): Promise<Resources>;
}

/** A model, and the pair that it is loaded for if it has several. There is one object for each. */
export interface Choice {
  offered: OfferedModel;
  language?: string;
  /** A plain translator that is loaded for live captions. */
  interprets?: boolean;
}

export interface Loan {
  model: LoadedModel;
  giveBack(): void;
}

/** Pairs share their model's weights, but NLLB has 40,000. Those used longest ago make room, once they are idle. */
const MOST_PAIRS = 32;

export class Device {
  readonly #options: DeviceOptions;
  readonly #choices = new Map<string, Choice>();
  /** In the order of their last use. */
  readonly #models = new Map<Choice, { loading: Promise<LoadedModel>; users: number }>();
  /** Models with several pairs, each of which is loaded from here. */
  readonly #opened = new Map<OfferedModel, Promise<StoredModel>>();
  #opening: Promise<Gpu> | undefined;
  #gpu: Gpu | undefined;
  #faults = 0;

  constructor(options: DeviceOptions) {
    this.#options = options;
  }

  get liveBytes(): number {
    return this.#gpu?.liveBytes ?? 0;
  }

  /** How many times the GPU has been let go. */
  get faults(): number {
    return this.#faults;
  }

  gpu(): Promise<Gpu> {
    this.#opening ??= this.#options.open().then(
      (gpu) => {
        this.#gpu = gpu;
        return gpu;
      },
      (error) => {
        this.#opening = undefined;
        throw error;
      },
    );
    return this.#opening;
  }

  /** Throws if the model does not serve the pair, or needs one. */
  choice(offered: OfferedModel, asked?: string): Choice {
    const { pairs, languages } = withLanguage({ info: offered.description }, asked).info;
    // A default source may be a group's name, which is no pair to ask for.
    const language = pairs && asked !== undefined ? languages.join('-') : undefined;
    return this.#only({ offered, language });
  }

  /** The choice whose model has sessions for live captions, if it is a translator. */
  interpreting(choice: Choice): Choice | undefined {
    const { description } = choice.offered;
    if (description.plugin === 'simul') return choice;
    return pairsOf(description) && this.#only({ ...choice, interprets: true });
  }

  #only(choice: Choice): Choice {
    const key = JSON.stringify([choice.offered.description.name, choice.language, choice.interprets]);
    if (!this.#choices.has(key)) this.#choices.set(key, choice);
    return this.#choices.get(key)!;
  }

  pluginOf({ offered }: Choice): Promise<Plugin> {
    return loadPlugin(offered.description.plugin, this.#options.plugins);
  }

  /** Loads the model when it is first asked for. */
  async lend(choice: Choice): Promise<Loan> {
    const entry = this.#models.get(choice) ?? { loading: this.#load(choice), users: 0 };
    this.#models.delete(choice);
    this.#models.set(choice, entry);
    entry.users++;
    const model = await entry.loading;
    this.#dropIdlePairs(choice.offered);
    return { model, giveBack: () => void entry.users-- };
  }

  /** Runs work on `gpu`, and lets that GPU go if the work breaks it. */
  async watch<T>(gpu: Gpu, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof GpuError && gpu === this.#gpu) {
        this.#faults++;
        this.close();
      }
      throw error;
    }
  }

  close(): void {
    this.#gpu?.destroy();
    this.#gpu = this.#opening = undefined;
    this.#models.clear();
    this.#opened.clear();
  }

  #dropIdlePairs(offered: OfferedModel): void {
    const pairs = [...this.#models].filter(([choice]) => choice.offered === offered);
    for (const [choice, { loading, users }] of pairs.slice(0, -MOST_PAIRS)) {
      if (users === 0 && this.#models.delete(choice)) loading.then((idle) => idle.dispose()).catch(() => {});
    }
  }

  #source(offered: OfferedModel): string | Promise<StoredModel> {
    if (!offered.description.pairs) return offered.directory;
    if (!this.#opened.has(offered)) this.#opened.set(offered, openModel(locateModel(offered.directory)));
    return this.#opened.get(offered)!;
  }

  async #load(choice: Choice): Promise<LoadedModel> {
    const { offered, language, interprets } = choice;
    const { name, hash } = offered.description;
    const { plugins, options, resourcesFor } = this.#options;
    try {
      const gpu = await this.gpu();
      const [source, target] = withLanguage({ info: offered.description }, language).info.languages;
      const resources = source && target ? await resourcesFor?.([source, target]) : undefined;
      const host = {
        ...resources,
        gpu,
        plugins,
        language,
        options: interprets ? {} : options.get(name),
        log: showLogEntry,
      };
      const open = interprets || offered.description.plugin === 'simul' ? loadInterpreter : load;
      const model = await this.watch<LoadedModel>(gpu, async () => open(await this.#source(offered), host));
      if (model.hash === hash) return model;
      model.dispose();
      throw new ModelError(`${offered.directory} has changed since the server started.`);
    } catch (error) {
      this.#models.delete(choice);
      this.#opened.delete(offered);
      throw error;
    }
  }
}
