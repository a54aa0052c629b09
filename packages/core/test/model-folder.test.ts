// Model folders on disk and over HTTP: what is saved comes back, and damage is an error.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { asStored, ModelError, packModel, readModel, urlFolder } from '../src/index.ts';
import { diskFolder } from '../src/node/disk-folder.ts';
import { saveModel } from '../src/node/save-model.ts';

vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  return { ...real, rename: vi.fn(real.rename), writeFile: vi.fn(real.writeFile) };
});

const toyModel = (width = 2, vocabulary = 'words.txt') => ({
  info: { plugin: 'toy', architecture: 'toy.v1', settings: { width, unit: '語' }, languages: ['ja'], storage: 'int8' },
  weights: new Map([['table', { shape: [2, 2], data: Float32Array.of(0.1, -0.7, 3, 127) }]]),
  files: new Map([[vocabulary, new TextEncoder().encode('猫\n犬\n')]]),
});

let root: string;
let path: string;
const file = (name) => join(path, name);
const read = (folder = path) => readModel(diskFolder(folder));
const manifest = () => JSON.parse(fs.readFileSync(file('model.json'), 'utf8'));
const editManifest = (change) => fs.writeFileSync(file('model.json'), JSON.stringify({ ...manifest(), ...change }));

beforeEach(async () => {
  root = fs.mkdtempSync(join(tmpdir(), 'foreword-'));
  path = join(root, 'my model #1');
  await saveModel(path, toyModel());
});
afterEach(() => fs.rmSync(root, { recursive: true }));

