// Runs the command from its sources as a child process, in a scratch folder.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';

const NODE_ARGUMENTS = [
  '--conditions=foreword-source',
  `--import=${pathToFileURL(createRequire(import.meta.url).resolve('tsx'))}`,
  fileURLToPath(new URL('toy-cli.ts', import.meta.url)),
];

export const folder = mkdtempSync(join(tmpdir(), 'foreword-cli-'));
const children = [];
afterAll(() => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(folder, { recursive: true });
});

export const save = (name, content) => writeFileSync(join(folder, name), content);
export const read = (name) => readFileSync(join(folder, name), 'utf8');
export const jsonLines = (text) => text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));

/** `command` is split at spaces. */
export function start(command, stdio = 'pipe', variables = {}) {
  const child = spawn(process.execPath, [...NODE_ARGUMENTS, ...command.split(' ').filter(Boolean)], {
    cwd: folder,
    stdio,
    env: { ...process.env, ...variables },
  });
  children.push(child);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin?.on('error', () => {});
  const finished = once(child, 'close').then(([code]) => ({ code, ...output }));
  /** Waits for text on a stream, or for the end of the process. */
  async function until(name, text) {
    while (!output[name].includes(text)) {
      const ended = await Promise.race([once(child[name], 'data').then(() => undefined), finished]);
      if (ended) throw new Error(`No "${text}" in ${JSON.stringify(ended)}`);
    }
  }
  return { child, finished, until, output };
}

export function foreword(command, stdin = '') {
  const { child, finished } = start(command);
  child.stdin.end(stdin);
  return finished;
}

/** After "the" come cat (2), dog and bird; after "cat", sat and ran. */
export async function trainToy(out, language = 'en') {
  save('pets.txt', 'the cat sat\nthe cat ran\nthe dog\nthe bird\n');
  const { code, stderr } = await foreword(
    `train toy --language ${language} --train pets.txt --out ${out} --licence CC0-1.0`,
  );
  if (code !== 0) throw new Error(stderr);
}
