// What holds for every format, and for the way that segments reach a translator.

import { InputError } from '@foreword/core';
import { createXliff, UnreadableInputError } from '@foreword/text';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openDocument, translateOpened, translateSegments } from '../src/index.ts';
import { layered, reverse, seeded, shout, sourcesOf, translated, translatorOf, written } from './helpers.ts';
import { docx, paragraph, run } from './word.ts';

const SAMPLES = {
  'a.txt': 'Café at sea\n\n  the tide\n',
  'a.md': '# Café at *sea*\n\n- the [tide](u)\n',
  'a.html': '<h1>Café at <b>sea</b></h1>\n<p title="the tide">\n',
  'a.json': '{\n"a": "Café at sea",\n"b_one": "{{count}} tide", "b_other": "{{count}} tides"\n}\n',
  'a.srt': '1\n00:00:01,000 --> 00:00:02,000\nCafé at\n\n2\n00:00:02,000 --> 00:00:03,000\n<i>sea</i>.\n',
  'a.vtt': 'WEBVTT\n\n00:01.000 --> 00:02.000\nCafé at sea\n',
  'a.po': 'msgid "Café at sea"\nmsgid_plural "%d tides"\nmsgstr[0] ""\nmsgstr[1] ""\n',
  'a.xlf': createXliff('a', ['Café at sea'], 'en').replace('sea', '<g id="1">sea</g>').replace(' encoding="UTF-8"', ''),
};
const SAVED = {
  'a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

describe.each(Object.entries(SAMPLES))('%s', (name, sample) => {
  test.each(Object.entries(SAVED))('keeps %s', async (_, save) => {
    const clean = await translated(name, sample, shout);
    expect(clean).toContain('CAFÉ');
    expect(Buffer.from(await translated(name, save(sample), shout))).toEqual(save(clean));
  });

  test('is read in an older encoding only when that is named', async () => {
    const bytes = Buffer.from(sample, 'latin1');
    await expect(openDocument(name, bytes)).rejects.toThrow(/not utf-8.*--encoding/);
    expect(Buffer.from(await translated(name, bytes, shout, { encoding: 'latin1' })).toString()).toContain('CAFÉ');
  });

  test('when damaged, is refused by name or gives a file that opens again', async () => {
    const edit = fc.tuple(
      fc.noBias(fc.nat(sample.length)),
      fc.constantFrom(0, 0, 1, 5),
      fc.constantFrom('', ...'\n\r"<>{}[]\\*&%/ 1'),
    );
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const text = edits.reduce((now, [at, cut, added]) => now.slice(0, at) + added + now.slice(at + cut), sample);
      const document = await openDocument(name, text, { to: 'pl' }).catch((error) => error);
      if (document instanceof Error)
        return document instanceof UnreadableInputError && document.message.startsWith(name);
      expect(await document.write([])).toBe(text);
      await openDocument(name, (await translateOpened(translatorOf(reverse), document)).content);
    });
    await fc.assert(property, seeded);
  });
});

test('a damaged .docx is read, or refused by name', async () => {
  const whole = docx(paragraph(run('tide')));
  const property = fc.asyncProperty(fc.noBias(fc.nat(whole.length - 1)), fc.nat(255), (at, byte) =>
    translated('a.docx', whole.with(at, byte), shout).then(Boolean, (error) => error instanceof UnreadableInputError),
  );
  await fc.assert(property, seeded);
});

test('XML is read as it declares, and then declares UTF-8', async () => {
  const bytes = Buffer.from(createXliff('a', ['Café'], 'fr').replace('UTF-8', 'ISO-8859-1'), 'latin1');
  expect(Buffer.from(await translated('a.xlf', bytes, shout)).toString()).toMatch(/encoding="UTF-8".*Café.*CAFÉ/s);
});

test.each([
  ['The boat that we hired for the long weekend in\nMarch was too small for us. We took\nanother.', 1],
  ['The boat that we hired, the 海風 of Kobe, in\nMarch was much too small for all of us to\nsleep in.', 1],
  ['The file could not\nbe opened.', 1],
  ['船は港を出て、北の島へ向かってゆっくりと進\nんでいった。', 1],
  ['One sentence on a line of about this length.\nAnother sentence on a line of that length.', 2],
  ['buy some fresh bread\ncall the harbour master', 2],
  ['Pack these things for the trip to the island:\n- a rope\n- an oar', 3],
  ['Tides\nThe sea rises and falls twice in every day of the year.', 2],
])('plain text %j has %i segments', async (text, count) => expect(await sourcesOf('a.txt', text)).toHaveLength(count));

describe('translating', () => {
  const xliff = (...units) =>
    `<xliff version="1.2"><file target-language="fr"><body>${units.map((unit, i) => `<trans-unit id="u${i}"${unit}</trans-unit>`).join('')}</body></file></xliff>`;
  const report = async (translator, xml, options?) =>
    translateSegments(translator, (await openDocument('a.xlf', xml)).segments, options);

  test('takes only what has no translation, and each text once', async () => {
    const asked = [];
    const targets = [
      '',
      '<target>oar</target>',
      '<target state="new">old</target>',
      '<target>rame</target>',
      '<target state="final">oar</target>',
    ];
    const xml = xliff(
      ...targets.map((target) => `><source>oar</source>${target}`),
      ' mq:locked="locked"><source>oar</source>',
    );
    const { translations, counts } = await report(
      translatorOf((text) => asked.push(text) && 'aviron'),
      xml,
    );
    expect(translations.map(Boolean)).toEqual([true, true, true, false, false, false]);
    expect([asked, counts]).toEqual([['oar'], { translated: 3, drafts: 1, finished: 1, locked: 1, failed: 0 }]);
  });

  test('a variable is a word of the sentence', async () => {
    const asked = [];
    const translator = layered(
      (text) => asked.push(text) && text.replace(/^(\S+) sails (.*)\.$/, 'Voguent $2 avec $1.'),
    );
    const { translations } = await report(
      translator,
      xliff('><source><x id="a"/> sails <ph id="b">%d</ph> miles.</source>'),
    );
    expect([asked[0], translations[0].target]).toEqual([
      expect.stringMatching(/^\S+ sails \d\d miles\.$/),
      'Voguent <2/> miles avec <1/>.',
    ]);
  });

  test('a refused segment fails alone, and limits and bad tags get a warning', async () => {
    const translator = translatorOf((text) => {
      if (text === 'long') throw new InputError('Too long.');
      return 'x </1> y <1> z';
    });
    const xml = xliff('><source>long</source>', ' maxwidth="3" size-unit="char"><source>a <g id="1">b</g></source>');
    const { translations, warnings } = await report(translator, xml);
    expect(translations).toMatchObject([undefined, { target: 'x <1> y </1> z' }]);
    expect(warnings.map(({ id, kind }) => `${id} ${kind}`)).toEqual(['u0 failed', 'u1 tag', 'u1 length']);
  });

  test('a live model is asked for the whole text', async () => {
    const predict = async (inputs) =>
      inputs.map(({ text, prefix }) => ({ text, candidates: [{ text: JSON.stringify(prefix) }] }));
    expect(await translated('a.txt', 'tide', { predict, plugin: { stateful: true } })).toBe('""');
  });

  test('content is never dropped from a document', async () => {
    await expect(written('a.md', 'Run `it` now', ['Allez'])).rejects.toThrow(
      'Segment 1 cannot be written: <1/> cannot be left out.',
    );
    expect(await translated('a.md', 'Run `it` ![](p) now', () => 'Allez')).toBe('Allez `it`![](p)');
  });
});
