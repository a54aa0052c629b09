// Proves the conformance suite: a sound toy predictor passes, and each planted fault is caught.
import { describe, expect, test } from 'vitest';
import { conformanceChecks, differencesBetween, faultsOf } from '../src/conformance/index.ts';
import { InputError } from '../src/index.ts';
import { testGpu } from './gpu.ts';

const gpu = await testGpu();
const inputs = [{ text: 'the cat sat down' }, { text: 'a dog ran' }];
const encode = (text) => Float32Array.from([...text], (letter) => letter.codePointAt(0));

/** Ranks the digits by a checksum of the text, which it keeps on the GPU. */
function toySubject(fault?: string) {
  let loads = 0;
  async function load() {
    const noise = fault === 'random weights' ? loads++ : 0;
    const owned = new Set([gpu.zeros([4])]);
    let shared: string;

    async function answer(text, { top = 5, signal } = {}, seen = text) {
      if (fault === 'own abort error' && signal?.aborted) throw new Error('stopped');
      if (fault !== 'ignores abort') signal?.throwIfAborted();
      if (fault === 'crashes on emoji' && /🍙/u.test(text)) throw new TypeError('no such letter');
      if (fault === 'refuses emoji' && /🍙/u.test(text)) throw new InputError('no such letter');
      shared = seen;
      const tensor = gpu.upload(encode(`${seen} `));
      let codes = await tensor.read();
      if (fault === 'leaks each call' || (fault === 'leaks on abort' && signal?.aborted)) owned.add(tensor);
      else tensor.dispose();
      if (fault === 'shared scratch') codes = encode(`${shared} `);
      if (fault === 'zeros on abort' && signal?.aborted) codes.fill(0);
      const sum = codes.reduce((total, code) => (total * 31 + code) % 9973, noise);
      const ranked = Array.from({ length: 10 }, (_, i) => ({ text: `${(sum + i) % 10}`, score: -sum / 100 - i }));
      const candidates =
        text.trim() || fault === 'invents from blank' ? ranked.slice(0, fault === 'ignores top' ? 5 : top) : [];
      return { text: fault === 'normalises text' ? text.normalize('NFKC') : text, candidates };
    }

    return {
      async predict(batch, options) {
        const ordered = fault === 'sorts the batch' ? batch.toSorted((a, b) => a.text.length - b.text.length) : batch;
        const width = fault === 'padding counts' ? Math.max(...batch.map(({ text }) => text.length)) : 0;
        const results = [];
        for (const { text } of ordered) results.push(await answer(text, options, text.padEnd(width)));
        return results;
      },
      stream() {
        const state = gpu.zeros([4]);
        if (fault !== 'forgets open streams') owned.add(state);
        let seen = '';
        return {
          update({ text }, options) {
            seen = fault === 'only appends' ? seen + text.slice(seen.length) : text;
            return answer(text, options, seen);
          },
          dispose: () => state.dispose(),
        };
      },
      prefixes: fault === 'short prefixes' ? (text) => [text.slice(0, 1)] : undefined,
      dispose: () => owned.forEach((tensor) => void tensor.dispose()),
    };
  }
  return { gpu, load, inputs };
}

async function failedChecks(subject) {
  const failed = [];
  for (const { name, run } of conformanceChecks) await run(subject).catch(() => failed.push(name));
  return failed;
}

