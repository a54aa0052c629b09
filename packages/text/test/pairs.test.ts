// Parallel data as people have it: in two files, in a table, the wrong way round, with a blank line too many.

import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { blobSource, readTestSet, sentencePairs } from '../src/index.ts';

const PAIRS = [
  [
    'Mañana vamos a la playa con los niños, si no llueve.',
    'Tomorrow we are going to the beach with the children, if it does not rain.',
  ],
  ['Dijo "no" y se fue de la casa; nadie lo volvió a ver.', 'He said "no" and left the house; nobody saw him again.'],
  ['"Hola."', '"Hello."'],
  [
    'El tren de las ocho todavía no ha llegado a la estación.',
    "The eight o'clock train has not yet reached the station.",
  ],
];
const LANGUAGES = ['es', 'en'];
const [SPANISH, ENGLISH] = [0, 1].map((side) => PAIRS.map((pair) => `${pair[side]}\n`).join(''));
const TSV = PAIRS.map((pair) => `${pair.join('\t')}\n`).join('');
const swapped = (rows) => rows.map((row) => row.toReversed());

const filesOf = (texts) => Object.entries(texts).map(([name, text]) => blobSource(name, new Blob([text])));
async function pairsOf(texts, languages = LANGUAGES) {
  const pairs = [];
  for await (const pair of sentencePairs(filesOf(texts), languages)) pairs.push(pair);
  return pairs;
}
const testSetOf = async (texts) =>
  (await readTestSet(filesOf(texts), LANGUAGES)).map(({ source, references }) => [source, ...references]);

describe.each([
  ['training data', pairsOf],
  ['a test set', testSetOf],
])('%s', (_, read) => {
  test.each([
    ['two files', { 't.es': SPANISH, 't.en': ENGLISH }],
    ['a blank line after one side', { 't.es': `${SPANISH}\n`, 't.en': ENGLISH }],
    ['blank lines after the other', { 't.es': SPANISH, 't.en': `${ENGLISH} \r\n\n` }],
    ['lines that end in CR', { 't.es': SPANISH.replaceAll('\n', '\r'), 't.en': ENGLISH.trim().replaceAll('\n', '\r') }],
    ['names that the text overrules', { 'from.en': SPANISH, 'from.es': ENGLISH }],
    ['one side each, called .csv', { 'source.csv': SPANISH, 'target.csv': ENGLISH }],
    ['TSV', { 't.tsv': TSV }],
    ['TSV under any name', { 'spa.txt': TSV }],
    ["a spreadsheet's TSV", { 't.tsv': Papa.unparse(PAIRS, { delimiter: '\t' }) }],
    ['CSV', { 't.csv': `\ufeff${Papa.unparse(PAIRS)}\r\n,\r\n` }],
    ['CSV with semicolons', { 't.csv': Papa.unparse(PAIRS, { delimiter: ';' }) }],
    ['a header', { 't.csv': Papa.unparse([['source', 'target'], ...PAIRS]) }],
    [
      'a title, and a header in the other order',
      { 't.csv': Papa.unparse([['Our texts'], ['English', 'Spanish'], ...swapped(PAIRS)]) },
    ],
    ['other columns', { 't.csv': Papa.unparse([['id', 'es', 'en'], ...PAIRS.map((pair, i) => [i, ...pair])]) }],
  ])('is read from %s', async (_, texts) => {
    expect(await read(texts)).toEqual(PAIRS);
  });

  test.each([
    [{ 't.en': ENGLISH, 't.es': SPANISH }, /wrong order. For es-en, give the source \(es\) first/],
    [{ 't.ref': ENGLISH, 't.src': SPANISH }, /t.ref seems to be in English/],
    [{ 'a.es-en.en.txt': 'Yes', 'a.es-en.es.txt': 'Sí' }, /wrong order/],
    [{ 'english/a': 'Yes', 'spanish/a': 'Sí' }, /wrong order/],
    [{ a_eng: 'Yes', a_spa: 'Sí' }, /wrong order/],
    [{ 'a.es': 'Sí', 'b.es': 'No', 'a.en': 'Yes', 'b.en': 'No' }, /b.es seems to be in Spanish/],
    [{ 't.csv': Papa.unparse(swapped(PAIRS)) }, /seems to have English in its first column/],
    [{ 't.csv': 'Sí,Yes\n"a\nb",c\nHola, Tom,Hello\n' }, /t.csv, line 4: 3 columns. Quote/],
    [{ 't.tsv': '1\tSí\tYes\n2\tNo\tNo\n' }, /line 1: 3 columns.*name the columns/],
    [{ 't.tsv': `${TSV}Sí\n` }, /line 5: 1 column/],
    [{ 't.tsv': `Our texts\t\n${TSV}` }, /line 1 has no translation/],
    [{ 't.es': SPANISH }, /\.tmx, \.tsv or \.csv/],
    [{ 't.es': `\n${SPANISH}`, 't.en': ENGLISH }, /t.es has 5, t.en has 4/],
    [{ 't.es': 'a\rb\rc\n', 't.en': 'a\rb\rc\n' }, /t.es mixes CR and LF/],
  ])('is refused, naming the cause: %#', async (texts, message) => {
    await expect(read(texts)).rejects.toThrow(message);
  });
});

test('names that only look backwards, and varieties of one language, are accepted', async () => {
  expect(await pairsOf({ 'en-es.src': 'Sí', 'en-es.ref': 'Yes' })).toHaveLength(1);
  expect(await pairsOf({ 'a.en-es.es': 'Sí', 'a.en-es.en': 'Yes' })).toHaveLength(1);
  expect(await pairsOf({ 'us.en': ENGLISH, 'gb.en': ENGLISH }, ['en-US', 'en-GB'])).toHaveLength(4);
});

test('tables and couples of files may be mixed, and a lone CR or a whole quotation stays in its cell', async () => {
  const table = 'rojo\rpuerta\tred\n"Hola."\t"Hello."\n';
  expect(await pairsOf({ 'a.tsv': table, 't.es': SPANISH, 't.en': ENGLISH })).toEqual([
    ...PAIRS,
    ['rojo\rpuerta', 'red'],
    PAIRS[2],
  ]);
});

test('a table of many blocks gives back what was written, whatever its cells hold', async () => {
  const unit = fc.constantFrom('x', ' ', ',', ';', '"', '\n', 'é');
  const cell = fc.string({ unit, maxLength: 12 }).map((text) => `a${text.repeat(40)}z`);
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 20, maxLength: 30 });
  const property = fc.asyncProperty(rows, fc.constantFrom(',', '\t'), async (some, delimiter) => {
    const all = Array(80).fill(some).flat();
    const text = Papa.unparse([['es', 'en'], ...all], { delimiter, newline: '\n' });
    expect(await pairsOf({ [delimiter === ',' ? 't.csv' : 't.tsv']: text })).toEqual(all);
  });
  await fc.assert(property, { seed: 1, numRuns: 6 });
});
