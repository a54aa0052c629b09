// The editor's work in storage: between tabs, releases and browsers, and when there is no room. Part of app.test.ts.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  activeNumber,
  anotherTab,
  button,
  downloaded,
  exported,
  field,
  load,
  numberedUnits,
  press,
  rows,
  soon,
  texts,
  typed,
  xliff,
} from './editor-page.ts';
import { fileOf, openFiles, startTranslating } from './site.ts';

export function storageTests(visit, site) {
  async function start(text) {
    const page = await visit();
    await startTranslating(page, ['fr', 'en'], 'No model', text);
    await field(page).waitFor();
    return page;
  }
  /** The first release stored these, as Playwright's `storageState` gives them: never remake them. */
  function visitReleased(fixture: string) {
    const stored = JSON.parse(readFileSync(new URL(`fixtures/${fixture}.json`, import.meta.url), 'utf8'));
    return visit('', { storageState: { cookies: [], origins: [{ origin: new URL(site().url).origin, ...stored }] } });
  }

  test('opens the documents and the memory of a released version whole', async () => {
    const page = await visitReleased('released-storage');
    await typed(page).toBe('The tea');
    await soon(() => page.locator('.match').textContent()).toContain('The coffee is very hot.');
    expect(await page.locator('.note').textContent()).toBe('On the lid');
    const written = await exported(page, 'XLIFF');
    expect(written).toContain('<target state="translated">Pay <g id="b">€12</g>.</target>');
    expect(written).toContain('<target state="needs-review-translation">The tea</target><note>On the lid</note>');

    await page.getByLabel('All documents').click();
    await page.getByRole('button', { name: /^Le phare/ }).click();
    await texts(page, '.doubt').toEqual(['sentence', 'false']);
    expect(await page.locator('.totals').textContent()).toBe('1 of 3 confirmed21 keystrokes saved (58%)');
    expect(await exported(page, 'Text')).toBe('The sentence is false. It is raining.\n\nMerci, Zoé.');
  });

  test('loses no word of released documents that are read differently now', async () => {
    const page = await visitReleased('released-storage-tangled');
    await rows(page).toEqual([
      'confirmed See <1/>',
      'empty ',
      'confirmed Run <1/> <2>here</2>.',
      'locked Do not cover.',
      'draft Take out <1>the rack',
      'confirmed Close the door.',
    ]);
    await page.getByRole('button', { name: /^Edit segment 4/ }).click();
    await page.getByText('You had written: Never cover it.').waitFor();

    await page.getByLabel('All documents').click();
    await page.getByRole('button', { name: /^lettre/ }).click();
    await soon(() => page.locator('.segment.confirmed').count()).toBe(4);
    expect((await exported(page, 'Text')).replace(/(?<=\S)\r\n(?=\S)/g, ' ')).toBe(
      'Dear neighbours,\r\n\r\nThe street party will be on Saturday in the yard of the old school. Everyone brings a dish les bancs.\r\n\r\n12.50\r\n\r\nMerci.\r\n',
    );
  });

  test('says so while a tab of the released version holds the storage, and then goes on', async () => {
    const page = await visit('', { path: 'blank.html' });
    await page.evaluate(() => {
      const opening = indexedDB.open('foreword', 1);
      opening.onupgradeneeded = () => {
        for (const name of ['models', 'documents', 'contents', 'edits', 'memories', 'units'])
          opening.result.createObjectStore(name);
      };
      return new Promise((go) =>
        opening.addEventListener('success', () => go(Boolean(Object.assign(window, { opening })))),
      );
    });
    const newer = await page.context().newPage();
    await newer.goto(site().url);
    await newer.getByText('An older version of the app is open in another tab.').waitFor();
    await page.close();
    await button(newer, 'Try a sample').waitFor();
    await texts(newer, '.problem').toEqual([]);
  });

  test('each tab keeps its document and its place, and memories agree', async () => {
    const page = await start(fileOf('long.xlf', xliff(numberedUnits(5000))));
    await page.getByRole('searchbox').fill('Ligne 2501.');
    await press(page, 'Enter');
    await activeNumber(page).toBe(2501);
    const other = await anotherTab(page);
    await other.getByLabel('All documents').click();
    await openFiles(other, fileOf('b.txt', 'Autre chose.'));
    await load(other, 'Memory', fileOf('a.tsv', 'Ligne 2501.\tRow 2501.\n'));
    await texts(page, '.match').toEqual(['100%Ligne 2501.Row 2501.']);
    await other.getByLabel('Remove a.tsv').click();
    await texts(page, '.match').toEqual([]);

    await page.reload();
    await activeNumber(page).toBe(2501);
    await page.evaluate(
      'document.fonts.ready.then(() => new Promise((go) => requestAnimationFrame(() => setTimeout(go, 200))))',
    );
    const { y } = await field(page).boundingBox();
    expect(y).toBeGreaterThan(60);
    expect(y).toBeLessThan(660);
    await other.reload();
    await texts(other, '.source').toEqual(['Autre chose.']);
  });

  test('work goes on in a document that another tab has removed', async () => {
    const page = await start('Un. Deux.');
    await page.keyboard.type('One.\n');
    const other = await anotherTab(page);
    other.on('dialog', (dialog) => dialog.accept());
    await other.getByLabel('All documents').click();
    await other.getByLabel('Remove Un. Deux.').click();
    await page.getByText('was removed in another tab').waitFor();
    await field(page).pressSequentially('Two.');
    await other.getByRole('button', { name: /^Un\. Deux/ }).click();
    await rows(other).toEqual(['confirmed One.', 'draft Two.']);
    await texts(page, '.problem').toEqual([]);
  });

  test('full storage is told in every view and before leaving, and nothing is lost once there is room', async () => {
    const page = await visit();
    const tools = await page.context().newCDPSession(page);
    const origin = new URL(site().url).origin;
    await tools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 200_000 });
    await startTranslating(page, ['fr', 'en'], 'No model', 'Un. Deux.');
    await field(page).waitFor();
    await tools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
    // Chromium goes on writing for as long as the room lasts that it has last seen.
    await page.evaluate(async () => {
      const opening = indexedDB.open('foreword');
      await new Promise((go) => opening.addEventListener('success', go));
      for (let size = 2 ** 17; size >= 1; ) {
        const writing = opening.result.transaction('units', 'readwrite');
        writing.objectStore('units').put(new Uint8Array(size), 'filler');
        await new Promise((go) => ['complete', 'abort'].map((type) => writing.addEventListener(type, go)));
        if (writing.error) size /= 2;
      }
      opening.result.close();
    });
    await page.keyboard.type('One.\nTwo.');
    await page.getByRole('link', { name: 'Listen' }).click();
    await page.getByText("2 segments of Un. Deux. could not be stored. The browser's storage is full.").waitFor();
    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    await (await asked).dismiss();

    await tools.send('Storage.overrideQuotaForOrigin', { origin });
    await page.locator('.storage-alerts').getByRole('button', { name: 'Try again' }).click();
    await texts(page, '.storage-alerts .problem').toEqual([]);
    await page.getByRole('link', { name: 'Translate' }).click();
    await page.reload();
    await rows(page).toEqual(['confirmed One.', 'draft Two.']);
  });

  test('all work goes into one file, and comes back in another browser', async () => {
    const page = await visit();
    await page.evaluate('navigator.storage.persist = async () => true; 0');
    await startTranslating(page, ['fr', 'en'], 'No model', fileOf('a.html', '<p>Un <b>chat</b>. Il neige.</p>'));
    await field(page).pressSequentially('A <1>cat</1>.\n');
    await page.getByText('It has agreed to keep them.').waitFor();
    await load(page, 'Memory', fileOf('m.po', 'msgctxt "météo"\nmsgid "Il neige."\nmsgstr "It snows."\n'));
    await load(page, 'Glossary', fileOf('g.tsv', 'chat\tcat\n'));
    await page.locator('.editor:has(.term) .match').waitFor();
    const backup = await downloaded(page, () => button(page, 'Save all work').click());

    const fresh = await visit();
    const restore = (file) => fresh.locator('.backup input').setInputFiles(file);
    await restore({ ...backup, buffer: backup.buffer.subarray(0, -30) });
    await fresh.getByText('Nothing was restored.').waitFor();
    await restore(backup);
    await fresh.getByText('Restored 1 document, 1 memory and 1 glossary.').waitFor();
    await restore(backup);
    await fresh.getByText('All that it holds is here already.').waitFor();
    await fresh.getByRole('button', { name: /^a\.html/ }).click();
    await fresh.locator('.editor:has(.term) .match').click();
    expect(await exported(fresh, 'HTML')).toBe('<p>A <b>cat</b>. It snows.</p>');
  });
}
