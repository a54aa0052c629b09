// A speech model on recordings: its time beside faster-whisper's, or how late its words are when they are played live.

import { spawn } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { type Audio, load, readAudio } from 'foreword';

const PIECES_A_SECOND = 10;

const command = new Command()
  .argument('<model>')
  .argument('<recordings...>', 'the first only warms up')
  .requiredOption('--language <code>')
  .option('--peer <folder>', 'the same model for faster-whisper; without it, the recordings are played live')
  .option('--python <program>', 'a Python with faster-whisper', 'python3')
  .option('--threads <n>', 'for both', Number, availableParallelism())
  .parse();
const { language, peer, python, threads } = command.opts<{
  language: string;
  peer?: string;
  python: string;
  threads: number;
}>();
const [source, warmUp, ...recordings] = command.args as [string, string, ...string[]];
const model = await load(source, { threads });
const now = () => performance.now() / 1000;
const report = (fields: object) => console.log(JSON.stringify({ adapter: model.gpu.adapter.name, ...fields }));

async function timeOurs(file: string): Promise<number> {
  const start = now();
  for await (const _ of model.listen!(readAudio(createReadStream(file)), { language }));
  return now() - start;
}

/** The two take turns, so that they share whatever else the machine is doing. */
async function race(folder: string): Promise<void> {
  const script = fileURLToPath(new URL('../peers/faster_whisper_peer.py', import.meta.url));
  const child = spawn(python, [script, folder, `${threads}`], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function timeTheirs(audio: string, options: object): Promise<number> {
    child.stdin.write(`${JSON.stringify({ audio, language, ...options })}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error('faster-whisper stopped; see above.');
    return Number(value);
  }
  await timeTheirs(warmUp, {});
  for (const file of recordings) {
    const seconds = await timeOurs(file);
    const peers = { greedy: await timeTheirs(file, { beam_size: 1 }), defaults: await timeTheirs(file, {}) };
    report({ file, seconds, peers });
  }
  child.stdin.end();
}

function summary(lags: number[]) {
  const sorted = lags.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], p95: sorted[Math.floor(0.95 * sorted.length)], most: sorted.at(-1) };
}

/** A word is late by the time from its end until a result first reaches it, and until it is settled. */
async function play(file: string): Promise<void> {
  const began = now();
  async function* inRealTime(): AsyncGenerator<Audio> {
    let played = 0;
    for await (const { samples, sampleRate } of readAudio(createReadStream(file))) {
      for (let at = 0, size = Math.round(sampleRate / PIECES_A_SECOND); at < samples.length; at += size) {
        const piece = samples.subarray(at, at + size);
        played += piece.length / sampleRate;
        await sleep(Math.max(0, 1000 * (began + played - now())));
        yield { samples: piece, sampleRate };
      }
    }
  }
  const [shown, settled]: [number[], number[]] = [[], []];
  let [shownAt, settledAt]: [number[], number[]] = [[], []];
  for await (const { words, final, ...result } of model.listen!(inRealTime(), { language, live: true })) {
    let length = 0;
    for (const [at, { text }] of words.entries()) {
      length += text.length;
      shownAt[at] ??= now() - began;
      if (length <= result.settled) settledAt[at] ??= now() - began;
    }
    if (!final) continue;
    shown.push(...words.map(({ end }, at) => shownAt[at]! - end));
    settled.push(...words.map(({ end }, at) => settledAt[at]! - end));
    [shownAt, settledAt] = [shownAt.slice(words.length), settledAt.slice(words.length)];
  }
  report({ file, words: shown.length, shown: summary(shown), settled: summary(settled) });
}

await timeOurs(warmUp);
if (peer) await race(peer);
else for (const file of recordings) await play(file);
model.dispose();
