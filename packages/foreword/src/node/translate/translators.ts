// The model for each pair of a run. One is loaded at a time, with what it has translated so far.

import { ForewordError, type Gpu, type ModelFolder, messageOf, type Resources } from '@foreword/core';
import type { Answer } from '@foreword/documents';
import { languageTag } from '@foreword/text';
import { fileLines } from '@foreword/text/node';
import type { HostOptions } from '../../host.ts';
import { createLibrary, type LoadedModel } from '../../load.ts';
import { readResources, resourcesOf } from '../../resources.ts';
import { nodePlatform } from '../platform.ts';
import { defaultModel } from './default-model.ts';

export type Pair = readonly [source: string, target: string];
type Host = HostOptions & {
  retryWith?(model: string): string;
  glossaries?: readonly string[];
  memories?: readonly string[];
  encoding?: string;
};

/** A glossary or a memory cannot be read, which stops the whole run. */
export class ResourceError extends ForewordError {}

/** As `load` takes it, with no doubt where the source's tag ends. */
export const pairOption = (pair: Pair) => pair.map((tag) => languageTag(tag).replaceAll('-', '_')).join('-');

export class Translators {
  readonly #named: ModelFolder | undefined;
  readonly #host: Host;
  readonly #defaults = new Map<string, Promise<string>>();
  #gpu: Gpu | undefined;
  #current: { language: string; model: LoadedModel; answers: Map<string, Answer> } | undefined;

  /** With no `named` model, each pair gets its default one. */
  constructor(named: ModelFolder | undefined, host: Host) {
    this.#named = named;
    this.#host = host;
  }

  async for(pair: Pair): Promise<{ model: LoadedModel; answers: Map<string, Answer> }> {
    const language = pairOption(pair);
    if (this.#current?.language === language) return this.#current;
    const resources = await this.#resourcesFor(pair);
    const { retryWith = (model) => `model: '${model}'` } = this.#host;
    if (!this.#named && !this.#defaults.has(language))
      this.#defaults.set(language, defaultModel(pair, this.#host, retryWith));
    const source = this.#named ?? (await this.#defaults.get(language)!);
    this.#current?.model.dispose();
    this.#current = undefined;
    this.#gpu ??= this.#host.gpu ?? (await nodePlatform.openGpu(this.#host));
    const model = await createLibrary(nodePlatform).load(source, {
      ...this.#host,
      ...resources,
      gpu: this.#gpu,
      language,
    });
    this.#current = { language, model, answers: new Map() };
    return this.#current;
  }

  async #resourcesFor(pair: Pair): Promise<Resources> {
    const { encoding, glossaries = [], memories = [] } = this.#host;
    if (glossaries.length + memories.length === 0) return {};
    const open = (paths: readonly string[]) => paths.map((path) => fileLines(path, { encoding }));
    try {
      return resourcesOf(await readResources({ glossaries: open(glossaries), memories: open(memories) }, pair));
    } catch (error) {
      throw new ResourceError(messageOf(error));
    }
  }

  dispose(): void {
    this.#current?.model.dispose();
    if (!this.#host.gpu) this.#gpu?.destroy();
  }
}
