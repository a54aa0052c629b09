// The passages of an HTML document. The oracle for its structure is a parser.

import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { htmlPassages } from '../src/serve/html.ts';

const translated = (html, translate) => {
  const { texts, join } = htmlPassages(html);
  return join(texts.map(translate));
};
const shout = (text) =>
  text.replace(/<code>.*?<\/code>|<.*?>|&\w+;|\w/g, (found) => (found.length > 1 ? found : found.toUpperCase()));

test('a passage is a block, with markers for its inline tags, and then come the attributes', () => {
  const html =
    '<p title="a tip">She has\n a <B class=x>red</B> car<br>&amp; <code>a <i>b</i></code><img alt=\'a &quot;cat&quot;\'></p>';
  expect(htmlPassages(html).texts.map((text) => text.replace(/\d+/g, '0'))).toEqual([
    'She has a <0>red</0> car<br n="0">&amp; <code>0</code><0/>',
    'a tip',
    'a "cat"',
  ]);
  expect(translated(html, shout)).toBe(
    '<p title="A TIP">SHE HAS A <B class=x>RED</B> CAR<br>&amp; <code>a <i>b</i></code><img alt="A &quot;CAT&quot;"></p>',
  );
});

test.each([
  ['<script>a < b</script><style>p {}</style><!-- a --><pre> a\n b</pre><p translate="no" title="a">b</p>'],
  ['<!doctype html>\n<link title="a">\n<svg><text>a</text></svg><span class="x notranslate">a</span>'],
])('%j is left alone', (html) => expect(translated(html, shout)).toBe(html));

test.each([
  ['<li>&nbsp; a <li>b\n</ul>', '<li>&nbsp; A <li>B\n</ul>'],
  ['<input placeholder=name><a href="x"><p>a</p></a>', '<input placeholder="NAME"><a href="x"><p>A</p></a>'],
  ['a</b> &lt;b&gt; <code>c</p>d <a href="', 'A</b> &lt;B&gt; <code>c</p>d <a href="'],
])('%j keeps all that is not text', (html, expected) => expect(translated(html, shout)).toBe(expected));

test('no translation becomes markup, and no tag is lost', () => {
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
  fc.assert(
    fc.property(fc.array(part), (parts) => {
      const html = parts.join('');
      expect(tagsOf(translated(html, (text) => `${text}" onclick="x"><script>&amp`))).toEqual(tagsOf(html));
    }),
    { seed: 1, numRuns: 500 },
  );
});
