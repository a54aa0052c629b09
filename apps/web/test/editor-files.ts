// The editor's files, as other tools write them. Part of app.test.ts.

import { openDocument } from '@foreword/documents';
import { load as loadModel, translateDocument } from 'foreword/node';
import { expect, test } from 'vitest';
import { docx, paragraph, run } from '../../../packages/documents/test/word.ts';
import {
  button,
  exported,
  exportedFile,
  field,
  ghost,
  load,
  press,
  rows,
  soon,
  texts,
  tmx,
  typed,
  xliff,
} from './editor-page.ts';
import { axeViolations, fileOf, openFiles, startTranslating } from './site.ts';

const tradosUnit = (id, source, target, status = '') =>
  `<trans-unit id="${id}"><source>${source}</source><seg-source><mrk mtype="seg" mid="${id}">${source}</mrk></seg-source><target><mrk mtype="seg" mid="${id}">${target}</mrk></target><sdl:seg-defs><sdl:seg id="${id}"${status}/></sdl:seg-defs></trans-unit>`;

export function fileTests(visit) {
  test("locks hold, statuses travel, and the file's notes, limits and matches show", async () => {
    const page = await visit();
    const locked = tradosUnit(1, 'Ne pas couvrir.', 'Do not cover.', ' locked="true" conf="ApprovedSignOff"');
    const offered = '<alt-trans match-quality="95"><source>Fermer !</source><target>Shut!</target></alt-trans>';
    const body = `${locked}${tradosUnit(2, 'Ne pas couvrir.', '')}<group><note>Buttons</note><trans-unit id="3" maxwidth="6" size-unit="char"><source>Fermer</source>${offered}</trans-unit></group>`;
    const file = xliff(body).replace('>', ' xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">');
    await startTranslating(page, ['fr', 'en'], 'scripted-fr-en', fileOf('a.sdlxliff', `\ufeff${file}`));
    await ghost(page).toBe('Do not cover.');
    await page.keyboard.type('Never cover.\nClose it');
    await texts(page, '.note').toEqual(['Buttons', 'At most 6 characters.']);
    await texts(page, '.flag').toEqual(['8 characters, and at most 6 fit']);
    await texts(page, '.match').toEqual(['95%Fermer !Shut!']);

    await page.getByRole('button', { name: /^Edit segment 1/ }).click();
    await press(page, 'x', 'Backspace', 'Tab', 'Control+m', 'Control+Shift+S', 'Control+j', 'Control+h');
    await page.keyboard.type('cover');
    await page.getByLabel('Replace with').fill('wrap');
    await button(page, 'Replace all').click();
    await rows(page).toEqual(['locked Do not cover.', 'draft Never wrap.']);
    await page.getByRole('button', { name: /^Edit segment 2/ }).click();
    await press(page, 'Enter');
    const { name, buffer } = await exportedFile(page, 'XLIFF');
    expect(name).toBe('a.en-GB.sdlxliff');
    expect(String(buffer)).toMatch(/^\ufeff.*Never wrap\.<.*<sdl:seg id="2" conf="Translated"/);
    expect(String(buffer)).toContain(locked);
  });

  test('pre-translates and exports each format as the library does', async () => {
    const files = {
      Word: [
        'a.docx',
        docx(paragraph(run('Nous avons un '), run('chat', '<w:b/>'), run(' noir.')), paragraph(run('Il pleut.'))),
      ],
      PO: ['a.po', 'msgid "Il a %d chat."\nmsgid_plural "Il a %d chats."\nmsgstr[0] ""\nmsgstr[1] ""\n'],
      JSON: ['a.json', '{\n  "greeting": "Merci, {{name}}.",\n  "count": 3\n}\n'],
      HTML: ['a.html', '<html lang="fr"><p title="Il pleut.">Je suis <i>fatigué</i>.</p></html>'],
      Subtitles: ['a.vtt', 'WEBVTT\n\n00:01.000 --> 00:02.000\nNous avons\n\n00:02.000 --> 00:03.000\nun chat noir.\n'],
    };
    const page = await visit();
    const model = await loadModel('inmt-fr-en');
    const comparable = async (name, bytes) =>
      name.endsWith('.docx') ? (await openDocument(name, bytes)).segments : String(Buffer.from(bytes));
    for (const [format, [name, content]] of Object.entries(files)) {
      const file = fileOf(name as string, Buffer.from(content));
      await startTranslating(page, ['fr', 'en'], 'inmt-fr-en', file);
      await button(page, 'Pre-translate').click();
      await page.getByText(/^Filled in \d segments?\.$/).waitFor();
      const expected = await translateDocument(model, file.name, file.buffer);
      expect(await comparable(name, (await exportedFile(page, format)).buffer)).toEqual(
        await comparable(name, expected.content),
      );
      await page.getByLabel('All documents').click();
    }
    model.dispose();
  });

  test('opens every file that is dropped, or says why not, and asks for languages that a file lacks', async () => {
    const page = await visit();
    const unit = '<trans-unit id="1"><source>Sign out</source></trans-unit>';
    await openFiles(page, [
      fileOf('a.rtf', '{\\rtf1 Bonjour}'),
      fileOf('named.xml', xliff(unit)),
      fileOf('strings.xml', '<resources><string name="a">Oui</string></resources>'),
      fileOf('messages.xlf', xliff(unit, 'source-language="en-US"')),
    ]);
    await texts(page, '.problem > p').toEqual([
      expect.stringContaining('a.rtf is RTF'),
      expect.stringContaining('strings.xml is Android XML'),
      'Which languages is messages.xlf to be translated between?',
    ]);
    expect(await axeViolations(page)).toEqual([]);
    await page.getByRole('alert').getByRole('combobox', { name: 'Into' }).selectOption('de');
    await button(page, 'Open').click();
    await texts(page, '.document').toEqual([
      expect.stringMatching(/^messages.xlfAmerican English → German/),
      expect.stringMatching(/^named.xml/),
    ]);
  });

  test('a memory keeps its tags, is listed once, and matches in any case', async () => {
    const page = await visit();
    const units = ['Un<x id="1"/>deux', 'APPUYEZ SUR OK.'].map(
      (source, i) => `<trans-unit id="${i}"><source>${source}</source></trans-unit>`,
    );
    await startTranslating(page, ['fr', 'en'], 'No model', fileOf('a.xlf', xliff(units.join(''))));
    const lineBreak = '<ph x="1">&lt;br/&gt;</ph>';
    const file = fileOf(
      'a.tmx',
      tmx(
        { fr: `Un${lineBreak}deux`, 'en-US': 'Wrong', 'en-GB': `One${lineBreak}two` },
        { fr: 'Appuyez sur OK.', en: 'Press OK.' },
      ),
    );
    await load(page, 'Memory', [file, file]);
    await page.getByText('a.tmx is loaded already.').waitFor();
    await ghost(page).toBe('One<1/>two');
    await field(page).press('Alt+ArrowDown');
    await texts(page, '.match').toEqual(['99%Appuyez sur OK.Press OK.']);
    expect(await page.getByLabel('Remove a').count()).toBe(1);
  });

  test('right-to-left text runs from the right, and ← takes its suggestion', async () => {
    const page = await visit();
    await startTranslating(page, ['en', 'ar'], 'No model', fileOf('a.html', '<p>Open the <b>door</b> now.</p>'));
    await load(page, 'Memory', fileOf('a.tsv', 'Open the <1>door</1> now.\tافتح <1>الباب</1> الآن.\n'));
    await ghost(page).toBe('افتح <1>الباب</1> الآن.');
    await field(page).press('Tab');
    await typed(page).toBe('افتح');
    const [own, suggested] = await page
      .locator('.segment .mirror > span')
      .evaluateAll((spans) => spans.map((span) => span.getBoundingClientRect().toJSON()));
    expect(suggested.right).toBeLessThanOrEqual(own.left + 1);
    await soon(() => field(page).getAttribute('dir')).toBe('rtl');
    await press(page, 'ArrowLeft', 'Enter');
    expect(await exported(page, 'HTML')).toBe('<p>افتح <b>الباب</b> الآن.</p>');
  });
}
