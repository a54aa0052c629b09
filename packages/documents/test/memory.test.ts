import { blobSource, readXliff } from '@foreword/text';
import { describe, expect, test } from 'vitest';
import { readGlossary, readMemory, writeGlossary } from '../src/index.ts';

const file = (name, content) => blobSource(name, new Blob([content]));
async function memory(name, content, languages = ['en', 'fr']) {
  const pairs = [];
  for await (const { source, target } of readMemory(file(name, content), languages)) pairs.push([source, target]);
  return pairs;
}
const unit = (variants) =>
  `<tu>${Object.entries(variants)
    .map(([tag, text]) => `<tuv xml:lang="${tag}"><seg>${text}</seg></tuv>`)
    .join('')}</tu>`;
const tmx = (...units) => `<tmx version="1.4"><body>${units.map(unit).join('')}</body></tmx>`;
const xliff = (body) =>
  `<xliff version="1.2"><file source-language="en" target-language="fr"><body>${body}</body></file></xliff>`;

describe('a memory', () => {
  test('has the markers that a document has', async () => {
    const en = '<ph x="7">&lt;img></ph>A <bpt i="4" x="2">&lt;b></bpt>red<ept i="4">&lt;/b></ept> kite<ph>&lt;br></ph>';
    const fr = 'Un cerf-volant<ph>&lt;br></ph> <bpt i="1" x="2"/>rouge<ept i="1"/><ph x="7"/>';
    const [{ source }] = readXliff(
      xliff('<trans-unit><source><x id="a"/>A <g id="b">red</g> kite<x id="c"/></source></trans-unit>'),
    ).segments;
    expect(await memory('a.tmx', tmx({ en, fr }))).toEqual([[source, 'Un cerf-volant<3/> <2>rouge</2><1/>']]);
  });

  test.each([
    [
      ['en-US', 'zh-TW'],
      [
        { en: 'a', 'zh-CN': '软件', 'zh-Hant': '軟體' },
        { en: 'b', 'zh-CN': '网络' },
      ],
      [['a', '軟體']],
    ],
    [
      ['en-US', 'en-GB'],
      [
        { 'en-GB': 'lorry', 'EN-US': 'truck' },
        { 'en-US': 'gas', fr: 'essence' },
      ],
      [['truck', 'lorry']],
    ],
    [['en', 'fr'], [{ en: 'a', 'fr-CA': 'char', 'fr-FR': 'auto' }], [['a', 'auto']]],
    [
      ['en', 'fr-CA'],
      [
        { en: 'a', 'fr-FR': 'auto' },
        { en: 'b', 'fr-FR': 'vélo' },
        { en: 'a', 'fr-CA': 'char' },
      ],
      [
        ['a', 'char'],
        ['b', 'vélo'],
      ],
    ],
  ])('gives the variety of %j', async (languages, units, pairs) => {
    expect(await memory('a.tmx', Buffer.from(`\ufeff${tmx(...units)}`, 'utf16le'), languages)).toEqual(pairs);
  });

  test('ends with the latest translation by date', async () => {
    const dated = (fr, unit, variant = '', en = 'Oar') =>
      `<tu ${unit}><tuv xml:lang="en"><seg>${en}</seg></tuv><tuv xml:lang="fr" ${variant}><seg>${fr}</seg></tuv></tu>`;
    const units = [
      dated('2015', 'creationdate="20150101T000000Z"'),
      dated('2024', 'creationdate="20010101T000000Z"', 'changedate="2024-01-01T00:00:00Z"'),
      dated('2010', 'changedate="20100101T000000Z"'),
      dated('2020', 'changedate="20200101T000000Z"', '', ' Oar<ph/>'),
      dated('2000', 'changedate="20000101T000000Z"', '', 'Mast'),
    ];
    const pairs = await memory('a.tmx', `<tmx><body>${units.join('')}</body></tmx>`);
    expect(pairs.map(([, target]) => target)).toEqual(['2015', '2024', '2000']);
  });

  test('in XLIFF has no drafts, and serves both directions', async () => {
    const xml = xliff(
      '<trans-unit><source><g id="1">Red</g> <g id="2">kite</g></source><target><g id="2">Milan</g> <g id="1">royal</g></target></trans-unit>' +
        '<trans-unit><source>Owl</source><target state="needs-review-translation">Houle</target></trans-unit>' +
        '<trans-unit><source>Wren</source><target>Wren</target></trans-unit>',
    );
    expect(await memory('a.xlf', xml)).toEqual([['<1>Red</1> <2>kite</2>', '<2>Milan</2> <1>royal</1>']]);
    expect(await memory('a.xlf', xml, ['fr', 'en'])).toEqual([['<1>Milan</1> <2>royal</2>', '<2>Red</2> <1>kite</1>']]);
    await expect(memory('a.xlf', xml, ['en', 'de'])).rejects.toThrow('translates from en into fr');
  });

  test('in PO has no fuzzy messages, and is read as it declares', async () => {
    const po = String.raw`msgid ""
msgstr "Language: fr\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"

#, fuzzy
msgid "Owl"
msgstr "Houle"

msgid "%d "
"heron"
msgid_plural "%d herons"
msgstr[0] "%d héron"
msgstr[1] "%d hérons"`;
    expect(await memory('a.po', Buffer.from(po, 'latin1'))).toEqual([
      ['%d heron', '%d héron'],
      ['%d herons', '%d hérons'],
    ]);
  });

  test('in TSV may have quotation marks as text or as quoting', async () => {
    expect(await memory('a.tsv', '"Go," I said.\t« Va. »\n"Well\tBon\n')).toEqual([
      ['"Go," I said.', '« Va. »'],
      ['"Well', 'Bon'],
    ]);
    expect(await memory('a.tsv', 'fr\ten\r\n"Un\n""a"""\tOne\r\n')).toEqual([['One', 'Un\n"a"']]);
    await expect(memory('a.tsv', 'One sentence.\nAnother.\n')).rejects.toThrow('has no translations');
    await expect(memory('a.xlsx', '')).rejects.toThrow('not a memory');
  });
});

