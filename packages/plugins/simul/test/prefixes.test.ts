// Translators that have learnt from unfinished sentences, and the futures that they are told.

import { Random } from '@foreword/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack } from '../src/model.ts';
import { DEFAULT_POLICY, decide, futuresMatter, PREFIX_POLICY } from '../src/policy.ts';
import { prefixPairs } from '../src/prefixes.ts';
import { loadSourceLanguage } from '../src/source.ts';
import { TargetLanguage } from '../src/target.ts';
import { fakeHost, modelOf, open } from './fakes.ts';

test('a cut pair has the start of each side, and is told only words that are still to come', async () => {
  const languages = { source: await loadSourceLanguage('de'), target: new TargetLanguage('en') };
  const pair = ['Sie ruft ihre Mutter heute nicht an.', 'She is not calling her mother today.'];
  const [{ reword }, random, told] = [prefixPairs(languages, 1), new Random(1), new Set()];
  for (let trial = 0; trial < 200; trial++) {
    const [source, target] = reword(pair, random);
    const [heard, future] = source.split(/⋯ ?/);
    expect(pair[0].startsWith(heard) && pair[1].startsWith(target)).toBe(true);
    expect(pair[0].slice(heard.length)).toContain(future);
    told.add(future);
  }
  expect(told).toEqual(new Set(['', 'nicht', 'an']));
});

test('futures that are said not to matter change no decision', () => {
  const target = new TargetLanguage('en');
  const share = fc.integer({ min: 1, max: 100 }).map((percent) => percent / 100);
  const hypothesis = fc.array(fc.tuple(fc.constantFrom('a', 'b'), share), { maxLength: 4 }).map((words) => ({
    text: words.map(([word]) => word).join(' '),
    score: 0,
    tokens: words.map(([, probability], at) => ({ end: 2 * at + 1, score: Math.log(probability) })),
  }));
  const futures = fc.array(fc.record({ own: hypothesis, weight: share }), { maxLength: 2 });
  let skipped = 0;
  fc.assert(
    fc.property(hypothesis, futures, share, share, fc.nat(8), (plain, others, none, confidence, heard) => {
      const judge = { target, readsPrefixes: true, policy: { ...PREFIX_POLICY, confidence } };
      const guessed = others.map(({ own, weight }) => ({ ...own, probability: weight / 5 }));
      const mass = guessed.reduce((sum, { probability }) => sum + probability, 0);
      const alone = { heard, committed: 0, earlier: [], hypotheses: [{ ...plain, probability: none * (1 - mass) }] };
      if (futuresMatter(judge, alone, mass)) return;
      skipped++;
      const [lazy, full] = [alone, { ...alone, hypotheses: [...alone.hypotheses, ...guessed] }].map((evidence) => {
        const { lead, ...lengths } = decide(judge, evidence);
        return { ...lengths, text: lead.text };
      });
      expect(lazy).toEqual(full);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(skipped).toBeGreaterThan(500);
});

test("the translator's own probabilities hold words back, and less so as the lag grows", async () => {
  const words = Object.entries({ I: 0.9, have: 0.5, read: 0.25, it: 0.05 });
  const text = words.map(([word]) => word).join(' ');
  const tokens = words.map(([word, p]) => ({ text: word, end: text.indexOf(word) + word.length, score: Math.log(p) }));
  const host = fakeHost();
  const load = host.context;
  host.context = (...given) => {
    const context = load(...given);
    const answer = () => ({ candidates: [{ text, score: 0, tokens }] });
    return { ...context, loadModel: (model) => context.loadModel({ ...model, answer }) };
  };
  const policy = { ...DEFAULT_POLICY, agree: 1, futures: 0, negation: 0, confidence: 0.8 };
  const model = pack({ translator: modelOf('guessing', ['de', 'en']), readsPrefixes: true, policy });
  const after = async (haste) =>
    (await (await open({ haste }, host, model)).session().hear({ text: 'ich habe es heute' })).captions[0];
  expect(await after(0)).toMatchObject({ committed: 'I', tentative: ' have read' });
  expect(await after(0.3)).toMatchObject({ committed: 'I have', tentative: ' read' });
  expect(host.asked.at(-1)).toMatchObject({ text: 'ich habe es heute⋯', draft: { least: 0.2 } });
  // A result is read as a translation of all its text, so it has the doubtful words too.
  const [result] = await (await open({}, host, model)).predict([{ text: 'ich habe es heute' }]);
  expect(result.candidates[0].text).toBe(text);
});
