// Runs the manual's `console` blocks with the built command, and compares what they print.
// With FOREWORD_UPDATE_MANUAL=1 it writes their output into the pages instead.

import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../lib/steps.js';

const TASKS = ['documents', 'suggestions', 'captions', 'verbs', 'cluster', 'training', 'plugin-guide'];
const BLOCK = /(?<=^```console\n)[\s\S]*?(?=^```)/gm;

const read = (page: string) => readFileSync(join(root, page), 'utf8');
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md') && read(page).match(BLOCK),
);
/** A probability's last digit may differ between processors. */
const withoutPercentages = (text: string) => text.replace(/\d+\.\d%/g, '%');

test('every task has commands that are run', () => {
  expect(pages).toEqual(expect.arrayContaining(TASKS.map((task) => `docs/${task}.md`)));
});

test.each(pages)('the commands of %s print what it says', async (page) => {
  const cwd = mkdtempSync(join(tmpdir(), 'foreword-manual-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = { ...process.env, PATH: join(root, 'node_modules/.bin') + delimiter + process.env.PATH };
  const printed: string[] = [];
  for (const block of read(page).match(BLOCK)) {
    let transcript = '';
    for (const [line, command] of block.matchAll(/^\$ (.*)\n/gm)) {
      transcript += line + (await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', command], { cwd, env })).stdout;
    }
    printed.push(`${transcript.trimEnd()}\n`);
  }
  const blocks = printed.values();
  if (process.env.FOREWORD_UPDATE_MANUAL)
    writeFileSync(
      join(root, page),
      read(page).replace(BLOCK, () => blocks.next().value),
    );
  expect(printed.map(withoutPercentages)).toEqual(read(page).match(BLOCK).map(withoutPercentages));
});
