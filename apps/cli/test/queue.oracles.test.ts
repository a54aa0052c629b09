// `predict --queue` and `worker`, against a real Valkey or Redis on loopback.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { fromConda, installInto } from '../../../packages/core/src/node/adapter/packages.ts';
import { cacheFolder, findProgram } from '../../../packages/core/src/node/adapter/places.ts';
import { folder, foreword, jsonLines, read, save, start, trainToy } from './command.ts';

const eventually = (ask) => expect.poll(ask, { timeout: 120_000 });

async function findServer() {
  const installed = join(cacheFolder(), 'valkey');
  const program = findProgram('valkey-server', 'redis-server') ?? join(installed, 'bin/valkey-server');
  if (existsSync(program)) return program;
  const unpack = fromConda('valkey-server');
  if (!unpack) throw new Error('This test needs valkey-server or redis-server on PATH, or micromamba to install it.');
  await installInto(installed, unpack);
  return program;
}

let [server, redis, url] = [];
beforeAll(async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  const settings = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--requirepass', 'sesame', '--dir', folder];
  server = spawn(await findServer(), settings, { stdio: 'ignore' });
  url = `redis://:sesame@127.0.0.1:${port}`;
  redis = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
  await Promise.all([redis.ping(), trainToy('pets')]);
});
afterAll(() => {
  redis?.disconnect();
  server?.kill('SIGKILL');
});

const startWorker = (model) => start(`worker ${model} --queue ${url} --lease 2`);
const linesIn = (name) => (existsSync(join(folder, name)) ? read(name).split('\n').length - 1 : 0);

test('with a worker killed and then the submitter, no line is lost, doubled or out of order', async () => {
  const lines = Array.from({ length: 2000 }, (_, i) => `${i} the`);
  Object.assign(lines, { 5: 'x'.repeat(101), 300: 'wait for first', 900: 'wait for second' });
  save('job.txt', lines.join('\n'));
  const local = 'predict pets job.txt --format jsonl --window 10 --translator';
  const job = `${local} --queue ${url} --output job.jsonl`;

  const [doomed, submitter] = [startWorker('pets'), start(job)];
  await doomed.until('stderr', 'waiting for first');
  doomed.child.kill('SIGKILL');
  await doomed.finished;
  save('first', '');

  const survivor = startWorker('pets');
  await eventually(() => linesIn('job.jsonl')).toBe(900);
  submitter.child.kill('SIGKILL');
  await submitter.finished;
  save('second', '');

  expect(await foreword(`${job} --resume`)).toMatchObject({ code: 1, stderr: expect.stringContaining('Resuming') });
  expect(jsonLines(read('job.jsonl')).map(({ line }) => line)).toEqual(lines.map((_, i) => i + 1));
  expect(read('job.jsonl')).toBe((await foreword(local)).stdout);
  survivor.child.kill('SIGTERM');
  expect((await survivor.finished).code).toBe(0);
});

test("the built command, which has the queue's libraries inside it, submits and works", async () => {
  const built = fileURLToPath(new URL('../bin/foreword.js', import.meta.url));
  const worker = spawn(process.execPath, [built, 'worker', 'verb-de', '--queue', url], { stdio: 'ignore' });
  onTestFinished(() => void worker.kill('SIGKILL'));
  save('german.txt', 'Wir haben den Antrag\n');
  const predict = (...flags) =>
    promisify(execFile)(process.execPath, [built, 'predict', 'verb-de', 'german.txt', ...flags], { cwd: folder });
  expect((await predict('--queue', url)).stdout).toBe((await predict()).stdout);
});

test('a worker refuses another hash, an emptied queue is filled again, and nothing is left in it', async () => {
  await redis.flushall();
  await trainToy('other/pets', 'fr');
  const stale = startWorker('other/pets');
  await stale.until('stderr', 'Ready');
  const submitter = start(`predict pets --queue ${url} --top 1`);
  submitter.child.stdin.end('the\ncat\n');
  await submitter.until('stderr', 'refuses pets: its hash differs');
  const chunks = () => redis.keys('bull:foreword-*:????????-????-*');
  await eventually(chunks).toHaveLength(1);
  await redis.flushall();
  expect(submitter.output.stdout).toBe('');

  const worker = startWorker('pets');
  expect(await submitter.finished).toMatchObject({ code: 0, stdout: 'cat 50.0%\nsat 50.0%\n' });
  expect(await chunks()).toEqual([]);

  // A worker whose GPU fails gives its chunk back and ends.
  start(`predict pets --queue ${url}`).child.stdin.end('lose the device\n');
  expect(await worker.finished).toMatchObject({ code: 2, stderr: expect.stringContaining('device was lost') });
  expect(await chunks()).toHaveLength(1);
});

test("a model that an option names is the worker's own with that hash, and never a path", async () => {
  await redis.flushall();
  const fixture = new URL('../../../packages/foreword/test/fixtures/released/simul', import.meta.url);
  cpSync(fixture, join(folder, 'live'), { recursive: true });
  cpSync(new URL('smt', fixture), join(folder, 'spanish'), { recursive: true });
  const job = `predict live --translator spanish --policy wait-k --k 9 --queue ${url}`;
  const lacking = startWorker('live');
  expect(await foreword(job, 'Veo el gato negro.')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("lacks the job's spanish"),
  });
  lacking.child.kill('SIGTERM');
  expect((await lacking.finished).code).toBe(0);
  startWorker('live spanish');
  expect(await foreword(job, 'Veo el gato negro.')).toMatchObject({ code: 0, stdout: 'I see the black cat.\n' });
});

test('a wrong password is an error that does not show it', async () => {
  const { code, stderr } = await foreword(`predict pets --queue ${url.replace('sesame', 'mistaken')}`, 'the\n');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/Cannot use the queue.*WRONGPASS/) });
  expect(stderr).not.toContain('mistaken');
});

test('a glossary and a memory reach the workers, and are not left in the queue', async () => {
  save('terms.tsv', 'voiture\tautomobile\n');
  save('memory.tsv', 'Il pleut.\tRain, rain.\n');
  const worker = startWorker('inmt-fr-en');
  const job = `predict inmt-fr-en --glossary terms.tsv --memory memory.tsv --window 1 --queue ${url}`;
  expect((await foreword(job, 'Il pleut.\nMa voiture est rouge.\n')).stdout).toBe(
    'Rain, rain.\nMy automobile is red.\n',
  );
  expect(await redis.keys('foreword:resources:*')).toEqual([]);
  worker.child.kill();
});
