// Tags, Markdown and ICU messages. The oracles are an XML parser, CommonMark's reference parser and FormatJS's.

import { InputError } from '@foreword/core';
import { parse } from '@formatjs/icu-messageformat-parser';
import { HtmlRenderer, Parser } from 'commonmark';
import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { layered, phrasebook, tokensOf, written } from './translators.ts';

const { best, result } = layered();

test.each([
  ['She bought a <b>red</b> car.', 'Elle a acheté une voiture <b>rouge</b>.'],
  [
    'She <i>bought</i> a <a href="x?a=1&amp;b=>">red <b>car</b></a>.',
    'Elle <i>a acheté</i> une <a href="x?a=1&amp;b=>"><b>voiture</b> rouge</a>.',
  ],
  ['She bought a <1>red</1> car.<2/>', 'Elle a acheté une voiture <1>rouge</1>.<2/>'],
  ['<b>The cat sleeps</b>. <i>It rains.</i>', '<b>Le chat dort</b>. <i>Il pleut.</i>'],
  ['The <b>cat sleeps. It</b> rains.', 'Le <b>chat dort. Il</b> pleut.'],
  ['<ul><li>the cat</li><li>the door</li></ul>', '<ul><li>le chat</li><li>le porte</li></ul>'],
  ['The cat<br>It rains', 'Le chat<br>Il pleut'],
  ['The cat<br/>sleeps', 'Le chat<br/> dort'],
  ['See <img src="a.png"/> here.', 'Voir <img src="a.png"/> ici.'],
  ['The red car<sup>12</sup> is here.', 'Le voiture<sup>12</sup> rouge est ici.'],
  [
    'Open <code>the <b>door</b></code> and <span translate="no">the cat</span>.',
    'Ouvrez <code>the <b>door</b></code> et <span translate="no">the cat</span>.',
  ],
  ['Open <file> here.', 'Ouvrez <file> ici.'],
  ['The cat &amp; the d&#111;or &lt;b&gt; &product;', 'Le chat &amp; le porte &lt;b&gt; &product;'],
  ['<1>The red <2>car</1> is</2> here.', '<1>Le <2>voiture rouge</1> est</2> ici.'],
  ['a \x1b[1m\x1b[31mred\x1b[0m car', 'une voiture \x1b[1m\x1b[31mrouge\x1b[0m'],
  ['Run `the <b> cat` and open **the red door**.', 'Lancez `the <b> cat` et ouvrez **le porte rouge**.'],
  [
    '## See a [red](https://a.org/red_(car) "red") _car_',
    '## Voir une _voiture_ [rouge](https://a.org/red_(car) "red")',
  ],
  ['- The ***red*** car', '- Le voiture ***rouge***'],
  ['See **https://a.org/b** and <https://a.org/c>.', 'Voir **https://a.org/b** et <https://a.org/c>.'],
])('%j', async (text, expected) => expect(await best(text)).toBe(expected));

test('no mark, code or placeholder reaches the model, in the source or in the prefix', async () => {
  const { best, seen } = layered();
  await best('She **bought** a <b class="x">red</b> `car` for {name}.', 'Elle **a pris** <b class="x">');
  expect(new Set(seen.map((text) => text.trim()))).toEqual(new Set(['She bought a red X1 for X2.', 'Elle a pris']));
});

test.each([
  ['Elle a acheté une voiture <', 'Elle a acheté une voiture <b>rouge</b>.'],
  ['Elle a pris une voiture <b', 'Elle a pris une voiture <b>rouge</b>.'],
  ['Elle a pris une voiture <b>', 'Elle a pris une voiture <b>rouge</b>.'],
  ['Elle a pris une voiture <b>rose', 'Elle a pris une voiture <b>rose</b>.'],
  ['Elle a pris une voiture <b>rose</', 'Elle a pris une voiture <b>rose</b>.'],
  ['Elle a pris une <b>rouge</b> ', 'Elle a pris une <b>rouge</b> rouge.'],
])('a tag goes on from %j', async (prefix, expected) => {
  expect(await best('She bought a <b>red</b> car.', prefix)).toBe(expected);
});

test('a pair whose word the user has typed without it is kept, empty, with a warning', async () => {
  expect(await result('She bought a <b>red</b> car.', 'Elle a pris une voiture rouge')).toMatchObject({
    candidates: [{ text: 'Elle a pris une voiture rouge<b></b>.' }],
    warnings: [{ kind: 'tag' }],
  });
});

