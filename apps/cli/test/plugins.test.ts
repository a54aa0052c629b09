// --plugin, --config and `new-plugin`. scripts/test/tarballs.oracles.test.ts installs and runs a new plugin.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findPluginModule } from '../src/plugins/find.ts';
import { folder, foreword, read, save } from './command.ts';
import { serve } from './server.ts';

const pluginSource = (apiVersion) => `import { definePlugin, InputError } from '@foreword/core';
const update = async ({ text }) => {
  if (text === 'no') throw new InputError('Not that.');
  return { text, candidates: [{ text: text + ' indeed, quoth the echo', score: 0 }] };
};
export default definePlugin({
  name: 'echo', apiVersion: ${apiVersion}, description: 'Echoes',
  train: async () => ({
    info: { plugin: 'echo', architecture: 'echo.v1', settings: {}, languages: ['en'], storage: 'f32' },
    weights: new Map(), files: new Map(),
  }),
  load: async () => ({ defaultTop: 1, predict: (inputs) => Promise.all(inputs.map(update)), dispose() {}, stream() {} }),
});`;

beforeAll(async () => {
  // The package comes with a copy of core that must not be used.
  mkdirSync(join(folder, 'node_modules/echo/node_modules/@foreword/core'), { recursive: true });
  save('node_modules/echo/node_modules/@foreword/core/index.js', 'throw new Error("The wrong core")');
  save('node_modules/echo/package.json', '{"name": "echo", "type": "module", "exports": {"import": "./main.js"}}');
  save('node_modules/echo/main.js', pluginSource(1));
  save('words.txt', 'yes\nno\n');
  expect(await foreword('--plugin echo train echo --language en --train words.txt --out model')).toMatchObject({
    code: 0,
  });
});

test("a plugin in a config file shares the host's core", async () => {
  mkdirSync(join(folder, 'settings'));
  save('settings/all.json', '{"plugins": ["../node_modules/echo"], "seed": 3}');
  const { stdout, stderr } = await foreword('predict model words.txt --config=settings/all.json');
  expect(stdout).toBe('yes indeed, quoth the echo\n\n');
  expect(stderr).toContain('line 2: Not that.');
});

test('a file, a folder and a package name all lead to the module', () => {
  for (const specifier of ['echo', './node_modules/echo', 'node_modules/echo/main.js']) {
    expect(findPluginModule({ specifier, from: folder }, 'node').pathname).toMatch(/\/echo\/main\.js$/);
  }
  expect(() => findPluginModule({ specifier: 'absent', from: folder }, 'node')).toThrow('installed package');
  save('settings/package.json', '{"name": "unbuilt", "exports": "./dist/index.js"}');
  expect(() => findPluginModule({ specifier: 'settings', from: folder }, 'node')).toThrow('Is it built?');
});

test('serve gives the plugin to the API and to the web app', async () => {
  const { call, child, finished, output } = await serve('model --plugin echo');
  expect((await call('/v1/models/model/predict', { inputs: ['a'] })).text).toContain('a indeed');
  expect(output.stderr).not.toContain('goes without');
  const scripts = (await call('/service-worker.js')).text.match(/assets\/[\w.-]+\.js/g);
  const bundled = await Promise.all(scripts.map(async (path) => (await call(`/${path}`)).text));
  expect(bundled.some((code) => code.includes('quoth the echo'))).toBe(true);
  child.kill();
  await finished;
});

test.each([
  [pluginSource(2), /written for plugin API 2, but this version of Foreword has API 1/],
  ['export const plugin = {};', /is not a plugin: it must export default/],
])('a module that cannot serve gets a clear message (%#)', async (source, message) => {
  const name = `faulty${source.length}.mjs`;
  save(name, source);
  const { code, stderr } = await foreword(`predict model --plugin ${name}`);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('new-plugin names the plugin after its package, and never writes over files', async () => {
  expect((await foreword('new-plugin @me/foreword-plugin-rhymes')).code).toBe(0);
  expect(read('foreword-plugin-rhymes/src/index.ts')).toContain("name: 'rhymes'");
  const { name, devDependencies } = JSON.parse(read('foreword-plugin-rhymes/package.json'));
  expect([name, devDependencies['@foreword/core']]).toEqual([
    '@me/foreword-plugin-rhymes',
    expect.stringMatching(/^(file:.*core|\^\d.*)$/),
  ]);
  expect(await foreword('new-plugin other --out model')).toMatchObject({
    code: 2,
    stderr: 'error: model is not empty.\n',
  });
});
