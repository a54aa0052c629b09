// `train`, `eval`, `models` and a plugin's own command, as a user runs them.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { folder, foreword, jsonLines, read, save, start, trainToy } from './command.ts';

const TRAIN = 'train toy --language en --train pets.txt';

beforeAll(() => trainToy('pets'));

describe('train', () => {
  test('takes several files, a model to start from, and a config that flags override', async () => {
    save('a.txt', 'a fox');
    save('b.gz', gzipSync('an owl'));
    save('config.json', '\ufeff{"mode": "fancy",\r\n"label": "old", "seed": 3, "maxMinutes": 9, "credit": "Us"}');
    const { code, stdout, stderr } = await foreword(
      'train --label 007 toy --language en --train a.txt --train b.gz --dev a.txt b.gz --out tuned --init pets ' +
        '--config config.json --seed 0 --sizes 1,2.5 --no-tidy --licence MIT',
    );
    expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
    expect(stderr).toContain('Counting: 1/2 (50%), 10 min left');
    expect(JSON.parse(read('tuned/model.json'))).toMatchObject({
      licence: 'MIT',
      credit: 'Us',
      settings: { mode: 'fancy', label: '007', seed: 0, maxMinutes: 9, sizes: [1, 2.5], tidy: false, dev: 2 },
    });
    const pairs = [...JSON.parse(read('pets/pairs.json')), ['a', 'fox'], ['an', 'owl']];
    expect(JSON.parse(read('tuned/pairs.json'))).toEqual(pairs);
    expect(jsonLines(read('tuned.training/log.jsonl')).map(({ event }) => event)).toEqual(['run', 'saved']);
  });

  test('Ctrl-C, then --resume, gives the model of an unbroken run', async () => {
    const { child, finished, until } = start(`${TRAIN} --out broken --line-pause 600000`);
    await until('stderr', 'Counting');
    child.kill('SIGINT');
    expect(await finished).toMatchObject({ code: 130, stderr: expect.stringContaining('--resume') });
    expect(existsSync(join(folder, 'broken'))).toBe(false);
    expect((await foreword(`${TRAIN} --out broken --resume`)).code).toBe(0);
    expect(JSON.parse(read('broken/model.json')).settings.startedAt).toBe(1);
    expect(read('broken/pairs.json')).toBe(read('pets/pairs.json'));
  });

  test.each([
    [`${TRAIN} - --out x`, /save standard input as a file/],
    [`${TRAIN} --dev absent.txt --out x`, /absent\.txt/],
    [`${TRAIN} --out x --line-pause soon`, /linePause/],
    [`${TRAIN} --out x --config pets.txt`, /pets\.txt is not a JSON object/],
    [`${TRAIN} --out x --config misspelt.json`, /"moed"/],
    ['train nonesuch', /no plugin called "nonesuch"/],
  ])('`%s` cannot start', async (command, message) => {
    save('misspelt.json', '{"moed": "fancy"}');
    expect(await foreword(command)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(existsSync(join(folder, 'x'))).toBe(false);
  });

  test("--help shows the plugin's options", async () => {
    const { code, stdout } = await foreword('train toy --help');
    expect(stdout).toMatch(/--line-pause <integer>\s+Milliseconds after each line \(default: 0\)/);
    expect(code).toBe(0);
  });
});

test('eval prints a table or one JSON object', async () => {
  save('test.txt', 'the cat ran\nthe fox\n');
  expect((await foreword('eval pets test.txt')).stdout).toBe('accuracy  33.33\ncount     3\n');
  const { stdout } = await foreword('eval --rank 2 pets test.txt --json');
  expect(JSON.parse(stdout)).toEqual({ metrics: { accuracy: 200 / 3, count: 3 } });
});

test('models describes a folder', async () => {
  expect((await foreword('models pets')).stdout).toMatch(/^MODEL .*\npets +toy +en +0\.0 MiB +CC0-1\.0\n$/);
  expect(JSON.parse((await foreword('models pets --json')).stdout)).toMatchObject({ architecture: 'pairs.v1' });
});

test("a plugin's own command is listed and runs", async () => {
  expect((await foreword('--help')).stdout).toMatch(/predict.*train.*eval.*models.*doctor.*words/s);
  expect(await foreword('words --joiner +', 'a b\nc\n')).toMatchObject({ code: 0, stdout: 'a+b\nc\n' });
});
