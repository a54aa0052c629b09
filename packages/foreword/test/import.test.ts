import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { definePlugin, encodeWeights, readModel, readPretrainedWeights } from '@foreword/core';
import { diskFolder } from '@foreword/core/node';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { importModel } from '../src/node/index.ts';

const COMMIT = 'a'.repeat(40);
/** From `git hash-object`. */
const CONFIG_HASH = 'e09e0a23a840ddd56a8a4931eebe888ac04f47c7';
const FILES = {
  'config.json': Buffer.from('{"model_type": "toy"}'),
  'model.safetensors': Buffer.from(
    encodeWeights(new Map([['w', { shape: [1, 2], data: Float32Array.of(1, 0.1) }]]), 'f32'),
  ),
  'tf_model.h5': Buffer.from('not needed'),
};

const plugin = definePlugin({
  name: 'toy',
  apiVersion: 1,
  description: 'Keeps the weights as they are',
  load: () => Promise.reject(new Error('not used')),
  importers: {
    toy: {
      options: z.object({ language: z.string().default('en') }),
      async run({ pretrained, options }) {
        const tensors = [...(await readPretrainedWeights(pretrained))];
        return {
          info: { plugin: 'toy', architecture: 'toy.v1', settings: {}, languages: [options.language], storage: 'f32' },
          weights: new Map(tensors.map(([name, { shape, values }]) => [name, { shape, data: values() }])),
          files: new Map(),
        };
      },
    },
  },
});

