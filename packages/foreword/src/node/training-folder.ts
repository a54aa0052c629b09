// The folder beside a model that holds its training run's log and checkpoint.

import { appendFileSync, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkpoints, ForewordError, type LogEntry } from '@foreword/core';
import { plainBytes } from '@foreword/core/node';
import writeFileAtomic from 'write-file-atomic';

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
    if (!resume && existsSync(folder.#unfinished)) {
      throw new ForewordError(
        `An earlier run was interrupted. Go on with --resume, or delete ${folder.#unfinished} to start again.`,
      );
    }
    return folder;
  }

  get hasCheckpoint(): boolean {
    return this.#latest() !== undefined;
  }

  async read(): Promise<Uint8Array | undefined> {
    const latest = this.#latest();
    return latest === undefined ? undefined : plainBytes(await readFile(latest));
  }

  async write(bytes: Uint8Array): Promise<void> {
    await writeFileAtomic(this.#unfinished, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    await rm(this.#finished, { force: true });
  }

  /** Synchronous, so that the last entries before a crash are there to read. */
  log(entry: LogEntry): void {
    appendFileSync(this.logFile, `${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`);
  }

  /** Call once the model is saved. */
  async finish(): Promise<void> {
    if (existsSync(this.#unfinished)) await rename(this.#unfinished, this.#finished);
  }

  #latest(): string | undefined {
    return [this.#unfinished, this.#finished].find((file) => existsSync(file));
  }
}
