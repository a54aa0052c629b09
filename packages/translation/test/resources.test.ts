// Glossaries and memories, around translators that know nothing of them.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Glossary, learning, Memory } from '../src/index.ts';
import { layeredPredictor } from '../src/predictor.ts';
import { withFittingArticles } from '../src/stages/articles.ts';
import { layered, phrasebook } from './translators.ts';

const glossaryOf = (terms) =>
  new Glossary(Object.entries(terms).map(([source, own]) => ({ source, targets: [own].flat() })));

describe('finding terms', () => {
  test.each([
    ['en', 'library', 'Both Libraries and a library, but no librarian', ['Libraries', 'library']],
    ['en', 'hard disk', 'HARD DISKS are hard, disk or not', ['HARD DISKS']],
    ['en', 'WHO', 'Who told the WHO?', ['WHO']],
    ['en', 'e-mail', 'an e mail', ['e mail']],
    ['fr', 'école', "L'École et les écoles", ['École', 'écoles']],
    ['fr', 'journal local', 'les journaux locaux', ['journaux locaux']],
    ['de', 'Haus', 'in den Häusern des Hausmeisters', ['Häusern']],
    ['en', 'hat', 'She hates hats', ['hats']],
    ['en', 'bus', 'buses, but no buss', ['buses']],
    ['fr', 'port', 'la porte des ports', ['ports']],
    ['fr', 'mer', 'ma mère', []],
    ['fr', 'carte verte', 'les cartes vertes', ['cartes vertes']],
    ['fr', 'œuf', 'les oeufs', ['oeufs']],
    ['fr', 'tâche', 'une tache, UNE TACHE', ['TACHE']],
    ['es', 'puerto', 'la puerta de los puertos', ['puertos']],
    ['ja', '辞書', 'この辞書は重い', ['辞書']],
  ])('%s: %s in %s', (language, source, text, expected) => {
    const found = glossaryOf({ [source]: 'x' }).find(text, language);
    expect(found.map(({ start, end }) => text.slice(start, end))).toEqual(expected);
  });

  test('the longest wins, and a name needs its capital', () => {
    const glossary = glossaryOf({ disk: 'disque', 'disk drive': 'lecteur', Word: 'Word' });
    expect(glossary.find('a word on the disk drive in Word', 'en').map(({ text }) => text)).toEqual([
      'disk drive',
      'Word',
    ]);
  });
});

describe('a glossary', () => {
  const glossary = glossaryOf({ car: ['auto', 'autos'], Cat: 'Cat', door: 'portière' });
  const { best, result } = layered(phrasebook, { glossary });

  test.each([
    ['She bought a <b>red car</b>.', undefined, 'Elle a acheté une <b>auto rouge</b>.'],
    ['OPEN THE DOOR.', undefined, 'OUVREZ LE PORTIÈRE.'],
    ['The car is here.', undefined, "L'auto est ici."],
    ['Cat sleeps.', undefined, 'Cat dort.'],
    ['The cat sleeps.', undefined, 'Le chat dort.'],
    ['Open the door.', 'Ferme le ', 'Ferme le portière.'],
  ])('%s after %s', async (text, prefix, expected) => expect(await best(text, prefix)).toBe(expected));

  test('what the user typed in its place stays, with a warning', async () => {
    const { candidates, warnings } = await result('Open the door.', 'Ouvrez la porte.');
    expect([candidates[0].text, warnings.map(({ kind }) => kind)]).toEqual(['Ouvrez la porte.', ['term']]);
  });

  test('a stream sees a term that is added later', async () => {
    const own = new Glossary();
    const stream = layered(phrasebook, { glossary: own }).predictor.stream();
    await stream.update({ text: 'The cat sleeps.' });
    own.add({ source: 'cat', targets: ['matou'] });
    expect((await stream.update({ text: 'The cat sleeps.' })).candidates[0].text).toBe('Le matou dort.');
  });
});

test.each([
  ['fr', 'Voici la ', 'automobile', ["Voici l'"]],
  ['fr', 'Le prix du ', 'engin', ["Le prix de l'"]],
  ['fr', 'Il va à l’', 'navette', ['Il va au ', 'Il va à la ']],
  ['fr', "L'", 'navette', ['Le ', 'La ']],
  ['fr', 'Voilà le ', 'hangar', []],
  ['fr', 'Une seule ', 'automobile', []],
  ['en', 'It is an ', 'car', ['It is a ']],
  ['en', 'A ', 'user', []],
])('the article fits the term: %s %j %s', (language, before, word, expected) =>
  expect(withFittingArticles(before, word, language)).toEqual(expected),
);

