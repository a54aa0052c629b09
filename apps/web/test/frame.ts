// What surrounds the views: the theme, phones, the keyboard, other hosts, and the app offline and after an update.
// Part of app.test.ts.

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { anotherTab, button, exported, field, soon, typed } from './editor-page.ts';
import { chooseModel, engineOf, listen, saveScripted, startTranslating } from './site.ts';

const card = (page, name) => page.locator('.model', { has: page.getByRole('heading', { name, exact: true }) });

async function host(handle) {
  const { server, origin } = await listen(handle);
  onTestFinished(() => void server.close());
  return origin;
}

export function frameTests(visit, site) {
  test('the theme button changes the colours', async () => {
    const page = await visit();
    const paper = () => soon(() => page.evaluate('getComputedStyle(document.body).backgroundColor'));
    await paper().toBe('rgb(246, 244, 239)');
    await page.getByLabel('Switch between light and dark').click();
    await paper().toBe('rgb(19, 22, 23)');
  });

  test('a first result has a sign of work, and on a phone it is in view while typing', async () => {
    const page = await visit('explore', { viewport: { width: 375, height: 667 } });
    await page.getByTitle(/^CPU/).waitFor();
    const engine = await engineOf(page);
    await engine.evaluate('self.gate = new Promise((open) => { self.openGate = open }); 0');
    await chooseModel(page, 'shapes');
    await page.getByLabel('Sentence', { exact: true }).fill('one two');
    await page.locator('.page:has(.model-select) .working', { hasText: 'Working on the first result' }).waitFor();
    await engine.evaluate('openGate()');
    const { y, height } = await page.locator('.results svg').first().boundingBox();
    expect(y + height).toBeLessThan(667);
  });

  test('the offline badge covers what a model depends on, and the focus stays near', async () => {
    const page = await visit('models');
    await page.getByLabel('Keep offline: simul-de-en').press('Enter');
    await card(page, 'simul-de-en').getByText('Offline', { exact: true }).waitFor();
    await soon(() => card(page, 'simul-de-en').locator(':focus').count()).toBe(1);
    await page.getByLabel('Remove verb-de').press('Enter');
    await page.getByLabel('Keep offline: simul-de-en').waitFor();
    expect(await card(page, 'simul-de-en').locator('.badge.good').count()).toBe(0);
    await soon(() => card(page, 'verb-de').locator(':focus').count()).toBe(1);
  });

  test('the focus stays near when Skip to the end goes away', async () => {
    const page = await visit('explore');
    await chooseModel(page, 'shapes');
    await page.getByLabel('Sentence', { exact: true }).fill('one two three '.repeat(400));
    // Unlike a click, a key does not wait for the model to enable the button.
    await soon(() => button(page, 'Replay').isEnabled()).toBe(true);
    await button(page, 'Replay').press('Enter');
    await button(page, 'Skip to the end').press('Enter');
    await button(page, 'Skip to the end').waitFor({ state: 'hidden' });
    await soon(() => page.locator('.card :focus').count()).toBe(1);
  });

  test('a model from a folder is not offline until the whole dictionary is stored', async () => {
    const page = await visit('models');
    await page.context().route('**/japanese-dictionary/*', (route) => route.abort(), { times: 1 });
    await page.locator('input[type=file]').setInputFiles(join(site().out, 'models/parser-ja'));
    await page.getByText('parser-ja is stored, but not all that it needs.').waitFor();
    const own = page.locator('.model', { has: page.getByLabel('Remove parser-ja') });
    await own.getByLabel('Keep offline').click();
    await own.getByText('Offline', { exact: true }).waitFor();
  });

  test('follows a hub that redirects to another origin, with no Referer; the workers that see text reach no other host', async () => {
    const heard = [];
    const [path, weights] = [...site().answers].find(([own]) => own.endsWith('.safetensors'));
    const store = await host((request, response) => {
      heard.push(`${request.url} ${request.headers.referer}`);
      response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end(weights);
    });
    site().answers.set(path, new URL('/weights', store));
    onTestFinished(() => void site().answers.set(path, weights));
    const page = await visit();
    await page.getByRole('combobox', { name: 'From' }).selectOption('it');
    await page.getByRole('combobox', { name: 'Into' }).selectOption('nl');
    await button(page, 'Download 0.1 MB').click();
    await page.getByRole('radio', { name: 'opus-mt-it-nl', checked: true }).waitFor();
    await startTranslating(page, ['it', 'nl'], 'No model', 'Ciao.');
    await field(page).waitFor();

    const reaches = `fetch('${store}/probe').then(() => name + ' reached it', () => name + ' was refused')`;
    const outcomes = await Promise.all(page.workers().map((worker) => worker.evaluate(reaches)));
    expect(outcomes.sort()).toEqual(['desk was refused', 'downloader reached it', 'engine was refused']);
    expect(new Set(heard)).toEqual(new Set(['/weights undefined', '/probe undefined']));
    page.errors.length = 0;
  });

  test("a model's address may have a space or no scheme, and its faults are named", async () => {
    const folder = await saveScripted(join(site().folder, 'addressed'), ['it']);
    const origin = await host((request, response) => {
      const cors = request.url.startsWith('/closed') ? {} : { 'Access-Control-Allow-Origin': '*' };
      response.writeHead(200, cors).end(readFileSync(join(folder, request.url.split('/').at(-1) || 'model.json')));
    });
    const page = await visit('models');
    for (const [address, report] of [
      [`${origin}/closed/`, 'It has to allow CORS.'],
      [`${new URL(origin).host}/Mein Modell/`, 'Mein Modell is ready'],
      [`${origin}/again/`, 'again is listed here as Mein Modell.'],
    ]) {
      await page.getByLabel('Name, or URL').fill(address);
      await page.keyboard.press('Enter');
      await page.getByText(report).waitFor();
    }
  });

  test('the stored app opens when the site fails or hangs, and an update keeps the work and the old tab', async () => {
    const page = await visit('', { serviceWorkers: 'allow' });
    await startTranslating(page, ['fr', 'en'], 'No model', 'Un. Deux.');
    await field(page).fill('One.');
    await page.evaluate('navigator.serviceWorker.ready.then(() => 0)');
    onTestFinished(() => {
      site().state.trouble = undefined;
    });
    for (const trouble of ['fails', 'hangs']) {
      site().state.trouble = trouble;
      await page.reload();
      await typed(page).toBe('One.');
    }
    site().state.trouble = undefined;

    // The next version has other names for all its scripts, and the old ones are gone from the site.
    const next = join(site().folder, 'next');
    cpSync(join(site().out, 'assets'), join(next, 'assets/next'), { recursive: true });
    for (const file of ['index.html', 'service-worker.js']) {
      const text = readFileSync(join(site().out, file), 'utf8');
      const changed = text.replace(/assets\/(?=[\w-]+\.)/g, 'assets/next/').replace(/[\da-f]{64}/, 'next');
      writeFileSync(join(next, file), changed.replace('<body', '<body data-next'));
    }
    site().state.root = next;
    onTestFinished(() => {
      site().state.root = site().out;
    });
    const updated = await anotherTab(page);
    await typed(updated).toBe('One.');
    await soon(() => updated.evaluate('caches.keys()')).toContainEqual(expect.stringMatching(/ next$/));
    await soon(() =>
      updated.evaluate('navigator.serviceWorker.ready.then((own) => own.installing ?? own.waiting)'),
    ).toBe(null);
    // The old tab has yet to fetch the script that exports.
    expect(await exported(page, 'Text')).toBe('One. Deux.');
    site().state.isDown = true;
    await updated.reload();
    await typed(updated).toBe('One.');
    expect(await updated.locator('body[data-next]').count()).toBe(1);
  });

  test('a tab says so when a newer version has taken over its storage, and can still export', async () => {
    const page = await visit();
    await startTranslating(page, ['fr', 'en'], 'No model', 'Un.');
    await field(page).waitFor();
    await page.evaluate("new Promise((go) => { indexedDB.open('foreword', 99).onsuccess = () => go(0) })");
    await page.getByText('A newer version of the app').first().waitFor();
    await field(page).fill('One.');
    await page.getByText('1 segment of Un. could not be stored.').waitFor();
    expect(await exported(page, 'Text')).toBe('One.');
  });
}