describe('the suite', () => {
  test.each([undefined, 'refuses emoji'])('passes a sound predictor (%s)', async (trait) => {
    expect(await failedChecks(toySubject(trait))).toEqual([]);
  });

  test.each([
    ['invents from blank', 'results are well formed'],
    ['ignores top', 'results are well formed'],
    ['normalises text', 'awkward text is answered or refused'],
    ['crashes on emoji', 'awkward text is answered or refused'],
    ['sorts the batch', 'a batch keeps its order and equals single calls'],
    ['padding counts', 'a batch keeps its order and equals single calls'],
    ['short prefixes', 'prefixes grow to the whole text'],
    ['only appends', 'a stream equals a batch'],
    ['shared scratch', 'overlapping calls do not mix'],
    ['ignores abort', 'abort works'],
    ['own abort error', 'abort works'],
    ['zeros on abort', 'abort works'],
    ['leaks each call', 'memory stays flat'],
    ['leaks on abort', 'memory stays flat'],
    ['forgets open streams', 'dispose frees all GPU memory'],
    ['random weights', 'results equal the reference and a second load'],
  ])('catches "%s" in "%s"', async (fault, check) => {
    expect(await failedChecks(toySubject(fault))).toContain(check);
  });

  test('feeds a stateful predictor word by word only', async () => {
    expect(await failedChecks({ ...toySubject('only appends'), stateful: true })).toEqual([]);
  });

  test('holds results to a reference', async () => {
    const predictor = await toySubject().load();
    const reference = await predictor.predict(inputs);
    predictor.dispose();
    expect(await failedChecks({ ...toySubject(), reference })).toEqual([]);
    reference[1].candidates[2].score += 0.002;
    expect(await failedChecks({ ...toySubject(), reference })).toEqual([
      'results equal the reference and a second load',
    ]);
  });
});

const ranked = (scores) => ({
  text: 'ab',
  candidates: Object.entries(scores).map(([text, score]) => ({ text, score })),
});

test.each([
  ['small noise', { a: -1, b: -2 }, { a: -1.0009, b: -2 }, true],
  ['a swapped tie', { a: -1, b: -1.0002, c: -3 }, { b: -1, a: -1.0001, c: -3 }, true],
  ['a tie at the end of the list', { a: -1, b: -2 }, { a: -1, c: -2.0001 }, true],
  ['a tie across the end of the list', { a: -1, b: -1 }, { c: -1, a: -1 }, true],
  ['large noise', { a: -1, b: -2 }, { a: -1.002, b: -2 }, false],
  ['a swap without a tie', { a: -1, b: -2 }, { b: -1, a: -2 }, false],
  ['another best', { a: -1, b: -2 }, { c: -1, b: -2 }, false],
  ['a missing candidate', { a: -1 }, { a: -1, b: -2 }, false],
  ['NaN', { a: Number.NaN }, { a: Number.NaN }, false],
])('differencesBetween judges %s', (_, one, other, identical) => {
  expect(differencesBetween(ranked(one), ranked(other)).length === 0).toBe(identical);
  expect(differencesBetween(ranked(other), ranked(one)).length === 0).toBe(identical);
});

test('differencesBetween names the field', () => {
  expect(
    differencesBetween({ ...ranked({}), attention: [[0.5]] }, { ...ranked({}), attention: [[0.6]], none: 0 }),
  ).toEqual(['result.attention[0][0] is 0.5, not 0.6', 'result.none is undefined, not 0']);
});

const complete = {
  text: 'ab',
  candidates: [{ text: 'xy', score: -1, tokens: [{ text: 'xy' }] }],
  tokens: [{ text: 'b', start: 1, end: 2 }],
  attention: [[1]],
  chunks: [{ text: 'ab', head: 1 }],
  anticipated: [ranked({ z: -1 })],
  alignments: [[0, 0]],
};

test.each([
  [{}, []],
  [{ other: -0.5 }, ['other or none is not a probability']],
  [{ tokens: [{ text: 'b', start: 0, end: 1 }] }, ["a token's offsets do not slice the input"]],
  [{ attention: [[0.5, 0.5]] }, ['attention does not have one finite weight a token']],
  [{ chunks: [{ text: 'a', head: -1 }] }, ['chunks do not join to the input']],
  [{ anticipated: [] }, ["a chunk's head is out of range"]],
  [{ anticipated: [ranked({ y: -2, z: -1 })] }, ['candidates are not best first']],
  [{ anticipated: [ranked({ z: Number.NaN })] }, ['a score is not finite']],
  [{ alignments: [[0, 1]] }, ['an alignment is out of range']],
  [{ candidates: [...complete.candidates, ...complete.candidates] }, ['a candidate is listed twice']],
  [{ candidates: [{ ...complete.candidates[0], text: 'y' }] }, ['a candidate does not keep the typed prefix']],
])('faultsOf judges %j', (change, faults) => {
  expect(faultsOf({ ...complete, ...change }, { text: 'ab', prefix: 'x' }, 5)).toEqual(faults);
});