describe('reading', () => {
  test('gives the model as stored', async () => {
    expect(await read()).toEqual({ ...asStored(toyModel()), hash: manifest().hash });
    expect(manifest().files['words.txt']).toEqual({
      bytes: 8,
      sha256: createHash('sha256').update('猫\n犬\n').digest('hex'),
    });
  });

  test('opens a folder of format 1', async () => {
    const kept = await read(fileURLToPath(new URL('fixtures/model-format-1', import.meta.url)));
    expect(kept).toMatchObject(asStored(toyModel()));
  });

  test('allows model.json to be reformatted and its credit edited', async () => {
    const { hash } = manifest();
    editManifest({ credit: 'Me', settings: { unit: '語', width: 2 } });
    fs.writeFileSync(file('model.json'), `\ufeff${JSON.stringify(manifest(), null, '\t').replaceAll('\n', '\r\n')}`);
    expect(await read()).toMatchObject({ hash, info: { credit: 'Me' } });
  });

  const listing = (name) => ({ files: { ...manifest().files, [name]: manifest().files['words.txt'] } });
  const replace = (make) => () => {
    fs.renameSync(file('words.txt'), join(root, 'words.txt'));
    make(file('words.txt'));
  };
  test.each([
    [/weights.safetensors is cut short: it has 20 of/, () => fs.truncateSync(file('weights.safetensors'), 20)],
    [/words.txt was altered/, () => fs.writeFileSync(file('words.txt'), '犬\n猫\n')],
    [/words.txt is longer than the 8 bytes/, () => fs.appendFileSync(file('words.txt'), '\n')],
    [/it has no words.txt/, () => fs.rmSync(file('words.txt'))],
    [/it has no model.json/, () => fs.rmSync(file('model.json'))],
    [/model.json is not JSON/, () => fs.truncateSync(file('model.json'), 50)],
    [/model.json is longer than/, () => fs.truncateSync(file('model.json'), 2 ** 25)],
    [/model.json was altered/, () => editManifest({ settings: { width: 3, unit: '語' } })],
    [/has format 3.*Update Foreword/, () => editManifest({ format: 3, novelty: true })],
    [/not a Foreword model/, () => editManifest({ format: 'layers-model' })],
    [/Must list weights/, () => editManifest({ files: {} })],
    [/Names may hold only/, () => editManifest(listing('../words.txt'))],
    [/Names may hold only/, () => editManifest(listing('..\\words.txt'))],
    [/Names may hold only/, () => editManifest(listing('%2e%2e'))],
    [/link out of the folder/, replace((at) => fs.symlinkSync('../words.txt', at))],
    [/not a plain file/, replace((at) => fs.mkdirSync(at))],
  ])('fails with %s', async (message, damage) => {
    damage();
    const error = await read().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toMatch(message);
    expect(error.message).toContain(path);
  });

  test('any cut or changed byte is an error, unless the model stays the same', async () => {
    const [whole, expected] = [await packModel(toyModel()), await read()];
    const damage = fc.tuple(fc.constantFrom(...whole.keys()), fc.noBias(fc.nat()), fc.option(fc.nat(255), { freq: 4 }));
    const property = fc.asyncProperty(damage, async ([name, place, byte]) => {
      const [bytes, at] = [whole.get(name), place % whole.get(name).length];
      const files = new Map(whole).set(name, byte === null ? bytes.subarray(0, at) : bytes.with(at, byte));
      await readModel({ name: 'toy', read: async (file) => files.get(file) }).then(
        (model) => expect(model).toEqual(expected),
        (error) => expect(error).toBeInstanceOf(ModelError),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('saving', () => {
  test('fills an empty folder, or makes a deep one', async () => {
    fs.mkdirSync(join(root, 'empty'));
    for (const folder of [join(root, 'empty/'), join(root, 'a/b/c')]) {
      await saveModel(folder, toyModel(5));
      expect((await read(folder)).info.settings.width).toBe(5);
    }
  });

  test("replaces a model through a link, and keeps the user's files and permissions", async () => {
    fs.writeFileSync(file('NOTES.md'), 'mine');
    fs.chmodSync(path, 0o700);
    fs.symlinkSync(path, join(root, 'latest'));
    await saveModel(join(root, 'latest'), toyModel(3, 'verbs.txt'));
    expect((await read()).info.settings.width).toBe(3);
    expect(fs.readdirSync(path)).toEqual(['NOTES.md', 'model.json', 'verbs.txt', 'weights.safetensors']);
    expect(fs.readdirSync(root)).toEqual(['latest', 'my model #1']);
    expect(fs.statSync(path).mode & 0o777).toBe(0o700);
  });

  test("refuses a folder that is no model, a file, and to overwrite the user's file", async () => {
    fs.writeFileSync(file('verbs.txt'), 'mine');
    await expect(saveModel(path, toyModel(3, 'verbs.txt'))).rejects.toThrow(/would overwrite verbs.txt/);
    await expect(saveModel(root, toyModel())).rejects.toThrow(/no valid model/);
    await expect(saveModel(file('verbs.txt'), toyModel())).rejects.toThrow(/it is a file/);
    fs.writeFileSync(file('model.json'), '{"format": "layers-model"}');
    await expect(saveModel(path, toyModel())).rejects.toThrow(/no valid model/);
    expect(fs.readFileSync(file('verbs.txt'), 'utf8')).toBe('mine');
  });

  test.each(['../words.txt', 'model.json', 'weights.safetensors'])('refuses a file called %s', async (name) => {
    await expect(saveModel(join(root, 'new'), toyModel(2, name))).rejects.toThrow(ModelError);
    expect(fs.readdirSync(root)).toEqual(['my model #1']);
  });

  test.each([
    ['writing', writeFile, fs.promises.writeFile],
    ['renaming', rename, fs.promises.rename],
  ])('leaves the old model whole if %s fails half way', async (_, mocked, real) => {
    mocked.mockImplementationOnce(real).mockRejectedValueOnce(new Error('no space left on device'));
    await expect(saveModel(path, toyModel(3))).rejects.toThrow(/Cannot save.*no space left/);
    expect((await read()).info.settings.width).toBe(2);
    expect(fs.readdirSync(root)).toEqual(['my model #1']);
  });
});

describe('over HTTP', () => {
  async function serve() {
    const requests = [];
    const server = createServer((request, response) => {
      requests.push(request.url);
      const served = file(basename(request.url.split('?')[0]));
      if (!fs.existsSync(served)) return response.writeHead(404).end();
      response.writeHead(200, { 'Content-Encoding': 'gzip' }).end(gzipSync(fs.readFileSync(served)));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    return { requests, at: (tail) => urlFolder(new URL(`http://127.0.0.1:${server.address().port}/m/toy${tail}`)) };
  }

  test.each(['', '/', '/model.json'])('reads the folder at toy%s', async (tail) => {
    const { at, requests } = await serve();
    expect(await readModel(at(`${tail}?v=2`))).toEqual(await read());
    expect(requests).toEqual(['model.json', 'words.txt', 'weights.safetensors'].map((name) => `/m/toy/${name}?v=2`));
  });

  test('names a missing or overlong file, but not the query', async () => {
    const { at } = await serve();
    fs.truncateSync(file('words.txt'), 1e6);
    await expect(readModel(at(''))).rejects.toThrow(/words.txt is longer than the 8 bytes/);
    fs.rmSync(file('words.txt'));
    await expect(readModel(at('?key=hidden'))).rejects.toThrow(/^[^?]*words.txt answered with HTTP status 404\.$/);
  });

  test("rejects with the signal's reason", async () => {
    const { at } = await serve();
    await expect(readModel(at(''), AbortSignal.abort('enough'))).rejects.toBe('enough');
  });
});
