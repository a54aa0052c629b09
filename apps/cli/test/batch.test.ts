// `predict` as a batch job: windows, --resume, --shard, `merge` and --adapter.

import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { mapAhead } from '../src/predict/ahead.ts';
import { InputReader } from '../src/predict/inputs.ts';
import { mergeShards } from '../src/predict/merge.ts';
import { ResumableFile } from '../src/predict/resumable-file.ts';
import { folder, foreword, jsonLines, read, save, start, trainToy } from './command.ts';

vi.mock('../src/progress.ts');

const at = (name) => join(folder, name);
const linesOf = (count) => Array.from({ length: count }, (_, i) => `${'é '.repeat((i * 7) % 11)}${i} the`);
const eventually = (ask) => expect.poll(ask, { timeout: 60_000 });

beforeAll(() => trainToy('pets'));

test('a window is sorted by length, two batches overlap, and the order is kept', async () => {
  const lines = ['wait for overlap', ...Array.from({ length: 511 }, (_, i) => (i % 2 ? 'a big cat' : 'the'))];
  lines[2] = 'hit a bug';
  save('mixed.txt', lines.join('\n'));
  const { until, finished } = start('predict pets mixed.txt --format jsonl --trace');
  // The second batch starts while the first is still held back.
  await until('stderr', 'batch of 256, 3 to 3 long');
  save('overlap', '');
  const { code, stdout, stderr } = await finished;
  expect(stderr).toContain('batch of 256, 16 to 9 long');
  expect(jsonLines(stdout).map(({ text, error }) => text ?? error)).toEqual(lines.with(2, 'The plugin failed: A bug.'));
  expect(code).toBe(1);
});

test('--resume after a kill gives the bytes and the exit code of an unbroken run', async () => {
  const lines = linesOf(100).with(3, 'x'.repeat(101)).with(55, 'wait for resume');
  save('job.gz', gzipSync(lines.join('\n')));
  const job = 'predict pets job.gz --format jsonl --window 10 --output job.jsonl';
  const { child, finished } = start(job);
  await eventually(() => existsSync(at('job.jsonl.progress')) && jsonLines(read('job.jsonl.progress')).length).toBe(6);
  child.kill('SIGKILL');
  await finished;
  save('resume', '');
  appendFileSync(at('job.jsonl'), '{"line":51,"te');

  expect(await foreword(job)).toMatchObject({ code: 2, stderr: expect.stringContaining('--resume') });
  const resumed = await foreword(`${job} --resume --trace`);
  expect(resumed).toMatchObject({ code: 2, stderr: expect.stringContaining('the options changed') });
  expect(await foreword(`${job} --resume`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Resuming after 50 lines, of which 1 failed'),
  });
  expect(read('job.jsonl')).toBe((await foreword('predict pets job.gz --format jsonl')).stdout);
  expect(existsSync(at('job.jsonl.progress'))).toBe(false);
});

/** What `predict` does with its output, with no model. A line's result has several lines, as in CoNLL-U. */
async function write(output, input, { shard = undefined, resume = false, stopAfter = -1 } = {}) {
  const reader = new InputReader([at(input)], { inputFormat: 'text', window: 3, shard });
  const windows = reader.windows({ live: false });
  const file = await ResumableFile.open(at(output), { job: { model: 'a' }, shard }, resume, windows);
  try {
    for await (const window of windows) {
      if (stopAfter-- === 0) return;
      await file.write(window, {
        records: window.map(({ line, input }) => recordOf(input.text, line)),
        failures: [],
        warnings: [],
      });
    }
    await file.finish(reader.digest);
  } finally {
    await file.close();
  }
}
const recordOf = (text, line) => `${text}\n`.repeat(1 + (line % 3));
const expectedFor = (lines) => lines.map((text, i) => recordOf(text, i + 1)).join('');
const readOutput = (name) => (name.endsWith('.gz') ? String(gunzipSync(readFileSync(at(name)))) : read(name));
async function merged(...names) {
  let text = '';
  for await (const chunk of await mergeShards(names.map(at))) text += chunk;
  return text;
}