test.each(['csv', 'tbx'] as const)('a glossary that is written as %s reads back the same', async (format) => {
  const terms = [
    { source: 'nut, "hex"', targets: ['écrou <6>', 'écrou & vis'] },
    { source: '=SUM', targets: ['-somme'] },
  ];
  const written = writeGlossary(terms, ['en', 'fr'], format);
  expect(await readGlossary(file(`a.${format}`, written), ['en', 'fr'])).toMatchObject(terms);
  expect(written).not.toMatch(/"[=-]/);
});

describe('a glossary', () => {
  const glossary = async (name, content, languages = ['en', 'fr']) =>
    Object.fromEntries(
      (await readGlossary(file(name, content), languages)).map(({ source, targets }) => [source, targets]),
    );
  const TERMS = { oar: ['rame', 'aviron'], 'keel, fin': ['dérive'], Skiffo: ['Skiffo'] };

  test.each([
    ['a.tsv', 'oar\trame\noar\taviron\nkeel, fin\tdérive\nSkiffo\tSkiffo'],
    ['a.txt', Buffer.from('\ufeffoar\trame\r\noar\taviron\r\n"keel, fin"\tdérive\r\nSkiffo\t\r\n', 'utf16le')],
    ['a.csv', '\ufeffoar,rame\roar, aviron\r\r"keel, fin", "de\u0301rive"\rSkiffo,DNT\r,\r'],
    ['a.csv', 'sep=;\nSource;Target\noar;rame\noar;aviron\nkeel, fin;dérive\nSkiffo;'],
    [
      'a.csv',
      'Boats;;\n;;\nFrançais;Note;Anglais\nrame;;oar\naviron;a, b;oar\ndérive;;keel, fin\n;do not translate;Skiffo',
    ],
    [
      'a.csv',
      'ID,en_US,de,fr-CA,fr-FR,DNT,Status\n1,oar,,x,rame,,\n2,oar,,,aviron,no,\n3,oar,,,pale,,forbidden\n4,"keel, fin",,,dérive\n5,Skiffo,,,,yes\n6,mast,Mast,,',
    ],
    ['a.csv', 'Term (English),Translation (French)\noar,rame\noar,aviron\n"keel, fin",dérive\nSkiffo,Skiffo'],
    ['a.csv', 'oar,rame,en,fr\naviron,oar,fr,en\noar,Ruder,en,de\n"keel, fin",dérive,EN,FR\nSkiffo,Skiffo,en,fr'],
    [
      'a.csv',
      'Source language,Target language,Source,Target\nen,fr,oar,rame|aviron\nen,fr,"keel, fin",dérive\nen,fr,Skiffo,',
    ],
    ['a.csv', 'term,pos,translation_fr\noar,n,rame (f); aviron (m)\n"keel, fin",n,dérive\nSkiffo,n,\nmast,n,TBD'],
    ['a.tsv', 'English\tTranslation\noar\trame / aviron\nkeel, fin\tdérive\nSkiffo'],
  ])('as a table (%#)', async (name, content) => expect(await glossary(name, content)).toEqual(TERMS));

  test.each([
    ['oar = rame\nmast => mât, grand', { oar: ['rame'], mast: ['mât, grand'] }],
    ['oar,rame,en,fr', { oar: ['rame'] }],
    ['DNT\nBlue Sky', { 'Blue Sky': ['Blue Sky'] }],
    ['on / off\tmarche / arrêt', { 'on / off': ['marche / arrêt'] }],
  ])('typed as %j', async (content, terms) => expect(await glossary('a.txt', content)).toEqual(terms));

  test('keeps a first row that only looks like a header', async () => {
    expect(await glossary('a.csv', 'English,anglais\nit,il')).toEqual({ English: ['anglais'], it: ['il'] });
  });

  test.each([
    ['martif', 'termEntry', 'langSet', 'tig'],
    ['tbx', 'conceptEntry', 'langSec', 'termSec'],
  ])('as %s', async (root, entry, section, group) => {
    const term = (text, type?, value?) =>
      `<${group}><term>${text}</term>${type ? `<termNote type="${type}">${value}</termNote>` : ''}</${group}>`;
    const concept = (sections) =>
      `<${entry}>${Object.entries(sections)
        .map(([tag, terms]) => `<${section} xml:lang="${tag}">${terms}</${section}>`)
        .join('')}</${entry}>`;
    const status = (text, value) => term(text, 'administrativeStatus', `${value}Term-admn-sts`);
    const concepts = [
      { en: term('oar'), fr: term('aviron') + status('pale', 'deprecated') + status('rame', 'preferred') },
      { 'fr-FR': term('dérive'), 'en-GB': term('keel, <hi>fin</hi>') },
      { en: term('Skiffo', 'translatable', 'no') },
      { en: term('mast'), de: term('Mast') },
    ];
    const xml = `<${root}><text><body>${concepts.map(concept).join('')}</body></text></${root}>`;
    expect(await glossary('a.tbx', xml)).toEqual(TERMS);
    await expect(glossary('a.tbx', xml, ['es', 'fr'])).rejects.toThrow('Its languages are en, fr,');
  });

  test.each([
    ['a.csv', 'English,German\noar,Ruder', 'Its languages are en, de'],
    ['a.csv', 'oar,rame\n"keel,quille\nmast,mât', 'line 2: a quoted cell'],
    ['a.csv', Buffer.from('mast,mât', 'latin1'), '--encoding'],
    ['a.txt', 'oar rame\nmast mât', '"oar rame" may be one term or a term and its translation'],
    ['a.tsv', 'oar\trame\nmast  mât', 'may be one term'],
    ['a.csv', 'term,pos,mot\noar,n,rame', 'does not say which columns are en and fr'],
    ['a.csv', 'term,definition\noar,a pole', 'does not say which columns'],
    ['a.csv', 'oar,Ruder,en,de\nmast,Mast,en,de', 'Its languages are en, de'],
    ['a.csv', 'English,French\nkeel, fin,dérive', 'line 2 has more cells than the header'],
    ['a.xlsx', '', 'Save it as CSV'],
  ])('refuses %s (%#)', (name, content, message) => expect(glossary(name, content)).rejects.toThrow(message));
});
