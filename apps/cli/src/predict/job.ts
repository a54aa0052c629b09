// A run of `predict`: windows go from the reader to whatever answers them, and their results to the output in order.

import { ForewordError } from '@foreword/core';
import { EXIT } from '../exit.ts';
import { sayWhenKilled } from '../interrupt.ts';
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
/** Nor does a pipe, before it has given this many lines. */
const JOB_LINES = 100;
const HOW_TO_RESUME = 'The results so far are kept. Run the same command with --resume to go on.';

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
    const answered = reported(answer(reader.windows({ live: true }), crypto.randomUUID()), reader);
    return output === undefined ? printResults(answered) : saveChunks(textsOf(answered), output);
  }

  const windows = reader.windows({ live: false });
  const file = await ResumableFile.open(output, { job, shard }, resume, windows);
  const staySilent = sayWhenKilled(HOW_TO_RESUME);
  try {
    if (file.earlier.failed > 0) process.exitCode = EXIT.someLinesFailed;
    for await (const [window, answered] of reported(answer(windows, file.header.run), reader, file.earlier)) {
      await file.write(window, answered);
    }
    await file.finish(reader.digest);
  } finally {
    staySilent();
    if (await file.close()) say(HOW_TO_RESUME);
  }
}

async function* textsOf(answered: Answered, onTaken: (line: number) => void = () => {}): AsyncGenerator<string> {
  for await (const [window, { records }] of answered) {
    yield records.join('');
    onTaken(window.at(-1)!.line);
  }
}

async function printResults(answered: Answered): Promise<void> {
  let lastLine = 0;
  try {
    await printChunks(
      textsOf(answered, (line) => {
        lastLine = line;
      }),
    );
  } catch (error) {
    if (lastLine > 0)
      say(`The results are whole up to line ${lastLine}. Only a run with --output FILE can be resumed.`);
    throw error;
  }
}

/** Tells of failed lines and warnings, and of progress once a window is written. */
async function* reported(answered: Answered, reader: InputReader, earlier = { lines: 0, warned: 0 }): Answered {
  const start = performance.now();
  let { lines: done, warned } = earlier;
  for await (const [window, results] of answered) {
    for (const { line, error } of results.failures) {
      say(`error: line ${line}: ${error}`);
      process.exitCode = EXIT.someLinesFailed;
    }
    for (const { line, message } of results.warnings)
      say(`warning: line ${line}: ${message.replace(/\p{Cc}/gu, '\ufffd')}`);
    warned += results.warnings.length;
    yield [window, results];
    done += window.length;
    const elapsed = performance.now() - start;
    const [total, rate] = [reader.expectedLines, (1000 * (done - earlier.lines)) / elapsed];
    // A pipe that is short, or gives a line now and then, is no job, however long the model took to start.
    const isUnderWay = total === undefined ? done >= JOB_LINES && window.length > 1 : done < total;
    if (elapsed < QUIET_MS || !isUnderWay) continue;
    const secondsLeft = total && (total - done) / rate;
    showProgress({ stage: 'Lines', done, total, secondsLeft, metrics: { 'lines/s': Math.round(rate) } });
  }
  if (warned > 0) say(`${warned} of ${done} lines ${warned === 1 ? 'has a warning' : 'have warnings'}.`);
}
