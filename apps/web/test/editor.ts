// The editor, as a user meets it. Part of app.test.ts, which has the one site and browser.

import { expect, test } from 'vitest';
import { exported, field, ghost, load, numberedUnits, press, soon, typed, xliff } from './editor-page.ts';
import { axeViolations, engineOf, fileOf, startTranslating } from './site.ts';

const TAGGED = '<source>Payez <g id="b">1 200 euros</g> demain.<x id="n"/></source>';

export function editorTests(visit, site) {
  test('suggests, takes, overrides and counts, by keyboard, and no text leaves the page', async () => {
    const page = await visit();
    expect(await axeViolations(page)).toEqual([]);
    await startTranslating(page, ['fr', 'en'], 'scripted-fr-en', 'Le chat dort. Secret <img src=x>.\n\nLe chat dort.');
    await ghost(page).toBe('The cat sleeps.');
    expect(await page.locator('.ghost .doubt').allTextContents()).toEqual(['sleeps']);
    await page.getByText('Word tags').click();
    expect(await page.locator('.word-tags[open] ruby').allTextContents()).toEqual(['The', 'catN', 'sleepsS\\NP']);
    await soon(() => page.locator('.alternatives button').count()).toBe(3);
    await press(page, 'ArrowUp');
    await ghost(page).toBe('A cat is asleep.');
    await press(page, 'ArrowDown', 'Tab', 'Tab');
    await typed(page).toBe('The cat');
    await press(page, 'Control+z');
    await typed(page).toBe('The');
    await page.keyboard.type(' k');
    await ghost(page).toBe('itten naps.');
    await press(page, 'ArrowRight', 'Enter');
    // 14 characters were taken and kept, for 2 arrows and the 2 keys that took them.
    await soon(() => page.locator('.totals').textContent()).toBe('1 of 3 confirmed10 keystrokes saved (63%)');

    await page.keyboard.type('Hush');
    await ghost(page).toBe(' and so on');
    await press(page, 'Escape', 'Tab');
    expect(await page.evaluate(() => document.activeElement.tagName)).toBe('BUTTON');
    await press(page, 'Enter');
    await typed(page).toBe('The kitten naps.');
    await field(page).fill('');
    await ghost(page).toBe('The kitten naps.');
    await soon(() => page.locator('.match .badge').allTextContents()).toEqual(['100%']);
    expect(await axeViolations(page)).toEqual([]);
    expect(await page.locator('img').count()).toBe(0);

    expect(await exported(page, 'Text')).toBe('The kitten naps. Hush\n\nLe chat dort.');
    expect(await exported(page, 'TMX')).toContain('<seg>Secret &lt;img src=x&gt;.</seg>');
    expect(await exported(page, 'XLIFF')).toContain('<target state="translated">Hush</target>');
    expect(
      site().requests.filter((request) => !request.startsWith('GET') || /secret|hush|chat/i.test(request)),
    ).toEqual([]);
  });

  test('protects tags, flags what is missing, and writes XLIFF back', async () => {
    const page = await visit();
    const rest = '<trans-unit id="2"><source>Fin</source><target  state="new"/></trans-unit>';
    const file = fileOf('a.xlf', xliff(`<trans-unit id="1">${TAGGED}</trans-unit>${rest}`));
    await startTranslating(page, ['fr', 'en'], 'scripted-fr-en', file);
    await ghost(page).toBe('Pay <1>1,200 euros</1> tomorrow.<2/>');
    await press(page, 'Tab', 'Tab', 'Tab');
    await typed(page).toBe('Pay <1>1,200 euros</1>');
    await press(page, 'ArrowLeft', '!');
    await typed(page).toBe('Pay <1>1,200 euros!</1>');
    await press(page, 'End', 'Control+Backspace');
    await typed(page).toBe('Pay <1>1,200 euros!');
    await press(page, 'Control+,', 'Backspace');
    await typed(page).toBe('Pay <1>1,200 euros!');

    await field(page).fill('Pay <1>12 euros');
    await press(page, 'Alt+ArrowDown');
    await soon(() => page.locator('.flag').allTextContents()).toEqual([
      '<1> is not closed',
      'Missing tag </1>',
      'Missing tag <2/>',
      'The number 1 200 euros became 12 euros',
    ]);
    await page.getByLabel('Export XLIFF').click();
    await page.getByRole('button', { name: 'Export anyway' }).click();
    await page.getByRole('button', { name: 'Go to it' }).click();
    await field(page).fill('<2/>Pay <1>€1,200</1> & go');
    await press(page, 'Enter');
    const target = '<target state="translated"><x id="n"/>Pay <g id="b">€1,200</g> &amp; go</target>';
    expect(await exported(page, 'XLIFF')).toBe(xliff(`<trans-unit id="1">${TAGGED}${target}</trans-unit>${rest}`));
  });

  test('asks for an encoding, matches from TMX, and survives a reload, a second tab and a crash', async () => {
    const page = await visit();
    await startTranslating(
      page,
      ['fr', 'en'],
      'No model',
      fileOf('a.txt', Buffer.from('Le thé est très chaud.', 'latin1')),
    );
    await page.getByRole('button', { name: 'Read again' }).click();
    await soon(() => page.locator('.source').allTextContents()).toEqual(['Le thé est très chaud.']);
    const unit =
      '<tuv xml:lang="fr-FR"><seg>Le café est très chaud.</seg></tuv><tuv xml:lang="EN"><seg>Hot coffee.</seg></tuv>';
    const tmx = Buffer.from(`\ufeff<tmx><body><tu>${unit}</tu></body></tmx>`, 'utf16le');
    await load(page, 'Memory', fileOf('a.tmx', tmx));
    await soon(() => page.locator('.match').allTextContents()).toEqual(['86%Le café est très chaud.Hot coffee.']);
    expect(await page.locator('.match mark').allTextContents()).toEqual(['café']);
    await field(page).press('Control+m');
    await page.keyboard.type('!');
    await page.reload();
    await typed(page).toBe('Hot coffee.!');

    const other = await page.context().newPage();
    await other.goto(site().url);
    await field(other).fill('Hot tea.');
    await typed(page).toBe('Hot tea.');
    // A read waits for the writes before it, so the reload shows that the text has reached storage.
    await page.reload();
    await typed(page).toBe('Hot tea.');
    const crashed = other.waitForEvent('crash');
    (await page.context().newCDPSession(other)).send('Page.crash').catch(() => {});
    await crashed;
    const third = await page.context().newPage();
    await third.goto(site().url);
    await typed(third).toBe('Hot tea.');
    await soon(() => third.locator('.match').count()).toBe(1);
  });

  test.each([
    ['Japanese', ['あ', 'あめ', '雨'], '雨', 'が降っています。'],
    ['Hindi', ['b', 'baar', 'बारिश'], 'बारिश', ' and so on'],
  ])('leaves a %s input method alone while it composes', async (_name, stages, committed, completion) => {
    const page = await visit();
    await startTranslating(page, ['en', 'ja'], 'scripted-en-ja', 'It rains. It pours.');
    await ghost(page).toBe('雨が降っています。');
    const engine = await engineOf(page);
    await engine.evaluate('self.asked = []');
    const input = await page.context().newCDPSession(page);
    for (const text of stages) {
      await input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
      await typed(page).toBe(text);
    }
    await input.send('Input.insertText', { text: committed });
    await soon(() => engine.evaluate('[...new Set(asked.map(({ prefix }) => prefix).filter(Boolean))]')).toEqual([
      committed,
    ]);
    await ghost(page).toBe(completion);
    await press(page, 'ArrowRight');
    await typed(page).toBe(committed + completion);
  });

  test('a slow answer never shows on a later segment', async () => {
    const page = await visit();
    await startTranslating(page, ['fr', 'en'], 'scripted-fr-en', 'Le chat dort. Autre chose.');
    await ghost(page).toBe('The cat sleeps.');
    const engine = await engineOf(page);
    await engine.evaluate('self.asked = []; self.gate = new Promise((open) => { self.openGate = open }); 0');
    await press(page, 'T');
    await soon(() => engine.evaluate('asked.length')).toBe(1);
    await press(page, 'Alt+ArrowDown', 'T');
    await page.evaluate(() => {
      const shown = document.querySelector('.segment .ghost');
      window.seen = new Set();
      new MutationObserver(() => window.seen.add(shown.textContent)).observe(shown, {
        childList: true,
        characterData: true,
        subtree: true,
      });
    });
    await engine.evaluate('openGate()');
    await ghost(page).toBe(' and so on');
    expect(await page.evaluate('[...seen]')).toEqual([' and so on']);
  });

  test('draws only a few of 5,000 segments, and reaches them all', async () => {
    const page = await visit();
    await startTranslating(page, ['fr', 'en'], 'No model', fileOf('long.xlf', xliff(numberedUnits(5000))));
    await field(page).waitFor();
    await soon(async () => {
      await page.evaluate('scrollTo(0, 1e9)');
      return page.locator('.source').last().textContent();
    }).toBe('Ligne 5000.');
    expect(await page.locator('.segment').count()).toBeLessThanOrEqual(100);
    await page.getByRole('searchbox').fill('ligne 2500');
    await press(page, 'Enter');
    await page.getByLabel('Translation of segment 2500').fill('Line 2500.');
    expect(await exported(page, 'XLIFF')).toContain(
      'Ligne 2500.</source><target state="needs-review-translation">Line 2500.<',
    );
  });
}
