import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  closestLanguage,
  closestPair,
  describeLanguages,
  firstPair,
  languagePair,
  languagesNamed,
  languageTag,
  servingPair,
  withoutUsualScript,
} from '../src/index.ts';

test.each(
  Object.entries({ fra: 'fr', cmn_Hant: 'zh-Hant', pob: 'pt-BR', pt_br: 'pt-BR', jap: 'ja', ROMANCE: 'ROMANCE' }),
)('%s is %s', (code, tag) => expect(languageTag(code)).toBe(tag));

test.each([
  ['zh-TW', 'zh zh-Hans zh-Hant', 'zh-Hant'],
  ['zh-HK', 'zh-CN zh-TW', 'zh-TW'],
  ['zh', 'zh-Hant zh-Hans', 'zh-Hans'],
  ['zh-TW', 'zh', 'zh'],
  ['zh-TW', 'zh-Hans', undefined],
  ['zh-CN', 'zh-Hant', undefined],
  ['sr', 'hr sr-Latn', 'sr-Latn'],
  ['sr', 'sr-Latn sr-Cyrl', 'sr-Cyrl'],
  ['sr-Cyrl', 'sr-Latn', undefined],
  ['pt-PT', 'pt-BR pt', 'pt'],
  ['pt', 'pt-BR', 'pt-BR'],
  ['es-MX', 'es es-AR es_MX', 'es_MX'],
  ['no', 'nn nb', 'nb'],
  ['ja', 'ja-Hani ja-Latn ja', 'ja'],
  ['de-CH-1996', 'de', 'de'],
  ['fr', 'ROMANCE', undefined],
])('%s among %s is %s', (wanted, offered, best) => expect(closestLanguage(wanted, offered.split(' '))).toBe(best));

test.each([
  ['en-pt-BR', 'en', 'pt-BR'],
  ['en-pt-br', 'en', 'pt-br'],
  ['pt-BR-en', 'pt-BR', 'en'],
  ['pt_BR-en', 'pt_BR', 'en'],
  ['en-US-fr-CA', 'en-US', 'fr-CA'],
  ['zh-Hant-TW-es-419', 'zh-Hant-TW', 'es-419'],
  ['en-FR-ca', 'en-FR', 'ca'],
])('%s is a pair', (text, ...pair) => expect(languagePair(text)).toEqual(pair));

test('refuses what is no pair, or could be two', () => {
  for (const text of ['en', 'en-', 'english-french', 'en-ja-zh']) expect(() => languagePair(text)).toThrow('a pair');
  expect(() => languagePair('en-fr-ca')).toThrow('Write en-fr_ca or en_fr-ca.');
});

test('a group of sources stands for its members, and a group of targets does not', () => {
  expect(languagesNamed('cat_oci_spa')).toEqual(['ca', 'oc', 'es']);
  expect(languagesNamed('fr+fr_BE+pt_br')).toEqual(['fr', 'fr-BE', 'pt-BR']);
  expect(closestPair({ languages: ['ROMANCE', 'en'] }, ['it', 'en-GB'])).toEqual(['it', 'en']);
  expect(closestPair({ languages: ['en', 'jap'] }, ['en', 'ja'])).toEqual(['en', 'ja']);
  expect(closestPair({ languages: ['en', 'ROMANCE'] }, ['en', 'it'])).toBeUndefined();
});

test('the variety of the target decides among models', () => {
  const models = ['pt', 'fr', 'pt_BR'].map((target) => ({ languages: ['en', target] }));
  expect(servingPair([{ languages: ['en'] }, ...models], ['en', 'pt-BR'])).toEqual([models[2], models[0]]);
  const italian = ['mul', 'ROMANCE', 'it'].map((source) => ({ languages: [source, 'en'] }));
  expect(servingPair(italian, ['it', 'en'])).toEqual(italian.toReversed());
});

test('a model with several pairs has a short description, and a pair to start with', () => {
  const pairs = { sources: ['en'], targets: ['de', 'fr'] };
  expect([describeLanguages({ languages: [], pairs }), firstPair({ languages: [], pairs })]).toEqual([
    'en-de/fr',
    ['en', 'de'],
  ]);
  const tags = ['fr-Latn', 'zh-Hans', 'zh-Hant', 'ko-Hang', 'sr-Latn', 'en'];
  expect(tags.map(withoutUsualScript)).toEqual(['fr', 'zh', 'zh-Hant', 'ko', 'sr-Latn', 'en']);
});

test('any text can be asked for, and fits itself', () => {
  const code = fc.oneof(fc.string(), fc.stringMatching(/^[a-zA-Z]{2,3}([-_][a-zA-Z]{4})?([-_]([a-zA-Z]{2}|\d{3}))?$/));
  fc.assert(
    fc.property(code, (text) => closestLanguage(text, [languageTag(text)]) === languageTag(text)),
    { seed: 1, numRuns: 2000 },
  );
});