test('with no links from the model, a tag finds its words by their own translation', async () => {
  const { best } = layered((text) => phrasebook(text).candidates[0].text);
  expect(await best('She bought a <b>red</b> car.')).toBe('Elle a acheté une voiture <b>rouge</b>.');
});

test('a mark does not part a contraction or a number', async () => {
  const { best } = layered(
    (text) => ({
      ...written(text, [['Don', 0], ["'"], ['t', 1], ['pay', 2]]),
      candidates: [{ text: "Don't pay", score: 0, tokens: tokensOf("Don't pay") }],
    }),
    { languages: ['fr', 'en'] },
  );
  expect(await best('Ne <b>pas</b> payer')).toBe("<b>Don't</b> pay");
});

describe('whatever the model does with the words and their links', () => {
  /** Drops, repeats and shuffles words, links them at random, and writes signs that mean something in XML. */
  const wild = (seed) => (text) => {
    const count = tokensOf(text).length;
    const word = fc.tuple(
      fc.constantFrom('un', 'mot', 'été', ',', '<', '&', 'X1', 'X2'),
      fc.option(fc.nat(count - 1), { nil: undefined }),
    );
    const [words] = fc.sample(fc.array(word, { minLength: 1, maxLength: 2 * count }), {
      seed: seed + text.length,
      numRuns: 1,
    });
    return written(text, words);
  };
  const word = fc.constantFrom('the', 'red', 'cat', 'It rains.', 'here,', '{name}', '%d', 'https://a.org/b');
  const { content } = fc.letrec((tie) => ({
    content: fc
      .array(fc.oneof({ maxDepth: 3 }, word, word, fc.constant('<x/>'), tie('element')), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join(' ')),
    element: fc
      .tuple(fc.constantFrom('b', 'i', 'ph', 'code'), tie('content'))
      .map(([name, inner]) => `<${name}>${inner}</${name}>`),
  }));

  /** Each element with those around it, and each placeholder. */
  function structureOf(xml) {
    const [parser, path, found] = [new SaxesParser(), [], []];
    parser.on(
      'opentag',
      ({ name }) => found.push([...path, name].join('/').replace(/.*?code/, 'code')) && path.push(name),
    );
    parser.on('closetag', () => path.pop());
    parser.write(`<line>${xml}</line>`).close();
    return [...found, ...(xml.match(/\{name\}|%d|https:\/\/a\.org\/b/g) ?? [])].sort();
  }

  test('XML stays well formed, with the same elements inside each other, and the same placeholders', () =>
    fc.assert(
      fc.asyncProperty(content, fc.nat(), async (inner, seed) => {
        const text = `<ph>See</ph> ${inner}`;
        expect(structureOf(await layered(wild(seed)).best(text))).toEqual(structureOf(text));
      }),
      { seed: 1, numRuns: 300 },
    ));

  test('the same holds after any start of the suggestion and another word', () =>
    fc.assert(
      fc.asyncProperty(content, fc.nat(), fc.nat(), async (inner, seed, cut) => {
        const { best } = layered(wild(seed));
        const text = `<ph>See</ph> ${inner}`;
        const suggestion = await best(text);
        const spaces = [...suggestion.replace(/<code>.*<\/code>/, (code) => 'c'.repeat(code.length)).matchAll(/ /g)];
        const prefix = `${suggestion.slice(0, spaces[cut % spaces.length]?.index ?? 0)} autre `;
        const completion = await best(text, prefix);
        expect(completion.slice(0, prefix.length)).toBe(prefix);
        const names = (xml) =>
          structureOf(xml)
            .map((path) => path.replace(/^line.*\//, ''))
            .sort();
        expect(names(completion)).toEqual(names(text));
      }),
      { seed: 2, numRuns: 300 },
    ));

  test('emphasis and links are still valid Markdown', () => {
    const marked = fc
      .tuple(fc.constantFrom('', '', '*', '**', '_', '`', '['), fc.constantFrom('cat', 'red car', 'here,'))
      .map(([mark, text]) => mark + text + (mark === '[' ? '](https://a.org)' : mark));
    const elementsOf = (markdown) =>
      new HtmlRenderer()
        .render(new Parser().parse(markdown))
        .match(/<\w+|[*_]/g)
        .sort();
    const shuffled = (seed) => (text) => {
      const words = tokensOf(text).map((token, at) => [token.text, at]);
      return written(text, fc.sample(fc.shuffledSubarray(words, { minLength: words.length }), { seed, numRuns: 1 })[0]);
    };
    return fc.assert(
      fc.asyncProperty(fc.array(marked, { minLength: 1, maxLength: 5 }), fc.nat(), async (parts, seed) => {
        const text = `See ${parts.join(' ')}`;
        const { candidates, warnings = [] } = await layered(shuffled(seed), { languages: ['en', 'en'] }).result(text);
        // Another pair may have taken in all the words.
        fc.pre(warnings.every(({ kind }) => kind !== 'tag'));
        expect(elementsOf(candidates[0].text)).toEqual(elementsOf(text));
      }),
      { seed: 3, numRuns: 200 },
    );
  });
});

test('tags past the limit of depth are refused', async () => {
  await expect(best(`${'<b>'.repeat(600)}cat${'</b>'.repeat(600)}`)).rejects.toThrow(InputError);
});

describe('placeholders', () => {
  test.each([
    ['%d files deleted', '37 files deleted'],
    ['You have {n} files', 'You have 37 files'],
    ['{fileCount} of {total, number}', '37 of 47'],
    ['%s files for %s', '37 files for X1'],
    ['{0} is here, {name}', 'X1 is here, X2'],
    ['37 files and %1$d', '37 files and 47'],
  ])('the model sees %j as %j', async (text, expected) => {
    const { best, seen } = layered();
    const placeholders = (own) => own.match(/%\S+|\{.*?\}/g);
    expect(placeholders(await best(text))).toEqual(placeholders(text));
    expect(seen[0]).toBe(expected);
  });

  test('a count that the model spells out is still put back', async () => {
    expect(await layered(() => 'trente-sept fichiers').best('%d files')).toBe('%d fichiers');
  });
});

describe('an ICU message', () => {
  test.each([
    ['{count, plural, one {# file} other {# files}}', '{count, plural, one {# fichier} other {# fichiers}}'],
    [
      'You have {n, plural, =0 {nobody} one {# <b>red</b> car} other {# files}}.',
      '{n, plural, =0 {Vous avez personne.} one {Vous avez # voiture <b>rouge</b>.} other {Vous avez # fichiers.}}',
    ],
    [
      '{n, plural, one {# file} other {# files}} for {g, select, a {she} other {it}}',
      '{g, select, a {{n, plural, one {# fichier pour elle} other {# fichiers pour elle}}} other {{n, plural, one {# fichier pour il} other {# fichiers pour il}}}}',
    ],
    [
      '{a, plural, other {# files}} and {b, plural, offset:1 =1 {you} other {# guests}}',
      '{a, plural, one {{b, plural, offset:1 =1 {{a, number} fichiers et vous} other {{a, number} fichiers et # invités}}} other {{b, plural, offset:1 =1 {{a, number} fichiers et vous} other {{a, number} fichiers et # invités}}}}',
    ],
    ['{g, select, other {a friend from {name}}}', "{g, select, other {une ami d''{name}}}"],
    ["{n, plural, other {the cat '#' '{'}}", "{n, plural, one {le chat '#' '{'} other {le chat '#' '{'}}"],
  ])('%j', async (text, expected) => {
    const { candidates, tokens, warnings } = await result(text);
    expect([candidates[0].text, warnings]).toEqual([expected, undefined]);
    expect(() => parse(expected)).not.toThrow();
    expect(tokens.map((token) => token.text)).toEqual(tokens.map(({ start, end }) => text.slice(start, end)));
  });

  test("has the target language's plural forms, each translated with a number of its own kind", async () => {
    const message = '{n, plural, one {# file} other {# files}}';
    const russian = layered(phrasebook, { languages: ['en', 'ru'] });
    expect(Object.keys(parse(await russian.best(message))[0].options)).toEqual(['one', 'few', 'many', 'other']);
    expect(new Set(russian.seen)).toEqual(new Set(['1 file', '2 files', '37 files']));
    expect(await layered(phrasebook, { languages: ['en', 'ja'] }).best(message)).toBe(
      '{n, plural, other {# fichiers}}',
    );
  });

  test('goes on from a prefix in any branch', async () => {
    const message = '{n, plural, one {# file of {name} is here} other {# files}}';
    expect(await best(message, '{n, plural, one {# dossier de {name}')).toBe(
      '{n, plural, one {# dossier de {name} est ici} other {# fichiers}}',
    );
    expect(await best(message, '{n, plural, one {# dossier {name}} oth')).toBe(
      '{n, plural, one {# dossier {name}} other {# fichiers}}',
    );
  });

  test('with too many branches is refused', async () => {
    await expect(best('{g, select, a {x} other {y}} '.repeat(9))).rejects.toThrow(/256 branches/);
  });
});
