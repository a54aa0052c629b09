// The chunker before it has learnt anything, when only the rules of grammar speak.

import { Random } from '@foreword/core';
import { loadJapaneseTokenizer } from '@foreword/text';
import { expect, test } from 'vitest';
import { chunkerExample, findChunks, trainChunker } from '../src/text/chunker.ts';
import { startsOf, WordReader } from '../src/text/words.ts';

const reader = new WordReader(await loadJapaneseTokenizer(), new Map());
const read = (chunked) => reader.read(chunked.replaceAll('|', ''));
const chunk = (chunker, chunked) =>
  findChunks(chunker, read(chunked))
    .map((words) => words.map(({ text }) => text).join(''))
    .join('|');
const trainOn = (lines) =>
  trainChunker(
    lines.map((line) => chunkerExample(read(line), startsOf(line.split('|').map((text) => ({ text }))))),
    new Random(1),
  );

test.each([
  '計画について|ご説明させていただきます。',
  '昨日|友達と|映画を|見に|行きました',
  'お名前を|教えていただけますか',
  '少々|お待ちください。',
  '雨が|降るかもしれません',
  'そんな|話は|聞いたことがない。',
  '驚く|ほど|静かではなかった。',
  '送料|500円で|届きます',
  'example.org/a?b=1&c=2を|見た!|3日で|届く',
  '私|コーヒー|飲みたいです',
])('%s', (chunked) => {
  expect(chunk(trainOn([]), chunked)).toBe(chunked);
});

test('a treebank overrules them, but its readings in kana spoil no sentence', () => {
  const lines = [...Array(20).fill('送料500円で|届く。'), ...Array(20).fill('とてもかわいい')];
  const chunker = trainOn(lines);
  for (const chunked of ['送料500円で|届く。', 'とてもかわいい', '猫が|とても|かわいい']) {
    expect(chunk(chunker, chunked)).toBe(chunked);
  }
});

test('no treebank joins a day to the noun after it', () => {
  expect(chunk(trainOn(Array(20).fill('兄弟友達と|会った。')), '昨日友達と会った。')).toBe('昨日|友達と|会った。');
});
