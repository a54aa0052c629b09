// The editor's documents and memory, apart from the page: opening, cutting into rows, and writing back.

import { readXliff } from '@foreword/text';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportDocument } from '../src/desk/export.ts';
import { PairMemory } from '../src/desk/memory.ts';
import { openFile } from '../src/desk/open.ts';
import { fromReleased } from '../src/desk/released.ts';
import { BLANK, JOINED, Layout } from '../src/rows.ts';

const cardOf = (name, languages) => ({ id: name, name, languages, segmentCount: 0, created: 0 });
const done = (target) => ({ ...BLANK, target, confirmed: true });

/** `targets` go to the rows in order. */
async function opened(name, text, targets = [], chosen = ['fr', 'en']) {
  const { content, languages } = await openFile(new File([text], name), { languages: chosen });
  const edits = new Map(targets.map((target, i) => [content.cuts[i], done(target)]));
  return { card: cardOf(name, languages), content, edits };
}
const written = async (document, format = 'own') => (await exportDocument(document, format)).text();
const sourcesOf = ({ content, edits }) => new Layout(content).rows(edits).map(({ source }) => source);

test.each([
  ['a.txt', '  Un. Deux.\r\n\r\n\tTrois\r\n', '  A. B.\r\n\r\n\tTrois\r\n'],
  ['a.md', '# Un\n\nDeux. `code`\n', '# A.\n\nB. `code`\n', ['A.', 'B. <1/>']],
  ['a.html', '<p>Un. Deux.</p><pre>Trois.</pre>', '<p>A. B.</p><pre>Trois.</pre>'],
  ['a.json', '{"a": "Un. Et", "b": ["Deux"]}', '{"a": "A.", "b": ["B."]}'],
  ['a.srt', '1\n00:00:01,000 --> 00:00:02,000\nUn.\n', '1\n00:00:01,000 --> 00:00:02,000\nA.\n', ['A.']],
  ['a.po', 'msgid "Un"\nmsgstr ""\n', expect.stringContaining('msgid "Un"\nmsgstr "A."'), ['A.']],
  ['a.txt', '雨だ。風だ。', 'A. B.', undefined, ['ja', 'en']],
  ['a.txt', 'One. Two.', 'A.B.', undefined, ['en', 'ja']],
  ['a.txt', 'Un. Deux. Trois.\n', 'A. Deux. C.\n', [' A. \n', ' ', '\tC.']],
])('%s keeps its layout: %j', async (name, text, expected, targets = ['A.', 'B.'], languages = undefined) =>
  expect(await written(await opened(name, text, targets, languages))).toEqual(expected),
);

test('hard-wrapped text is cut at its sentences', async () => {
  const text =
    'La fête du quartier aura lieu samedi dans la cour de la vieille\nécole. Chacun apporte un plat, et la mairie prête les tables et\nles bancs.\n';
  expect(sourcesOf(await opened('a.txt', text))).toEqual([
    'La fête du quartier aura lieu samedi dans la cour de la vieille école.',
    'Chacun apporte un plat, et la mairie prête les tables et les bancs.',
  ]);
});

