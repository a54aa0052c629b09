// What each policy commits and when, through the contract, with fake models.

import { conformanceChecks } from '@foreword/core/conformance';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { resumeAt } from '../src/realign.ts';
import { fakeHost, modelOf, open, phrasebook } from './fakes.ts';

const shown = ({ committed, tentative }) => `${committed}|${tentative}`;

async function follow(predictor, inputs) {
  const stream = predictor.stream();
  const states = [];
  for (const input of inputs)
    states.push(shown(await stream.update(typeof input === 'string' ? { text: input } : input)));
  return states;
}

async function spoken(text, options) {
  const predictor = await open(options);
  return follow(predictor, predictor.prefixes(text));
}

describe.each(['wait-k', 'agreement', 'anticipate'])('%s conforms:', (policy) => {
  const inputs = [{ text: 'Ich habe das Buch gelesen. Es regnet.' }, { text: 'wir haben ein brot', complete: true }];
  const subject = { gpu: { liveBytes: 0 }, load: () => open({ policy }), inputs, stateful: true };
  for (const { name, run } of conformanceChecks) test(name, () => run(subject));
});

describe('the policies', () => {
  test('wait-k stays k words behind, and so misses the verb', async () => {
    expect(await spoken('Ich habe das Buch gelesen.', { policy: 'wait-k', k: 2 })).toEqual([
      '|I',
      'I| have',
      'I have| the',
      'I have the| book',
      'I have the read book.|',
    ]);
  });

  test('agreement commits what successive translations share', async () => {
    expect((await spoken('Ich habe das Buch gelesen.', { policy: 'agreement', agree: 3 })).slice(1)).toEqual([
      '|I have',
      'I| have the',
      'I have| the book',
      'I have read the book.|',
    ]);
  });

  test('anticipate says a likely verb before it is heard', async () => {
    expect(await spoken('Ich habe das Buch heute hier gelesen.', {})).toEqual([
      '|I',
      'I| have bought',
      'I have| bought the',
      'I have read the| book',
      'I have read the book| today',
      'I have read the book today| here',
      'I have read the book today here.|',
    ]);
  });

  test('anticipate waits at a verb that is in doubt, unless told to gamble', async () => {
    const text = 'Ich habe das Brot heute gekauft.';
    expect((await spoken(text, {})).slice(-2)).toEqual([
      'I have| eaten the bread today',
      'I have bought the bread today.|',
    ]);
    expect((await spoken(text, { confidence: 0.4 })).at(-2)).toMatch(/^I have bought the\|/);
  });

  test('with no verb to come, anticipate translates once a word and does not wait', async () => {
    const host = fakeHost();
    const [result] = await (await open({ negation: 0 }, host)).predict([{ text: 'Es regnet heute hier' }]);
    expect(result).toMatchObject({ committed: 'It rains today', tentative: ' here', futures: [] });
    expect(host.asked.filter(({ plugin }) => plugin === 'phrasebook')).toHaveLength(4);
  });

  test('holds words back', async () => {
    expect((await spoken('es regnet heute hier', { policy: 'agreement', agree: 1, holdBack: 2 })).at(-1)).toBe(
      'It rains| today here',
    );
  });

  test("takes a parser's future head words, in Japanese", async () => {
    const host = fakeHost({
      parser: modelOf('parser', ['ja'], () => {
        const anticipated = [
          [['人', 0.1]],
          [
            ['読む', 0.8],
            ['買う', 0.1],
          ],
        ].map((slot) => ({
          candidates: slot.map(([text, p]) => ({ text, score: Math.log(p) })),
        }));
        return { candidates: anticipated[0].candidates, anticipated };
      }),
    });
    const translator = modelOf('any', ['ja', 'en'], ({ text }) => ({
      candidates: [{ text: /読/.test(text) ? 'Mother reads a book.' : 'Mother has.', score: 0 }],
    }));
    const predictor = await open({ anticipator: 'parser', holdBack: 1 }, host, translator);
    expect(predictor.prefixes('母は、本を読む。')).toEqual([
      '母',
      '母は、',
      '母は、本',
      '母は、本を',
      '母は、本を読む。',
    ]);
    expect((await follow(predictor, ['母 は', '母 は 本 を'])).at(-1)).toBe('Mother reads a| book');
    expect(host.asked.map(({ text }) => text)).toEqual(expect.arrayContaining(['母は本を読む。', '母は本を買う。']));
  });

  test('a negation is a future until one is heard, and with enough weight it holds back the verb', async () => {
    const predictor = await open({ negation: 0.4 });
    const [before, after] = await predictor.predict([{ text: 'Ich habe das Buch heute' }, { text: 'Ich habe nicht' }]);
    expect(before.futures.map(({ text }) => text)).toEqual(['gelesen', 'gekauft', 'nicht gelesen']);
    expect(shown(before)).toBe('I have| read the book today');
    expect(after.futures.map(({ text }) => text)).toEqual(['gekauft', 'gelesen', 'gegessen']);
  });

  test("an update's futures go in one batch, with the last tail as a draft", async () => {
    const host = fakeHost();
    const stream = (await open({}, host)).stream();
    await stream.update({ text: 'Ich habe das' });
    host.batches.length = host.asked.length = 0;
    await stream.update({ text: 'Ich habe das Buch' });
    expect(host.batches).toEqual([1, 4]);
    expect(host.asked.slice(1).map(({ prefix, draft }) => prefix + draft.text)).toEqual(
      new Array(4).fill('I have bought the.'),
    );
  });

  test('a guessed verb that the translator only copies is never shown', async () => {
    const host = fakeHost({ verbs: modelOf('verb', ['ja'], () => ({ candidates: [{ text: '観る', score: 0 }] })) });
    const translator = modelOf('any', ['ja', 'en'], ({ text }) => ({
      candidates: [{ text: text.includes('観る') ? 'I 観る a film.' : 'I a film', score: 0 }],
    }));
    expect((await follow(await open({ anticipator: 'verbs' }, host, translator), ['私は映画を'])).join()).not.toContain(
      '観',
    );
  });

  test('a completion may not turn a committed word into another', async () => {
    const answers = { A: 'Go the', 'A b.': 'Go there.', 'A b.Go the': 'Go there.', 'A b.Go the ': 'Go the way.' };
    const translator = modelOf('any', ['xx', 'en'], ({ text, prefix = '' }) => ({
      candidates: [{ text: answers[text + prefix], score: 0 }],
    }));
    expect(await follow(await open({ agree: 1 }, fakeHost(), translator), ['A', 'A b.'])).toEqual([
      'Go the|',
      'Go the way.|',
    ]);
  });
});

