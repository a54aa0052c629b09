// `foreword predict`, as a user runs it.

import { openSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { folder, foreword, jsonLines, read, save, start, trainToy } from './command.ts';

const TOO_LONG = 'x'.repeat(101);
const CAT = { text: 'cat', score: Math.log(0.5) };

beforeAll(() => trainToy('pets'));

describe('results', () => {
  test('one line for each input, and one line about the adapter', async () => {
    const { code, stdout, stderr } = await foreword('predict pets', 'the\n\n  \nthe cat');
    expect(stdout).toBe('cat 50.0%\tdog 25.0%\tbird 25.0%\n\n\nsat 50.0%\tran 50.0%\n');
    expect(stderr.match(/^Adapter: .+ \((software|hardware)\)$/gm)).toHaveLength(1);
    expect(code).toBe(0);
  });

  test('lines count across files, gzip and stdin, and keep their characters', async () => {
    save('marked.txt', '\ufeffcafe\u0301\r🍙\u2028the\r\n');
    save('packed.gz', gzipSync('\nthe'));
    const { stdout } = await foreword('predict pets marked.txt packed.gz - --format jsonl --top 1', 'the\n');
    expect(stdout).not.toContain('\u2028');
    expect(jsonLines(stdout)).toEqual([
      { line: 1, text: 'cafe\u0301\r🍙\u2028the', candidates: [CAT] },
      { line: 2, text: '', candidates: [] },
      { line: 3, text: 'the', candidates: [CAT] },
      { line: 4, text: 'the', candidates: [CAT] },
    ]);
  });

  test('a bad JSON line fails alone', async () => {
    const lines = ['{"text":"the","prefix":"c"}', 'the', '{"text":5}', '', `{"text":"${TOO_LONG}"}`, '{"text":"a"}'];
    const { code, stdout } = await foreword('predict pets --input-format jsonl --format jsonl', lines.join('\n'));
    expect(jsonLines(stdout)).toEqual([
      { line: 1, text: 'the', candidates: [CAT] },
      { line: 2, error: expect.stringContaining('Not valid JSON') },
      { line: 3, error: expect.stringMatching(/^text: .*expected string/) },
      { line: 4, text: '', candidates: [] },
      { line: 5, error: 'Longer than 100 characters.' },
      { line: 6, text: 'a', candidates: [] },
    ]);
    expect(code).toBe(1);
  });

  test("a failed line keeps its place in a translator's text", async () => {
    const input = Buffer.from(`the\n${TOO_LONG}\n\xff\nthe\n`, 'latin1');
    const { code, stdout, stderr } = await foreword('predict --translator pets', input);
    expect(stdout).toBe('cat\n\n\ncat\n');
    expect(stderr).toMatch(/line 2: Longer than 100.*\n.*line 3: not utf-8/);
    expect(code).toBe(1);
  });

  test('--incremental uses a stream for each line', async () => {
    const input = `the cat \n\n${TOO_LONG}\nthe\n${'a '.repeat(2501)}`;
    const { stdout, stderr } = await foreword('predict pets --incremental --format jsonl --trace', input);
    expect(jsonLines(stdout).map(({ line, text, candidates }) => [line, text, candidates?.[0]?.text])).toEqual([
      [1, 'the', 'cat'],
      [1, 'the cat', 'sat'],
      [1, 'the cat ', 'sat'],
      [2, '', undefined],
      [3, undefined, undefined],
      [4, 'the', 'cat'],
      [5, undefined, undefined],
    ]);
    expect(stderr).toContain('line 5: The line has 5002 characters; with --incremental, the limit is 5000.');
    expect(stderr.match(/stream closed|batch/g)).toEqual(Array(5).fill('stream closed'));
  });

  test("a file goes in batches, here in another encoding and the plugin's own format", async () => {
    save('wide.txt', Buffer.from(`\ufeff${'the\n'.repeat(300)}`, 'utf16le'));
    const { stdout, stderr } = await foreword('predict pets wide.txt --encoding utf-16 --format numbered --trace');
    expect(stdout).toBe(Array.from({ length: 300 }, (_, i) => `${i + 1}=cat\n`).join(''));
    expect(stderr.match(/batch of \d+/g)).toEqual(['batch of 256', 'batch of 44']);
  });
});

test('answers a live pipe line by line, and ends quietly once stdout is closed', async () => {
  const { child, finished, until } = start('predict pets --top 1');
  child.stdin.write('the\n');
  await until('stdout', 'cat 50.0%\n');
  child.stdin.write('cat\n');
  await until('stdout', 'sat 50.0%\n');
  child.stdout.destroy();
  child.stdin.write('the\n');
  const { code, stderr } = await finished;
  expect(stderr).not.toMatch(/error/i);
  expect(code).toBe(0);
});

describe('--output', () => {
  test('replaces a file only when the run is whole', async () => {
    expect((await foreword('predict pets --top 1 --output out.txt', 'the\n')).stdout).toBe('');
    expect(await foreword('predict pets --output out.txt', 'lose the device\n')).toMatchObject({ code: 2 });
    expect(read('out.txt')).toBe('cat 50.0%\n');
    await foreword('predict pets --top 1 --output out.txt', 'cat\n');
    expect(read('out.txt')).toBe('sat 50.0%\n');
  });

  test('never destroys an input', async () => {
    save('precious.txt', 'the\n');
    const path = join(folder, 'precious.txt');
    symlinkSync(path, join(folder, 'link.txt'));
    const runs = await Promise.all([
      foreword('predict pets precious.txt --output link.txt'),
      foreword('predict pets --output pets/pairs.json'),
      start('predict pets --output precious.txt', [openSync(path), 'pipe', 'pipe']).finished,
      start('predict pets precious.txt', ['ignore', openSync(path, 'a'), 'pipe']).finished,
    ]);
    for (const run of runs) expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('also an input') });
    expect(read('precious.txt')).toBe('the\n');
  });
});

test.each([
  ['predict nowhere', /"nowhere" is neither a folder nor a starter/],
  ['predict pets pets.txt absent.txt', /absent\.txt: no such file/],
  ['predict pets pets.txt japanese.txt', /japanese\.txt.*--encoding/],
  ['predict pets --top 0', /--top/],
  ['predict pets --format xml', /text, jsonl, numbered/],
  ['predict pets --encoding klingon', /Unknown encoding/],
  ['predict pets --incrementl', /Did you mean --incremental/],
  ['predict pets --output no/such.txt', /no\/such\.txt/],
])('`%s` cannot start', async (command, message) => {
  save('japanese.txt', Buffer.from('944c82aa0a', 'hex'));
  const { code, stdout, stderr } = await foreword(command, 'the\n');
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('--require-gpu refuses exactly a software adapter', async () => {
  const software = (await foreword('predict pets')).stderr.includes('(software)');
  expect((await foreword('predict pets --require-gpu')).code).toBe(software ? 2 : 0);
});
