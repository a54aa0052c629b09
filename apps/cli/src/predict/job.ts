// A run of `predict`: windows go from the reader to whatever answers them, and their results to the output in order.

import { ForewordError } from '@foreword/core';
import { EXIT } from '../exit.ts';
import { isStorable, printChunks, saveChunks } from '../output.ts';
import { say, showProgress } from '../progress.ts';
import type { AnsweredWindow } from './answers.ts';
import { type InputLine, type InputOptions, InputReader } from './inputs.ts';
import type { Header } from './journal.ts';
import { ResumableFile } from './resumable-file.ts';

export type Answered = AsyncIterable<[InputLine[], AnsweredWindow]>;

/** The GPU here, or a queue's workers. `run` stays the same when a run is resumed. */
export type Answerer = (windows: AsyncIterator<InputLine[]>, run: string) => Answered;

export interface JobOptions extends InputOptions {
  output?: string;
  resume?: boolean;
}

/** A run shorter than this shows no progress. */
const QUIET_MS = 3000;

export async function runJob(
  paths: string[],
  job: Header['job'],
  options: JobOptions,
  answer: Answerer,
): Promise<void> {
  const { output, resume = false, shard } = options;
  const reader = new InputReader(paths, options);
  if (output === undefined || !isStorable(output)) {
    if (resume) throw new ForewordError('--resume needs --output, and that must be a plain file.');
    const texts = textsOf(reported(answer(reader.windows({ live: true }), crypto.randomUUID()), reader, 0));
    return output === undefined ? printChunks(texts) : saveChunks(texts, output);
  }

  const windows = reader.windows({ live: false });
  const file = await ResumableFile.open(output, { job, shard }, resume, windows);
  try {
    if (file.earlier.failed > 0) process.exitCode = EXIT.someLinesFailed;
    for await (const [window, answered] of reported(answer(windows, file.header.run), reader, file.earlier.lines)) {
      await file.write(window, answered);
    }
    await file.finish(reader.digest);
  } finally {
    if (await file.close()) say('The results so far are kept. Run the same command with --resume to go on.');
  }
}

async function* textsOf(answered: Answered): AsyncGenerator<string> {
  for await (const [, { records }] of answered) yield records.join('');
}

/** Tells of failed lines, and of progress once a window is written. */
async function* reported(answered: Answered, reader: InputReader, doneBefore: number): Answered {
  const start = performance.now();
  let done = doneBefore;
  for await (const [window, results] of answered) {
    for (const { line, error } of results.failures) {
      say(`error: line ${line}: ${error}`);
      process.exitCode = EXIT.someLinesFailed;
    }
    yield [window, results];
    done += window.length;
    const elapsed = performance.now() - start;
    const [total, rate] = [reader.expectedLines, (1000 * (done - doneBefore)) / elapsed];
    // A pipe that gives a line now and then is someone typing, and no job.
    if (elapsed < QUIET_MS || (total === undefined && window.length === 1)) continue;
    const secondsLeft = total && (total - done) / rate;
    showProgress({ stage: 'Lines', done, total, secondsLeft, metrics: { 'lines/s': Math.round(rate) } });
  }
}
