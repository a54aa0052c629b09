// Loading models by name, path and URL, and what a plugin is handed.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { conformanceChecks } from '@foreword/core/conformance';
import { diskFolder, saveModel } from '@foreword/core/node';
import { expect, test, vi } from 'vitest';
import { testGpu } from '../../core/test/gpu.ts';
import { createLibrary } from '../src/load.ts';
import { describeModel, evaluate, listModels, load, loadPlugin, pluginNames, runCommand } from '../src/node/index.ts';
import { nodePlatform } from '../src/node/platform.ts';
import { corpus, scratchFolder, toy, toyModel } from './toy-plugin.ts';

const gpu = await testGpu();
const host = { gpu, plugins: [toy] };

async function saved(model = toyModel()) {
  const path = join(scratchFolder(), 'toy 100%');
  await saveModel(path, model);
  return path;
}

test('loads by path, file URL and folder object, with options', async () => {
  const path = await saved();
  for (const source of [path, pathToFileURL(path), pathToFileURL(path).href, diskFolder(path)]) {
    const model = await load(source, { ...host, options: { suffix: '!' } });
    expect(await model.stream().update({ text: 'x' }, { top: 1 })).toEqual({
      text: 'x',
      candidates: [{ text: 'a!', score: Math.log(0.75) }],
    });
    expect(model.hash).toBe((await describeModel(source)).hash);
    model.dispose();
  }
});

test.each(conformanceChecks)('a loaded model conforms: $name', async ({ run }) => {
  const path = await saved();
  await expect(
    run({ gpu, load: () => load(path, host), inputs: [{ text: 'a b' }, { text: 'cd' }] }),
  ).resolves.toBeUndefined();
});

test("destroys its own device, also when the plugin fails, and never the caller's", async () => {
  const path = await saved();
  const device = { upload: () => ({ dispose() {} }), destroy: vi.fn() };
  const library = createLibrary({ ...nodePlatform, openGpu: async () => device });
  (await library.load(path, { plugins: [toy], gpu: device })).dispose();
  expect(device.destroy).toHaveBeenCalledTimes(0);
  (await library.load(path, { plugins: [toy] })).dispose();
  expect(device.destroy).toHaveBeenCalledTimes(1);
  await expect(library.load(path, { plugins: [{ ...toy, load: () => Promise.reject('no') }] })).rejects.toBe('no');
  expect(device.destroy).toHaveBeenCalledTimes(2);
});

test('names the cause of a failure', async () => {
  const path = await saved();
  await expect(load('verb-jp', host)).rejects.toThrow(/neither a folder nor a starter model \(verb-ja/);
  await expect(load(join(path, 'model.json'), host)).rejects.toThrow(/it is a file/);
  await expect(load(path, { gpu })).rejects.toThrow(/no plugin called "toy".*--plugin/);
  await expect(load(path, { gpu, plugins: [{ ...toy, apiVersion: 2 }] })).rejects.toThrow(/written for plugin API 2/);
  await expect(load(path, { ...host, options: { sufix: '' } })).rejects.toThrow(/Unrecognized key: "sufix"/);
  await expect(load(path, { ...host, signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
});

test('a model cannot name code to import', async () => {
  const script = join(scratchFolder(), 'plugin.mjs');
  writeFileSync(script, 'throw new Error("ran")');
  await expect(load(await saved(toyModel(undefined, { plugin: script })), host)).rejects.toThrow(/no plugin called/);
});

test('a plugin reads its assets', async () => {
  const asset = join(scratchFolder(), 'suffix');
  writeFileSync(asset, '語');
  async function loadWithAsset(context) {
    const suffix = new TextDecoder().decode(await context.readAsset(pathToFileURL(asset)));
    return toy.load({ ...context, options: { suffix } });
  }
  const model = await load(await saved(), { gpu, plugins: [{ ...toy, load: loadWithAsset }] });
  expect((await model.predict([{ text: 'x' }]))[0].candidates[0].text).toBe('a語');
  model.dispose();
});

test('a dependency must be a starter that has what is needed of it', async () => {
  const starter = await saved(toyModel({ z: 1 }));
  const library = createLibrary({ ...nodePlatform, locate: (name) => diskFolder(name === 'verb-ja' ? starter : name) });
  const proxy = { ...toy, name: 'proxy', load: (context) => context.loadDependency(context.model.info.settings.name) };
  const described = { ...toy, load: async (context) => ({ ...(await toy.load(context)), traits: { a: 1, b: 'x' } }) };
  async function loadNeeding(name, needs) {
    const path = await saved(
      toyModel(undefined, { plugin: 'proxy', settings: { name }, dependencies: { 'verb-ja': needs } }),
    );
    return library.load(path, { gpu, plugins: [described, proxy] });
  }
  for (const needs of [{}, { b: 'x' }, '0'.repeat(64)]) {
    const model = await loadNeeding('verb-ja', needs);
    expect((await model.predict([{ text: 'x' }]))[0].candidates).toEqual([{ text: 'z', score: 0 }]);
    model.dispose();
  }
  await expect(loadNeeding('verb-ja', { a: 1, b: 'y' })).rejects.toThrow('needs a "verb-ja" with {"b":"y"}');
  await expect(loadNeeding(starter, {})).rejects.toThrow(/not a starter model/);
});

test('evaluates, and runs a command', async () => {
  const path = await saved();
  expect(await evaluate(path, [corpus('ab', 'c')], host)).toEqual({ letters: 3, share: 75 });
  await expect(evaluate(path, [], { gpu, plugins: [{ ...toy, evaluate: undefined }] })).rejects.toThrow(
    /cannot evaluate/,
  );
  const lines = [];
  for await (const line of runCommand({ run: ({ corpora }) => corpora[0] }, [corpus('ab', 'c')], host))
    lines.push(line);
  expect(lines).toEqual(['ab', 'c']);
});

test('lists exactly the models that ship, and each has a built-in plugin', async () => {
  const folder = fileURLToPath(new URL('../models', import.meta.url));
  const shipped = readdirSync(folder).filter((name) => existsSync(join(folder, name, 'model.json')));
  const models = await listModels();
  expect(models.map(({ name }) => name).sort()).toEqual(shipped);
  for (const { plugin } of models) expect(pluginNames).toContain((await loadPlugin(plugin)).name);
});
