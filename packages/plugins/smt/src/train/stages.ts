// Caches each stage of training in the run's checkpoint, under a hash of all that went into it.

import { type Corpus, Fingerprint, type TrainContext } from '@foreword/core';
import { isTmx, MAX_LINE_BYTES, piecesOf } from '@foreword/text';
import { unzipSync, zipSync } from 'fflate';
import { packArchive, unpackArchive } from '../data/archive.ts';
import { yieldToEventLoop } from '../data/pace.ts';

/** Changes whenever a stage's code would give another result. */
const VERSION = 1;

/** What progress calls a stage. Its own name is a key in checkpoints, and cannot change. */
const TITLES: Record<string, string> = {
  Words: 'Reading pairs',
  Alignment: 'Aligning words',
  Tuples: 'Extracting tuples',
  'The context model': 'Learning from context',
  'The jump model': 'Learning word order',
  'Language model: tuples': 'Counting n-grams of tuples',
  'Language model: target': 'Counting n-grams of target words',
  'Language model: pos': 'Counting n-grams of parts of speech',
  Tuning: 'Tuning the weights',
};

export interface Staged<Value> {
  value: Value;
  /** Stands for the value among the inputs of later stages. */
  key: string;
}

/** TMX is in the encoding that it declares, and may be one line of any length, which then comes in parts. */
async function* linesOfTmx(file: Corpus): AsyncGenerator<string> {
  let rest = '';
  for await (const piece of piecesOf(file)) {
    const lines = (rest + piece).split(/\r?\n/);
    rest = lines.at(-1)!.length > MAX_LINE_BYTES ? '' : lines.pop()!;
    yield* lines;
  }
  if (rest !== '') yield rest;
}

export async function fingerprintOf(files: readonly (Corpus | undefined)[]): Promise<string> {
  const fingerprint = new Fingerprint();
  for (const file of files) {
    for await (const line of file && isTmx(file) ? linesOfTmx(file) : (file ?? [])) fingerprint.add(line);
    fingerprint.add([]);
  }
  return fingerprint.toString();
}

export class Stages {
  readonly #context: TrainContext;
  /** By `name/key`. */
  readonly #cached: Record<string, Uint8Array>;

  static async open(context: TrainContext): Promise<Stages> {
    const checkpoint = await context.checkpoints.read();
    return new Stages(context, checkpoint ? unzipSync(checkpoint) : {});
  }

  private constructor(context: TrainContext, cached: Record<string, Uint8Array>) {
    this.#context = context;
    this.#cached = cached;
  }

  async run<Value>(stage: string, inputs: unknown, make: () => Promise<Value> | Value): Promise<Staged<Value>> {
    const key = new Fingerprint().add(JSON.stringify([VERSION, stage, inputs])).toString();
    const started = performance.now();
    await yieldToEventLoop(
      this.#context,
      stage.replace(/^[^(]*[^ (]/, (name) => TITLES[name] ?? name),
    );
    const cached = this.#cached[`${stage}/${key}`];
    const value = cached ? ((await unpackArchive(cached, 'The checkpoint')) as Value) : await make();
    if (!cached) {
      for (const name of Object.keys(this.#cached)) if (name.startsWith(`${stage}/`)) delete this.#cached[name];
      this.#cached[`${stage}/${key}`] = packArchive(value, { compress: false });
      await this.#context.checkpoints.write(zipSync(this.#cached, { level: 0 }));
    }
    this.#context.log({
      event: 'stage',
      stage,
      cached: cached !== undefined,
      seconds: (performance.now() - started) / 1000,
    });
    return { value, key };
  }
}
