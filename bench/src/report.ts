// A workload's result, as the fields of its JSON line and as a table.
import { tableLines } from '@foreword/text/table';
import type { Outcome } from './race.ts';

export interface Result extends Outcome {
  workload: string;
  adapter: string;
  /** Foreword's rate. */
  gflops: number;
  /** Foreword's speed over that of the fastest WebGPU or WebAssembly peer. For training, over that peer's matmul rate. */
  speedup?: number;
  /** For training, which those peers are not entered for. */
  peerMatmul?: PeerRate;
}

export interface PeerRate {
  name: string;
  gflops: number;
}

const gflopsOf = (flop: number, ms: number) => flop / ms / 1e6;
const rounded = (value: number) => Number(value.toPrecision(4));

export function fastestPeer({ peers }: Outcome, flop: number): PeerRate | undefined {
  const [fastest] = Object.entries(peers)
    .filter(([name]) => /-(webgpu|wasm)$/.test(name))
    .sort(([, a], [, b]) => a - b);
  return fastest && { name: fastest[0], gflops: gflopsOf(flop, fastest[1]) };
}

export function summarise(
  title: Pick<Result, 'workload' | 'adapter'>,
  flop: number,
  outcome: Outcome,
  peerMatmul?: PeerRate,
): Result {
  const gflops = gflopsOf(flop, outcome.ms);
  const yardstick = peerMatmul ?? fastestPeer(outcome, flop);
  return { ...title, ...outcome, gflops, speedup: yardstick && gflops / yardstick.gflops, peerMatmul };
}

export function jsonLine(result: object): string {
  return JSON.stringify(result, (_, value) => (typeof value === 'number' ? rounded(value) : value));
}

export function table(result: Result): string {
  const { ms, gflops, speedup, peerMatmul } = result;
  const timed = Object.entries({ foreword: ms, ...result.peers }).map(([name, time]) => [
    name,
    `${time.toFixed(2)} ms`,
    `${((gflops * ms) / time).toFixed(1)} GFLOP/s`,
  ]);
  const untimed = [
    ...Object.entries(result.skipped).map(([name, reason]) => [name, `could not run: ${reason}`]),
    ...Object.entries(result.disagreed).map(([name, how]) => [name, `disagrees: ${how}`]),
  ];
  const yardstick = peerMatmul
    ? `the matmul rate of ${peerMatmul.name} (${peerMatmul.gflops.toFixed(1)} GFLOP/s)`
    : 'the speed of the fastest WebGPU or WebAssembly peer';
  return [
    `${result.workload} on ${result.adapter}`,
    ...[...tableLines(timed, { rightFrom: 1 }), ...tableLines(untimed)].map((line) => `  ${line}`),
    ...(speedup ? [`  Foreword has ${speedup.toFixed(2)}x ${yardstick}.`] : []),
    '',
  ].join('\n');
}
