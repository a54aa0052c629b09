// How long short requests and a stream wait beside large requests, and what taking turns costs one busy client.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileLines } from '@foreword/text/node';
import { Command } from 'commander';
import { load } from 'foreword/node';
import WebSocket from 'ws';
import { CLI } from '../../scripts/lib/prepare.js';
import { addressOf } from './features/processes.ts';

const command = new Command()
  .argument('<model>')
  .argument('<text>', "some 2,000 sentences in the model's language, one a line")
  .option('--short <count>', 'short requests to time', Number, 20)
  .option('--busy <count>', 'sentences in the request of the busy client', Number, 128)
  .parse();
const [model, file] = command.args as [string, string];
const counts = command.opts<{ short: number; busy: number }>();
const lines: string[] = [];
for await (const line of fileLines(file)) lines.push(line);

const server = spawn(process.execPath, [CLI, 'serve', model, '--port', '0'], { stdio: ['ignore', 'ignore', 'pipe'] });
const address = await addressOf(server.stderr);
const base = `${address}/v1/models/${basename(model)}`;
server.stderr.resume();

async function post(inputs: string[], signal?: AbortSignal): Promise<void> {
  const response = await fetch(`${base}/predict`, { method: 'POST', body: JSON.stringify({ inputs }), signal });
  if (!response.ok) throw new Error(await response.text());
  await response.arrayBuffer();
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const queued = async () => (await (await fetch(`${address}/health`)).json()).queued as number;
const shortLines = lines.filter(({ length }) => length >= 20 && length <= 80).slice(-counts.short);

/** Requests and updates of a stream alternate, with pauses in which the large requests go on. */
async function shortWaits(pauseMs: number) {
  const socket = new WebSocket(`${base}/stream`);
  await once(socket, 'open');
  const times = { request: [] as number[], update: [] as number[] };
  for (const text of shortLines) {
    times.request.push(await timed(() => post([text])));
    await sleep(pauseMs);
    socket.send(JSON.stringify({ text }));
    times.update.push(await timed(() => once(socket, 'message')));
    await sleep(pauseMs);
  }
  socket.close();
  const summary = (all: number[]) => {
    const sorted = all.map(Math.round).sort((a, b) => a - b);
    return { median: sorted[sorted.length >> 1], worst: sorted.at(-1) };
  };
  return { requestMs: summary(times.request), updateMs: summary(times.update) };
}

async function besideLargeRequests() {
  const leave = new AbortController();
  const many = Array.from({ length: 2048 }, (_, index) => lines[index % lines.length]!);
  const large = [[lines.join(' ').slice(0, 100_000)], many].map((inputs) =>
    post(inputs, leave.signal).catch((error) => leave.signal.aborted || Promise.reject(error)),
  );
  await sleep(20);
  const waits = await shortWaits(300);
  const stillQueued = await queued();
  leave.abort();
  await Promise.all(large);
  const stopMs = await timed(async () => {
    while ((await queued()) > 0) await sleep(5);
  });
  return { ...waits, stillQueued, stopMs: Math.round(stopMs) };
}

/** Sentences a second. The library and the server alternate, and the better of two runs counts. */
async function throughput() {
  const texts = lines.slice(0, counts.busy);
  const library = await load(model);
  await library.predict(shortLines.map((text) => ({ text })));
  const ways = { library: () => library.predict(texts.map((text) => ({ text }))), server: () => post(texts) };
  const best = { library: 0, server: 0 };
  for (const way of ['library', 'server', 'library', 'server'] as const) {
    best[way] = Math.max(best[way], Math.round((10_000 * texts.length) / (await timed(ways[way]))) / 10);
  }
  library.dispose();
  return best;
}

try {
  await post(shortLines);
  if (counts.short > 0) {
    console.log('idle', await shortWaits(0));
    console.log('beside large requests', await besideLargeRequests());
  }
  if (counts.busy > 0) console.log('one busy client', await throughput());
} finally {
  server.kill();
}
