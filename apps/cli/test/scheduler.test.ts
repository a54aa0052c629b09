// Who goes when, with a model whose every step can be seen. No test here depends on how fast the machine is.

import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, inPieces, takingTurns } from '@foreword/core';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Places } from '../src/serve/places.ts';
import { Scheduler } from '../src/serve/scheduler.ts';

const STEPS = 10;
/** Longer than the pace aims for, so that pieces stay at their least size: nine of these sentences. */
const STEP_MS = 160;
const sentences = (name, count) => Array.from({ length: count }, (_, i) => `${name}${i}`.padEnd(99, '.'));

/** Answers with its input in capitals. `steps` gets a letter for each step, the first of what it worked on. */
function setUp({ cuts = true, wrap = (call) => call() } = {}) {
  const seen = { steps: '', pieces: [] };
  async function work(piece, signal) {
    if (piece.some((text) => text.length > 500)) throw new InputError('Too long.');
    seen.pieces.push(piece.map((text) => text[0]).join(''));
    for (let step = 0; step < STEPS; step++) {
      if (cuts) await signal.turns.giveWay();
      signal.throwIfAborted();
      seen.steps += piece[0][0];
      await new Promise((resolve) => setTimeout(resolve, piece.length > 1 ? STEP_MS : 1));
    }
    return piece.map((text) => text.toUpperCase());
  }
  const predict = (inputs, { signal }) =>
    wrap(async () => {
      const all = inputs.flatMap(({ text }) => text.split('|'));
      const lengthOf = ({ length }) => length;
      const done = await inPieces(cuts ? signal : undefined, all, lengthOf, (piece) => work(piece, signal));
      return inputs.map(({ text }) => ({ text: done.splice(0, text.split('|').length).join('|') }));
    });
  const device = { lend: async () => ({ model: { predict }, giveBack() {} }), watch: (_, work) => work() };
  const scheduler = new Scheduler(device, { answered() {}, waited() {} }, 2048);
  const choice = { offered: {} };
  const callerOf = (client, signal = new AbortController().signal) => ({ client, signal });
  const ask = async (texts, client = 'one', signal?) => {
    const inputs = texts.map((text) => ({ text }));
    const outcomes = await scheduler.predict(choice, inputs, 1, callerOf(client, signal));
    return outcomes.map(({ result, error }) => error ?? result.text);
  };
  const update = (text) => scheduler.update(choice, callerOf('one'), (signal) => predict([{ text }], { signal }));
  return { seen, ask, update, scheduler };
}

/** Runs the clock until the promise settles. */
async function settled(promise) {
  let isOver = false;
  const end = () => (isOver = true);
  promise.then(end, end);
  for (const start = performance.now(); !isOver; await pass(50)) expect(performance.now() - start).toBeLessThan(2e6);
  return promise;
}

async function pass(ms) {
  await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(ms);
}

const runs = (steps) => steps.replace(/(.)\1*/g, '$1');
const capitals = (texts) => texts.map((text) => text.toUpperCase());

