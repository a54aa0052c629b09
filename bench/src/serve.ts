// The process of a contender that runs in Node. Foreword and its peers are all warmed up and timed by this code.
import { Console } from 'node:console';
import { createInterface } from 'node:readline';
import { messageOf } from '@foreword/core';
import { findWebGpu, waitQuietly } from '@foreword/core/node/internal';
import { type Failed, type Problem, pack, type Request, type Timed, type WarmedUp } from './protocol.ts';

/** Computes from operands that are already on the device, and reads the whole result back. */
export type Run = () => Promise<Float32Array>;

export async function serve(prepare: (problem: Problem) => Promise<Run>): Promise<never> {
  // Libraries log to stdout, which carries the replies.
  globalThis.console = new Console(process.stderr);
  let run: Run;

  async function answer(request: Request): Promise<WarmedUp | Timed> {
    if (request.do === 'warmUp') {
      run = await prepare(request.problem);
      for (let i = 1; i < request.runs; i++) await run();
      return { output: pack(await run()) };
    }
    const samples: number[] = [];
    const end = performance.now() + request.ms;
    do {
      const start = performance.now();
      await run();
      samples.push(performance.now() - start);
    } while (performance.now() < end);
    return { samples };
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const reply = await answer(JSON.parse(line)).catch((error): Failed => ({ error: messageOf(error) }));
    process.stdout.write(`${JSON.stringify(reply)}\n`);
  }
  // The peers' devices stay open, and would keep the process alive.
  process.exit();
}

/**
 * Gives a peer Foreword's adapter as `navigator.gpu`, and Foreword's way of waiting for it: left alone, Dawn polls
 * on a core that a software adapter needs, which would cost the peer time that it does not lose in a browser.
 */
export function servePeer<Kind extends Problem['kind']>(
  kinds: Kind[],
  prepare: (problem: Extract<Problem, { kind: Kind }>) => Promise<Run>,
): Promise<never> {
  const isKnown = (problem: Problem): problem is Extract<Problem, { kind: Kind }> =>
    kinds.some((kind) => kind === problem.kind);
  return serve(async (problem) => {
    if (!isKnown(problem)) throw new Error(`this peer has no ${problem.kind} workload`);
    const gpu = await findWebGpu();
    const requestAdapter = gpu.requestAdapter.bind(gpu);
    // A peer that states no preference could get the other GPU of a machine that has two.
    const sameAdapter = () => requestAdapter({ powerPreference: 'high-performance' });
    const getPreferredCanvasFormat = gpu.getPreferredCanvasFormat.bind(gpu);
    const { wgslLanguageFeatures } = gpu;
    Object.assign(navigator, { gpu: { requestAdapter: sameAdapter, getPreferredCanvasFormat, wgslLanguageFeatures } });
    const run = await prepare(problem);
    return () => waitQuietly(run());
  });
}
