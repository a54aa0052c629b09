// The race, with Foreword's real process beside peers that are right, wrong or broken.
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FROM_SOURCE } from '../../scripts/lib/steps.js';
import { type Contender, start } from '../src/contender.ts';
import { contenders } from '../src/contenders.ts';
import { unpack } from '../src/protocol.ts';
import { disagreement, median, race } from '../src/race.ts';
import { OPUS_MT, translationWorkload } from '../src/translation.ts';
import { bigruWorkload, matmulWorkload } from '../src/workloads.ts';

const ONCE = { warmUpRuns: 3, discardedRounds: 0, rounds: 1, roundMs: 0 };
const { foreword } = contenders({ python: 'python3' });
const plain = (name: string, kinds: Contender['kinds'] = ['matmul', 'bigru']): Contender => ({
  name,
  command: [process.execPath, ...FROM_SOURCE, fileURLToPath(new URL('plain-peer.ts', import.meta.url)), name],
  kinds,
});

test('only a peer that agrees is timed, and the others are reported with their reasons', async () => {
  const missing: Contender = { name: 'missing', command: ['no-such-program'], kinds: ['matmul'] };
  const peers = [...['right', 'goes-stale', 'refuses', 'dies-when-timed'].map((name) => plain(name)), missing];
  const outcome = await race(matmulWorkload(12).problem, foreword, [...peers, plain('not-entered', ['bigru'])], ONCE);
  expect(outcome).toEqual({
    ms: expect.any(Number),
    peers: { right: expect.any(Number) },
    disagreed: { 'goes-stale': expect.stringMatching(/^value 0 is 0, where Foreword has/) },
    skipped: {
      refuses: 'no such operator',
      'dies-when-timed': expect.stringContaining('Libraries chatter'),
      missing: expect.stringContaining('no-such-program could not start'),
    },
  });
});

test("Foreword's BiGRU workload computes what plain loops do", async () => {
  const { problem } = bigruWorkload({ steps: 5, batch: 3, inputs: 6, hidden: 8 });
  const { peers, disagreed } = await race(problem, foreword, [plain('right')], ONCE);
  expect([Object.keys(peers), disagreed]).toEqual([['right'], {}]);
});

test('the random translation model gives varied tokens, so that agreement means something', async () => {
  const vocabulary = { sourceVocabulary: 500, targetVocabulary: 500, startId: 499 };
  const small = { ...OPUS_MT, ...vocabulary, width: 64, headSize: 8, feedForward: 64 };
  const { problem } = translationWorkload(small, { sentences: 1, sourceLength: 5, steps: 2, corrections: 4 });
  const running = start(foreword);
  const tokens = unpack((await running.warmUp(problem, 2).finally(running.stop)).output);
  expect(tokens.length).toBe(8);
  expect(new Set(tokens).size).toBeGreaterThan(4);
});

test("Foreword's own failure ends the race", async () => {
  await expect(race(matmulWorkload(4).problem, plain('refuses'), [], ONCE)).rejects.toThrow('no such operator');
});

test('rounding agrees, but one wrong, missing or non-finite value does not', () => {
  const outputs = fc.float32Array({ min: 1, max: 100, noNaN: true, minLength: 1 });
  const errors = fc.constantFrom(0.1, -0.1, Number.NaN, Number.POSITIVE_INFINITY);
  const property = fc.property(outputs, fc.nat(), errors, (ours, place, error) => {
    const wrong = ours.with(place % ours.length, ours[place % ours.length] + error);
    expect(
      disagreement(
        ours,
        ours.map((value) => value * (1 + 1e-6)),
      ),
    ).toBeUndefined();
    expect(disagreement(ours, wrong)).toContain(`value ${place % ours.length} `);
    expect(disagreement(wrong, ours)).toBeDefined();
    expect(disagreement(ours, ours.subarray(1))).toBeDefined();
  });
  fc.assert(property, { seed: 1 });
});

test('the median sorts by value', () => {
  expect([median([7]), median([100, 9, 20]), median([100, 9, 20, 10])]).toEqual([7, 20, 15]);
});
