// Runs one problem on Foreword and its peers: warms each up, checks that they agree, then times them in turns.
import { type Contender, type Running, start } from './contender.ts';
import { type Problem, unpack } from './protocol.ts';

/** Of the largest output. Float32 sums in another order differ by about 1e-6; float16 or TF32 by about 1e-3. */
const TOLERANCE = 1e-4;

export interface Schedule {
  /** The last one's output is checked. */
  warmUpRuns: number;
  /** These only warm the JavaScript compiler up. */
  discardedRounds: number;
  rounds: number;
  /** How long each contender repeats the problem in a round. */
  roundMs: number;
}

export interface Outcome {
  /** Foreword's median time. */
  ms: number;
  peers: Record<string, number>;
  /** Why a peer could not run. */
  skipped: Record<string, string>;
  /** How a peer's output differed from Foreword's. Such a peer is not timed. */
  disagreed: Record<string, string>;
}

/** Says how two outputs differ, or nothing if they agree. */
export function disagreement(ours: Float32Array, theirs: Float32Array): string | undefined {
  if (ours.length !== theirs.length) return `${theirs.length} values, where Foreword has ${ours.length}`;
  const largest = ours.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);
  // Written so that a NaN on either side fails.
  const at = ours.findIndex((value, i) => !(Math.abs(value - theirs[i]!) <= TOLERANCE * largest));
  return at < 0 ? undefined : `value ${at} is ${theirs[at]}, where Foreword has ${ours[at]}`;
}

/** Peers round their activations to 8 bits and end their searches by other rules, which changes some words. */
const LEAST_SHARED_TOKENS = 0.75;

function differentTokens(ours: Float32Array, theirs: Float32Array): string | undefined {
  const total = (of: (a: number, b: number) => number) =>
    ours.reduce((sum, count, at) => sum + of(count, theirs[at]!), 0);
  const shared = total(Math.min) / total((a, b) => (a + b) / 2);
  return shared >= LEAST_SHARED_TOKENS ? undefined : `only ${(100 * shared).toFixed(0)}% of its tokens are Foreword's`;
}

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export async function race(
  problem: Problem,
  foreword: Contender,
  peers: Contender[],
  { warmUpRuns, discardedRounds, rounds, roundMs }: Schedule,
): Promise<Outcome> {
  const skipped: Outcome['skipped'] = {};
  const disagreed: Outcome['disagreed'] = {};
  const started: Running[] = [];
  const compare = problem.kind === 'news' ? differentTokens : disagreement;
  const timing = new Map<Contender, { running: Running; samples: number[] }>();

  function enter(contender: Contender): Running {
    const running = start(contender);
    started.push(running);
    timing.set(contender, { running, samples: [] });
    return running;
  }

  function skip(contender: Contender, error: Error): void {
    if (contender === foreword) throw error;
    skipped[contender.name] = error.message;
    timing.delete(contender);
  }

  try {
    const ours = await enter(foreword).warmUp(problem, warmUpRuns);
    for (const peer of peers.filter(({ kinds }) => kinds.includes(problem.kind))) {
      const theirs = await enter(peer)
        .warmUp(problem, warmUpRuns)
        .catch((error) => skip(peer, error));
      const difference = theirs && compare(unpack(ours.output), unpack(theirs.output));
      if (difference) {
        disagreed[peer.name] = difference;
        timing.delete(peer);
      }
    }

    // Taking turns spreads a busy spell of the machine over everyone.
    for (let round = -discardedRounds; round < rounds; round++) {
      for (const [contender, { running, samples }] of timing) {
        const timed = await running.time(roundMs).catch((error) => skip(contender, error));
        if (timed && round >= 0) samples.push(...timed.samples);
      }
    }

    const medians = [...timing].map(([{ name }, { samples }]) => [name, median(samples)] as const);
    const { [foreword.name]: ms, ...others } = Object.fromEntries(medians);
    return { ms: ms!, peers: others, skipped, disagreed };
  } finally {
    await Promise.all(started.map((running) => running.stop()));
  }
}
