// Reads the inputs of `predict` as numbered lines, in windows: the unit that is sorted, queued and resumed.

import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Input } from '@foreword/core';
import { type DecodedLine, isPipe, readLineGroups } from '@foreword/text/node';
import { describeIssues, inputSchema, toInput } from '../input-schema.ts';

export type InputFormat = 'text' | 'jsonl';

/** Takes lines `index + 1`, `index + 1 + count` and so on. */
export interface Shard {
  index: number;
  count: number;
}

export interface InputOptions {
  inputFormat: InputFormat;
  encoding?: string;
  shard?: Shard;
  /** The most lines in a window. */
  window: number;
  incremental?: boolean;
}

export interface FailedLine {
  line: number;
  error: string;
}

export interface ReadLine {
  line: number;
  input: Input;
}

export type InputLine = ReadLine | FailedLine;

/** Bounds a window's memory when lines are long. */
const WINDOW_CHARACTERS = { lines: 2 ** 21, incremental: 10_000 };

export class InputReader {
  readonly #paths: string[];
  readonly #options: InputOptions;
  readonly #hash = createHash('sha256');
  /** Unknown if an input is a pipe. */
  readonly #totalBytes: number | undefined;
  #bytesRead = 0;
  #ownLines = 0;

  constructor(paths: string[], options: InputOptions) {
    this.#paths = paths;
    this.#options = options;
    this.#totalBytes = paths.some(isPipe) ? undefined : paths.reduce((sum, path) => sum + statSync(path).size, 0);
  }

  /** This shard's lines in all, judged by the part of the files read so far. */
  get expectedLines(): number | undefined {
    if (!this.#totalBytes || this.#bytesRead === 0) return undefined;
    return Math.round(this.#ownLines * Math.max(1, this.#totalBytes / this.#bytesRead));
  }

  /** Of all lines read, those of other shards too. */
  get digest(): string {
    return this.#hash.copy().digest('hex');
  }

  /**
   * A score's last bits depend on its batch, so windows depend only on the lines, and not on how they arrive.
   * With `live`, what has come from a pipe is answered without waiting for more.
   */
  async *windows({ live }: { live: boolean }): AsyncGenerator<InputLine[]> {
    const { shard = { index: 0, count: 1 }, inputFormat, encoding, window: size, incremental } = this.#options;
    const mostCharacters = WINDOW_CHARACTERS[incremental ? 'incremental' : 'lines'];
    const window: InputLine[] = [];
    let [line, characters] = [0, 0];
    const take = () => {
      characters = 0;
      return window.splice(0);
    };
    const onRead = (bytes: number) => {
      this.#bytesRead += bytes;
    };
    try {
      for (const path of this.#paths) {
        const isLive = live && isPipe(path);
        if (isLive && window.length > 0) yield take();
        for await (const group of readLineGroups(path, { encoding, onRead })) {
          const own = group.flatMap((text) => (line++ % shard.count === shard.index ? { text, line } : []));
          this.#ownLines += own.length;
          this.#hash.update(group.map((text) => (typeof text === 'string' ? `${text}\n` : '\0\n')).join(''));
          for (const { text, line } of own) {
            window.push(parseLine(text, line, inputFormat));
            characters += typeof text === 'string' ? text.length : 0;
            if (window.length >= size || characters >= mostCharacters) yield take();
          }
          if (isLive && window.length > 0) yield take();
        }
      }
    } catch (error) {
      if (live && window.length > 0) yield take();
      throw error;
    }
    if (window.length > 0) yield take();
  }
}

function parseLine(text: DecodedLine, line: number, format: InputFormat): InputLine {
  if (typeof text !== 'string') return { line, error: text.message };
  if (format === 'text' || text.trim() === '') return { line, input: { text } };
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { line, error: 'Not valid JSON. Each line must be an object such as {"text": "…"}.' };
  }
  const { data, error } = inputSchema.safeParse(json);
  return error ? { line, error: describeIssues(error) } : { line, input: toInput(data) };
}
