import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findFaults } from '../src/checks/index.ts';
import { findQuantities } from '../src/numbers/quantities.ts';
import { writeQuantity } from '../src/numbers/write.ts';

const messages = (pair, source, target) => findFaults(source, target, pair.split('-')).map(({ message }) => message);
const valuesIn = (text, language) =>
  findQuantities(text, language).flatMap(({ figures }) =>
    figures.flatMap(({ optional, values }) => (optional ? [] : values[0])),
  );

describe('numbers', () => {
  test.each([
    ['en', 'twenty-one, three hundred and five, two million two hundred thousand', ['21', '305', '2200000']],
    ['en', 'between two and three, or 2.5 billion, or £5m', ['2', '3', '2500000000', '5000000']],
    ['fr', 'soixante-douze, quatre-vingt-dix-sept, dix-huit, vingt et un, deux cents', ['72', '97', '18', '21', '200']],
    ['fr', 'cinq pour cent de 3,5 milliards', ['5', '3500000000']],
    ['de', 'einundzwanzig, dreihundertfünf, 1,5 Mio. und eine Billion', ['21', '305', '1500000', '1000000000000']],
    ['es', 'treinta y dos, quinientos diez, dos mil millones', ['32', '510', '2000000000']],
    ['ja', '3億5千万円と１万2000人', ['350000000', '12000']],
    ['hi', '१,००,००० और 5 लाख', ['100000', '500000']],
    ['en', '12345678901234567890123 and 007', ['12345678901234567890123', '007']],
  ])('in %s, %j', (language, text, values) => expect(valuesIn(text, language)).toEqual(values));

  test.each([
    ['en-fr', '1,250.50', '1 250,50'],
    ['en-fr', '3 cats', 'trois chats'],
    ['fr-en', 'quatorze chats', '14 cats'],
    ['en-fr', '2:30 pm', '14 h 30'],
    ['en-de', 'at 2.30pm', 'um 14.30 Uhr'],
    ['fr-en', 'à 14 h 30', 'at 2:30'],
    ['de-en', 'um halb vier', 'at 3:30'],
    ['en-fr', '$5.00', '5 $'],
    ['en-fr', '03/15/2024', '15 mars 2024'],
    ['en-de', '$2.5 billion', '2,5 Milliarden Dollar'],
    ['en-es', '2.5 billion', '2.500 millones'],
    ['en-fr', 'between $5 and $10', 'entre 5 et 10 dollars'],
    ['en-fr', '45 billion to 68 billion', '45 à 68 milliards'],
    ['en-fr', '-5 °C', 'moins 5 degrés'],
    ['en-fr', '10-20%', 'de 10 à 20 %'],
    ['en-fr', 'the 1990s', 'les années 90'],
    ['en-fr', 'in nineteen ninety-five', 'au cours de 1995'],
    ['en-fr', 'the 3rd day of the 20th century', 'le troisième jour du XXe siècle'],
    ['en-fr', 'under-fives', 'les moins de 5 ans'],
    ['en-fr', 'half a million', '500 000'],
    ['en-fr', 'two weeks', 'quinze jours'],
    ['en-fr', '<b>5</b> km', '<b>5 kilomètres</b>'],
    ['ja-en', '1504年-1566年', '1504 - 1566'],
    ['en-ja', '3 books for $20,000', '2万ドルで三冊の本'],
    ['en-fi', '3 cats', 'kolme kissaa'],
    ['en-fr', 'CA$7,000', '7 000 dollars canadiens'],
    ['en-fr', 'US$5,000 and HK$50', '5 000 dollars et 50 $ HK'],
    ['en-de', '20 Canadian dollars', '20 kanadische Dollar'],
    ['en-fr', '$5 CAD', '5 $ CA'],
    ['en-fr', 'at 12 am', 'à minuit'],
    ['en-fr', 'at 12:30 a.m.', 'à 0 h 30'],
  ])('a change of form passes: %s %j %j', (pair, source, target) => expect(messages(pair, source, target)).toEqual([]));

  test.each([
    ['fr-en', '2,5 mg', '25', 'The number 2,5 mg became 25'],
    ['en-fr', '1.250 mg', '1 250 mg', 'The number 1.250 mg became 1 250 mg'],
    ['en-fr', '1,250', '1,250', 'The number 1,250 became 1,250'],
    ['fr-en', '-5 %', '5%', 'The number -5 % became 5%'],
    ['es-en', '-20 euros', '— 20 euros', 'The number -20 euros became 20 euros'],
    ['fr-en', '4 100 223 euros', '4 100 223', 'The number 4 100 223 euros became 4 100 223'],
    ['en-de', '€3 plus $4', '3 Euro plus 4 Euro', 'The number $4 became 4 Euro'],
    ['en-fr', '5 mg', '5 g', 'The number 5 mg became 5 g'],
    ['en-fr', '3 days', '3 semaines', 'The number 3 days became 3 semaines'],
    ['en-fr', 'CA$7,000', '7 000 dollars des États-Unis', 'The number CA$7,000 became 7 000 dollars'],
    ['en-fr', 'CA$70', '70 CA$ dollars', 'The number CA$70 became 70 CA$'],
    ['en-fr', 'R$50', '50 $', 'The number R$50 became 50 $'],
    ['en-fr', '12 am', '12 h', 'The number 12 became 12 h'],
    ['en-fr', '5%', '5', 'The number 5% became 5'],
    ['de-en', '5 €', '5 billion euros', 'The number 5 € became 5 billion euros'],
    ['en-de', 'a billion', 'eine Billion', 'The number billion became eine Billion'],
    ['en-fr', 'three cats', 'quatre chats', 'The number three became quatre'],
    ['en-fr', '1 day is a lot', "7 jours, c'est un tas", 'The number 1 day became 7 jours'],
    ['en-fr', '2:30 am', '14 h 30', 'The number 2:30 became 14 h 30'],
    ['en-fr', 'Call 0123', 'Appelez 123', 'The number 0123 became 123'],
    ['en-fr', 'It has 17 rooms', 'Il a des salles', 'Missing number 17'],
    ['en-fr', 'No.', 'No. 2000', 'Added number 2000'],
  ])('%s %j is not %j', (pair, source, target, message) => expect(messages(pair, source, target)).toEqual([message]));

  const LANGUAGES = ['en', 'fr', 'de', 'es', 'hi', 'ja', 'ru', 'de-CH'];
  const amount = fc
    .record({
      value: fc
        .tuple(fc.integer({ min: -999_999_999, max: 999_999_999 }), fc.constantFrom(1, 10, 100, 1000, 1e6))
        .map(([n, by]) => n / by),
      style: fc.constantFrom(
        {},
        { style: 'currency', currency: 'EUR' },
        { style: 'unit', unit: 'kilogram' },
        { style: 'unit', unit: 'percent' },
      ),
      languages: fc.tuple(fc.constantFrom(...LANGUAGES.slice(0, 4)), fc.constantFrom(...LANGUAGES)),
    })
    .filter(({ style, languages }) => !style.unit || ['en', 'fr', 'de', 'es'].includes(languages[1]));
  const format = (value, style, language) =>
    new Intl.NumberFormat(language, { ...style, maximumFractionDigits: 6 }).format(value);

  test("Intl's forms of one value agree, and those of another value do not", () => {
    fc.assert(
      fc.property(amount, fc.constantFrom(-1, 10, 1000, 0.001), ({ value, style, languages }, factor) => {
        const [source, target] = languages.map((language) => format(value, style, language));
        expect(findFaults(source, target, languages)).toEqual([]);
        const other = format(value * factor, style, languages[1]);
        if (Math.abs(value) >= 13)
          expect(findFaults(source, other, languages).map(({ kind }) => kind)).toContain('number');
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('a quantity that is written in another language has the same value there', () => {
    fc.assert(
      fc.property(amount, ({ value, style, languages }) => {
        const [quantity] = findQuantities(format(value, style, languages[0]), languages[0]);
        const pair = [languages[1], languages[1]];
        expect(findFaults(format(value, style, languages[1]), writeQuantity(quantity, languages), pair)).toEqual([]);
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});

test.each([
  [
    'See https://a.org/b?c=1.',
    'Voir https://a.org/b.',
    ['Missing address https://a.org/b?c=1', 'Added address https://a.org/b'],
  ],
  ['Write to ana@example.org', 'Écrivez', ['Missing address ana@example.org']],
  ['Hello {0}', 'Bonjour {0} {1}', ['Added placeholder {1}']],
  ['<b>Hello</b>', '<b>Bonjour', ['Missing tag </b>']],
  ['Open my_file with --force', 'Ouvrez mon_fichier avec --force', ['Missing name my_file']],
  ['tea & cake', 'thé Donjons gâteau', ['Missing sign &']],
  ['tea & cake', 'thé et gâteau', []],
])('what must be copied: %j %j', (source, target, expected) =>
  expect(messages('en-fr', source, target)).toEqual(expected),
);

test.each([
  ['en-fr', 'Do not delete the file.', 'Supprimez le fichier.', 'Missing'],
  ['en-fr', 'Delete the file.', 'Ne supprimez pas le fichier.', 'Added'],
  ['en-de', "I don't know, and he doesn't care.", 'Ich weiß es, und es kümmert ihn.', 'Missing'],
  ['en-fr', 'Do not stop.', 'Arrêtez.', 'Missing'],
  ['en-fr', 'I do not smoke, and I do not drink.', 'Je ne fume pas, et je bois.', 'Missing'],
  ['de-en', 'Ich habe kein Haus.', 'I have a house.', 'Missing'],
  ['es-en', 'Yo tampoco lo sé.', 'I know it either.', 'Missing'],
  ['fr-en', "Il n'est plus là.", 'He is there.', 'Missing'],
  ['ja-en', '私は行きません。', 'I will go.', 'Missing'],
  ['ja-en', '私は行きます。', "I won't go.", 'Added'],
  ['en-ro', 'He never came.', 'El a venit.', 'Missing'],
  ['es-en', 'No vi a nadie.', 'I saw nobody.'],
  ['fr-en', "Il n'a que dix ans.", 'He is only ten.'],
  ['fr-en', "Ce n'est pas possible.", 'It is impossible.'],
  ['en-fr', "It is late, isn't it?", 'Il est tard, hein ?'],
  ['en-de', 'Not only cats but dogs.', 'Sowohl Katzen als auch Hunde.'],
  ['ja-en', '行かなければならない。', 'I must go.'],
  ['en-fi', 'Do not go.', 'Älä mene.'],
])('negation: %s %j %j', (pair, source, target, change) =>
  expect(messages(pair, source, target)).toEqual(change ? [`${change} negation`] : []),
);

test.each([
  ['The committee met on the hill, and the mayor opened the new bridge.', 'Le comité', 'omission'],
  ['We walk home.', 'Nous marchons marchons marchons marchons.', 'repetition'],
  ['Where is the nearest station?', 'Where is the nearest station?', 'untranslated'],
  ['Go, go, go!', 'Allez, allez, allez !'],
  ['New York Stock Exchange', 'New York Stock Exchange'],
  ['Of course.', 'Oui.'],
])('shape: %j %j', (source, target, kind) =>
  expect(findFaults(source, target, ['en', 'fr']).map((fault) => fault.kind)).toEqual(kind ? [kind] : []),
);
