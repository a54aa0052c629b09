// The file that `predict --output` writes, in such a way that a run killed at any moment can go on.

import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import { ForewordError } from '@foreword/core';
import { draftOf, removeDrafts, unlessMissing, writeFailure } from '@foreword/core/node/internal';
import { isGzipName } from '../output.ts';
import { say } from '../progress.ts';
import type { AnsweredWindow } from './answers.ts';
import type { InputLine } from './inputs.ts';
import { digestOf, type Entry, entryLine, type Header, readJournal, readWindow } from './journal.ts';
import { findJournal, freeName, sideNames } from './side-files.ts';

type Windows = AsyncIterator<InputLine[]>;
type Job = Pick<Header, 'job' | 'shard'>;

const PARTIAL = '.partial';

/** Every path that a run may write. */
export function filesOfOutput(output: string): string[] {
  return [output, ...(['partial', 'progress', 'shard'] as const).flatMap((kind) => sideNames(output, kind))];
}

export class ResumableFile {
  readonly header: Header;
  /** What earlier runs did. */
  readonly earlier = { lines: 0, failed: 0, warned: 0 };
  readonly #path: string;
  readonly #journalPath: string;
  #data!: FileHandle;
  #journal!: FileHandle;
  #bytes = 0;
  /** Lines that are not blank, and those of them that failed. */
  readonly #tally = { asked: 0, failed: 0 };

  private constructor(path: string, journalPath: string, header: Header) {
    this.#path = path;
    this.#journalPath = journalPath;
    this.header = header;
  }

  /** With `resume`, takes from `windows` those that the file holds already. */
  static async open(given: string, job: Job, resume: boolean, windows: Windows): Promise<ResumableFile> {
    const path = (await unlessMissing(realpath(given))) ?? given;
    const journal = (await findJournal(path, 'progress')) ?? (await freeName(path, 'progress'));
    const entries = readJournal(journal);
    try {
      const first = existsSync(journal) ? (await entries.next()).value : undefined;
      const before = first && 'run' in first ? new ResumableFile(path, journal, first) : undefined;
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
      // What the run before left is empty.
      if (before) await rm(before.#dataPath, { force: true });
      const ending = replacing ? (await freeName(path, 'partial')).slice(path.length) : PARTIAL;
      const file = new ResumableFile(path, journal, {
        run: before?.header.run ?? randomUUID(),
        ...job,
        replacing,
        ending: ending === PARTIAL ? undefined : ending,
        gzip: isGzipName(given),
      });
      await file.#create();
      return file;
    } finally {
      await entries.return(undefined);
    }
  }

  get #dataPath(): string {
    return this.header.replacing ? this.#path + (this.header.ending ?? PARTIAL) : this.#path;
  }

  async #create(): Promise<void> {
    if (this.header.replacing) await access(this.#path, constants.W_OK);
    const mode = this.header.replacing ? (await stat(this.#path)).mode : undefined;
    // The journal comes first, since only it says that the other file is not the user's.
    await this.#takeOverJournal(async () => {});
    try {
      this.#data = await open(this.#dataPath, this.header.replacing ? 'wx' : 'w', mode);
    } catch (error) {
      await Promise.all([this.#journal.close(), rm(this.#journalPath)]);
      throw writeFailure(this.#dataPath, error);
    }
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
        this.#count(window, entry.failed);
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
    const draft = draftOf(this.#journalPath);
    try {
      this.#journal = await open(draft, 'ax');
      await this.#journal.appendFile(entryLine(this.header));
      await fill();
      await rename(draft, this.#journalPath);
    } catch (error) {
      await Promise.all([this.#data?.close(), this.#journal?.close(), rm(draft, { force: true })]);
      throw writeFailure(this.#journalPath, error);
    }
    await removeDrafts(this.#journalPath);
  }

  async #isOwner(): Promise<boolean> {
    const present = await unlessMissing(stat(this.#journalPath, { bigint: true }));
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

  #count(window: InputLine[], failed: number): void {
    this.#tally.asked += window.filter((line) => 'error' in line || line.input.text.trim() !== '').length;
    this.#tally.failed += failed;
  }

  async write(window: InputLine[], { records, failures, warnings }: AnsweredWindow): Promise<void> {
    this.#count(window, failures.length);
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
    const { asked, failed } = this.#tally;
    if (this.header.replacing && failed > 0 && failed >= asked) {
      await rm(this.#dataPath);
      await rm(this.#journalPath);
      return say(`No line succeeded, so ${this.#path} is left as it was.`);
    }
    await this.#data.sync();
    if (this.header.replacing) await rename(this.#dataPath, this.#path);
    const outdated = await findJournal(this.#path, 'shard');
    if (this.header.shard) return rename(this.#journalPath, outdated ?? (await freeName(this.#path, 'shard')));
    if (outdated) await rm(outdated);
    await rm(this.#journalPath);
  }

  /** A run that failed before its first result leaves nothing behind. Says whether there is something to resume. */
  async close(): Promise<boolean> {
    const isUnfinished = await this.#isOwner();
    await Promise.all([this.#data.close(), this.#journal.close()]);
    if (isUnfinished && this.#bytes === 0) await Promise.all([rm(this.#dataPath), rm(this.#journalPath)]);
    return isUnfinished && this.#bytes > 0;
  }
}
