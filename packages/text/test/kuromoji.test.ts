import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { TokenizerBuilder } from '@patdx/kuromoji';
import NodeDictionaryLoader from '@patdx/kuromoji/node';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildKuromoji } from '../src/japanese/kuromoji.ts';
import { japaneseDictionaryFolder, readDictionaryFile } from '../src/node/dictionary.ts';

test('the dictionary read in place gives what kuromoji gives with its own loader', async () => {
  const loader = new NodeDictionaryLoader({ dic_path: japaneseDictionaryFolder() });
  const [own, analyse] = await Promise.all([new TokenizerBuilder({ loader }).build(), buildKuromoji()]);
  const between = (min: number, max: number) => fc.integer({ min, max }).map((code) => String.fromCharCode(code));
  const words = fc.constantFrom('駅', '友人', 'を', '待って', 'いる', 'Ｔシャツ', '。', '￥');
  const unit = fc.oneof(words, between(0x3041, 0x30fc), between(0x4e00, 0x9fa0), between(0xff01, 0xff5e));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30, size: 'max' }), (text) => {
      expect(analyse(text)).toEqual(own.tokenize(text));
    }),
    { seed: 1, numRuns: 200 },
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