test.each([
  ['The door is here.', 'A door is here.', 'Une porte, ici.'],
  ['The cat is here.', 'The door is here.', 'Le chat est ici.'],
  ['The cat invited the friend.', 'The friend invited the cat.', 'Le chat a invité le ami.'],
])('%s follows the memory of %s only if they mean the same', async (text, remembered, expected) => {
  const target = expected.startsWith('Le') ? phrasebook(remembered).candidates[0].text : expected;
  // This model says whatever the nearest example says.
  const answer = async (questions) =>
    questions.map(({ text, examples }) => [
      { candidate: { text: examples?.[0]?.[1] ?? phrasebook(text).candidates[0].text, score: -1 } },
    ]);
  const engine = { open: () => ({ answer, dispose() {} }), dispose() {} };
  const memory = new Memory([[remembered, target]]);
  const predictor = layeredPredictor(engine, { languages: ['en', 'fr'], memory, learns: true });
  expect((await predictor.predict([{ text }]))[0].candidates[0].text).toBe(expected);
});

describe('a memory', () => {
  const memory = new Memory([
    ['The cat sleeps.', 'Un vieux jet.'],
    ['The cat  sleeps.', 'Le minou dort.'],
    ['Open the <1>door</1>.', 'La <1>porte</1>, vite !'],
    ['You have %d files.', '%d documents pour vous.'],
  ]);
  const { best, result, predictor } = layered(phrasebook, { memory });

  test.each([
    ['The cat sleeps.', undefined, 'Le minou dort.'],
    ['The cat sleeps.', 'Le mi', 'Le minou dort.'],
    ['The cat sleeps.', 'Le chat ', 'Le chat dort.'],
    ['It rains. The cat sleeps.', undefined, 'Il pleut. Le minou dort.'],
    ['Open the <a href="x">door</a>.', undefined, 'La <a href="x">porte</a>, vite !'],
    ['Open the door.', undefined, 'La porte, vite !'],
    ['It rains. You have %d files.', undefined, 'Il pleut. %d documents pour vous.'],
  ])('%s after %s', async (text, prefix, expected) => expect(await best(text, prefix)).toBe(expected));

  test('the result says so, and the model gives the other candidates', async () => {
    expect(await result('The cat sleeps.', undefined, 2)).toMatchObject({
      memory: 'exact',
      candidates: [{ text: 'Le minou dort.' }, { text: 'Le chat dort.' }],
    });
    expect((await result('It rains.')).memory).toBeUndefined();
  });

  test("a stream's additions count at once, for it alone, until they are taken back", async () => {
    const [own, other] = [predictor.stream(), predictor.stream()];
    const ask = async (stream) => (await stream.update({ text: 'The cat sleeps.' })).candidates[0].text;
    await ask(own);
    own.remember('The cat sleeps.', 'Chut.');
    expect([await ask(own), await ask(other), await best('The cat sleeps.')]).toEqual([
      'Chut.',
      'Le minou dort.',
      'Le minou dort.',
    ]);
    own.remember('The cat sleeps.', '');
    expect(await ask(own)).toBe('Le minou dort.');
  });

  test('similar sentences cover the source between them', () => {
    const sources = ['open the red door now', 'open the red door today', 'close all windows', 'feed a horse'];
    const found = new Memory(sources.map((source) => [source, 'x'])).similar(
      'open the red door and close all windows',
      2,
    );
    expect(found.map(([source]) => source).sort()).toEqual(['close all windows', 'open the red door today']);
  });

  test('while learning, a line sees what a memory of the earlier lines would have, and never its own reference', () => {
    const sentence = fc
      .array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1, maxLength: 3 })
      .map((words) => words.join(' '));
    fc.assert(
      fc.property(fc.array(sentence, { maxLength: 12 }), (sources) => {
        const lines = sources.map((source, i) => ({ number: i + 1, source, references: [`line ${i + 1}`] }));
        const [memoryFor, grown] = [learning(lines.toReversed()), new Memory()];
        for (const { number, source, references } of lines) {
          expect(memoryFor(number).exact(source)).toEqual(grown.exact(source));
          expect(memoryFor(number).similar(source, 4)).toEqual(grown.similar(source, 4));
          grown.add(source, references[0]);
        }
      }),
      { seed: 1 },
    );
  });
});

test('the next word is never half a tag', async () => {
  const partials = [];
  const onPartial = ({ candidates }) => partials.push(candidates[0].text);
  await layered().predictor.stream().update({ text: 'The <b>cat</b> sleeps.', prefix: 'Le ' }, { onPartial });
  expect(partials).toEqual(['Le <b>chat']);
});