describe('a stream', () => {
  const WORDS = 'ich habe das buch brot nicht zwei heute gelesen gekauft. Es regnet, ja? 🎈 z.B.'.split(' ');
  const edit = fc.tuple(
    fc.nat(4),
    fc.array(fc.constantFrom(...WORDS), { maxLength: 3 }),
    fc.constantFrom(undefined, false),
  );

  test('never takes back committed text, whatever is revised', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom('wait-k', 'agreement', 'anticipate'),
        fc.array(edit, { maxLength: 10 }),
        async (policy, edits) => {
          const stream = (await open({ policy, k: 1, maxWords: 6 })).stream();
          let [words, before] = [[], ''];
          for (const [dropped, added, complete] of edits) {
            words = [...words.slice(0, words.length - dropped), ...added];
            const { committed } = await stream.update({ text: words.join(' '), complete });
            expect(committed.slice(0, before.length)).toBe(before);
            before = committed;
          }
          const last = await stream.update({ text: words.join(' '), complete: true });
          expect([last.committed.slice(0, before.length), last.tentative]).toEqual([before, '']);
        },
      ),
      { seed: 1, numRuns: 100 },
    ));

  test('does not count a revised word as agreed', async () => {
    const states = await follow(await open({ policy: 'agreement' }), [
      'er hat',
      'er hat das',
      'er hat ein',
      'er hat ein buch',
    ]);
    expect(states).toEqual(['He| has', 'He has| the', 'He has| a', 'He has a| book']);
  });

  test('does not trust the stop of a partial result', async () => {
    const partials = ['Ich habe.', 'Ich habe das.', 'Ich habe das Buch.'].map((text) => ({ text, complete: false }));
    const states = await follow(await open(), [...partials, { text: 'Ich habe das Buch gelesen.', complete: true }]);
    expect(states.slice(-2)).toEqual(['I have| the book.', 'I have read the book.|']);
  });

  test('gives with --incremental what predict gives', async () => {
    const predictor = await open({ policy: 'wait-k', k: 1 });
    const text = 'Es regnet. Ich habe das Buch gelesen.';
    const inputs = predictor
      .prefixes(text)
      .map((prefix) => ({ text: prefix, complete: prefix === text ? undefined : false }));
    expect((await follow(predictor, inputs)).at(-1)).toBe(shown((await predictor.predict([{ text }]))[0]));
  });

  test('begins again after a complete input, and punctuates speech', async () => {
    const finals = ['es regnet', 'hat er das buch gelesen'].map((text) => ({ text, complete: true }));
    expect(await follow(await open(), finals)).toEqual(['It rains.|', 'Has he read the book?|']);
  });

  test('cuts at the length limit, or at a comma shortly before, once four more words have come', async () => {
    const host = fakeHost();
    const predictor = await open({ policy: 'wait-k', k: 99, maxWords: 6 }, host);
    const [{ committed }] = await predictor.predict([{ text: 'a, b c d, e f g h i j k l m n' }]);
    expect(committed).toBe('A, b c d, E f g h i j');
  });

  test.each([
    ['es regnet', 'Es regnet. Wir haben', ' Wir haben'],
    ['es regnet heute', 'Äh, es regnete heute, und', ' und'],
    ['wir haben drei bücher', 'Wir haben 3 Bücher. Und', ' Und'],
    ['es regnet', 'es', ''],
    ['ja '.repeat(99).trim(), `${'Ja, '.repeat(100)}nein`, ' Ja, nein'],
  ])('finds the end of the finished sentences again in revision %#', (finished, text, rest) => {
    expect(text.slice(resumeAt(finished, text, true))).toBe(rest);
  });
});