test('however a text is joined, split and half translated, each word comes out once and in order', async () => {
  const text = 'un deux. Trois quatre.\n\ncinq six\n\n\nSept. Huit neuf\n';
  const base = await opened('a.txt', text);
  const layout = new Layout(base.content);
  const starts = Array.from(layout.text.matchAll(/\S+/g), ({ index }) => index);
  const choices = fc.array(fc.nat(2), { minLength: starts.length, maxLength: starts.length });
  const property = fc.asyncProperty(choices, async (kinds) => {
    const edits = new Map(starts.map((start, i) => [start, i > 0 && kinds[i] === 0 ? JOINED : BLANK]));
    const expected = layout.rows(edits).map(({ start, source }) => {
      if (kinds[starts.indexOf(start)] !== 2) return source;
      edits.set(start, done(source.toUpperCase()));
      return source.toUpperCase();
    });
    for (const format of ['own', 'text'])
      expect((await written({ ...base, edits }, format)).match(/\S+/g)).toEqual(expected.join(' ').split(' '));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('any document goes out as XLIFF with its tags', async () => {
  const document = await opened('a.html', '<p>Un <b>chat</b>.</p>', ['A <1>cat</1>.']);
  expect(readXliff(await written(document, 'xliff')).segments).toMatchObject([
    { source: 'Un <1>chat</1>.', target: 'A <1>cat</1>.', confirmed: true },
  ]);
});

test('in XLIFF, each translation stays with its source, also after a row that has no text', async () => {
  const entries = [' ', 'Un', 'Deux'].map((id) => `msgid "${id}"\nmsgstr ""\n`).join('\n');
  const pairsIn = async (document) =>
    readXliff(await written(document, 'xliff')).segments.map(({ source, target }) => `${source} = ${target}`);
  expect(await pairsIn(await opened('a.po', entries, ['', 'One', 'Two']))).toEqual(['Un = One', 'Deux = Two']);
  await expect(written(await opened('a.po', entries, ['', 'One', '\u0007']), 'xliff')).rejects.toMatchObject({
    index: 2,
  });
  expect(await pairsIn(await opened('a.md', 'Lancez ceci. `ls`\n\nFin.', ['Run this. <1/>', 'End.']))).toEqual([
    'Lancez ceci. <1/> = Run this. <1/>',
    'Fin. = End.',
  ]);
});

test('an unconfirmed copy of the source is an empty row, and stays in the file until it is translated', async () => {
  const units = ['', ' state="needs-review-translation"', ' state="final"'].map(
    (state, i) => `<trans-unit id="${i}"><source>Un</source><target${state}>Un</target></trans-unit>`,
  );
  const xml = `<xliff version="1.2"><file><body>${units.join('')}</body></file></xliff>`;
  const document = await opened('a.xlf', xml);
  expect(new Layout(document.content).rows(document.edits).map(({ edit }) => edit.target)).toEqual(['', '', 'Un']);
  expect(await written(document)).toBe(xml);
});

test('a tag that the file needs cannot be dropped, and the error names the row', async () => {
  const units =
    '<unit id="1"><segment><source>Un</source></segment></unit><unit id="2"><segment><source>Deux <ph id="1" canDelete="no"/></source></segment></unit>';
  const xml = `<xliff version="2.0" srcLang="fr" trgLang="en"><file id="f">${units}</file></xliff>`;
  await expect(written(await opened('a.xlf', xml, ['One', 'Two']))).rejects.toMatchObject({ index: 1 });
});

test.each([
  [' \n', /nothing to translate/],
  ['<?xml version="1.0"?><tmx version="1.4"/>', /is a translation memory/],
  ['A.\n\n'.repeat(50_001), /limit of 50000 segments/],
  ['a'.repeat(10_001), /segment 1 is over the limit/],
])('refuses document %#', (text, message) => expect(opened('a', text)).rejects.toThrow(message));

test('an XLIFF document that the first release stored is exported with its translations in place', async () => {
  const kept = '<mrk mtype="protected">Vite</mrk>';
  const xliff = (target) =>
    `<xliff version="1.2"><file target-language="en"><body><trans-unit id="1"><source>Voir <ph id="1"><sub>chat</sub></ph></source></trans-unit><trans-unit id="2"><source>Lancez ${kept}</source>${target}</trans-unit></body></file></xliff>`;
  const tag = (marker, xml) => ({ marker, xml, nests: true });
  const segments = [
    { id: '1', source: 'Voir <1/>', tags: [tag('<1/>', '<ph id="1"><sub>chat</sub></ph>')] },
    { id: '2', source: 'Lancez <1>Vite</1>', tags: [tag('<1>', '<mrk mtype="protected">'), tag('</1>', '</mrk>')] },
  ].map((segment) => ({ ...segment, target: '', confirmed: false, notes: [] }));
  const content = { format: 'xliff', text: xliff(''), segments };
  const document = await fromReleased(cardOf('a.xlf', ['fr', 'en']), content, new Map([[1, done('Run <1>Vite</1>')]]));
  expect(await written(document)).toBe(xliff(`<target state="translated">Run ${kept}</target>`));
});

test('a text that was pasted or stored as characters is not read in an encoding that it names', async () => {
  const declaration = '<?xml version="1.0" encoding="ISO-8859-1"?>';
  const xliff =
    '<xliff version="1.2"><file><body><trans-unit id="1"><source>Été</source></trans-unit></body></file></xliff>';
  for (const body of [xliff, 'Été']) {
    const file = new File([`${declaration}\n\n${body}`], 'Pasted text');
    const { content } = await openFile(file, { languages: ['fr', 'en'], isPasted: true });
    expect(content.segments.at(-1).source).toBe('Été');
  }
  const stored = {
    format: 'text',
    text: `${declaration}\n\nÉté`,
    segments: [{ source: declaration }, { source: 'Été' }],
  };
  expect(sourcesOf(await fromReleased(cardOf('a.xml', ['fr', 'en']), stored, new Map()))).toEqual([declaration, 'Été']);
});

function matchesIn(languages, ...files) {
  const memory = new PairMemory(
    cardOf('a', languages),
    files.map(([own, ...units]) => ({ card: cardOf('m', own), units })),
  );
  return (source, context?) =>
    memory.matches('a', { start: 0, source, context }).map(({ percent, target }) => `${percent} ${target}`);
}

test('matches are ranked, and carry tags only into a segment that has them', () => {
  const tags = ['<1>', '</1>'].map((marker) => ({ marker, xml: '', nests: true }));
  const found = matchesIn(
    ['fr', 'en'],
    [
      ['fr', 'en'],
      ['<1>Le thé</1> est chaud.', '<1>Tea</1> is hot.', tags],
      ['Le thé est chaud.'.normalize('NFD'), 'The tea is hot.'],
      ['Le thé est chaud !', 'Hot tea!'],
      ['Il pleut à verse.', 'It pours.'],
    ],
  );
  expect(found('Le thé  est chaud.')).toEqual(['100 The tea is hot.', '99 Tea is hot.', '88 Hot tea!']);
  expect(found('<2>Le thé</2> est chaud.')[0]).toBe('100 <2>Tea</2> is hot.');
});

test("a message's own context wins, and another's is never 100%", () => {
  const found = matchesIn(
    ['en', 'fr'],
    [
      ['en', 'fr'],
      ['Open', 'Ouvrir', [], 'menu'],
      ['Open', 'Ouvert', [], 'state'],
      ['Open', 'Ouverture'],
    ],
  );
  expect(found('Open', 'menu')).toEqual(['100 Ouvrir', '100 Ouverture', '99 Ouvert']);
  expect(found('Open')).toEqual(['100 Ouverture', '99 Ouvert', '99 Ouvrir']);
});

test("the document's own variety wins, and another region's is never 100%", () => {
  const found = matchesIn(
    ['en', 'fr-FR'],
    [
      ['en', 'fr-FR'],
      ['Email', 'E-mail'],
    ],
    [
      ['en', 'fr-CA'],
      ['Email', 'Courriel'],
    ],
  );
  expect(found('Email')).toEqual(['100 E-mail', '99 Courriel']);
});
