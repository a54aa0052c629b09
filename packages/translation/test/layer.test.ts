// Sentences, style, repairs and warnings, around translators that know nothing of the layer.

import { conformanceChecks } from '@foreword/core/conformance';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { faultsOf } from '../../core/src/conformance/result-shape.ts';
import { findFaults, withTranslationLayer } from '../src/index.ts';
import { typedSentenceEnd } from '../src/stages/layout.ts';
import { passGap } from '../src/stages/sequence.ts';
import { layered, phrasebook } from './translators.ts';

const { best, result } = layered();
const inputs = [
  { text: 'She bought a <b>red</b> car for $5. IT RAINS.' },
  { text: 'The cat sleeps.', prefix: 'Le ch' },
];

test.each(conformanceChecks)('conforms: $name', ({ run }) =>
  run({ gpu: { liveBytes: 0 }, inputs, load: async () => layered().predictor }),
);

describe('the sentences of a line', () => {
  test.each([
    ['It rains. Dr. Roy is here.', ['It rains.', 'Dr. Roy is here.']],
    [
      'it rains. the cat sleeps. mr. roy is here, etc. and tom too? yes',
      ['it rains.', 'the cat sleeps.', 'mr. roy is here, etc. and tom too?', 'yes'],
    ],
    ['"Why?" she said... and left.', ['"Why?" she said... and left.']],
    ['Hello 🎈 It rains.', ['Hello', 'It rains.']],
    ['A red 🎈 car', ['A red 🎈 car']],
    ['-Good morning.', ['Good morning.']],
    ['It rains. {name} is here.', ['It rains.', 'X1 is here.']],
    ['red\rdoor', ['red door']],
    ['Q-7', []],
    ['https://example.org {name} – 12', []],
  ])('%j', async (text, sentences) => {
    const { best, seen } = layered((own) => own, { languages: ['en', 'en'] });
    expect(await best(text)).toBe(text);
    expect(seen).toEqual(sentences);
  });

  test('are left whole and as they are on request', async () => {
    const { best, seen } = layered(phrasebook, { split: false, verbatim: false });
    await best('IT RAINS. See <b>{x}</b>.');
    expect(seen).toEqual(['IT RAINS. See <b>{x}</b>.']);
  });

  test("get the target language's spaces between them", async () => {
    expect(await layered(() => 'It rains.', { languages: ['ja', 'en'] }).best('雨だ。雨だ。')).toBe(
      'It rains. It rains.',
    );
    expect(await layered(() => '雨だ。', { languages: ['en', 'ja'] }).best('It rains. It rains.')).toBe('雨だ。雨だ。');
  });

  test('any line and prefix give a well-formed result', () => {
    const parts = [
      'the',
      'RED',
      'ｃａｔ',
      ' ',
      '. ',
      '\n',
      '🎈',
      '雨',
      '<b>',
      '</b>',
      '<p>',
      '**',
      '`',
      '{x}',
      '&amp;',
      'X1',
      '\u{f0000}',
      'https://a.org/b',
      '-1,2',
      '$',
      'e\u0301',
      '\ud83c',
      '{n, plural, other {#',
      '}',
    ];
    const text = fc.array(fc.constantFrom(...parts)).map((own) => own.join(''));
    return fc.assert(
      fc.asyncProperty(text, fc.option(text, { nil: undefined }), async (text, prefix) => {
        expect(faultsOf(await result(text, prefix, 3), { text, prefix }, 3)).toEqual([]);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test.each([
    ['It pours', undefined],
    ['It pours. ', 9],
    ['It pours. The', 9],
    ['Says Dr. ', undefined],
    ['Oh. It', undefined],
  ])('the typed text %j leaves its sentence at %s', (typed, end) => {
    expect(typedSentenceEnd(typed, { suggested: 'It rains.', gap: ' ', isLast: false }, 'en')).toBe(end);
  });

  test('a gap may be typed in part, otherwise spaced, or left out', () => {
    expect(passGap(' </', ' </p> ')).toEqual({ length: 3, missing: 'p> ' });
    expect(passGap('</p>  On', ' </p> ')).toEqual({ length: 6, missing: '' });
    expect(passGap(' On', ' </p> ')).toEqual({ length: 1, missing: '' });
  });
});

test.each([
  ['She bought "the cat. It rains." Hello', 'Elle a acheté "le chat. Il pleut." Bonjour'],
  ['"It rains. The cat sleeps," and hello', '"Il pleut. Le chat dort," et bonjour'],
])('a quotation over several sentences keeps its marks: %s', async (text, expected) => {
  const dropsQuotes = (own) => phrasebook(own.replaceAll('"', ' ').replace(/^ (.*)/, '$1 '));
  expect(await layered(dropsQuotes).best(text)).toBe(expected);
});

test('a pronoun in capitals after an article is an acronym', async () => {
  const { best, seen } = layered();
  await best('SEE US IN THE US.');
  expect(seen[0]).toBe('See us in the US.');
});

test('a number that a repair leaves inside a word is not passed as right', async () => {
  const { candidates, warnings } = await layered((text) =>
    text.includes('37') ? 'Né le 37pril.' : 'Né le jour.',
  ).result('Born on 3 then.');
  expect([candidates[0].text.includes('3pril'), warnings.map(({ kind }) => kind)]).toEqual([false, ['number']]);
});

describe('style', () => {
  test.each([
    ['SHE BOUGHT A RED CAR.', undefined, 'ELLE A ACHETÉ UNE VOITURE ROUGE.'],
    ['SEE https://a.org/b AND {name}.', undefined, 'VOIR https://a.org/b ET {name}.'],
    ['THE CAT SLEEPS.', 'LE CH', 'LE CHAT DORT.'],
    ['THE CAT SLEEPS.', 'UN MATOU ', 'UN MATOU DORT.'],
    ['THE CAT SLEEPS.', 'Le ch', 'Le chat dort.'],
    ['Ｔｈｅ　ｃａｔ　ｓｌｅｅｐｓ．', undefined, 'Ｌｅ　ｃｈａｔ　ｄｏｒｔ．'],
    ['Ｔｈｅ ｃａｔ', 'Ｌｅ ｃ', 'Ｌｅ ｃｈａｔ'],
    ['She bought a ｒｅｄ car.', undefined, 'Elle a acheté une voiture ｒｏｕｇｅ.'],
    ['It is NOT here, NASA.', undefined, 'Il est NE PAS ici, NASA.'],
    ['The c\u00adat  sleeps.', undefined, 'Le chat dort.'],
  ])('%j after %j', async (text, prefix, expected) => expect(await best(text, prefix)).toBe(expected));

  test("names and acronyms get their case from the model's vocabulary", async () => {
    const familiarity = (word) => (['Tom', 'NATO', 'is', 'here', 'and', 'the', 'cat', 'le'].includes(word) ? 0 : -9);
    const { best, seen } = layered(phrasebook, { sourceFamiliarity: familiarity, targetFamiliarity: familiarity });
    expect(await best('THE CAT AND TOM AND NATO')).toBe('LE CHAT ET TOM ET NATO');
    expect(await best('the cat and tom. tom is here')).toBe('le chat et Tom. Tom est ici');
    expect(seen).toEqual(['The cat and Tom and NATO', 'The cat and Tom.', 'Tom is here']);
  });
});

describe('a number', () => {
  const mangled = (word) =>
    /\d.*\d.*\d|\d[.,]\d/.test(word) ? word.replace(/\D/g, '').slice(1) : word.replace(/^[-+]/, '').replace('$', '€');
  const careless = layered((text) => phrasebook(text, mangled));

  test.each([
    ['It costs 1,250.50 here.', 'Il coûte 1 250,50 ici.'],
    ['It costs -20 dollars.', 'Il coûte -20 dollars.'],
    ['It costs $15.', 'Il coûte $15.'],
    ['It is 2.5 mg.', 'Il est 2,5 mg.'],
  ])('is repaired in %j', async (text, expected) => {
    const { candidates, warnings } = await careless.result(text);
    expect([candidates[0].text, warnings]).toEqual([expected, undefined]);
  });

  test("that the model copied gets the target's separators, but a version does not", async () => {
    expect(await best('It costs 1,250 and 2.5 for version 2.5.')).toBe('Il coûte 1 250 et 2,5 pour version 2.5.');
  });

  test('is taken from another entry of the beam, and entries with a wrong one are not offered', async () => {
    const { result } = layered(() => ['Il a 18 ans.', 'Il a 17 ans.', 'Il a 16 ans.', 'Il a dix-sept ans.']);
    expect((await result('He is 17.', undefined, 4)).candidates.map(({ text }) => text)).toEqual([
      'Il a 17 ans.',
      'Il a dix-sept ans.',
    ]);
  });

  test('is mended after the typed text, and never in it', async () => {
    expect(await careless.best('It costs 1,234 here.', 'Ça coûte ')).toBe('Ça coûte 1 234 ici.');
    expect(await careless.result('It costs 1,234 here.', 'Ça coûte 99 ')).toMatchObject({
      candidates: [{ text: 'Ça coûte 99 ici.' }],
      warnings: [{ kind: 'number', message: 'The number 1,234 became 99' }],
    });
  });

  test('comes through a model that damages or drops every one, with or without a prefix', () => {
    const amount = fc
      .tuple(
        fc.constantFrom('', '-'),
        fc.constantFrom('', '$', '€'),
        fc.integer({ min: 1, max: 99_999_999 }),
        fc.constantFrom(1, 10, 100),
        fc.constantFrom('', '%', ' mg', ' million'),
      )
      .map(
        ([sign, currency, n, by, unit]) =>
          sign + currency + (n / by).toLocaleString('en') + (currency && unit !== ' million' ? '' : unit),
      );
    const models = [careless, layered((text) => phrasebook(text, (word) => (/\d/.test(word) ? '' : word)))];
    return fc.assert(
      fc.asyncProperty(
        amount,
        amount,
        fc.constantFrom(...models),
        fc.constantFrom(undefined, 'Ça '),
        async (a, b, model, prefix) => {
          const text = `It costs ${a} for the cat and ${b} for the door.`;
          const faults = findFaults(text, await model.best(text, prefix), ['en', 'fr']);
          expect(faults.filter(({ kind }) => kind === 'number')).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('an output that fails', () => {
  const text = 'She bought a red car for the cat, then we walk home slowly.';
  const failing = (output) => layered((own) => (own.includes(',') ? output : phrasebook(own)));

  test.each(['Elle a acheté.', `Elle ${'a acheté '.repeat(7)}`, text])(
    'as %j is tried again in pieces',
    async (output) => {
      const { candidates, warnings, tokens, alignments } = await failing(output).result(text);
      expect([candidates[0].text, warnings]).toEqual([
        'Elle a acheté une voiture rouge pour le chat, puis nous marchons à la maison lentement.',
        undefined,
      ]);
      expect(alignments.map(([i, j]) => `${tokens[i].text}-${candidates[0].tokens[j].text}`)).toContain(
        'slowly-lentement',
      );
    },
  );

  test('with an invented number is tried again without its stop', async () => {
    expect(await layered((own) => (own === 'No.' ? 'No. 2000/108' : 'Non')).best('No.')).toBe('Non.');
  });

  test('without its negation gives way to an entry that has it', async () => {
    const { best } = layered(() => [...Array.from({ length: 9 }, (_, i) => `Ouvrez${'!'.repeat(i)}`), "N'ouvrez pas."]);
    expect(await best('Do not open.')).toBe("N'ouvrez pas.");
  });

  test.each([
    ['Do not open.', 'Ouvrez.', 'Ouvrez.', 'negation'],
    ['Hello {name}.', 'Bonjour.', 'Bonjour {name}.', 'placeholder'],
    ['Hello there', 'Bonjour 42', 'Bonjour', 'number'],
    ['Where is the nearest station', 'Where is the nearest station', 'Where is the nearest station', 'untranslated'],
    ['Hello', [], 'Hello', 'untranslated'],
  ])('for good is never silent: %j', async (source, output, expected, kind) => {
    expect(await layered(() => output).result(source)).toMatchObject({
      candidates: [{ text: expected }],
      warnings: [{ kind }],
    });
  });
});

test("a translator's own early next word and its own fields come through", async () => {
  let updates = 0;
  async function update({ text }, { onPartial } = {}) {
    updates++;
    onPartial?.({ text, candidates: [{ text: 'Le', score: 0 }] });
    await undefined;
    return { text, engine: 'mine', candidates: [{ text: 'Le chat', score: 0, why: 'rule 1' }] };
  }
  const own = { predict() {}, stream: () => ({ update, dispose() {} }), dispose() {} };
  const partials = [];
  const onPartial = ({ candidates }) => partials.push(candidates[0].text);
  const stream = withTranslationLayer(own, { languages: ['en', 'fr'] }).stream();
  const whole = await stream.update({ text: 'The cat', prefix: 'L', complete: false }, { top: 1, onPartial });
  expect(whole).toMatchObject({ engine: 'mine', candidates: [{ text: 'Le chat', why: 'rule 1' }] });
  expect([partials, updates]).toEqual([['Le'], 1]);
});
