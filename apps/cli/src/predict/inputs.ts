// Reads the inputs of `predict` as numbered lines, in batches of whatever has arrived: a file gives
// full batches, while a terminal or a slow pipe gives each line as soon as it ends.

import type { Input } from '@foreword/core';
import { type DecodedLine, readLineGroups } from '@foreword/text/node';
import { describeIssues, inputSchema, toInput } from '../input-schema.ts';

export type InputFormat = 'text' | 'jsonl';

export interface InputOptions {
  inputFormat: InputFormat;
  encoding?: string;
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

/** Enough to keep a GPU busy, and few enough that results come steadily. */
const BATCH_LINES = 256;

export async function* inputBatches(paths: string[], options: InputOptions): AsyncGenerator<InputLine[]> {
  let line = 0;
  for (const path of paths) {
    for await (const group of readLineGroups(path, options)) {
      for (let start = 0; start < group.length; start += BATCH_LINES) {
        yield group.slice(start, start + BATCH_LINES).map((text) => parseLine(text, ++line, options.inputFormat));
      }
    }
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
