// A full disk, a lost device and signals: nothing is lost or corrupt, and the message says how to go on.

import { existsSync, openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { findProgram } from '../../../packages/core/src/node/adapter/places.ts';
import { saveChunks } from '../src/output.ts';
import { folder, foreword, jsonLines, read, save, start, trainToy } from './command.ts';

const LINES = Array.from({ length: 300 }, (_, i) => `${i} the`);
const filesLike = (name) => readdirSync(folder).filter((file) => file.startsWith(name));

beforeAll(async () => {
  await trainToy('pets');
  save('job.txt', LINES.join('\n'));
});

// A limit on a file's size fails as a full disk does: with a short write, and an error at the next one.
describe.skipIf(!findProgram('prlimit'))('a full disk', () => {
  const cramped = (command, stdout = 'pipe') =>
    start(command, ['ignore', stdout, 'pipe'], { TOY_FILE_BYTES: '4096' }).finished;

  test('stops a batch job, which then resumes', async () => {
    const job = 'predict pets job.txt --format jsonl --window 10 --output full.jsonl --resume';
    const { code, stderr } = await cramped(job);
    expect(stderr).toMatch(/with --resume to go on\.\nerror: Cannot write full\.jsonl: file too large/);
    expect(code).toBe(2);
    expect(await foreword(job)).toMatchObject({ code: 0, stderr: expect.stringMatching(/Resuming after [1-9]/) });
    expect(jsonLines(read('full.jsonl')).map(({ text }) => text)).toEqual(LINES);
    expect(filesLike('full.')).toEqual(['full.jsonl']);
  });

  test('is an error when it cuts the last write to stdout', async () => {
    const run = await cramped('predict pets job.txt --format jsonl', openSync(join(folder, 'redirected'), 'w'));
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot write standard output') });
  });

  test('keeps the last whole checkpoint and a readable log', async () => {
    save('many.txt', LINES.map((line) => `${line} ${'x'.repeat(30)}`).join('\n'));
    const job = 'train toy --language en --train many.txt --out cramped --checkpoint-lines 10 --resume';
    const { code, stderr } = await cramped(job);
    expect(stderr).toMatch(/log will have gaps.*with --resume to go on\.\nerror: Cannot write \S+checkpoint/s);
    expect(code).toBe(2);
    expect(readdirSync(join(folder, 'cramped.training'))).toEqual(['log.jsonl', 'unfinished.checkpoint']);

    expect((await foreword(job)).code).toBe(0);
    expect(JSON.parse(read('cramped/model.json')).settings.startedAt).toBeGreaterThan(0);
    expect(JSON.parse(read('cramped/pairs.json'))).toHaveLength(2 * LINES.length);
    expect(jsonLines(read('cramped.training/log.jsonl')).at(-1).event).toBe('saved');
  });
});

test.each(['kept.txt', 'kept.gz'])('a fault in the first of the results leaves %s as it was', async (name) => {
  save(name, 'old');
  const failing = { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('Bad input.')) }) };
  await expect(saveChunks(failing, join(folder, name))).rejects.toThrow('Bad input.');
  expect([filesLike(name), read(name)]).toEqual([[name], 'old']);
});

test('a lost device leaves the results before it, and says how far they go', async () => {
  save('lost.txt', LINES.with(25, 'lose the device').join('\n'));
  const { code, stdout, stderr } = await foreword('predict pets lost.txt --window 10 --top 1');
  expect({ code, stdout }).toEqual({ code: 2, stdout: 'cat 50.0%\n'.repeat(20) });
  expect(stderr).toMatch(/whole up to line 20.*--output.*\nerror: The device was lost/);
});

test("SIGTERM says how to resume, and a killed run's drafts are cleared away", async () => {
  save('held.txt', LINES.with(25, 'wait for term').join('\n'));
  const job = 'predict pets held.txt --window 10 --top 1 --output term.txt --resume';
  const { child, finished } = start(job);
  await expect.poll(() => existsSync(join(folder, 'term.txt')) && read('term.txt'), { timeout: 60_000 }).toBeTruthy();
  child.kill('SIGTERM');
  expect((await finished).stderr).toContain('with --resume to go on');
  expect(child.signalCode).toBe('SIGTERM');

  save('term', '');
  save(`term.txt.progress.${crypto.randomUUID()}.partial`, '');
  expect((await foreword(job)).code).toBe(0);
  expect(read('term.txt').split('\n')).toEqual([...LINES.map(() => 'cat 50.0%').with(25, ''), '']);
  expect(filesLike('term.')).toEqual(['term.txt']);
});
