// Answers a window of lines on this process's GPU, for `predict` and for a queue's worker alike.

import { InputError, type PredictOptions, type Result } from '@foreword/core';
import type { LoadedModel } from 'foreword';
import pLimit from 'p-limit';
import { batchInputsOf, predictEach, refusal } from '../outcomes.ts';
import { type Answer, chooseFormat, formatAnswer } from './formats.ts';
import type { FailedLine, InputLine, ReadLine } from './inputs.ts';

export interface AnswerSettings {
  format: string;
  top?: number;
  incremental?: boolean;
}

export interface AnsweredWindow {
  /** For each input line in order, all of its output, with the final newline. */
  records: string[];
  failures: FailedLine[];
  /** One for each line whose result has any, with all their messages. */
  warnings: { line: number; message: string }[];
}

/** Each prefix's result repeats the line so far, so the output grows with the square of this. */
const MAX_INCREMENTAL_CHARACTERS = 5000;

/** While the GPU works on one batch, the plugin tokenises the next. */
const overlapping = pLimit(2);

export async function answerWindow(
  model: LoadedModel,
  window: InputLine[],
  settings: AnswerSettings,
  signal?: AbortSignal,
): Promise<AnsweredWindow> {
  const { top, incremental } = settings;
  const format = chooseFormat(model, settings);
  const records = new Map<number, string>();
  const failures: FailedLine[] = [];
  const warned = new Map<number, string>();
  const record = (answer: Answer): void => {
    try {
      records.set(answer.line, `${records.get(answer.line) ?? ''}${formatAnswer(answer, format)}\n`);
      if ('error' in answer) failures.push(answer);
      // Of a line's prefixes, the last counts.
      else warned.set(answer.line, (answer.result.warnings ?? []).map(({ message }) => message).join('; '));
    } catch (error) {
      record({ line: answer.line, ...refusal(error) });
    }
  };

  const readable = window.filter((item) => 'input' in item);
  for (const item of window) if ('error' in item) record(item);
  if (incremental) {
    await overlapping.map(readable, async (item) => {
      for await (const answer of answerPrefixes(model, item, { top, signal })) record(answer);
    });
  } else {
    await overlapping.map(batchesByLength(readable, batchInputsOf(model.gpu)), async (batch) => {
      signal?.throwIfAborted();
      const outcomes = await predictEach(
        model,
        batch.map(({ input }) => input),
        { top, signal },
      );
      for (const [index, { line }] of batch.entries()) record({ line, ...outcomes[index]! });
    });
  }
  return {
    records: window.map(({ line }) => records.get(line)!),
    failures: failures.sort((a, b) => a.line - b.line),
    warnings: window.flatMap(({ line }) => (warned.get(line) ? { line, message: warned.get(line)! } : [])),
  };
}

/** A batch takes as many steps as its longest line, so lines of like length go together. */
function batchesByLength(lines: ReadLine[], size: number): ReadLine[][] {
  const sorted = lines.toSorted((a, b) => b.input.text.length - a.input.text.length);
  return Array.from({ length: Math.ceil(sorted.length / size) }, () => sorted.splice(0, size));
}

/** An answer for every prefix of the line, from one stream. */
async function* answerPrefixes(
  model: LoadedModel,
  { line, input }: ReadLine,
  options: PredictOptions,
): AsyncGenerator<Answer> {
  options.signal?.throwIfAborted();
  const stream = model.stream();
  const answered = (result: Result) => ({ line, result });
  try {
    const { length } = input.text;
    if (length > MAX_INCREMENTAL_CHARACTERS) {
      throw new InputError(
        `The line has ${length} characters; with --incremental, the limit is ${MAX_INCREMENTAL_CHARACTERS}. Give each sentence a line.`,
      );
    }
    for (const text of model.prefixes?.(input.text) ?? wordPrefixes(input.text)) {
      if (text === input.text) break;
      yield answered(await stream.update({ ...input, text, complete: false }, options));
    }
    yield answered(await stream.update(input, options));
  } catch (error) {
    options.signal?.throwIfAborted();
    yield { line, ...refusal(error) };
  } finally {
    stream.dispose();
  }
}

function* wordPrefixes(text: string): Generator<string> {
  for (const word of text.matchAll(/\S+/g)) yield text.slice(0, word.index + word[0].length);
}
