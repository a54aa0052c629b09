// One view's model and stream. Its work is done in order, and the model is loaded again after a lost device.

import {
  download,
  type Gpu,
  type Input,
  type PredictOptions,
  type Progress,
  type Resources,
  type Result,
  type Stream,
  takingTurns,
} from '@foreword/core';
import { fetchJapaneseDictionaryWith } from '@foreword/text/browser';
import {
  type CaptionUpdate,
  createLibrary,
  type LiveSession,
  type LoadedInterpreter,
  type LoadedModel,
  type SpeechEvent,
} from 'foreword/embed';
import type { Job } from '../jobs.ts';
import { currentGpu, onGpu } from './device.ts';
import { fetchDictionaryFile, folderOf, noteDictionaryUse, siteFolder, sitePlugins } from './shelf.ts';

fetchJapaneseDictionaryWith(fetchDictionaryFile);

/** A model, and its plugin's options. */
export interface Choice {
  key: string;
  options?: Record<string, unknown>;
  /** The pair, for a model that has several. */
  language?: string;
  /** Loads a simul model, or any translator, for live captions. */
  interprets?: boolean;
}

/** A recogniser's result, or `flush` to end the open sentence. */
export type Heard = SpeechEvent | 'flush';
type Timing = NonNullable<Parameters<LoadedInterpreter['session']>[0]>;

interface Open {
  /** The choice, as JSON. */
  id: string;
  model: LoadedModel;
  stream: Stream;
  /** What the stream last had. */
  last?: Input;
  session?: LiveSession;
}

async function loadModel(job: Job<Progress>, gpu: Gpu, choice: Choice, resources: Resources): Promise<LoadedModel> {
  const { key, options, language, interprets } = choice;
  const library = createLibrary({
    openGpu: currentGpu,
    // A name is that of a starter which the model depends on.
    locate: (name) => siteFolder(job, String(name)),
    readAsset: (url, signal) => download(url, Number.POSITIVE_INFINITY, signal),
  });
  const folder = await folderOf(job, key);
  job.tell({ stage: 'Loading', done: 0 });
  const load = interprets ? library.loadInterpreter : library.load;
  const host = { gpu, options, language, plugins: await sitePlugins(), signal: job.signal, progress: job.tell };
  const model = await load(folder, { ...host, ...resources });
  await noteDictionaryUse(key).catch(() => {});
  return model;
}

export class Channel {
  #open: Open | undefined;
  readonly #inTurn = takingTurns();
  readonly #resources: Resources;

  constructor(resources: Resources = {}) {
    this.#resources = resources;
  }

  load(job: Job<Progress>, choice: Choice): Promise<void> {
    return this.#withModel(job, choice, async () => {});
  }

  update(choice: Choice, input: Input, options: PredictOptions & { signal: AbortSignal }): Promise<Result> {
    return this.#withModel({ signal: options.signal, tell() {} }, choice, async (open) => {
      // Such a stream keeps what it has committed, which must not outlive the sentence.
      const { last } = open;
      if (open.model.plugin.stateful && last && (last.complete || !input.text.startsWith(last.text))) {
        open.stream.dispose();
        open.stream = open.model.stream();
      }
      open.last = input;
      return open.stream.update(input, options);
    });
  }

  /** For a choice that `interprets`. With `start`, this begins a new speech, whose sentences count from 1. */
  hear({ signal }: Job, choice: Choice, heard: Heard, start?: Timing): Promise<CaptionUpdate> {
    return this.#withModel({ signal, tell() {} }, choice, (open) => {
      if (start || !open.session) open.session = (open.model as LoadedInterpreter).session(start);
      return heard === 'flush' ? open.session.flush({ signal }) : open.session.hear(heard, { signal });
    });
  }

  use<T>({ signal }: Job, choice: Choice, work: (model: LoadedModel) => Promise<T>): Promise<T> {
    return this.#withModel({ signal, tell() {} }, choice, ({ model }) => work(model));
  }

  /** A model that does not say how its text is heard gets it word by word. */
  prefixes({ signal }: Job, choice: Choice, text: string): Promise<string[]> {
    return this.#withModel({ signal, tell() {} }, choice, async ({ model }) => {
      if (model.prefixes) return model.prefixes(text);
      const words = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text)];
      const ends = words.flatMap(({ isWordLike, index, segment }) => (isWordLike ? index + segment.length : []));
      return [...ends.slice(0, -1).map((end) => text.slice(0, end)), text];
    });
  }

  release(): Promise<void> {
    return this.#inTurn(async () => this.#close());
  }

  #close(): void {
    const open = this.#open;
    this.#open = undefined;
    open?.model.dispose();
  }

  #withModel<T>(job: Job<Progress>, choice: Choice, work: (open: Open) => Promise<T>): Promise<T> {
    return this.#inTurn(() =>
      onGpu(async (gpu) => {
        job.signal.throwIfAborted();
        const id = JSON.stringify([choice.key, choice.options, choice.language, choice.interprets]);
        if (this.#open?.id !== id || this.#open.model.gpu !== gpu) {
          this.#close();
          const model = await loadModel(job, gpu, choice, this.#resources);
          this.#open = { id, model, stream: model.stream() };
        }
        return work(this.#open);
      }),
    );
  }
}
