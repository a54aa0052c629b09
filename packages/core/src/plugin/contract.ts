// The plugin contract: all that the CLI, the library and other hosts know about a plugin.

import type { TestLine } from '@foreword/text';
import type { z } from 'zod';
import { ForewordError } from '../errors.ts';
import type { Amendment, Model, Traits } from '../model/model.ts';
import type { Pretrained } from '../pretrained/pretrained.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Audio, ListenOptions, Utterance } from './audio.ts';
import type { Resources } from './resources.ts';
import type { Input, Result } from './result.ts';
import type { CallSignal } from './turns.ts';

export const API_VERSION = 1;

export interface Progress {
  /** What is being done, such as `Reading examples`. */
  stage: string;
  done: number;
  total?: number;
  /** What `done` counts, such as `tokens`, if the stage does not say. */
  unit?: string;
  secondsLeft?: number;
  /** Figures to show beside it, such as the loss. */
  metrics?: Metrics;
}

/** One line of the JSON Lines log. Hosts also show `message` to the user. */
export interface LogEntry {
  event: string;
  message?: string;
  [field: string]: unknown;
}

/** The `event` with which a command says that it refused one line of its input, and went on. */
export const LINE_FAILED = 'line-failed';

/** Where an `outputOption` goes. */
export interface Output {
  write(lines: AsyncIterable<string> | Iterable<string>): Promise<void>;
}

/** Percentages run from 0 to 100. */
export type Metrics = Record<string, number>;

/** Lines of text without their endings. Every iteration starts again from the first line. */
export interface Corpus extends AsyncIterable<string> {
  /** For messages; usually the file's name. */
  readonly name: string;
  /** A file's own bytes, for a command that `readsBytes`. */
  bytes?(this: void): AsyncIterable<Uint8Array>;
  /** It may still be being written, and can be read only once. */
  readonly isPipe?: boolean;
}

/** What every entry point of a plugin is handed. */
export interface Context<Options = unknown> extends Resources {
  gpu: Gpu;
  /** Parsed by the matching schema of the plugin, so defaults are filled in. */
  options: Options;
  signal: AbortSignal;
  progress(progress: Progress): void;
  log(entry: LogEntry): void;
  /**
   * Reads a file that ships in the plugin's package, from disk in Node and by `fetch` in a browser.
   * Pass `new URL('../assets/name', import.meta.url)`, a form that bundlers follow.
   */
  readAsset(url: URL): Promise<Uint8Array>;
  /** Loads a starter model on the same GPU, if it has what this model needs of it. The plugin disposes of it. */
  loadDependency(name: string): Promise<Dependency>;
  /** Reads a model that the user named in an option: a starter's name or a folder. Never pass what a model says. */
  readModel(source: string): Promise<Model>;
  /** Loads a model that is in memory with its own plugin, on the same GPU. The plugin disposes of it. */
  loadModel(model: Model): Promise<Predictor>;
}

export interface LoadContext<Options = unknown> extends Context<Options> {
  model: Model;
}

export interface EvaluateContext<Options = unknown> extends LoadContext<Options> {
  /** In the order given. Parallel data is the source, then the references. */
  corpora: Corpus[];
  /** Another model of the plugin, to compare with. Given only to a plugin that `compares`. */
  baseline?: Model;
  /** A translator's reference joins the memory once its sentence has been scored. Given only to a plugin that `learns`. */
  learn?: boolean;
  /** A translator calls it for each line that it scores, so that the host can compare it with any other system. */
  onTranslation?(line: TestLine, translation: string): void;
}

/** The one latest checkpoint of a training run. */
export interface Checkpoints {
  /** `undefined` unless the user asked to resume. */
  read(): Promise<Uint8Array | undefined>;
  /** Atomic: after a crash, `read` gives either these bytes or the ones before. */
  write(bytes: Uint8Array): Promise<void>;
}

export interface TrainContext<Options = unknown> extends Context<Options> {
  /** As typed: `ja`, or `fr-en` for a pair. */
  language: string;
  train: Corpus[];
  dev: Corpus[];
  seed: number;
  maxMinutes?: number;
  /** The model to fine-tune. */
  init?: Model;
  checkpoints: Checkpoints;
}

export interface PredictOptions {
  /** The most candidates to return; the predictor's `defaultTop` if left out. */
  top?: number;
  /** Once aborted, the call rejects with the signal's reason, and later calls still work. */
  signal?: CallSignal;
  /** A stream may call this with the start of its best candidate, such as the next word, before it works out the rest. */
  onPartial?(result: Result): void;
}

export interface Stream {
  /** Takes the whole text so far and gives what `predict` would. Calls may overlap. */
  update(input: Input, options?: PredictOptions): Promise<Result>;
  /** A translator's stream learns the pair, for its own later updates alone. An empty `target` takes it back. */
  remember?(source: string, target: string): void;
  dispose(): void;
}

