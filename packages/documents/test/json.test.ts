import { expect, test } from 'vitest';
import { openDocument } from '../src/index.ts';
import { layered, shout, sourcesOf, translated, written } from './helpers.ts';

test('only the values change', async () => {
  const json = (a, b) =>
    `{ // a comment\n\t"$schema" : "s", "b": ["${a}", 1.50, null],\n"1": {"c": "${b} {{- user}} $t(d.e)"},}`;
  expect(await translated('a.json', json('say \\"hi\\"', 'bye'), shout)).toBe(json('SAY \\"HI\\"', 'BYE'));
  expect(await written('a.json', '["\\u00e9 {a}"]', ["à l'{a}"])).toBe('["\\u00e0 l\\u2019{a}"]');
});

test.each([
  [{ a: { defaultMessage: 'Oar', description: 'A noun' } }],
  [{ a: { message: 'Oar', description: 'A noun', placeholders: { b: { content: 'x' } } } }],
  [{ '@@locale': 'en', a: 'Oar', '@a': { description: 'A noun' } }],
])('a description is a note: %j', async (messages) => {
  expect((await openDocument('a.json', JSON.stringify(messages))).segments).toMatchObject([
    { id: 'a', source: 'Oar', notes: ['A noun'] },
  ]);
});

test('among other messages, a description is one too', async () => {
  expect(await sourcesOf('a.json', '{"a": {"message": "Oar", "description": "Long"}, "b": "Boat"}')).toEqual([
    'Oar',
    'Long',
    'Boat',
  ]);
});

test.each([
  [
    'pl',
    { oar_one: 1, x: 0, oar_other: 2 },
    { oar_one: '1 oar', oar_few: '2 oars', oar_many: '37 oars', oar_other: '37 oars', x: 0 },
  ],
  ['ja', { oar_zero: 2, oar_one: 1, oar_other: 2 }, { oar_zero: '0 oars', oar_other: '37 oars' }],
  ['ru', { oar: 1, oar_plural: 2 }, { oar_0: '1 oar', oar_1: '2 oars', oar_2: '37 oars' }],
  ['de', { one: 1, other: 2 }, { one: '1 oar', other: '37 oars' }],
])("i18next's plurals get the forms of %s", async (to, keys, expected) => {
  const source = JSON.stringify(keys, (_, value) => [0, '{{count}} oar', '{{count}} oars'][value] ?? value, 2);
  // Each answer shows the number that the model was given, in letters, which the layer leaves alone.
  const spelt = (text) => `${text} ${text.replace(/\D/g, '').replace(/\d/g, (digit) => 'abcdefghij'[digit])}x`;
  const forms = JSON.parse(await translated('a.json', source, layered(spelt, ['en', to]), { to }));
  const wanted = Object.entries(expected).map(([key, text]) => [key, text && spelt(text).replace(/\d+/, '{{count}}')]);
  expect(Object.entries(forms)).toEqual(wanted);
});

test("an ICU plural gets the language's categories", async () => {
  const json = await translated('a.json', '["{n, plural, one {# oar} other {# oars}}"]', layered(shout, ['en', 'cs']));
  expect(json).toBe('["{n, plural, one {# OAR} few {# OARS} other {# OARS}}"]');
});

test.each([
  ['{\n"a": "b" "c"}', 'a.json, line 2: not JSON: comma expected'],
  ['', 'not JSON'],
  ['['.repeat(99_999), '200 deep'],
])('refuses %#', (json, reason) => expect(openDocument('a.json', json)).rejects.toThrow(reason));

test.each([
  [{ pay_one: 'By card', pay_two: 'In cash', pay_other: 'Another way' }],
  [{ pay_one: 'Pay by card', pay_other: 'Another way to pay' }],
  [{ step_one: '{{count}} oar', step_two: '{{count}} oars', step_other: '{{count}} oars' }],
  [{ one: 'First', two: 'Second', other: 'Else' }],
  [{ noun: 'Name', noun_plural: 'More than one' }],
])('keys that are no English plural stay: %j', async (messages) => {
  for (const to of ['fr', 'ja', 'ru'])
    expect(await translated('a.json', JSON.stringify(messages), shout, { to })).toBe(
      JSON.stringify(messages, (key, value) => (key ? shout(value) : value)),
    );
});

test.each([
  ['ja', { oar_one: 'The oar', oar_other: 'The oars' }, ['oar_one', 'oar_other']],
  ['cs', { oar_one: 'The oar', oar_other: 'The oars' }, ['oar_one', 'oar_few', 'oar_many', 'oar_other']],
  ['ru', { oar: 'Oar', oar_plural: 'Oars' }, ['oar', 'oar_plural', 'oar_0', 'oar_1', 'oar_2']],
])('a plural that shows no count loses no key in %s', async (to, messages, keys) => {
  expect(Object.keys(JSON.parse(await translated('a.json', JSON.stringify(messages), shout, { to })))).toEqual(keys);
});
