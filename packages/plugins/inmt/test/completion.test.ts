// Completion with a toy model. The oracle is the training network, which has no cache and no search.

import { logSoftmax, Parameters, Transformer } from '@foreword/core';
import { differencesBetween } from '@foreword/core/conformance';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Decoder } from '../../../core/src/transformer/decoder.ts';
import { testGpu } from '../../../core/test/gpu.ts';
import { readSpecification, sourceIds } from '../src/settings.ts';
import { best, learn, open } from './toy.ts';

const gpu = await testGpu();
const text = 'Je pense que nous devrions partir demain matin.';
const translations = {
  'I think we should leave tomorrow morning.': 8,
  'I think that we should leave tomorrow morning.': 2,
  'I think we should go tomorrow.': 3,
  'I think we should start early.': 1,
  'I think we ought to leave.': 1,
  'I believe we should leave tomorrow.': 2,
  'Tomorrow morning, I think we should leave.': 1,
};
const model = await learn(gpu, [
  ...Object.entries(translations).flatMap(([translation, times]) => Array(times).fill([text, translation])),
  ['Il pleut.', 'It rains.'],
  ['Je dors.', 'I am asleep.'],
  ['Nous marchons.', 'We walk.'],
]);
const predictor = await open(gpu, model);
const specification = readSpecification(model);
const { target, network } = specification;
const oracle = new Transformer(new Parameters(gpu, model.weights), network);

const prefixesOf = (whole, from = 0) =>
  Array.from({ length: whole.length + 1 - from }, (_, i) => whole.slice(0, from + i));
const candidatesFor = async (prefix, top) => (await predictor.predict([{ text, prefix }], { top }))[0].candidates;
afterEach(() => vi.restoreAllMocks());

/** The log-probabilities of all subwords at each position of a translation. */
async function distributions(translation) {
  const ids = [...target.encode(translation), network.endId];
  const all = await gpu.scope(() =>
    logSoftmax(oracle.logits([{ source: sourceIds(specification, text), target: ids }])).read(),
  );
  return ids.map((id, i) => ({ id, row: all.subarray(i * target.size, (i + 1) * target.size) }));
}

describe('a completion', () => {
  test.each([undefined, 'Tomorrow ', 'I bel'])(
    "after %j has the network's own scores, for the whole and for each word",
    async (prefix) => {
      const [candidate] = await candidatesFor(prefix);
      const scores = (await distributions(candidate.text)).map(({ id, row }) => row[id]);
      expect(candidate.score).toBeCloseTo(
        scores.reduce((sum, score) => sum + score),
        3,
      );
      const subwords = target.tokenise(candidate.text);
      for (const { text: word, start, end, score } of candidate.tokens) {
        const own = scores.filter((_, i) => (start === 0 || subwords[i]?.end > start) && subwords[i]?.end <= end);
        expect(candidate.text.slice(start, end)).toBe(word);
        expect(score).toBeCloseTo(
          own.reduce((sum, part) => sum + part, 0),
          3,
        );
      }
    },
  );

  test('takes the likeliest subword at each step after the prefix', async () => {
    const prefix = 'Tomorrow morning, ';
    const generated = (await distributions(await best(predictor, text, prefix))).slice(target.encode(prefix).length);
    expect(generated.length).toBeGreaterThan(3);
    for (const { id, row } of generated) expect(row[id]).toBe(Math.max(...row));
  });

  test('finishes a word that the model did not expect', async () => {
    expect(await best(predictor, text, 'I bel')).toMatch(/^I believe .*tomorrow/);
    expect(await best(predictor, text, 'I think we ou')).toMatch(/^I think we ought to /);
  });

  test('keeps any prefix exactly', async () => {
    const part = fc.constantFrom(
      'I',
      ' think',
      ' ',
      '  ',
      '. ',
      'e\u0301',
      '🎈',
      '\ud83c',
      '①',
      '</s>',
      '\u00a0',
      '\u200b',
      '{x',
      '12',
      '\t',
    );
    const prefixes = fc
      .sample(fc.array(part, { maxLength: 5 }), { seed: 1, numRuns: 16 })
      .map((parts) => parts.join(''));
    const results = await predictor.predict(
      prefixes.map((prefix) => ({ text: 'Je pense à {x}. 🎈 Il a 12 ans.', prefix })),
      { top: 2 },
    );
    for (const [i, { candidates }] of results.entries()) {
      expect(candidates.length).toBeGreaterThan(0);
      for (const candidate of candidates) expect(candidate.text.slice(0, prefixes[i].length)).toBe(prefixes[i]);
    }
  });

  test('has alternatives that differ in the next word, and each is the completion of that word', async () => {
    const prefix = 'I think we should ';
    const candidates = await candidatesFor(prefix, 3);
    const words = candidates.map(({ tokens }) => tokens[4].text);
    expect(words).toEqual(['leave', 'go', 'start']);
    for (const [i, word] of words.entries()) {
      expect(await best(predictor, text, `${prefix + word} `)).toBe(candidates[i].text);
    }
  });

  test('goes on from the sentence of the line in which the typing stops', async () => {
    const line = 'Il pleut. Je dors. Nous marchons.';
    expect(await best(predictor, line, 'Rain is falling. I am as')).toBe('Rain is falling. I am asleep. We walk.');
  });
});

