// Examples from raw Japanese and from extracted lines. The expected verbs are model-labelled.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractVerbs } from '../src/examples/command.ts';
import { formatExample } from '../src/examples/extracted.ts';
import { readExamples } from '../src/examples/read.ts';
import { collect, corpusOf } from './corpus.ts';

const examplesOf = (lines: string[], language = 'ja') => collect(readExamples([corpusOf(lines)], { language }));

describe('raw Japanese', () => {
  test.each([
    ['姉が手紙を', '書いた。', '書く'],
    ['姉が手紙を', '書いた', '書く'],
    ['姉は本を', '読んでいませんでした。', '読む'],
    ['この池は鏡池と', '呼ばれている。', '呼ぶ'],
    ['まだ何も', '書いてはいない。', '書く'],
    ['弟は町を', '出たのである。', '出る'],
    ['明日は雨が', '降るだろうか？', '降る'],
    ['午後は雪が', '降るかもしれない。', '降る'],
    ['駅まで', '歩かなければならない。', '歩く'],
    ['人口が', '増えつつある。', '増える'],
    ['名前を', '書いてください。', '書く'],
    ['庭に池が', 'ある。', 'ある'],
    ['異説', 'あり。', 'ある'],
    ['弟は泳げるように', 'なった。', 'なる'],
    ['彼は隊長に', '任ぜられた。', '任じる'],
    ['駅前に図書館が', '建設された。', '建設する'],
    ['誰でも部屋を', '利用できる。', '利用する'],
    ['この方法は広く', '一般化した。', '一般化する'],
    ['彼の絵は近年', '再評価されている。', '再評価する'],
    ['係の者が', 'ご案内します。', '案内する'],
    ['毎晩勉強を', 'する。', 'する'],
    ['母は「寒い。帰ろう」と', '言った。', '言う'],
    ['雨が降り、試合は', '終わった（翌日に再開した）。', '終わる'],
    ['「そろそろ家に', '帰ろう。」', '帰る'],
    ['🍙を𠮷田さんがｃａｆｅで', '買った🎈', '買う'],
    ['駅で  友人を\u3000', '待つ', '待つ'],
    ['資料を', 'ｺﾋﾟｰした｡', 'コピーする'],
    ['海で', '泳いだ。'.normalize('NFD'), '泳ぐ'],
  ])('%s|%s ends in %s', async (preverb, rest, verb) => {
    expect(await examplesOf([preverb + rest])).toEqual([{ text: preverb + rest, verb, verbStart: preverb.length }]);
  });

  test.each([
    'これは古い寺である。',
    '彼は医者でもある。',
    'ここは駅ではありません。',
    '山で迷うことが多い。',
    '去年の春に完成。',
    '雨が降り、',
    '雨が降り',
    '題名は「走る」。',
    '。',
    '–',
  ])('%s has no final verb', async (text) => {
    expect(await examplesOf([text])).toEqual([{ text, verb: undefined, verbStart: text.length }]);
  });

  test('gives every sentence of a line, and nothing for blank lines', async () => {
    const examples = await examplesOf(['雨が降る。風が強い。 家に帰る', '', '  ']);
    expect(examples.map(formatExample)).toEqual(['雨が\t降る\t降る。', '風が強い。\t', '家に\t帰る\t帰る']);
  });

  test('takes a very long line whole', async () => {
    const preverb = `${'雨が降り、'.repeat(4000)}川が`;
    expect(await examplesOf([`${preverb}あふれた。`])).toMatchObject([{ verb: 'あふれる', verbStart: preverb.length }]);
  });

  test('is refused for another language', async () => {
    await expect(examplesOf(['Yağmur yağdı.'], 'tr')).rejects.toThrow(/sample.txt, line 1: .*preverb<TAB>label/);
  });
});

describe('extracted lines', () => {
  test('need only a preverb and a label, in any language', async () => {
    expect(await examplesOf(['Es hat \tregnen\tgeregnet.', 'Wir wollen \tgehen', 'Guten Tag\t'], 'de')).toEqual([
      { text: 'Es hat geregnet.', verb: 'regnen', verbStart: 7 },
      { text: 'Wir wollen gehen', verb: 'gehen', verbStart: 11 },
      { text: 'Guten Tag', verb: undefined, verbStart: 9 },
    ]);
  });

  test.each([
    '17\t雨が降る。',
    '"雨が"\t"降る"',
    '雨が降る。\tIt rains.',
    '雨が降る。\t17',
    '雨が\t降る\t降る。\t天気',
  ])('are not confused with the table row %j', async (line) => {
    await expect(examplesOf(['', line])).rejects.toThrow('sample.txt, line 2: a line with a tab');
  });

  test('from the command read back as the raw text does', async () => {
    const piece = fc.constantFrom(
      '雨が',
      '降った',
      '勉強',
      'している',
      'である',
      '。',
      '、',
      '「',
      '」',
      '(',
      ')',
      ' ',
      '🍙',
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.string({ unit: piece })), async (lines) => {
        const written = await collect(
          extractVerbs.run({ corpora: [corpusOf(lines)], options: { language: 'ja' } } as any),
        );
        expect(await examplesOf(written)).toEqual(await examplesOf(lines));
      }),
      { seed: 1 },
    );
  });
});

test('a stray tab does not take the verb from a raw sentence', async () => {
  const examples = await examplesOf(['Es hat geregnet.', 'Wir wollen gehen.\t'], 'de');
  expect(examples.map(({ verb }) => verb)).toEqual(['regnen', 'gehen']);
});

