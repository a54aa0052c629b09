// The file that `predict --output` writes, in such a way that a run killed at any moment can go on.

import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import { ForewordError } from '@foreword/core';
import { draftOf, removeDrafts, unlessMissing, writeFailure } from '@foreword/core/node';
import { isGzipName } from '../output.ts';
import { say } from '../progress.ts';
import type { AnsweredWindow } from './answers.ts';
import type { InputLine } from './inputs.ts';
import {
  digestOf,
  type Entry,
  entryLine,
  type Header,
  progressFile,
  readJournal,
  readWindow,
  shardFile,
} from './journal.ts';

type Windows = AsyncIterator<InputLine[]>;
type Job = Pick<Header, 'job' | 'shard'>;

const partialFile = (output: string) => `${output}.partial`;

/** Every path that a run may write. */
export function filesOfOutput(output: string): string[] {
  return [output, partialFile(output), progressFile(output), shardFile(output)];
}

export class ResumableFile {
  readonly header: Header;
  /** What earlier runs did. */
  readonly earlier = { lines: 0, failed: 0, warned: 0 };
  readonly #path: string;
  #data!: FileHandle;
  #journal!: FileHandle;
  #bytes = 0;

  private constructor(path: string, header: Header) {
    this.#path = path;
    this.header = header;
  }

  /** With `resume`, takes from `windows` those that the file holds already. */
  static async open(given: string, job: Job, resume: boolean, windows: Windows): Promise<ResumableFile> {
    const path = (await unlessMissing(realpath(given))) ?? given;
    const journal = progressFile(path);
    const entries = readJournal(journal);
    try {
      const first = existsSync(journal) ? (await entries.next()).value : undefined;
      const before = first && 'run' in first ? new ResumableFile(path, first) : undefined;
      const hasResults = before && (await unlessMissing(stat(before.#dataPath)))?.size;
      if (before && hasResults) {
        if (!resume) {
          throw new ForewordError(
            `An unfinished run wrote to ${given}. Add --resume to go on, or delete ${before.#dataPath} to start again.`,
          );
        }
        await before.#resume(job, entries, windows);
        return before;
      }
      if (resume) say('There is nothing to resume, so the run starts from the first line.');
      const replacing = existsSync(path) && (before?.header.replacing ?? true);
      const file = new ResumableFile(path, {
        run: before?.header.run ?? randomUUID(),
        ...job,
        replacing,
        gzip: isGzipName(given),
      });
      await file.#create();
      return file;
    } finally {
      await entries.return(undefined);
    }
  }

  get #dataPath(): string {
    return this.header.replacing ? partialFile(this.#path) : this.#path;
  }

  async #create(): Promise<void> {
    if (this.header.replacing) await access(this.#path, constants.W_OK);
    const mode = this.header.replacing ? (await stat(this.#path)).mode : undefined;
    await rm(this.#dataPath, { force: true });
    this.#data = await open(this.#dataPath, 'wx', mode);
    await this.#takeOverJournal(async () => {}).catch(async (error) => {
      await rm(this.#dataPath);
      throw error;
    });
  }

  async #resume({ job, shard }: Job, entries: AsyncIterable<Entry>, windows: Windows): Promise<void> {
    const refuse = (what: string) =>
      new ForewordError(`Cannot resume, because ${what} changed. Delete ${this.#dataPath} to start again.`);
    const [now, then] = [
      { ...job, shard },
      { ...this.header.job, shard: this.header.shard },
    ] as Record<string, unknown>[];
    const changed = Object.keys(now!).filter((key) => !isDeepStrictEqual(now![key], then![key]));
    if (changed.length > 0) throw refuse(`the ${changed.join(' and the ')}`);

    this.#data = await open(this.#dataPath, 'r+');
    await this.#takeOverJournal(async () => {
      for await (const entry of entries) {
        if (!('output' in entry && (await readWindow(this.#data, this.#bytes, entry)))) break;
        const { done, value: window } = await windows.next();
        if (done || digestOf(JSON.stringify(window)) !== entry.input) throw refuse('the input');
        await this.#journal.appendFile(entryLine(entry));
        this.#bytes += entry.bytes;
        this.earlier.lines += window.length;
        this.earlier.failed += entry.failed;
        this.earlier.warned += entry.warned ?? 0;
      }
    });
    await this.#data.truncate(this.#bytes);
    say(
      `Resuming after ${this.earlier.lines} lines${this.earlier.failed ? `, of which ${this.earlier.failed} failed` : ''}.`,
    );
  }

  /** Puts a new journal in place. That needs no lock for a kill to leave behind: a run that still lives sees it and stops. */
  async #takeOverJournal(fill: () => Promise<void>): Promise<void> {
    const draft = draftOf(progressFile(this.#path));
    try {
      this.#journal = await open(draft, 'ax');
      await this.#journal.appendFile(entryLine(this.header));
      await fill();
      await rename(draft, progressFile(this.#path));
    } catch (error) {
      await Promise.all([this.#data.close(), this.#journal?.close(), rm(draft, { force: true })]);
      throw writeFailure(progressFile(this.#path), error);
    }
    await removeDrafts(progressFile(this.#path));
  }

  async #isOwner(): Promise<boolean> {
    const present = await unlessMissing(stat(progressFile(this.#path), { bigint: true }));
    return present?.ino === (await this.#journal.stat({ bigint: true })).ino;
  }

  async #append(bytes: Uint8Array, entry: Entry): Promise<void> {
    if (!(await this.#isOwner()))
      throw new ForewordError(`Another run has taken over ${this.#path}, so this one stops.`);
    try {
      for (let written = 0; written < bytes.length; ) {
        written += (await this.#data.write(bytes, written, bytes.length - written, this.#bytes + written)).bytesWritten;
      }
      await this.#journal.appendFile(entryLine(entry));
    } catch (error) {
      throw writeFailure(this.#dataPath, error);
    }
    this.#bytes += bytes.length;
  }

  async write(window: InputLine[], { records, failures, warnings }: AnsweredWindow): Promise<void> {
    const text = Buffer.from(records.join(''));
    // Gzip files that are joined end to end are one gzip file.
    const bytes = this.header.gzip ? gzipSync(text) : text;
    await this.#append(bytes, {
      input: digestOf(JSON.stringify(window)),
      output: digestOf(bytes),
      bytes: bytes.length,
      failed: failures.length,
      warned: warnings.length || undefined,
      sizes: this.header.shard && records.map((record) => Buffer.byteLength(record)),
    });
  }

  async finish(wholeInput: string): Promise<void> {
    await this.#append(this.header.gzip && this.#bytes === 0 ? gzipSync('') : new Uint8Array(), { wholeInput });
    await this.#data.sync();
    if (this.header.replacing) await rename(this.#dataPath, this.#path);
    await rename(progressFile(this.#path), shardFile(this.#path));
    if (!this.header.shard) await rm(shardFile(this.#path));
  }

  /** A run that failed before its first result leaves nothing behind. Says whether there is something to resume. */
  async close(): Promise<boolean> {
    const isUnfinished = await this.#isOwner();
    await Promise.all([this.#data.close(), this.#journal.close()]);
    if (isUnfinished && this.#bytes === 0) await Promise.all([rm(this.#dataPath), rm(progressFile(this.#path))]);
    return isUnfinished && this.#bytes > 0;
  }
}
