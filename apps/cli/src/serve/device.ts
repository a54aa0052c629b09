// The server's GPU and the models loaded on it. After a GPU fault, the next request gets a new one of each.

import { type Gpu, GpuError, ModelError, type Plugin } from '@foreword/core';
import { type LoadedModel, load } from 'foreword';
import type { OfferedModel } from '../catalogue.ts';
import { showLogEntry } from '../progress.ts';

export interface DeviceOptions {
  open(): Promise<Gpu>;
  plugins: readonly Plugin[];
  /** Each model's load options, by its name. */
  options: Map<string, Record<string, unknown>>;
}

export class Device {
  readonly #options: DeviceOptions;
  readonly #models = new Map<OfferedModel, Promise<LoadedModel>>();
  #opening: Promise<Gpu> | undefined;
  #gpu: Gpu | undefined;

  constructor(options: DeviceOptions) {
    this.#options = options;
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

  /** Loads the model when it is first asked for. */
  model(offered: OfferedModel): Promise<LoadedModel> {
    const loading = this.#models.get(offered) ?? this.#load(offered);
    this.#models.set(offered, loading);
    return loading;
  }

  /** Runs work on `gpu`, and lets that GPU go if the work breaks it. */
  async watch<T>(gpu: Gpu, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof GpuError && gpu === this.#gpu) this.close();
      throw error;
    }
  }

  close(): void {
    this.#gpu?.destroy();
    this.#gpu = this.#opening = undefined;
    this.#models.clear();
  }

  async #load(offered: OfferedModel): Promise<LoadedModel> {
    const { name, hash } = offered.description;
    const { plugins, options } = this.#options;
    try {
      const gpu = await this.gpu();
      const host = { gpu, plugins, options: options.get(name), log: showLogEntry };
      const model = await this.watch(gpu, () => load(offered.directory, host));
      if (model.hash === hash) return model;
      model.dispose();
      throw new ModelError(`${offered.directory} has changed since the server started.`);
    } catch (error) {
      this.#models.delete(offered);
      throw error;
    }
  }
}
