// The passages of an HTML document. The oracle for its structure is a parser.

import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { layered, shout, sourcesOf, translated as translatedFile, written } from './helpers.ts';

const translated = (html, translate, options?) => translatedFile('a.html', html, translate, options);

test('a segment is a block, with markers for its inline tags, or an attribute', async () => {
  const html =
    '<p title="a tip">She has\n a <B class=x>red</B > car<br>and &amp; <code>a <i>b</i></code><img alt=\'a "cat"\'></p>';
  expect(await sourcesOf('a.html', html)).toEqual(['a tip', 'She has a <1>red</1> car<2/>and & <3/>', 'a "cat"']);
  expect(await translated(html, shout)).toBe(
    '<p title="A TIP">SHE HAS A <B class=x>RED</B > CAR<br>AND &amp; <code>a <i>b</i></code><img alt=\'A "CAT"\'></p>',
  );
});

test('a menu is its links, and a note or an icon is one mark', async () => {
  const html = '<a href=a><i class=x></i> Home</a> · <a href=b>Map</a><p>Tides<sup><a href=n>1</a></sup> turn.<br>Row!';
  expect(await sourcesOf('a.html', html)).toEqual(['Home', 'Map', 'Tides<1/> turn.', 'Row!']);
});

test('in XHTML, any element may close itself', async () => {
  expect(await translatedFile('a.xhtml', '<script src="a"/><p>a<a id="b"/> c</p>', shout)).toBe(
    '<script src="a"/><p>A<a id="b"/> C</p>',
  );
});

test('a tag that moves takes its translated attribute along', async () => {
  expect(await written('a.html', 'See <img alt=cat> here', ['<1/> ici', 'chat'])).toBe('<img alt="chat"> ici');
});

test('the page says its new language and encoding', async () => {
  const page = (language, encoding, text) => `<html lang='${language}'><meta charset=${encoding}><p>${text}`;
  const bytes = await translated(Buffer.from(page('fr', 'latin1', 'été'), 'latin1'), () => '夏', { to: 'ja' });
  expect(Buffer.from(bytes).toString()).toBe(page('ja', 'utf-8', '夏'));
});

test.each([
  ['<script>a < b</script><style>p {}</style><!-- a --><pre> a\n b</pre><p translate="no" title="a">b</p>'],
  ['<!doctype html>\n<link title="a">\n<svg translate="no"><text>a</text></svg><span class="x notranslate">a</span>'],
])('%j is left alone', async (html) => expect(await translated(html, shout)).toBe(html));

test.each([
  [
    '<i class="material-icons">delete</i> a <mat-icon>home</mat-icon> b',
    '<i class="material-icons">delete</i> A <mat-icon>home</mat-icon> B',
  ],
  [
    'a <svg><title>b</title><style>p {}</style><g><text>c <tspan>d</tspan></text></g></svg> e',
    'A <svg><title>B</title><style>p {}</style><g><text>C <tspan>D</tspan></text></g></svg> E',
  ],
  [
    '<textarea>a\n\n b</textarea><textarea>{c}; d</textarea>',
    '<textarea>A\n\n B</textarea><textarea>{c}; d</textarea>',
  ],
  ['<li>&nbsp; a <li>b\n</ul>', '<li>&nbsp; A <li>B\n</ul>'],
  ['<div translate=no>a<p translate=yes>b</p></div>', '<div translate=no>a<p translate=yes>B</p></div>'],
  ['<input placeholder=name><a href="x"><p>a</p></a>', '<input placeholder="NAME"><a href="x"><p>A</p></a>'],
  ['a</b> &lt;b&gt; <code>c</p>d <a href="', 'A</b> &lt;B&gt; <code>c</p>d <a href="'],
])('%j keeps all that is not text', async (html, expected) => expect(await translated(html, shout)).toBe(expected));

test('no translation becomes markup, and no tag is lost', async () => {
  const tagsOf = (html) => {
    const tags = [];
    new Parser({ onopentag: (name, attributes) => tags.push([name, Object.keys(attributes)]) }).end(html);
    return tags;
  };
  const part = fc.constantFrom(
    '<p>',
    '</p>',
    '<b title="t">',
    '</b>',
    '<br>',
    '<code>',
    '</code>',
    '<img alt=a>',
    'a',
    ' ',
    '&lt;1&gt;',
    '<!-- -->',
    '<sup>',
    '</sup>',
    '<td>',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(part), async (parts) => {
      const html = parts.join('');
      expect(tagsOf(await translated(html, (text) => `${text}" onclick="x"><script>&amp`))).toEqual(tagsOf(html));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('what is translated says its new language, and what is in another stays', async () => {
  const page = (own, a, b) =>
    `<html lang="${own}" xml:lang="${own}"><div lang="${own}">${a} <i lang="la">carpe diem</i></div><div lang="de">Ebbe<p lang="${own}">${b}</p></div>`;
  expect(await translated(page('en', 'tide', 'oar'), shout, { to: 'fr' })).toBe(page('fr', 'TIDE', 'OAR'));
});

test.each([
  [(a, b) => `<p>{% if a < b && c %}${a}{% else %}${b}{% endif %}</p>`],
  [(a, b) => `<p>{{#if user}} ${a} {{else}} ${b} {{/if}}</p>`],
])("a template's branches are translated apart (%#)", async (page) => {
  const words = { Welcome: 'Bienvenue', 'Log in': 'Entrez' };
  expect(
    await translated(
      page('Welcome', 'Log in'),
      layered((text) => words[text]),
    ),
  ).toBe(page('Bienvenue', 'Entrez'));
});

test('a formula is one word', async () => {
  const translator = layered((text) => text.replace('Drink', 'Buvez'));
  const formulas = 'H<sub>2</sub>O, C<sub>2</sub>H<sub>5</sub>OH, x<sup>2</sup>y.';
  expect(await translated(`Drink ${formulas}`, translator)).toBe(`Buvez ${formulas}`);
});
