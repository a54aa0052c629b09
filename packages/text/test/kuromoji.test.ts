import { TokenizerBuilder } from '@patdx/kuromoji';
import NodeDictionaryLoader from '@patdx/kuromoji/node';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildKuromoji } from '../src/japanese/kuromoji.ts';
import { japaneseDictionaryFolder } from '../src/node/dictionary.ts';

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
