// The folder beside a model that holds its training run's log and checkpoint.

import { appendFileSync, existsSync, statSync, truncateSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkpoints, ForewordError, type LogEntry } from '@foreword/core';
import { plainBytes, removeDrafts, replaceFile, writeFailure } from '@foreword/core/node/internal';

export class TrainingFolder implements Checkpoints {
  readonly logFile: string;
  /** The checkpoint of a run that has not saved its model: the only copy of that work. */
  readonly #unfinished: string;
  /** The checkpoint of a run that has, kept so that a run cut off by its time limit can go on. */
  readonly #finished: string;

  private constructor(path: string) {
    this.logFile = join(path, 'log.jsonl');
    this.#unfinished = join(path, 'unfinished.checkpoint');
    this.#finished = join(path, 'finished.checkpoint');
  }

  static async open(modelPath: string, resume: boolean): Promise<TrainingFolder> {
    const path = `${modelPath}.training`;
    await mkdir(path, { recursive: true });
    const folder = new TrainingFolder(path);
    if (!resume && folder.hasUnsavedWork) {
      throw new ForewordError(
        `An earlier run was interrupted. Go on with --resume, or delete ${folder.#unfinished} to start again.`,
      );
    }
    await removeDrafts(folder.#unfinished);
    return folder;
  }

  get hasCheckpoint(): boolean {
    return this.#latest() !== undefined;
  }

  get hasUnsavedWork(): boolean {
    return existsSync(this.#unfinished);
  }

  async read(): Promise<Uint8Array | undefined> {
    const latest = this.#latest();
    return latest === undefined ? undefined : plainBytes(await readFile(latest));
  }

  async write(bytes: Uint8Array): Promise<void> {
    await replaceFile(this.#unfinished, bytes);
    await rm(this.#finished, { force: true });
  }

  /** Synchronous, so that the last entries before a crash are there to read. A full disk leaves no half line. */
  log(entry: LogEntry): void {
    const line = `${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`;
    const size = statSync(this.logFile, { throwIfNoEntry: false })?.size ?? 0;
    try {
      appendFileSync(this.logFile, line);
    } catch (error) {
      if (existsSync(this.logFile)) truncateSync(this.logFile, size);
      throw writeFailure(this.logFile, error);
    }
  }

  /** Call once the model is saved. */
  async finish(): Promise<void> {
    if (this.hasUnsavedWork) await rename(this.#unfinished, this.#finished);
  }

  #latest(): string | undefined {
    return [this.#unfinished, this.#finished].find((file) => existsSync(file));
  }
}