let hub: {
  status?: number;
  alter?(bytes: Buffer): Buffer;
  /** Answers in the hub's place, if it returns anything. */
  intercept?(request, response, bytes?: Buffer): unknown;
  downloads: string[];
  tokens: Set<unknown>;
};
const server = createServer((request, response) => {
  const { pathname } = new URL(request.url, 'http://localhost');
  const name = pathname.replace(`/someone/toy/resolve/${COMMIT}/`, '');
  const bytes = FILES[name];
  hub.tokens.add(request.headers.authorization);
  if (hub.intercept?.(request, response, bytes)) return;
  if (hub.status) return response.writeHead(hub.status).end();
  if (pathname === '/api/models/someone/toy/revision/main') {
    return response.end(JSON.stringify({ sha: COMMIT, cardData: { license: 'cc-by-4.0' } }));
  }
  if (pathname === `/api/models/someone/toy/tree/${COMMIT}`) {
    const lfs = { oid: createHash('sha256').update(FILES['model.safetensors']).digest('hex') };
    const entries = Object.entries(FILES).map(([path, { length }]) => ({
      type: 'file',
      path,
      size: length,
      oid: CONFIG_HASH,
    }));
    return response.end(
      JSON.stringify(entries.map((entry) => (entry.path === 'config.json' ? entry : { ...entry, lfs }))),
    );
  }
  if (!bytes) return response.writeHead(404).end();
  hub.downloads.push(name);
  response.end(hub.alter?.(bytes) ?? bytes);
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const scratch = mkdtempSync(join(tmpdir(), 'foreword-import-'));
const [out, cache, folder] = ['out', 'cache', 'checkpoint'].map((name) => join(scratch, name));
const run = (source, options = {}) => importModel(source, { out, plugins: [plugin], ...options });
const storedValues = async () => [...(await readModel(diskFolder(out))).weights.get('w').data];

beforeEach(() => {
  hub = { downloads: [], tokens: new Set() };
  rmSync(scratch, { recursive: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(folder, name), bytes);
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(server.address() as any).port}/`);
  vi.stubEnv('FOREWORD_CACHE', cache);
  vi.stubEnv('HF_TOKEN', '');
  vi.stubEnv('HF_HUB_OFFLINE', '');
  for (const name of ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy']) {
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, undefined);
  }
});
afterAll(() => {
  server.close();
  rmSync(scratch, { recursive: true });
});

test('imports a folder in the storage asked for, without the hub', async () => {
  expect(await run(folder, { storage: 'f16', options: { language: 'fr' } })).toMatchObject({ languages: ['fr'] });
  expect(await storedValues()).toEqual([1, 0.0999755859375]);
  expect(hub.tokens.size).toBe(0);
});

test("shows the licence on a folder's model card", async () => {
  const log = vi.fn();
  writeFileSync(
    join(folder, 'README.md'),
    '\ufeff---\r\ntags:\r\n- toy\r\nlicense: "cc-by-nc-4.0"\r\n---\r\nlicense: mit\r\n',
  );
  expect(await run(folder, { log })).toMatchObject({ licence: 'cc-by-nc-4.0' });
  expect(log.mock.calls[0][0].message).toBe('Licence: cc-by-nc-4.0, for non-commercial use only.');
});

test('downloads only what is read, once, with progress, licence and credit', async () => {
  const progress = vi.fn();
  vi.stubEnv('HF_TOKEN', 'hf_example');
  expect(await run('someone/toy', { progress })).toMatchObject({
    licence: 'cc-by-4.0',
    credit: expect.stringContaining(COMMIT),
  });
  await run('someone/toy');
  expect(hub.downloads).toEqual(['config.json', 'model.safetensors']);
  expect([...hub.tokens]).toEqual(['Bearer hf_example']);
  expect(progress).toHaveBeenCalledWith(
    expect.objectContaining({ stage: 'Downloading model.safetensors (MB)', done: 1, total: 1 }),
  );
  expect(await storedValues()).toEqual([1, Math.fround(0.1)]);
});

test('uses the cache when the hub is down or switched off', async () => {
  await run('someone/toy');
  hub.status = 503;
  expect(await run('someone/toy')).toMatchObject({ licence: 'cc-by-4.0' });
  await expect(run('someone/other')).rejects.toThrow('HTTP status 503. Try later.');
  hub.tokens.clear();
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await run('someone/toy');
  await expect(run('someone/other')).rejects.toThrow('not in the cache');
  expect(hub.tokens.size).toBe(0);
});

test.each([(bytes) => bytes.subarray(1), (bytes) => Buffer.from(bytes).reverse()])(
  'keeps no damaged download',
  async (alter) => {
    hub.alter = alter;
    await expect(run('someone/toy')).rejects.toThrow('config.json could not be downloaded');
    expect(readdirSync(join(cache, 'hub', 'someone@toy', COMMIT))).toEqual([]);
    expect(existsSync(out)).toBe(false);
  },
);

test("sends a mirror's token, and keeps a broken one out of its message", async () => {
  vi.stubEnv('HF_TOKEN', 'mirror.token');
  await run('someone/toy');
  expect([...hub.tokens]).toEqual(['Bearer mirror.token']);
  vi.stubEnv('HF_TOKEN', 'two\nlines');
  await expect(run('someone/toy')).rejects.toThrow(/: HF_TOKEN holds a line break or a character beyond ASCII.$/);
});

test('waits out a rate limit, unless it is too long or the cache will do', async () => {
  const log = vi.fn();
  const limited = new Set();
  const headers = [{ RateLimit: '"api";r=0;t=1' }, { 'Retry-After': '0' }, { 'Retry-After': new Date().toUTCString() }];
  hub.intercept = ({ url }, response) =>
    !limited.has(url) && response.writeHead(429, headers[limited.add(url).size - 1] ?? headers[1]).end();
  await run('someone/toy', { log });
  expect(log.mock.calls.filter(([{ event }]) => event === 'hub-busy')).toHaveLength(4);

  hub.intercept = (_, response) => response.writeHead(429, { 'Retry-After': '200' }).end();
  expect(await run('someone/toy')).toMatchObject({ licence: 'cc-by-4.0' });
  const controller = new AbortController();
  const waiting = run('someone/other', { signal: controller.signal, log: () => setTimeout(() => controller.abort()) });
  await expect(waiting).rejects.toThrow('aborted');
  hub.intercept = (_, response) => response.writeHead(429, { 'Retry-After': '4000' }).end();
  await expect(run('someone/other')).rejects.toThrow('HTTP status 429. Try later, or with HF_TOKEN');
});

test.each([true, false])('goes on with a download that breaks (the server takes ranges: %s)', async (takesRanges) => {
  hub.intercept = ({ headers: { range } }, response, bytes) => {
    if (!bytes) return false;
    if (range) return takesRanges && response.writeHead(206).end(bytes.subarray(Number(/\d+/.exec(range)[0])));
    response.writeHead(200, { 'Content-Length': bytes.length }).write(bytes.subarray(0, 10));
    return setTimeout(() => response.destroy(), 200);
  };
  await run('someone/toy');
  expect(await storedValues()).toEqual([1, Math.fround(0.1)]);
});

test('goes through the proxy that the environment names, except to the hosts of NO_PROXY', async () => {
  const { port } = server.address() as any;
  const asked = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization']]);
    if (asked.length > 1 && hub.status) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const address = `me:secret@127.0.0.1:${(proxy.address() as any).port}`;

  vi.stubEnv('HTTP_PROXY', address);
  await run('someone/toy');
  expect(asked[0]).toEqual([`127.0.0.1:${port}`, `Basic ${btoa('me:secret')}`]);
  const tunnels = asked.length;
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await run('someone/toy');
  expect(asked).toHaveLength(tunnels);

  hub.status = 403;
  vi.stubEnv('NO_PROXY', undefined);
  vi.stubEnv('HTTP_PROXY', undefined);
  vi.stubEnv('HTTPS_PROXY', `http://${address}`);
  vi.stubEnv('HF_ENDPOINT', `https://127.0.0.1:${port}`);
  await expect(run('someone/other')).rejects.toThrow('Proxy response (403)');
});

test('stops when aborted, and leaves no model', async () => {
  const controller = new AbortController();
  await expect(run('someone/toy', { signal: controller.signal, progress: () => controller.abort() })).rejects.toThrow(
    'aborted',
  );
  expect(existsSync(out)).toBe(false);
});

test('names what is wrong', async () => {
  await expect(run('someone/missing')).rejects.toThrow('HTTP status 404. Check the name');
  await expect(run('../missing')).rejects.toThrow('neither a folder nor a hub id');
  await expect(run(join(folder, 'config.json'))).rejects.toThrow('Name the folder');
  await expect(run(folder, { out: folder })).rejects.toThrow('Name a new or empty folder');
  await expect(run(folder, { options: { tongue: 'fr' } })).rejects.toThrow('tongue');
  writeFileSync(join(folder, 'config.json'), '{"model_type": "llama"}');
  await expect(run(folder)).rejects.toThrow(/it is a "llama" model, and Foreword imports .*toy/);
  rmSync(join(folder, 'config.json'));
  await expect(run(folder)).rejects.toThrow('it has no config.json');
});