describe('a batch', () => {
  test('reaches the translator in batches', async () => {
    const host = fakeHost();
    await (await open({ policy: 'agreement' }, host)).predict(
      ['es', 'er', 'wir'].map((word) => ({ text: `${word} regnet.` })),
    );
    expect(host.batches).toEqual([3, 3]);
  });

  test('leaves a typed prefix to the translator', async () => {
    const [result] = await (await open()).predict([{ text: 'Ich habe das Buch gelesen.', prefix: 'I have re' }]);
    expect(shown(result)).toBe('I have re|ad the book.');
  });

  test('refuses what it cannot take, and still works', async () => {
    const predictor = await open();
    await expect(predictor.predict([{ text: 'ja '.repeat(4000) }])).rejects.toThrow('the limit is 10000');
    await expect(predictor.predict([{ text: 'es regnet hier' }, { text: 'ja Zwirblax' }])).rejects.toThrow(
      'Not that word',
    );
    expect((await predictor.predict([{ text: 'Ja.' }]))[0].candidates[0].text).toBe('Yes.');
  });
});

test('parts that do not fit are refused, and nothing stays loaded', async () => {
  const host = fakeHost({ french: modelOf('phrasebook', ['fr', 'en']), verbs: modelOf('guesser', ['ja']), phrasebook });
  await expect(open({ translator: 'verbs' }, host)).rejects.toThrow('not a guesser model for ja');
  await expect(open({ anticipator: 'verbs' }, host)).rejects.toThrow('must be a verb or parser model for de');
  await expect(open({ anticipator: 'phrasebook' }, host)).rejects.toThrow('not a phrasebook model for de-en');
  await expect(open({ translator: 'french', policy: 'anticipate' }, host)).rejects.toThrow('for fr with --anticipator');
  (await open({ translator: 'french' }, host)).dispose();
  expect(host.open).toBe(0);
});