test('resuming is right wherever the output and its journal were cut, and an old output stays until the end', async () => {
  save('twenty.txt', linesOf(20).join('\n'));
  const share = fc.nat(10).map((tenths) => tenths / 10);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom('cut', 'cut.gz'), fc.boolean(), share, share, async (name, replacing, ...cuts) => {
      for (const file of readdirSync(folder)) if (file.startsWith('cut')) rmSync(at(file));
      if (replacing) save(name, 'old');
      await write(name, 'twenty.txt', { stopAfter: 5 });
      if (replacing) expect(read(name)).toBe('old');
      for (const [i, file] of [replacing ? `${name}.partial` : name, `${name}.progress`].entries()) {
        truncateSync(at(file), Math.round(statSync(at(file)).size * cuts[i]));
      }
      await write(name, 'twenty.txt', { resume: true });
      expect(readOutput(name)).toBe(expectedFor(linesOf(20)));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('another input is refused and loses nothing, and a run that is taken over stops', async () => {
  save('first.txt', linesOf(20).join('\n'));
  save('second.txt', linesOf(20).with(7, 'changed').join('\n'));
  await write('kept', 'first.txt', { stopAfter: 4 });
  const before = [read('kept'), read('kept.progress')];
  await expect(write('kept', 'second.txt', { resume: true })).rejects.toThrow('the input changed');
  expect([read('kept'), read('kept.progress')]).toEqual(before);

  const older = await ResumableFile.open(at('shared'), { job: {} }, false, undefined);
  await write('shared', 'first.txt');
  await expect(older.write([], { records: ['stale\n'], failures: [], warnings: [] })).rejects.toThrow('taken over');
  await older.close();
  expect(read('shared')).toBe(expectedFor(linesOf(20)));
});

test.each([
  ['text', (path) => writeFileSync(path, '{"run": "mine"}\n')],
  ['empty files', (path) => writeFileSync(path, '')],
  ['bytes', (path) => writeFileSync(path, Buffer.from([0xff, 0, 0xfe]))],
  ['folders', (path) => mkdirSync(path)],
  ['links', (path) => symlinkSync('nowhere', path)],
])("the user's own %s beside the output are left alone, through a stop, a resume and a merge", async (kind, make) => {
  save('twenty.txt', linesOf(20).join('\n'));
  mkdirSync(at(kind));
  const output = `${kind}/o.txt`;
  const own = ['partial', 'progress', 'shard'].map((ending) => at(`${output}.${ending}`));
  for (const path of own) make(path);
  const stateOf = () => own.map((path) => lstatSync(path)).map(({ ino, size, ctimeMs }) => [ino, size, ctimeMs]);
  const before = stateOf();
  for (const shard of [undefined, { index: 0, count: 1 }, undefined]) {
    await write(output, 'twenty.txt', { shard, stopAfter: 2 });
    await write(output, 'twenty.txt', { shard, resume: true });
    expect(shard ? await merged(output) : read(output)).toBe(expectedFor(linesOf(20)));
  }
  expect(stateOf()).toEqual(before);
  expect(readdirSync(at(kind))).toHaveLength(4);
});

test('a run in which nothing succeeded replaces nothing, and one with a single success does', async () => {
  const job = 'predict pets --input-format jsonl --output good.txt --top 1 --window 2';
  save('good.txt', 'good results\n');
  expect(await foreword(job, 'the\n\nthe cat\n')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('left as it was'),
  });
  expect(read('good.txt')).toBe('good results\n');
  expect(readdirSync(folder).filter((name) => name.startsWith('good.txt'))).toEqual(['good.txt']);
  expect((await foreword(job, 'the\n\n{"text": "the"}\n')).code).toBe(1);
  expect(read('good.txt')).toMatch(/^\n\ncat/);
});

test('shards of any format merge into the whole, in whatever order they are named', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(25),
      fc.integer({ min: 1, max: 5 }),
      fc.constantFrom('', '.gz'),
      async (length, count, end) => {
        save('whole.txt', linesOf(length).join('\n'));
        const names = Array.from({ length: count }, (_, index) => `part${index}${end}`);
        for (const [index, name] of names.entries()) await write(name, 'whole.txt', { shard: { index, count } });
        expect(await merged(...names.reverse(), `${names[0]}.shard`)).toBe(expectedFor(linesOf(length)));
      },
    ),
    { seed: 2, numRuns: 20 },
  );
});