describe('turns', () => {
  beforeEach(
    () =>
      void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'] }),
  );
  afterEach(() => void vi.useRealTimers());

  test('a long input and many inputs alternate, and a short request interrupts them inside a piece', async () => {
    const { seen, ask } = setUp();
    const [long, many] = [[sentences('a', 27).join('|')], sentences('b', 27)];
    const large = Promise.all([ask(long), ask(many)]);
    await pass(2.5 * STEP_MS);
    expect(await settled(ask(['c']))).toEqual(['C']);
    expect(seen.steps).toMatch(/^a{3}c{10}a?$/);
    expect(await settled(large)).toEqual([capitals(long), capitals(many)]);
    expect(runs(seen.steps)).toBe('acababab');
  });

  test('a model that cuts no pieces gets small calls, and a short request does not wait for them', async () => {
    const { seen, ask } = setUp({ cuts: false });
    const large = ask(sentences('a', 100));
    await pass(STEP_MS);
    await settled(ask(['b']));
    expect(seen.pieces).toEqual(['a'.repeat(9), 'b']);
    expect(await settled(large)).toEqual(capitals(sentences('a', 100)));
  });

  test('a stream goes before a request that came first, unless its update is itself large', async () => {
    const { seen, ask, update } = setUp();
    await settled(Promise.all([ask(['a']), update('b')]));
    expect(runs(seen.steps)).toBe('ba');
    const large = update(sentences('c', 30).join('|'));
    await pass(2.5 * STEP_MS);
    await settled(Promise.all([ask(['d']), large]));
    expect(runs(seen.steps)).toBe('bacdc');
  });

  test('streams that never rest do not stop the other work', async () => {
    const { ask, update } = setUp();
    let isOver = false;
    const typing = async () => {
      while (!isOver) await update('x|x');
    };
    const streams = Promise.all([typing(), sleep(1).then(typing)]);
    expect((await settled(Promise.all([ask(sentences('a', 20)), ask(['b'])]))).flat()).toHaveLength(21);
    isOver = true;
    await settled(streams);
  });

  test('a client with many requests gets no more turns than a client with one', async () => {
    const { seen, ask } = setUp();
    const crowd = Array.from({ length: 6 }, () => ask(sentences('a', 18), 'greedy'));
    await pass(1);
    await settled(Promise.all([...crowd, ask(sentences('b', 27), 'modest')]));
    expect(runs(seen.steps)).toBe('abababa');
  });

  test("a flood of small requests is batched, and another client's does not wait behind it", async () => {
    const { seen, ask } = setUp();
    const texts = sentences('a', 200);
    const flood = Promise.all(texts.map((text) => ask([text], 'greedy')));
    await pass(1);
    await settled(ask(['b'], 'modest'));
    expect(seen.pieces.indexOf('b')).toBeLessThanOrEqual(2);
    expect((await settled(flood)).flat()).toEqual(capitals(texts));
    expect(seen.pieces.length).toBeLessThan(30);
  });

  test('an abandoned request stops at its next step, whether it runs or waits', async () => {
    const { seen, ask, scheduler } = setUp();
    const leave = new AbortController();
    const asked = ['a', 'b'].map((name) => ask([sentences(name, 200).join('|')], 'one', leave.signal));
    await pass(2.5 * STEP_MS);
    leave.abort('gone');
    expect(await settled(Promise.allSettled(asked))).toMatchObject([{ reason: 'gone' }, { reason: 'gone' }]);
    expect([seen.steps, scheduler.queued]).toEqual(['aaa', 0]);
  });

  test('a batch goes on while any of its callers waits, and stops when none does', async () => {
    for (const [leaving, steps] of [
      [1, STEPS],
      [2, 2],
    ]) {
      const { seen, ask } = setUp();
      const holding = ask(['a', 'a']);
      await pass(1);
      const leave = [new AbortController(), new AbortController()];
      const asked = Promise.allSettled(leave.map(({ signal }, i) => ask([`b${i}`], `client ${i}`, signal)));
      await settled(holding);
      while (!seen.steps.endsWith('bb')) await pass(10);
      for (const controller of leave.slice(0, leaving)) controller.abort('gone');
      expect((await settled(asked))[1]).toMatchObject(leaving === 1 ? { value: ['B1'] } : { reason: 'gone' });
      expect(seen.steps.match(/b/g)).toHaveLength(steps);
    }
  });

  test('a sentence past a limit is refused before any work', async () => {
    const { seen, ask } = setUp();
    expect(await settled(ask([[...sentences('a', 50), 'b'.repeat(501)].join('|')]))).toEqual(['Too long.']);
    expect(seen.steps).toBe('');
  });

  test('a plugin that runs its calls one at a time is not deadlocked by a pause', async () => {
    const { ask } = setUp({ wrap: takingTurns() });
    const texts = [[sentences('a', 20).join('|')], [sentences('b', 20).join('|')], ['c']];
    expect(await settled(Promise.all(texts.map((own) => ask(own))))).toEqual(texts.map(capitals));
  });

  test('whatever comes and goes, each caller who stays gets their own results, and nothing is left', async () => {
    const request = fc.record({
      counts: fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 }),
      client: fc.constantFrom('one', 'two'),
      comesAt: fc.nat(2000),
      leavesAfter: fc.option(fc.nat(2000), { freq: 2 }),
    });
    const property = fc.asyncProperty(fc.array(request, { maxLength: 8 }), fc.boolean(), async (requests, cuts) => {
      const { ask, scheduler } = setUp({ cuts });
      const all = requests.map(async ({ counts, client, comesAt, leavesAfter }, i) => {
        const texts = counts.map((count, j) => sentences(`r${i}i${j}s`, count).join('|'));
        const leave = new AbortController();
        await new Promise((resolve) => setTimeout(resolve, comesAt));
        if (leavesAfter !== null) setTimeout(() => leave.abort(capitals(texts)), leavesAfter);
        expect(
          await ask(texts, client, leave.signal).catch((gone) => (leavesAfter === null ? gone : capitals(texts))),
        ).toEqual(capitals(texts));
      });
      await settled(Promise.all(all));
      expect(scheduler.queued).toBe(0);
      expect(await settled(Promise.all([ask(['z']), ask(sentences('z', 10))]))).toHaveLength(2);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe('places', () => {
  const fill = (places, client, wanted) => {
    let count = 0;
    for (; places.hasRoom(client, wanted); count++) places.take(client, wanted);
    return count;
  };

  test('the largest requests leave room for small ones, even from the same client', () => {
    const places = new Places(2048);
    expect([fill(places, 'one', 2048), fill(places, 'one', 1)]).toEqual([7, 256]);
  });

  test('a client may fill the limit, and then others still get an eighth each, up to twice the limit', () => {
    const places = new Places(16);
    const free = places.take('first');
    expect([...'abcdefghijk'].map((client) => fill(places, client, 1))).toEqual([15, 2, 2, 2, 2, 2, 2, 2, 2, 0, 0]);
    free();
    expect([places.hasRoom('a'), places.hasRoom('k')]).toEqual([false, true]);
  });
});
