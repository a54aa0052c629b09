import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { TokenizerBuilder } from '@patdx/kuromoji';
import NodeDictionaryLoader from '@patdx/kuromoji/node';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDictionary } from '../src/japanese/ipadic.ts';
import { Lattice } from '../src/japanese/lattice.ts';
import { japaneseDictionaryFolder, readDictionaryFile } from '../src/node/dictionary.ts';

test('the lattice finds the words that kuromoji finds, with the same entries', async () => {
  const loader = new NodeDictionaryLoader({ dic_path: japaneseDictionaryFolder() });
  const [kuromoji, dictionary] = await Promise.all([new TokenizerBuilder({ loader }).build(), readDictionary()]);
  const lattice = new Lattice(dictionary);
  const between = (min: number, max: number) => fc.integer({ min, max }).map((code) => String.fromCharCode(code));
  const words = fc.constantFrom(
    '駅',
    '友人',
    'を',
    '待って',
    'いる',
    'Ｔシャツ',
    '。',
    '、',
    '￥',
    ' ',
    'ab',
    '12',
    'αβ',
  );
  const anywhere = fc.oneof(between(0x21, 0xd7ff), between(0xe000, 0xffff));
  const unit = fc.oneof(words, between(0x3041, 0x30fc), between(0x4e00, 0x9fa0), between(0xff01, 0xff5e), anywhere);
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30, size: 'max' }), (text) => {
      let end = 0;
      const expected = kuromoji.tokenize(text).map((word) => {
        end += word.surface_form.length;
        const { pos, pos_detail_1: subPos, pos_detail_2: detail, conjugated_type: conjugation } = word;
        const { conjugated_form: form, basic_form: lemma, reading = '*', word_type: type } = word;
        return { end, entry: { pos, subPos, detail, conjugation, form, lemma, reading, isKnown: type === 'KNOWN' } };
      });
      expect(lattice.analyse(text)).toEqual(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
}, 60_000);

test("another dictionary's file is read exactly, whatever its size, and a damaged one is named", async ({
  onTestFinished,
}) => {
  const folder = mkdtempSync(join(tmpdir(), 'dictionary-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  async function read(packed: Uint8Array) {
    writeFileSync(join(folder, 'unk.dat.gz'), packed);
    return Buffer.from(await readDictionaryFile('unk.dat.gz', folder)).toString();
  }
  for (const text of ['', 'abcd', 'abcd'.repeat(100), 'abcd'.repeat(10_000)])
    expect(await read(gzipSync(text))).toBe(text);
  for (const length of [0, 3, 15]) {
    await expect(read(gzipSync('abcd').subarray(0, length))).rejects.toThrow(/unk\.dat\.gz, .* is damaged/);
  }
});