test('merge refuses shards that are missing, doubled, foreign, unfinished or changed', async () => {
  save('ours.txt', linesOf(20).join('\n'));
  save('theirs.txt', linesOf(20).with(0, 'other').join('\n'));
  const second = { shard: { index: 1, count: 2 } };
  await write('s0', 'ours.txt', { shard: { index: 0, count: 2 } });
  await write('s1', 'ours.txt', second);
  await write('foreign', 'theirs.txt', second);
  await write('unfinished', 'ours.txt', { ...second, stopAfter: 1 });
  await expect(merged('s0')).rejects.toThrow('Shard 1/2 is missing');
  await expect(merged('s0', 's1', 's1')).rejects.toThrow('Shard 1/2 is given twice');
  await expect(merged('s0', 'foreign')).rejects.toThrow('differ in their input');
  await expect(merged('s0', 'unfinished')).rejects.toThrow('--resume');
  truncateSync(at('s1'), 10);
  await expect(merged('s0', 's1')).rejects.toThrow('has changed');
});

test("--shard keeps the input's line numbers, and JSON Lines from stdout merges by them", async () => {
  const input = 'the cat\nthe\n\nthe dog\ncat\n';
  const job = 'predict pets --format jsonl --incremental';
  for (const index of [0, 1]) save(`${index}.jsonl`, (await foreword(`${job} --shard ${index}/2`, input)).stdout);
  expect(jsonLines(read('1.jsonl')).map(({ line }) => line)).toEqual([2, 4, 4]);
  expect((await foreword('merge 1.jsonl 0.jsonl --output all.jsonl.gz')).code).toBe(0);
  expect(
    jsonLines(readOutput('all.jsonl.gz'))
      .map(({ line, text }) => `${line}${text}`)
      .join(),
  ).toBe('1the,1the cat,2the,3,4the,4the dog,5cat');
  await expect(merged('0.jsonl')).rejects.toThrow('Line 2 is in none');
  await expect(merged('0.jsonl', '1.jsonl', '0.jsonl')).rejects.toThrow('Line 1 is there twice');
});

test('reading stays a bounded way ahead of writing, and knows the total before the end', async () => {
  save('long.txt', 'the cat\n'.repeat(100_000));
  const reader = new InputReader([at('long.txt')], { inputFormat: 'text', window: 1000 });
  let [started, written] = [0, 0];
  for await (const index of mapAhead(reader.windows({ live: false }), 2, async () => started++)) {
    await new Promise(setImmediate);
    expect([index, reader.expectedLines]).toEqual([written++, expect.closeTo(100_000, -2)]);
    expect(started).toBeLessThanOrEqual(written + 2);
  }
  expect(written).toBe(100);
});

test('--adapter takes a part of a name in any case, with a number or without, and lists the names', async () => {
  const { code, stderr } = await foreword('predict pets --adapter nonesuch');
  expect(code).toBe(2);
  const [name] = /The adapters are: (.*)\./.exec(stderr)[1].split('; ');
  const word = /[a-z]+/i.exec(name)[0].toUpperCase();
  expect((await foreword(`predict pets --adapter ${word}`)).stderr).toMatch(new RegExp(`Adapter: .*${word}`, 'i'));
  expect((await foreword(`predict pets --adapter ${word}:99`)).code).toBe(2);
  if (process.platform !== 'linux') return;
  expect((await foreword(`predict pets --adapter ${word}:0`)).stderr).toMatch(/^Adapter: |cannot single out/m);
});