export interface Predictor {
  /** `DEFAULT_TOP` if left out. */
  readonly defaultTop?: number;
  /** What a model that depends on this one may need of it. */
  readonly traits?: Traits;
  /** For a translator: it sees to sentences, tags and numbers itself, so the host puts no layer around it. */
  readonly takesRawText?: boolean;
  /** One result an input, in order. Rejects with `InputError` if an input is past a limit. */
  predict(inputs: readonly Input[], options?: PredictOptions): Promise<Result[]>;
  stream(): Stream;
  /** The growing prefixes that a listener would hear, the last being `text` itself. */
  prefixes?(text: string): string[];
  /** For a model whose `input` is audio: what is said, as the pieces of audio come. Calls may overlap. */
  listen?(audio: AsyncIterable<Audio> | Iterable<Audio>, options?: ListenOptions): AsyncIterable<Utterance>;
  /** Frees all GPU memory of the predictor and of its streams. */
  dispose(): void;
}

/** A model that uses it records the `traits` that it needs in its `info.dependencies`. `hash` is for caches. */
export type Dependency = Predictor & { readonly hash: string };

export const DEFAULT_TOP = 5;

/** An output format for `predict --format <name>`. */
export interface Format {
  description: string;
  /** The text for one result, without a final newline. `line` counts from 1. */
  format(result: Result, line: number): string;
}

export interface CommandContext<Options = unknown> extends Context<Options> {
  /** The files named on the command line. */
  corpora: Corpus[];
}

/** A command of the plugin's own: `foreword <name> [files…]`. */
export interface Command<Schema extends z.ZodObject = z.ZodObject> {
  description: string;
  options?: Schema;
  /** With these options its files are not text, so the host does not check their encoding. */
  readsBytes?(options: Partial<z.output<Schema>>): boolean;
  /** Yields lines of output. */
  run(context: CommandContext<z.output<Schema>>): AsyncIterable<string>;
}

/** Importing needs no GPU. */
export interface ImportContext<Options = unknown>
  extends Pick<Context<Options>, 'options' | 'signal' | 'progress' | 'log'> {
  pretrained: Pretrained;
}

/** Turns one family of Transformers checkpoints into the plugin's models, for `foreword import`. */
export interface Importer<Schema extends z.ZodObject = z.ZodObject> {
  options?: Schema;
  /** The host saves the model that this returns, in the storage that the user chose. */
  run(context: ImportContext<z.output<Schema>>): Promise<Model>;
}

export interface Plugin<
  Load extends z.ZodObject = z.ZodObject,
  Train extends z.ZodObject = z.ZodObject,
  Evaluate extends z.ZodObject = z.ZodObject,
> {
  name: string;
  apiVersion: number;
  description: string;
  /** Each field becomes a flag (`batchSize` is `--batch-size`), with `.describe()` as its help. */
  options?: { load?: Load; train?: Train; evaluate?: Evaluate };
  /** Its streams commit output, so they equal `predict` only when fed word by word. */
  stateful?: boolean;
  /** Its `evaluate` takes a `baseline`, and tests whether the two models differ. */
  compares?: boolean;
  /** Its `evaluate` uses the context's `glossary`, `memory` and `learn`. */
  learns?: boolean;
  /** Its `load` and `evaluate` take a model whose weights are still in `weightStream`, and so need less memory. */
  streamsWeights?: boolean;
  load(context: LoadContext<z.output<Load>>): Promise<Predictor>;
  /** Runs a newly imported model once, to measure what its checkpoint does not say. Gives what to store. */
  calibrate?(context: LoadContext<z.output<Load>>): Promise<Amendment>;
  /** The host saves the model that this returns. */
  train?(context: TrainContext<z.output<Train>>): Promise<Model>;
  evaluate?(context: EvaluateContext<z.output<Evaluate>>): Promise<Metrics>;
  formats?: Record<string, Format>;
  commands?: Record<string, Command>;
  /** By the `model_type` in a checkpoint's config.json. */
  importers?: Record<string, Importer>;
}

/** Checks a plugin's API version, and infers the types of its options from its schemas. */
export function definePlugin<Load extends z.ZodObject, Train extends z.ZodObject, Evaluate extends z.ZodObject>(
  plugin: Plugin<Load, Train, Evaluate>,
): Plugin<Load, Train, Evaluate> {
  if (plugin.apiVersion !== API_VERSION) {
    throw new ForewordError(
      `The plugin "${plugin.name}" is written for plugin API ${plugin.apiVersion}, ` +
        `but this version of Foreword has API ${API_VERSION}. Update the older of the two.`,
    );
  }
  return plugin;
}

/** Infers the type of a command's options from its schema. */
export function defineCommand<Schema extends z.ZodObject>(command: Command<Schema>): Command<Schema> {
  return command;
}
