// The editor with a real starter model, key by key. Part of app.test.ts.

import { expect, test } from 'vitest';
import {
  activeNumber,
  button,
  downloaded,
  exported,
  field,
  ghost,
  load,
  press,
  rows,
  rowsOf,
  settled,
  soon,
  texts,
  typed,
} from './editor-page.ts';
import { axeViolations, engineOf, fileOf, startTranslating } from './site.ts';

export function typingTests(visit) {
  async function start(text, model = 'inmt-fr-en') {
    const page = await visit();
    await startTranslating(page, ['fr', 'en'], model, text);
    await field(page).waitFor();
    return page;
  }

  test('one click opens a sample with a working model, which learns from what is confirmed', async () => {
    const page = await visit();
    // A site with nothing but the starters.
    await page.route('**/models/index.json', async (route) => {
      const listed = await (await route.fetch()).json();
      await route.fulfill({ json: listed.filter(({ plugin }) => plugin !== 'scripted') });
    });
    await page.reload();
    await button(page, 'Try a sample').click();
    await ghost(page).toMatch(/^Thank.* letter\.$/);
    await press(page, 'Alt+ArrowDown');
    await ghost(page).toBe('My sister bought a new car yesterday.');
    await load(page, 'Memory', fileOf('a.tsv', 'Il a une maison.\tHe has a house.\n'));
    await page.getByText('1 unit').waitFor();
    await field(page).fill('My');
    await settled(page);
    expect(await page.locator('.learned').count()).toBe(0);
    await field(page).fill('');
    await page.keyboard.type('My sister got a new car yesterday.');
    await press(page, 'Enter', 'Alt+ArrowDown', 'Alt+ArrowDown');
    await ghost(page).toMatch(/^My sister got a new \w+ yesterday\.$/);
    await texts(page, '.learned').toEqual(['Learned from your memory']);
  });

  test('a finished sentence has no suggestion', async () => {
    const page = await start('Nous avons un chat noir. Il pleut.');
    await ghost(page).toBe('We have a black cat.');
    for (let i = 0; i < 8; i++) {
      await press(page, 'Tab');
      await settled(page);
    }
    await press(page, 'ArrowRight');
    await rows(page).toEqual(['draft We have a black cat.', 'empty ']);
    for (const own of ['We own a black cat!', 'We have a black cat. ']) {
      await field(page).fill(own);
      await settled(page);
      await ghost(page).toBe('');
    }
    await field(page).fill('We have a');
    await ghost(page).toBe(' black cat.');
    await press(page, 'Enter', 'Alt+ArrowUp');
    await settled(page);
    await press(page, 'ArrowRight', 'Tab');
    await rows(page).toEqual(['confirmed We have a', 'empty ']);
  });

  test('undo lasts across segments, views and documents', async () => {
    const page = await start('Il pleut. Il neige.', 'No model');
    await page.keyboard.type('It rains.');
    await press(page, 'Enter', 'Alt+ArrowUp', 'Control+a');
    await page.keyboard.type('Oops, no');
    await press(page, 'Alt+ArrowDown');
    await page.getByRole('link', { name: 'Models', exact: true }).click();
    await page.getByRole('link', { name: 'Translate' }).click();
    await page.getByLabel('All documents').click();
    await page.getByRole('button', { name: /^Il pleut/ }).click();
    await activeNumber(page).toBe(2);
    await press(page, 'Control+z');
    await rows(page).toEqual(['confirmed It rains.', 'empty ']);
    await activeNumber(page).toBe(1);
    await press(page, 'Control+Shift+Z');
    await typed(page).toBe('Oops, no');
    // As a Russian keyboard sends it.
    await field(page).dispatchEvent('keydown', { key: 'я', code: 'KeyZ', ctrlKey: true });
    await typed(page).toBe('It rains.');
  });

  test('what an input method overwrites comes back by undo', async () => {
    const page = await start('Il pleut.', 'No model');
    const input = await page.context().newCDPSession(page);
    async function compose(text) {
      await input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      await input.send('Input.insertText', { text });
    }
    await compose('雨が');
    await compose('降る');
    await press(page, 'Control+a');
    await compose('雪');
    await typed(page).toBe('雪');
    await press(page, 'Control+z');
    await typed(page).toBe('雨が降る');
    await press(page, 'Control+z');
    await typed(page).toBe('');
  });

  test('one message in two contexts is no repetition, and takes the memory of its own', async () => {
    const catalogue = (...targets) =>
      ['menu', 'état'].map((own, i) => `msgctxt "${own}"\nmsgid "Fermé"\nmsgstr "${targets[i] ?? ''}"\n`).join('\n');
    const page = await start(fileOf('a.po', catalogue()), 'No model');
    await page.keyboard.type('Shut\n');
    await rows(page).toEqual(['confirmed Shut', 'empty ']);
    await texts(page, '.match .badge').toEqual(['99%']);
    await press(page, 'Control+z', 'Control+z');
    await load(page, 'Memory', fileOf('old.po', catalogue('Collapsed', 'Closed')));
    await page.getByText('2 units').waitFor();
    await button(page, 'Pre-translate').click();
    await rows(page).toEqual(['draft Collapsed', 'draft Closed']);
  });

  test('the caret goes to a click, and ↑ to the line above', async () => {
    const page = await start('Ma sœur a acheté une nouvelle voiture hier. Il pleut.');
    const long = 'Well, as I was telling you only the other day when we met at the market by the old stone bridge, my';
    await field(page).fill(long);
    await soon(() => page.locator('.alternatives button').count()).toBeGreaterThan(1);
    const caret = () => field(page).evaluate((own) => own.selectionStart);
    await press(page, 'ArrowUp');
    expect(await caret()).toBeLessThan(long.length - 20);

    await press(page, 'Alt+ArrowDown');
    const { x, y } = await page.locator('.resting .text').evaluate((text) => {
      const range = new Range();
      range.setStart(text.firstChild, 6);
      range.setEnd(text.firstChild, 7);
      return range.getBoundingClientRect().toJSON();
    });
    await page.mouse.click(x + 1, y + 8);
    await page.keyboard.type('so ');
    await typed(page).toBe(long.replace('as I', 'so as I'));
  });

  test('a double click on a translation presses nothing that moves under it', async () => {
    const page = await start('Il pleut. Le chat noir dort. Le chat noir dort ici.', 'No model');
    await page.keyboard.type('It rains.\nThe black cat sleeps.\nThe black cat sleeps here.\n');
    const before = await rowsOf(page);
    for (const y of [8, 24, 36]) {
      await page.getByRole('button', { name: /^Edit segment 1/ }).click();
      await page.evaluate('scrollTo(0, 0)');
      await page
        .locator('.resting')
        .first()
        .dblclick({ position: { x: 330, y }, delay: 50 });
      await activeNumber(page).toBe(2);
      expect(await rowsOf(page)).toEqual(before);
    }
  });

  test('terms are marked, suggested and missed, and come from a file or a selection', async () => {
    const page = await start('Il a acheté une voiture. Le chat dort.');
    await ghost(page).toBe('He bought a car.');
    await load(page, 'Glossary', fileOf('terms.tsv', 'voiture\tautomobile\n'));
    await ghost(page).toBe('He bought an automobile.');
    await field(page).fill('He bought a car.');
    await texts(page, '.flag').toEqual(['Missing term automobile for voiture']);

    await page
      .locator('.source')
      .last()
      .dblclick({ position: { x: 45, y: 20 } });
    await press(page, 'Control+e');
    expect(await page.getByRole('dialog').getByRole('textbox').first().inputValue()).toBe('chat');
    await page.keyboard.type('tomcat');
    expect(await axeViolations(page)).toEqual([]);
    await press(page, 'Enter');
    await texts(page, '.term').toEqual(['voiture', 'chat']);
    await ghost(page).toContain('tomcat');
    const saved = await downloaded(page, () => button(page, 'Save as CSV').click());
    expect(String(saved.buffer).trim().split('\r\n').sort()).toEqual([
      '"chat","tomcat"',
      '"fr","en"',
      '"voiture","automobile"',
    ]);

    await button(page, 'Dismiss: Missing term automobile for voiture').click();
    await page.reload();
    await texts(page, '.term').toEqual(['voiture', 'chat']);
    expect(await page.locator('.flag').count()).toBe(0);
  });

  test('pre-translates what is empty, from the memory and the model', async () => {
    const page = await start(
      fileOf('a.md', '# Il pleut.\n\nJe suis fatigué. Nous avons un **chat** noir.\n\n- Il neige.\n'),
    );
    await load(page, 'Memory', fileOf('a.tsv', 'Il neige.\tSnow is falling.\n'));
    await page.getByText('1 unit').waitFor();
    await field(page).fill('Rain');
    await button(page, 'Pre-translate').click();
    await page.getByText('Filled in 3 segments.').waitFor();
    await texts(page, '.remarks .badge').toEqual(['Machine', 'Machine', 'Memory']);
    expect(await exported(page, 'Markdown')).toBe(
      "# Rain\n\nI'm tired. We have a black **cat**.\n\n- Snow is falling.\n",
    );
    await button(page, 'Clear its drafts').click();
    await rows(page).toEqual(['draft Rain', 'empty ', 'empty ', 'draft Snow is falling.']);
  });

  test('pre-translation can be cancelled, and never replaces what is typed meanwhile', async () => {
    const page = await start('Le chat dort. Un. Deux.', 'scripted-fr-en');
    await ghost(page).toBe('The cat sleeps.');
    const engine = await engineOf(page);
    const hold = () => engine.evaluate('self.gate = new Promise((open) => { self.openGate = open }); 0');
    await hold();
    await button(page, 'Pre-translate').click();
    await button(page, 'Cancel').click();
    await engine.evaluate('openGate()');
    await settled(page);
    expect(await rowsOf(page)).toEqual(['empty ', 'empty ', 'empty ']);

    await hold();
    await button(page, 'Pre-translate').click();
    await field(page).fill('Mine');
    await press(page, 'Enter');
    await engine.evaluate('openGate()');
    await page.getByText('Filled in 1 segment, and left 1 empty.').waitFor();
    await rows(page).toEqual(['confirmed Mine', 'empty ', 'draft and so on']);
  });

  test('repetitions, replacing, joining and splitting are each one step to undo', async () => {
    const page = await start('Le chat dort.\n\nUn chat\n\nboit du lait.\n\nLe chat dort.', 'No model');
    await page.keyboard.type('The cat sleeps.\nA cat\ndrinks Cat milk, catlike.\n');
    const first = [
      'confirmed The cat sleeps.',
      'confirmed A cat',
      'confirmed drinks Cat milk, catlike.',
      'draft The cat sleeps.',
    ];
    await rows(page).toEqual(first);

    await press(page, 'Control+h');
    await page.keyboard.type('cat');
    await page.getByLabel('Match case').check();
    await page.getByLabel('Whole words').check();
    await page.getByLabel('Replace with').fill('$& dog');
    await button(page, 'Replace all').click();
    await rows(page).toEqual(['draft The $& dog sleeps.', 'draft A $& dog', 'draft The $& dog sleeps.']);
    expect(await axeViolations(page)).toEqual([]);
    await press(page, 'Control+z');
    await page.getByRole('searchbox').fill('');
    await rows(page).toEqual(first);

    await field(page).press('Alt+ArrowDown');
    await press(page, 'Control+j');
    await texts(page, '.source').toEqual(['Le chat dort.', 'Un chat boit du lait.', 'Le chat dort.']);
    await typed(page).toBe('A cat drinks Cat milk, catlike.');
    await press(page, 'Control+d');
    await button(page, 'du').click();
    await page.keyboard.press('Control+a');
    await page.keyboard.type('A cat drinks\nmilk.\n');
    await texts(page, '.source').toEqual(['Le chat dort.', 'Un chat boit', 'du lait.', 'Le chat dort.']);
    expect(await exported(page, 'Text')).toBe('The cat sleeps.\n\nA cat drinks milk.\n\nThe cat sleeps.');
    await press(page, ...Array(6).fill('Control+z'));
    await rows(page).toEqual(first);

    await press(page, 'Control+k');
    await page.keyboard.type('DU LAIT');
    await texts(page, '.concordance [lang]').toEqual(['boit du lait.', 'drinks Cat milk, catlike.']);
  });

  test('an export says what is unfinished and leads there, and the filter outlasts a visit elsewhere', async () => {
    const page = await start('Un. Deux. Oui. Il a 4 ans. Il a 5 ans.', 'No model');
    await page.keyboard.type('One. \n \nOui.');
    await press(page, 'Alt+ArrowDown');
    await page.keyboard.type('He is 40.\nHe is 50.\n');
    await page.getByLabel('Export Text').click();
    await texts(page, '.review span').toEqual([
      'Not translated: 2 segments',
      'Not confirmed: 2 segments',
      'Flagged: 2 segments',
    ]);
    await page.getByLabel('Show: Flagged').click();
    await activeNumber(page).toBe(4);
    await press(page, 'Enter');
    await activeNumber(page).toBe(5);
    await page.getByRole('link', { name: 'Models', exact: true }).click();
    await page.getByRole('link', { name: 'Translate' }).click();
    await rows(page).toEqual(['confirmed He is 40.', 'confirmed He is 50.']);
    expect(await page.getByRole('combobox', { name: 'Show' }).inputValue()).toBe('flagged');
    expect(await exported(page, 'Text')).toBe('One. Deux. Oui. He is 40. He is 50.');
  });
}