test('a region or capitals do not change the language', async () => {
  const context = { corpora: [corpusOf(['Es hat geregnet.'])], options: { language: 'DE-ch' } };
  expect(await collect(extractVerbs.run(context as any))).toEqual(['Es hat \tgeregnet\tgeregnet.']);
});

describe('tables', () => {
  const rows = ['Es hat \tgeregnet', 'Wir wollen \tgehen', 'Sie kann \tsingen'];

  test.each([
    [['preverb\tlabel']],
    [['Text\tVerb\tRest']],
    [['Meine Beispiele\t', '', '文\t動詞']],
    [['Satzanfang\tVerb']],
    [['preverb\tgold']],
  ])('the header %j is skipped', async (header) => {
    expect(await examplesOf([...header, ...rows], 'de')).toEqual(await examplesOf(rows, 'de'));
  });

  test('comments are not sentences', async () => {
    expect(await examplesOf(['# Quelle: eigene Sätze', ...rows], 'de')).toEqual(await examplesOf(rows, 'de'));
  });

  test.each([
    ['de', rows.map((row) => row.split('\t').reverse().join('\t'))],
    ['ja', ['降る\t雨が', '読む\t姉は本を']],
  ])('verbs in the first column are refused: %s', async (language, lines) => {
    await expect(examplesOf(lines, language)).rejects.toThrow('verbs in the first column');
  });

  test.each(['Satz', 'sentence', '"Text"'])('the heading %s over raw sentences is skipped', async (heading) => {
    const sentences = ['Wir haben den Antrag gelesen.', 'Sie will es wissen.'];
    expect(await examplesOf([heading, ...sentences], 'de')).toEqual(await examplesOf(sentences, 'de'));
  });

  test.each(['Anfang\tEnde', 'col_1\tcol_2'])('the unknown header %j is not taken for an example', async (header) => {
    await expect(examplesOf([header, ...rows, ...rows], 'de')).rejects.toThrow('line 1 looks like a header');
  });

  test.each(['label\tpreverb', 'id\tsentence'])('the header %j is refused', async (header) => {
    await expect(examplesOf([header, ...rows], 'de')).rejects.toThrow('line 1: the columns are');
  });

  test.each([
    ['de', rows.map((row) => row.replace('\t', ','))],
    ['de', rows.map((row) => row.replace(' \t', '; '))],
    ['de', ['preverb,label', 'Es hat, geregnet']],
    ['ja', ['雨が,降る,降った。', '風が強い。,']],
    ['ja', ['"雨が";"降る"']],
    ['ja', ['1,雨が降る。', '2,風が吹く。']],
  ])('commas and semicolons between columns are refused: %s %j', async (language, lines) => {
    await expect(examplesOf(lines, language)).rejects.toThrow('sample.txt looks like a table');
  });

  test.each([
    ['de', ['Ich weiß, dass er 3,5 Liter trinkt.', 'Guten Tag, Anna', 'Er kam; sie ging.']],
    ['ja', ['雨が降り,川があふれた。']],
  ])('prose with commas is not a table: %s', async (language, lines) => {
    expect(await examplesOf(lines, language)).toHaveLength(lines.length);
  });

  test('a preverb whose last space was trimmed does not run into its verb', async () => {
    expect(await examplesOf(['Es hat\tgeregnet'], 'de')).toEqual([
      { text: 'Es hat geregnet', verb: 'geregnet', verbStart: 7 },
    ]);
  });
});

describe('CoNLL-U', () => {
  const row = (fields: string) => `${fields.replaceAll(' ', '\t')}${'\t_'.repeat(6)}`;
  const sentence = (...rows: string[]) => ['# text = x', ...rows.map(row), ''];
  const treebank = [
    ...sentence('1 Çocuk çocuk NOUN', '2 kitabı kitap NOUN', '3 okudu oku VERB', '4 mu mu AUX', '5 ? ? PUNCT'),
    ...sentence('1-2 im _ _', '1 in in ADP', '2 dem der DET', '3 Haus Haus NOUN', '4 ist sein AUX'),
    ...sentence('1 Hava hava NOUN', '2 güzel güzel ADJ', '3 . . PUNCT'),
  ];

  test('is recognised below many comments', async () => {
    const commented = [...Array(40).fill('# meta = x'), ...treebank];
    expect(await examplesOf(commented, 'tr')).toEqual(await examplesOf(treebank, 'tr'));
  });

  test('names Japanese verbs as raw text does', async () => {
    const words = ['本 本 NOUN', 'を を ADP', '整理 整理 VERB', 'し 為る AUX', 'て て SCONJ', 'いる 居る VERB'];
    expect(await examplesOf(sentence(...words.map((word, index) => `${index + 1} ${word}`)))).toEqual([
      { text: '本を整理している', verb: '整理する', verbStart: 2 },
    ]);
  });

  test.each([
    ['lemma', 'oku', 'sein'],
    ['form', 'okudu', 'ist'],
  ] as const)('gives the content verb by %s', async (label, first, second) => {
    expect(await collect(readExamples([corpusOf(treebank)], { language: 'tr', label }))).toEqual([
      { text: 'Çocuk kitabı okudu mu ?', verb: first, verbStart: 13 },
      { text: 'im Haus ist', verb: second, verbStart: 8 },
      { text: 'Hava güzel .', verb: undefined, verbStart: 12 },
    ]);
  });
});
