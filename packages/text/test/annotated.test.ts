import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatConllu, MAX_SENTENCE_WORDS, readAnnotated } from '../src/index.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/annotated/${name}`, import.meta.url), 'utf8');
const oracle = JSON.parse(fixture('parsed.json'));

async function read(text, column?) {
  const source = {
    name: 'corpus',
    async *[Symbol.asyncIterator]() {
      yield* text.split('\n');
    },
  };
  const sentences = [];
  for await (const sentence of readAnnotated(source, { column })) sentences.push(sentence);
  return sentences;
}
const tags = async (text, column?) => (await read(text, column)).map(({ words }) => words.map(({ tag }) => tag));
const row = (id, form = 'a') => `${id}\t${form}\t_\tX\t_\t_\t_\t_\t_\t_\n`;

describe('CoNLL-U', () => {
  const expected = (value) =>
    oracle.sample.map(({ words }) =>
      words
        .filter(({ id }) => typeof id === 'number')
        .map(value)
        .map((found) => found ?? undefined),
    );
  const unlessBlank = (field) => (field === '_' ? undefined : field);

  test.each([
    [undefined, ({ upos }) => unlessBlank(upos)],
    ['XPOS', ({ xpos }) => xpos],
    ['form', ({ form }) => form],
    ['8', ({ deprel }) => deprel],
    ['feats:Number', ({ feats }) => feats?.Number ?? '_'],
    ['misc:Entity', ({ misc }) => misc?.Entity ?? '_'],
  ])('column %s is what the conllu package reads', async (column, value) => {
    expect(await tags(fixture('sample.conllu'), column)).toEqual(expected(value));
  });

  test('keeps contractions, lemmas and features', async () => {
    const [{ words, contractions }] = await read(fixture('sample.conllu'));
    expect(contractions).toEqual([{ form: 'du', first: 2, count: 2 }]);
    expect(words[1]).toEqual({
      form: 'parle',
      tag: 'VERB',
      secondTag: 'V',
      lemma: 'parler',
      features: 'Mood=Ind|Number=Sing',
    });
  });

  test('the conllu package reads what is written', () => {
    const words = [
      { form: '#', upos: 'SYM' },
      { form: 'a=b', lemma: 'a=b', xpos: '(s\\np)/np', spaceAfter: false },
      { form: '|' },
      { form: '3  000', upos: 'NUM', features: 'Number=Plur|NumType=Card' },
      { form: 'rouge\r\t\u2028porte' },
      { form: '_', spaceAfter: false },
      { form: '🎈' },
    ].map((word) => ({ spaceAfter: true, ...word }));
    expect(formatConllu('1-1', words)).toBe(fixture('written.conllu'));
    const [parsed] = oracle.written;
    expect(parsed.metadata).toEqual({ sent_id: '1-1', text: '# a=b| 3 000 rouge porte _🎈' });
    expect(parsed.words.map(({ form }) => form)).toEqual(['#', 'a=b', '|', '3 000', 'rouge porte', '_', '🎈']);
    expect(parsed.words[1]).toMatchObject({ xpos: '(s\\np)/np', misc: { SpaceAfter: 'No' } });
    expect(parsed.words[3].feats).toEqual({ Number: 'Plur', NumType: 'Card' });
  });

  test('any words come back', async () => {
    const form = fc.string({ unit: fc.constantFrom(...'a#_=|-1.𠮷'), minLength: 1 });
    await fc.assert(
      fc.asyncProperty(fc.array(form, { minLength: 1 }), async (forms) => {
        const text = formatConllu(
          '1',
          forms.map((form) => ({ form, spaceAfter: true })),
        );
        expect(await tags(text, 'form')).toEqual([forms.map(unlessBlank)]);
      }),
      { seed: 1 },
    );
  });
});

test('word<TAB>tag: # is a word, and stray space and blank lines do not count', async () => {
  const sentences = await read('# a comment\n#\tSYM\n#topic\tX \t\n \n\nNew York\tNOUN');
  expect(sentences.map(({ words }) => words)).toEqual([
    [
      { form: '#', tag: 'SYM' },
      { form: '#topic', tag: 'X' },
    ],
    [{ form: 'New York', tag: 'NOUN' }],
  ]);
  expect(await tags('a\tDT\tB-NP', '3')).toEqual([['B-NP']]);
});

test("the PMB's columns", async () => {
  const text =
    '# tok:gold\ttok:gold\nice~tea\tice~tea\tice_tea\tCON\tn\tO\t[]\ncools\tcools\tcool\tENS\ts:dcl\\np\tO\t[]';
  expect((await read(text))[0].words).toEqual([
    { form: 'ice tea', tag: 'n', secondTag: 'CON' },
    { form: 'cools', tag: 's:dcl\\np', secondTag: 'ENS' },
  ]);
  expect(await tags(text, 'semtag')).toEqual([['CON', 'ENS']]);
});

test.each([
  ['the cat sleeps', /corpus, line 1: expected columns between tabs/],
  ['a\tX\nb X', /line 2: expected 2 columns between tabs, but found 1/],
  ['a\tX\n\tX', /line 2: column 1 is empty/],
  ['# text = a\ra\tX\r', /lone CR/],
  ['DET\tthe\nNOUN\tcat\nVERB\tsleeps', /the first column holds tags/],
  ['a\tDT\tB-NP', /3 columns.*--column/],
  [row(1) + row(2) + row(1), /line 3: expected word 3.*blank line/],
  [row('1-3', 'du') + row(1) + row(2), /the range of "du"/],
  ['a\tX\n'.repeat(MAX_SENTENCE_WORDS + 1), /line 2001: a sentence has over/],
])('a faulty file is refused with its line: %#', (text, message) => expect(read(text)).rejects.toThrow(message));

test('an unknown column is refused with the choices', () =>
  expect(read(row(1), 'pos')).rejects.toThrow(/no column "pos".*upos, xpos/));

test.each([
  ['a header', 'Word\tPOS\nBär\tNé\n"\tP'],
  ['padding', ' Bär \t Né\n"\tP'],
  ['quotes around every field', '"token"\t"tag"\n"Bär"\t"Né"\n""""\t"P"'],
  ['quotes where needed', 'Bär\tNé\n""""\tP'],
  ['a decomposed tag', `Bär\t${'Né'.normalize('NFD')}\n"\tP`],
])('word<TAB>tag with %s is read as the clean file', async (_, text) => {
  expect((await read(text))[0].words).toEqual([
    { form: 'Bär', tag: 'Né' },
    { form: '"', tag: 'P' },
  ]);
});

test("a word's own quotes stay", async () => {
  expect((await read('"so"\tX\n""\tP'))[0].words.map(({ form }) => form)).toEqual(['"so"', '""']);
});

test('a file whose first column is not the words is refused', async () => {
  await expect(read('tag\tword\nX\ta')).rejects.toThrow('line 1: the columns are tag, word');
  await expect(read('1\ta\tX\n2\tb\tX\n3\tc\tX\n', '3')).rejects.toThrow('the first column numbers the words');
});
