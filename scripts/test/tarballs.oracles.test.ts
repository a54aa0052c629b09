// The packed packages, as a user gets them: the command, the library in Node and in Vite, and the plugin kit.

import { spawn } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { differencesBetween } from '../../packages/core/src/conformance/compare.ts';
import { cacheFolder, entriesOf } from '../../packages/core/src/node/adapter/places.ts';
import { findBrowser } from '../lib/browser.ts';
import { packAll } from '../lib/pack.js';
import { packageFolders } from '../lib/prepare.js';
import { root } from '../lib/steps.js';
import { megabytesIn, predictVerbs, project, run, runTyped, SCRIPT, SENTENCE, scratch } from './outside.ts';

const app = project('app', {
  'main.ts': SCRIPT,
  'index.html': '<!doctype html><script type="module" src="./main.ts"></script>',
  'words.html': `<!doctype html><script type="module">
import { describeModel } from 'foreword';
import { loadJapaneseTokenizer } from '@foreword/text';
await describeModel('verb-ja');
console.log(JSON.stringify({ words: (await loadJapaneseTokenizer())('猫が鳴く').map(({ text }) => text) }));
</script>`,
  'japanese.config.js': "import dictionary from 'foreword/vite';\nexport default { plugins: [dictionary()] };\n",
});
const foreword = join(app, 'node_modules/.bin/foreword');
const quietly = {
  root: app,
  logLevel: 'error',
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1', port: 0 },
};

let [tarballs, expected, browser] = [];
beforeAll(async () => {
  tarballs = packAll(join(scratch, 'tarballs'));
  await run(app, 'npm', ['install', ...tarballs]);
  expected = await predictVerbs(join(root, 'node_modules/.bin/foreword'));
  browser = await chromium.launch({ executablePath: findBrowser(), args: ['--enable-unsafe-webgpu'] });
}, 900_000);
afterAll(() => browser?.close());

test('every package is packed, and is clean under publint', async () => {
  expect(tarballs).toHaveLength(packageFolders().length);
  for (const path of tarballs) {
    const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(path)).buffer } });
    expect(messages.map((message) => `${pkg.name}: ${formatMessage(message, pkg)}`)).toEqual([]);
  }
});

test('the command predicts, and none of Foreword came from a registry', async () => {
  expect(await predictVerbs(foreword)).toEqual(expected);
  const { packages } = JSON.parse(readFileSync(join(app, 'package-lock.json'), 'utf8'));
  const ours = Object.entries(packages).filter(([path]) => /node_modules\/(foreword|@foreword\/[\w-]+)$/.test(path));
  expect(ours.map(([, { resolved }]) => resolved)).toEqual(tarballs.map(() => expect.stringMatching(/^file:/)));
});

test('the library has types and runs in Node', async () => {
  expect(await runTyped(app)).toEqual(expected);
});

test('it is about as large as the docs say, and has nothing that only a GPU needs', () => {
  expect(megabytesIn(join(app, 'node_modules'))).toBeLessThan(150);
  expect(['webgpu', 'koffi'].filter((name) => existsSync(join(app, 'node_modules', name)))).toEqual([]);
});

test('WebGPU names the one step that it needs, and works after it', async () => {
  // A cache of its own, with the software adapter of the usual one.
  const cache = project('cache');
  for (const path of entriesOf(cacheFolder()).filter((path) => !basename(path).startsWith('dawn-'))) {
    symlinkSync(path, join(cache, basename(path)));
  }
  const command = (words) => run(app, foreword, words.split(' '), SENTENCE, { FOREWORD_CACHE: cache });
  const predict = 'predict verb-ja --format jsonl --backend webgpu';
  await expect(command(predict)).rejects.toThrow('`foreword doctor --fix` installs it');
  await command('doctor --fix --backend webgpu');
  expect(differencesBetween(JSON.parse(await command(predict)), expected)).toEqual([]);
});

test('the server detects languages and gives metrics, with the libraries that are built in', async () => {
  const server = spawn(foreword, ['serve', '--port', '0']);
  onTestFinished(() => void server.kill());
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  await expect.poll(() => log, { timeout: 60_000 }).toContain('Listening on');
  const url = /Listening on (\S+)/.exec(log)[1];
  const detected = await fetch(`${url}/detect?q=Nous marchons sous la pluie`, { method: 'POST' });
  expect(await detected.json()).toMatchObject([{ language: 'fr' }]);
  expect(await (await fetch(`${url}/metrics`)).text()).toMatch(/route="\/detect",status="200"/);
});

/** The first JSON object that the page logs. */
async function loggedBy(url) {
  const page = await browser.newPage();
  const logged = new Promise((resolve, reject) => {
    page
      .on('pageerror', reject)
      .on('console', (line) => line.text().startsWith('{') && resolve(JSON.parse(line.text())));
  });
  await page.goto(url);
  return logged.finally(() => page.close());
}

async function loggedInDev(config, page) {
  const server = await (await createServer({ ...quietly, ...config })).listen();
  return loggedBy(server.resolvedUrls.local[0] + page).finally(() => server.close());
}

async function loggedInBuild(config, page) {
  const underPath = { ...quietly, ...config, base: '/sub/', build: { rolldownOptions: { input: join(app, page) } } };
  await build(underPath);
  const server = await preview(underPath);
  return loggedBy(server.resolvedUrls.local[0] + page).finally(() => server.close());
}

test.each([loggedInDev, loggedInBuild])(
  'the library runs in Vite, and its plugin brings the dictionary (%#)',
  async (logged) => {
    expect(differencesBetween(await logged({}, 'index.html'), expected)).toEqual([]);
    expect(await logged({ configFile: join(app, 'japanese.config.js') }, 'words.html')).toEqual({
      words: ['猫', 'が', '鳴く'],
    });
  },
);

test('a new plugin passes its test, and does all that its README says', async () => {
  await run(scratch, foreword, ['new-plugin', 'rhymes']);
  const folder = join(scratch, 'rhymes');
  await run(folder, 'npm', ['install']);
  expect(await run(folder, 'npm', ['test'])).toMatch(/11 passed/);
  const own = join(folder, 'node_modules/.bin/foreword');
  const inFolder = (command, stdin?) => run(folder, own, `${command} --plugin .`.split(' '), stdin);
  await inFolder('train rhymes --language en --train sample.txt --out model');
  expect(await inFolder('predict model --top 1', 'the ca')).toBe('cat 50.0%\n');
  expect(JSON.parse(await inFolder('eval model sample.txt --json')).metrics.words).toBe(17);
  await inFolder('build-site model --out site');
  expect(JSON.parse(readFileSync(join(folder, 'site/models/index.json'), 'utf8')).at(-1).plugin).toBe('rhymes');

  // Its own users install it as a package, and may name it in a config file.
  await run(folder, 'npm', ['pack', '--ignore-scripts']);
  await run(app, 'npm', ['install', join(folder, 'rhymes-0.1.0.tgz')]);
  writeFileSync(join(app, 'foreword.json'), '{"plugins": ["rhymes"]}');
  const predict = ['predict', 'model', '--top', '1', '--config', join(app, 'foreword.json')];
  expect(await run(folder, foreword, predict, 'a d')).toBe('dog 50.0%\n');
});
