// The command line and the server as clients, each in a process of its own.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { Input } from 'foreword';
import WebSocket from 'ws';
import { CLI } from '../../../scripts/lib/prepare.js';
import type { Client } from './client.ts';

export const runCli = (...args: string[]) =>
  promisify(execFile)(process.execPath, [CLI, ...args], { maxBuffer: 2 ** 28 });

function peakMiB({ pid }: ChildProcess): number | undefined {
  if (process.platform !== 'linux') return undefined;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** A refusal is quick, and must not pass for an answer. */
function requireAnswer({ error }: { error?: string }): void {
  if (error) throw new Error(error);
}

/** `predict` on an open pipe. It has no stream, so an update is one more line. */
export async function openCli(model: string): Promise<Client> {
  const args = [CLI, 'predict', model, '--input-format', 'jsonl', '--format', 'jsonl'];
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function predict(inputs: Input[]): Promise<void> {
    child.stdin.write(inputs.map((input) => `${JSON.stringify(input)}\n`).join(''));
    for (const _ of inputs) {
      const { done, value } = await answers.next();
      requireAnswer(done ? { error: `predict ${model} stopped.` } : JSON.parse(value));
    }
  }
  return {
    predict,
    update: (input) => predict([input]),
    peakMiB: () => peakMiB(child),
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}

export async function addressOf(log: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface({ input: log })) {
    const address = /http:\/\/[\w.]+:\d+/.exec(line);
    if (address) return address[0];
  }
  throw new Error('The server did not start.');
}

export async function openServer(model: string): Promise<Client> {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const base = `${await addressOf(child.stderr)}/v1/models/${model}`;
  child.stderr.resume();
  const socket = new WebSocket(`${base}/stream`);
  await once(socket, 'open');
  return {
    async predict(inputs) {
      const response = await fetch(`${base}/predict`, { method: 'POST', body: JSON.stringify({ inputs }) });
      const body = await response.json();
      for (const result of body.results ?? [body]) requireAnswer(result);
    },
    async update(input) {
      socket.send(JSON.stringify(input));
      const [answer] = await once(socket, 'message');
      requireAnswer(JSON.parse(answer));
    },
    peakMiB: () => peakMiB(child),
    async close() {
      socket.close();
      child.kill();
      await closed;
    },
  };
}
