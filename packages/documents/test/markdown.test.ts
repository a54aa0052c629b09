// The oracle for what Markdown means is CommonMark's reference parser, which the format does not use.

import { HtmlRenderer, Parser } from 'commonmark';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layered, reverse, seeded, shout, sourcesOf, translated, written } from './helpers.ts';

const render = (markdown) => new HtmlRenderer().render(new Parser().parse(markdown));

test('finds the prose, and leaves the syntax', async () => {
  const page = (...texts) => `---
title: Tides
---
# ${texts[0]} #

- [x] ${texts[1]} \`a b\`[^1]

| ${texts[2]} | 12 |
| - | - |

    code

<div align="center">${texts[3]}</div>

![${texts[4]}](a.png '${texts[5]}')

[^1]: ${texts[6]} <https://example.org>
`;
  const texts = ['high', 'run', 'time', 'centred', 'boat', 'title', 'see'];
  expect(await translated('a.md', page(...texts), shout)).toBe(page(...texts.map(shout)));
});

test('wrapped lines are one sentence, and are wrapped again', async () => {
  const quoted = '> 1. The tide turns twice a day in *the old\r\n>    harbour* of the town.\r\n';
  expect(await sourcesOf('a.md', quoted)).toEqual([
    'The tide turns twice a day in <1>the old harbour</1> of the town.',
  ]);
  expect(
    await written('a.md', quoted, ['La marée change deux fois par jour dans - 1. <1>le vieux port</1> de la ville.']),
  ).toBe('> 1. La marée change deux fois par jour\r\n>    dans - 1. *le vieux port* de la ville.\r\n');
  expect(await translated('a.md', 'One line.\nAnother line.\n\n> [!TIP]\n> Row on', shout)).toBe(
    'ONE LINE.\nANOTHER LINE.\n\n> [!TIP]\n> ROW ON',
  );
});

test.each([
  ['See [Map].\n\n[map]: /m', 'Voir <1>carte</1>.', 'Voir [carte][Map].\n\n[map]: /m'],
  ['a _b_ c', '前<1>中</1>後', '前*中*後'],
  ['a **b** c', 'x<1>« y »</1>z', 'x<strong>« y »</strong>z'],
  ['a *b* c', 'x<1> y </1>z', 'x *y* z'],
  ['a b', '1. snake_case', '1\\. snake_case'],
  ['| a *b* |\n| - |', 'x | <1>y</1>', '| x \\| *y* |\n| - |'],
  ['a&nbsp;b {{ c }}', 'x\u00a0y {{ c }}', 'x&nbsp;y {{ c }}'],
])('%j takes %j', async (markdown, target, expected) =>
  expect(await written('a.md', markdown, [target])).toBe(expected),
);

test('any translation reads back as that text, with its tags', async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'*_`[]()<>!#&;\\-+=1. aé"'), minLength: 1 })
    .filter((own) => own.trim() === own);
  const escaped = (own) =>
    own.replace(/[&<>"]/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[sign]};`);
  const property = fc.asyncProperty(text, text, text, async (a, b, c) => {
    fc.pre(!/<\/?\d+\/?>/.test(a + b + c));
    const markdown = await written('a.md', 'a *b* [c](u)', [`${a}<1>${b}</1><2>${c}</2>`]);
    expect(render(markdown)).toBe(`<p>${escaped(a)}<em>${escaped(b)}</em><a href="u">${escaped(c)}</a></p>\n`);
  });
  await fc.assert(property, seeded);
});

test('a copy changes no byte, and another word order no structure', async () => {
  const part = fc.constantFrom(
    'word ',
    'two words',
    '*',
    '**',
    '_',
    '`',
    '[',
    '](u)',
    '\n',
    '\n\n',
    '> ',
    '- ',
    '# ',
    '  \n',
    '&amp;',
    '\\*',
    '![alt](p)',
  );
  const elements = (markdown) => (render(markdown).match(/<(?:h\d|li|blockquote|a|img|code|p)\b/g) ?? []).sort();
  const property = fc.asyncProperty(fc.array(part, { maxLength: 14 }), async (parts) => {
    const markdown = parts.join('');
    expect(
      await translated(
        'a.md',
        markdown,
        layered((text) => text),
      ),
    ).toBe(markdown);
    expect(elements(await translated('a.md', markdown, layered(reverse)))).toEqual(elements(markdown));
  });
  await fc.assert(property, seeded);
});

test.each([
  ['::: warning\n<hot water>\n:::\n<after it>'],
  ['::: tip <a title>\n<row on>\n:::\n\n:::note[<be quick>]{.wide}\n<row on>\n:::\n\n::: {.a .b}\n<row on>\n:::'],
  ['!!! warning "<hot water>"\n\n    <row on>\n\n    ??? tip inline end\n        <be quick>\n\n            code\n'],
  ['=== "<a tab>"\r\n\r\n    <row on>\r\n\r\n!!! note\r\n    <be quick>\r\n'],
  ['<a term>\n: <its meaning>\n:   <another one>\n\n    <more of>'],
  ["import Tabs from '@theme/Tabs';\nimport {a} from 'b';\n\nexport const a = 'b c';\n\n[TOC]\n\n<import duties>"],
  ['```\n::: tip a title\n: a b\n```\n<i class="material-icons">delete</i> <the file>'],
])("a site generator's blocks stay: %j", async (page) => {
  const filled = (change) => page.replace(/<(\w+ \w+)>/g, (_, text) => change(text));
  const translate = (text) => shout(text.replace(/\w+ \w+/, reverse));
  expect(await translated('a.md', filled(String), translate)).toBe(filled(translate));
});
