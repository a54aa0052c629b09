// Works in empty folders outside the checkout, with none of its tools on PATH, as a new user does.

import { execFile } from 'node:child_process';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { root } from '../lib/steps.js';

export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'foreword-outside-')));
afterAll(() => rmSync(scratch, { recursive: true }));

const PATH = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
const fromTheTestRun = /^(NODE_ENV|NODE_PATH|VITEST.*|INIT_CWD|npm_(?!config_).*|npm_config_local_prefix)$/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !fromTheTestRun.test(name))),
  PATH: PATH.join(delimiter),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
};

/** Gives stdout. A failure carries all the output. */
export async function run(cwd, program, args, stdin = '', variables = {}) {
  const running = promisify(execFile)(program, args, { cwd, env: { ...env, ...variables }, maxBuffer: 2 ** 26 });
  running.child.stdin.on('error', () => {}).end(stdin);
  const { stdout } = await running.catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** Makes a folder that holds these files. */
export function project(name, files = {}) {
  const folder = join(scratch, name);
  for (const [path, text] of Object.entries({ 'package.json': '{"private": true, "type": "module"}', ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export const SENTENCE = '徳川家康は江戸に幕府を';

export const SCRIPT = `import { load, type Result } from 'foreword';
const verbs = await load('verb-ja');
const [result]: Result[] = await verbs.predict([{ text: '${SENTENCE}' }]);
verbs.dispose();
console.log(JSON.stringify({ line: 1, ...result }));
`;

/** Checks the types of main.ts in `folder`, runs it, and gives the JSON that it prints. */
export async function runTyped(folder) {
  const options = ['--strict', '--module', 'nodenext', '--outDir', 'out'];
  await run(folder, join(root, 'node_modules/.bin/tsc'), ['main.ts', ...options]);
  return JSON.parse(await run(folder, 'node', ['out/main.js']));
}

export function megabytesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)));
  return files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / 1e6;
}

/** What the `foreword` at `command` predicts for the sentence. */
export async function predictVerbs(command) {
  return JSON.parse(await run(scratch, command, ['predict', 'verb-ja', '--format', 'jsonl'], SENTENCE));
}
