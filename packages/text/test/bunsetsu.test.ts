import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatBunsetsuConllu, formatCabocha, formatKnp, readBunsetsu } from '../src/index.ts';

async function read(text) {
  const trees = [];
  const lines = async function* () {
    yield* text.split('\n');
  };
  for await (const tree of readBunsetsu({ name: 'sample', [Symbol.asyncIterator]: lines })) trees.push(tree);
  return trees;
}

/** Words have `/` between them, and the first is the head. */
function chunk(spelling, head) {
  const parts = spelling.split('/').filter((part) => part.trim() !== '');
  const words = parts.map((text, at) => ({ text, lemma: text, tag: at ? '助詞-格助詞' : '名詞-一般', isHead: !at }));
  return { text: spelling.replaceAll('/', ''), head, words };
}
const plain = (tree) => tree.map(({ text, head }) => ({ text, head }));

const TREES = [
  [chunk('姉/が', 2), chunk('手紙/を', 2), chunk('書い/た/。', -1)],
  [chunk('#/猫/ /と/ ', 1), chunk('*/ /を', 3), chunk('EOS/+/@/"/,/<b>/#!', 3), chunk('書く', -1)],
  [chunk('駅/で/  ', 2), chunk('𠮷田/を/\u3000', 2), chunk('待つ', -1)],
  [chunk('弟/は', 4), chunk('庭/の', 2), chunk('木/に', 3)],
];
const WRITERS = {
  knp: (tree, id = 0) => formatKnp(`${id + 1}`, tree),
  cabocha: (tree) => formatCabocha(tree),
  conllu: (tree, id = 0) => formatBunsetsuConllu(`${id + 1}`, tree),
};
const write = (format, trees = TREES) => `${trees.map(WRITERS[format]).join('\n')}\n`;

test('rhoknp and conllu read what is written', async () => {
  await expect(write('knp')).toMatchFileSnapshot('fixtures/bunsetsu/written.knp');
  await expect(write('conllu')).toMatchFileSnapshot('fixtures/bunsetsu/written.conllu');
  const parsed = JSON.parse(readFileSync(new URL('fixtures/bunsetsu/parsed.json', import.meta.url), 'utf8'));
  const asRoots = (tree) => tree.map(({ text, head }) => ({ text, head: head < tree.length ? head : -1 }));
  expect(parsed.knp).toEqual(TREES.map(asRoots));
  expect(parsed.conllu[0]).toEqual(['姉 5 B', 'が 1 I', '手紙 5 B', 'を 3 I', '書い 0 B', 'た 5 I', '。 5 I']);
  expect(parsed.conllu.map((words) => words.length)).toEqual(TREES.map((tree) => tree.flatMap((c) => c.words).length));
});

test.each(Object.keys(WRITERS))("%s keeps heads, heads to come and the formats' own markers", async (format) => {
  // CoNLL-U knows only whether there is a space.
  const spaced = (text) => (format === 'conllu' ? text.replace(/\s+/g, ' ') : text);
  const expected = TREES.map((tree) => tree.map(({ text, head }) => ({ text: spaced(text), head })));
  expect(await read(write(format))).toEqual(expected);
  expect(await read(`\n${write(format).trimEnd()}`)).toEqual(expected);
});

test.each(['knp', 'cabocha'])('%s round-trips any words', (format) => {
  const word = fc.constantFrom('*', '+', '#', '#!', '@', 'EOS', '0', '1D', '猫', '"', ',', '_', '🍙', '友 人', '\\');
  const spelling = fc.array(fc.tuple(word, fc.constantFrom('', '', ' ', '\u3000')), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.array(spelling, { minLength: 1, maxLength: 4 }), async (spellings) => {
    const tree = spellings.map((parts, at) => chunk(parts.flat().join('/'), at + 1 < spellings.length ? at + 1 : -1));
    expect(await read(write(format, [tree]))).toEqual([plain(tree)]);
  });
  return fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a tab survives KNP, and a line break becomes a space', async () => {
  const tree = [chunk('猫/\t/が/\r', 1), chunk('鳴く', -1)];
  expect((await read(write('knp', [tree])))[0][0].text).toBe('猫\tが ');
  expect((await read(write('cabocha', [tree])))[0][0].text).toBe('猫 が ');
});

test('reads tags, other readings, extensions and heads out of range as corpora have them', async () => {
  const knp = [
    '# S-ID:a-1 MEMO:',
    '* 1P <文頭>',
    '+ 1D <rel type="ガ" target="猫"/>',
    'はし はし はし 名詞 6 普通名詞 1 * 0 * 0 "代表表記:橋/はし カテゴリ:場所"',
    '@ はし はし はし 名詞 6 普通名詞 1 * 0 * 0 NIL',
    '* 7D',
    '川 かわ 川 名詞 6 普通名詞 1 * 0 * 0',
    'EOS',
  ];
  expect(await read(knp.join('\n'))).toEqual([plain([chunk('はし', 1), chunk('川', 1)])]);
  const cabocha = '#! DOC\t0\n* 0 1DX 0/0 0.1\n猫\t名詞,一般\tB\n* 1 -1Z 0/0 0\nだ\t助動詞\n#! SEGMENT_S x 0 1\nEOS';
  expect(await read(cabocha)).toEqual([plain([chunk('猫', 1), chunk('だ', -1)])]);
});

test.each([
  ['猫が鳴く。', 'sample, line 1: expected a chunk'],
  ['* -1D\n猫 ねこ\nEOS', 'line 2: expected a word'],
  ['* -1D\nEOS', 'line 2: a chunk of this sentence has no word'],
  [write('knp').replace('EOS\n', ''), 'the sentence before has no EOS'],
  [write('cabocha').replace('EOS\n', ''), 'Is an EOS missing?'],
  [write('knp').slice(0, -4), 'ends without EOS'],
  [write('knp').replaceAll('\n', '\r'), 'lone CR'],
  ['1\t猫\t_\t_\t_\t_\t0\troot\t_\t_', 'sentence 1: "猫" has no BunsetuBILabel'],
  ['1\t猫\t_\t_\t_\t_\t4\troot\t_\tBunsetuBILabel=B', 'has the head "4"'],
])('a faulty file is refused (%#)', (text, message) => expect(read(text)).rejects.toThrow(message));
