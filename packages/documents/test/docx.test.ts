import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { openDocument } from '../src/index.ts';
import { shout, sourcesOf, translated, written } from './helpers.ts';
import { docx, paragraph, run } from './word.ts';

const bodyOf = (bytes) => /<w:body>(.*)<\/w:body>/s.exec(strFromU8(unzipSync(bytes)['word/document.xml']))[1];
const character = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const field = (instruction, result) =>
  `${character('begin')}<w:r><w:instrText>${instruction}</w:instrText></w:r>${character('separate')}${result}${character('end')}`;

test('a sentence over several runs is one segment, and its formatting follows the words', async () => {
  const style = '<w:pPr><w:jc w:val="center"/></w:pPr>';
  const file = docx(
    paragraph(
      style,
      run('A '),
      '<w:proofErr/>',
      run('r', '<w:b/>'),
      run('ed', '<w:b/><w:lang w:val="en"/>'),
      run(' ki'),
      run('te'),
    ),
  );
  expect(await sourcesOf('a.docx', file)).toEqual(['A <1>red</1> kite']);
  const french = '<w:lang w:val="fr"/>';
  expect(bodyOf(await written('a.docx', file, ['Un milan & <1>royal</1>'], { to: 'fr' }))).toBe(
    paragraph(style, run('Un milan &amp; ', french), run('royal', `<w:b/>${french}`)),
  );
});

test('links, fields, notes, changes and text boxes stay whole', async () => {
  const body = (see, map, on, help, added, box, picture) =>
    paragraph(
      '<w:bookmarkStart w:id="1"/>',
      run(`${see} `),
      `<w:hyperlink w:anchor="m">${run(map, '<w:u/>')}</w:hyperlink>`,
      run(` ${on} `),
      field('PAGE', run('iv')),
      '<w:r><w:footnoteReference w:id="2"/></w:r><w:del><w:r><w:delText>old</w:delText></w:r></w:del>',
      run(' '),
      field('HYPERLINK "u"', run(help)),
      `<w:ins w:id="3">${run(` ${added}`)}</w:ins>`,
      `<w:r><w:drawing><wp:docPr descr="${picture}"/><w:txbxContent>${paragraph(run(box))}</w:txbxContent></w:drawing></w:r>`,
      '<w:bookmarkEnd w:id="1"/>',
    );
  const words = ['see', 'map', 'on', 'help', 'now', 'box', 'boat'];
  const file = docx(body(...words));
  expect(await sourcesOf('a.docx', file)).toEqual([
    'see <1>map</1> on <2/><3/><4/> <5>help</5><6> now</6>',
    'boat',
    'box',
  ]);
  expect(bodyOf(await translated('a.docx', file, shout))).toBe(body(...words.map(shout)));
});

test('headers are translated, other parts are copied, and a copy changes no byte', async () => {
  const picture = Uint8Array.from({ length: 999 }, (_, i) => i % 7);
  const file = docx(paragraph(run('tide')), paragraph(run('draft')), { 'word/media/a.png': picture });
  const parts = unzipSync(await translated('a.docx', file, shout));
  expect(Object.keys(parts)).toEqual(Object.keys(unzipSync(file)));
  expect([strFromU8(parts['word/header1.xml']).includes('DRAFT'), parts['word/media/a.png']]).toEqual([true, picture]);
  expect(await translated('a.docx', file, (text) => text)).toEqual(file);
});

test('what it unpacks to is bounded, even if it lies', async () => {
  const bomb = docx(' '.repeat(3 * 2 ** 20));
  await expect(openDocument('a.docx', bomb, { maxBytes: 2 ** 20 })).rejects.toThrow(
    'unpacks to more than the limit of 1 MiB',
  );
  const lying = Buffer.from(bomb);
  for (const [at, offset] of [
    [lying.lastIndexOf('word/document.xml'), 22],
    [lying.indexOf('word/document.xml'), 8],
  ]) {
    lying.writeUInt32LE(1000, at - offset);
  }
  await expect(openDocument('a.docx', lying)).rejects.toThrow('not a sound zip file');
});

test.each([
  [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), 'has a password'],
  [docx('').subarray(0, 200), 'not a sound zip file'],
  [docx('<w:p>'), 'a.docx: word/document.xml, line 1'],
])('refuses %#', (bytes, reason) => expect(openDocument('a.docx', bytes)).rejects.toThrow(reason));

test("only an ordinal's ending is raised", async () => {
  const raised = '<w:vertAlign w:val="superscript"/>';
  const file = docx(paragraph(run('The 1'), run('st', raised), run(' prize')));
  const answering = (answer) => translated('a.docx', file, (text) => ({ 'The 1st prize': answer })[text]).then(bodyOf);
  expect(await answering('Le premier prix')).toBe(paragraph(run('Le premier prix')));
  expect(await answering('Le 1er prix')).toBe(paragraph(run('Le 1'), run('er', raised), run(' prix')));
});