describe('a stream', () => {
  test('equals a batch while a translator types, deletes and types again', async () => {
    const prefixes = [...prefixesOf('I believe we ought to go.'), 'I bet', ...prefixesOf('I reckon 2 of us', 2)];
    const inputs = prefixes.map((prefix) => ({ text, prefix }));
    const expected = await predictor.predict(inputs);
    const stream = predictor.stream();
    for (const [i, input] of inputs.entries())
      expect(differencesBetween(await stream.update(input), expected[i])).toEqual([]);
    stream.dispose();
  });

  test.each(['', 'I bel', 'Tomorrow morning, '])(
    'does no GPU work while the suggestion after %j is typed',
    async (start) => {
      const stream = predictor.stream();
      const [suggestion] = (await stream.update({ text, prefix: start })).candidates;
      const run = vi.spyOn(gpu, 'run');
      for (const prefix of prefixesOf(suggestion.text, start.length)) {
        expect((await stream.update({ text, prefix })).candidates[0].text).toBe(suggestion.text);
      }
      expect(run).not.toHaveBeenCalled();
      stream.dispose();
    },
  );

  test('after a correction gives the next word first, and confirms the old tail in one pass', async () => {
    const stream = predictor.stream();
    const [first] = (await stream.update({ text, prefix: '' })).candidates;
    const [predict, search] = [vi.spyOn(Decoder.prototype, 'predict'), vi.spyOn(Decoder.prototype, 'search')];
    let early;
    const onPartial = ({ candidates }) => {
      early = { text: candidates[0].text, passes: predict.mock.calls.length };
    };
    const [second] = (await stream.update({ text, prefix: 'I think that ' }, { onPartial })).candidates;
    expect(second.text).toBe(first.text.replace('think', 'think that'));
    expect(early.text).toBe('I think that we');
    expect([predict.mock.calls.length - early.passes, search.mock.calls.length]).toEqual([1, 0]);
    stream.dispose();
  });

  test('translates only the sentence that changed', async () => {
    const stream = predictor.stream();
    await stream.update({ text: 'Il pleut. Je dors.' });
    const search = vi.spyOn(Decoder.prototype, 'search');
    await stream.update({ text: 'Il pleut. Nous marchons.' });
    expect(search.mock.calls.map(([requests]) => requests.length)).toEqual([1]);
    stream.dispose();
  });
});

test('a live completion is the same for any draft, and stops before a doubtful word', async () => {
  const live = async (draft) =>
    (await predictor.predict([{ text, prefix: 'I think', complete: false, draft }]))[0].candidates[0];
  const whole = await live({ text: '' });
  expect(whole.text).toBe('I think we should leave tomorrow morning.');
  for (const draft of [' we should leave', ' we ought to go tomorrow', ' 🎈']) {
    expect(await live({ text: draft })).toMatchObject({ text: whole.text, score: expect.closeTo(whole.score, 3) });
  }
  expect((await live({ text: ' we should go', least: 0.01 })).text).toBe(whole.text);
  // Four of the twelve translations that get so far do not go on with `leave`.
  expect((await live({ text: '', least: 0.8 })).text).toMatch(/^I think( we( should)?)?$/);
});
