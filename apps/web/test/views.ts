// Listen, Explore and Models, and real models. Part of app.test.ts.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { differencesBetween } from '@foreword/core/conformance';
import { openGpu } from '@foreword/core/node';
import { describeModel, importModel, listModels, load, starterNames } from 'foreword/node';
import { afterAll, expect, test } from 'vitest';
import { checkpoint } from '../../../packages/foreword/test/hub.ts';
import { EXAMPLES } from '../src/listen/examples.ts';
import { axeViolations, chooseModel, engineOf, saveScripted, startTranslating } from './site.ts';

const soon = (read) => expect.poll(read, { timeout: 200_000 });
const sentence = (page) => page.getByLabel('Sentence', { exact: true });

let gpu;
afterAll(() => gpu?.destroy());

async function inNode(source, input, top = 5) {
  gpu ??= await openGpu();
  const model = await load(source, { gpu });
  try {
    return JSON.parse(JSON.stringify((await model.predict([input], { top }))[0]));
  } finally {
    model.dispose();
  }
}

/** The result that Explore shows, once it has caught up. */
async function explored(page) {
  await page.locator('.results[aria-busy=false], .problem').waitFor();
  expect(await page.locator('.problem').allTextContents()).toEqual([]);
  if ((await page.locator('details[open]').count()) === 0) await page.getByText('As JSON').click();
  return JSON.parse(await page.locator('pre').textContent());
}

export function viewTests(visit, site) {
  test('loads at most 150 KB of gzipped script before a plugin', async () => {
    site().requests.length = 0;
    const page = await visit();
    await startTranslating(page, ['de', 'fi'], 'No model', 'Hallo.');
    await page.getByLabel('Translation of segment').waitFor();
    await page.getByText(/On your [CG]PU/).waitFor();
    const scripts = new Set(site().requests.flatMap((request) => /assets\/.*\.js$/.exec(request) ?? []));
    const bytes = [...scripts].reduce((sum, file) => sum + gzipSync(readFileSync(join(site().out, file))).length, 0);
    expect(scripts.size).toBeGreaterThan(2);
    expect(bytes).toBeLessThan(150_000);
  });

  // One page for them all, since models on one device share their compiled kernels.
  let explorer;
  test.each(starterNames)('%s is identical to Dawn', async (name) => {
    const { languages } = await describeModel(name);
    explorer ??= await site().visit('explore');
    await chooseModel(explorer, name);
    const text = EXAMPLES[languages[0]][0];
    const [expected, actual] = await Promise.all([inNode(name, { text }), explored(explorer)]);
    expect(expected.candidates).not.toEqual([]);
    expect(differencesBetween(actual, expected)).toEqual([]);
    expect(explorer.errors).toEqual([]);
  });

  test.each(starterNames.filter((name) => /-\w\w-\w\w\b/.test(name)))('the editor completes with %s', async (name) => {
    const { languages } = await describeModel(name);
    explorer ??= await site().visit();
    await explorer.getByRole('link', { name: 'Translate' }).click();
    await startTranslating(explorer, languages, name, EXAMPLES[languages[0]][0]);
    const ghost = explorer.locator('.target[aria-busy=false] .ghost', { hasText: /\w/ });
    const suggested = await ghost.textContent();
    await explorer.keyboard.press('ArrowRight');
    expect(await explorer.getByLabel('Translation of segment').inputValue()).toBe(suggested);
    await explorer.getByLabel('All documents').click();
  });

  test('Listen follows a sentence word by word, typed or replayed', async () => {
    const verbModels = (await listModels()).filter(({ plugin }) => plugin === 'verb');
    expect(verbModels).not.toEqual([]);
    explorer ??= await site().visit();
    const page = explorer;
    await page.getByRole('link', { name: 'Listen' }).click();
    for (const { name, languages } of verbModels) {
      const text = { ja: '徳川家康は江戸に幕府を', de: 'Wir haben darüber lange' }[languages[0]];
      await chooseModel(page, name);
      await sentence(page).fill(text);
      const { candidates, tokens } = await inNode(name, { text });
      await page.locator('.listening[aria-busy=false]').waitFor();
      expect(await page.locator('.candidates .text').allTextContents()).toEqual(candidates.map(({ text }) => text));
      expect(await page.locator('.chart polyline').count()).toBe(5);
      expect(await page.locator('.heat-map tbody tr').count()).toBe(tokens.length);
    }
    const commitment = () => page.locator('.listening[aria-busy=false] .commitment').textContent();
    await chooseModel(page, 'verb-ja');
    // It stands when it has left the chart, and ends with its sentence.
    const long = `この寺の本堂は国の重要文化財に${'、山と川と'.repeat(9)}`;
    for (const [text, said] of [
      [long, /^Committed to 指定する after .*文化財に$/],
      ['本堂は国の重要文化財に指定された。母は', /^Not sure/],
      ['この寺の本堂は国の重要文化財に', /^Committed/],
    ]) {
      await sentence(page).fill(text);
      await soon(commitment).toMatch(said);
    }
    expect(await page.locator('.heat-map strong').count()).toBe(1);
    expect(await axeViolations(page)).toEqual([]);

    await page.evaluate(() => {
      const heard = document.querySelector('.spoken .mirror span');
      window.heard = [];
      new MutationObserver(() => window.heard.push(heard.textContent)).observe(heard, {
        childList: true,
        characterData: true,
        subtree: true,
      });
    });
    await page.getByRole('button', { name: 'Replay' }).click();
    const whole = await sentence(page).inputValue();
    await soon(() => page.evaluate('heard.at(-1)')).toBe(whole);
    const heard = await page.evaluate('heard');
    expect(heard.length).toBeGreaterThan(3);
    expect(heard.every((prefix, i) => prefix.startsWith(heard[i - 1] ?? ''))).toBe(true);
    await page.context().close();
    explorer = undefined;
  });

  test('the editor recovers from a lost device', async () => {
    const page = await visit('', { webGpu: true });
    const text = 'le';
    const suggestion = () => page.locator('.segment .mirror').textContent();
    const expected = async (prefix) => `${(await inNode(site().marian, { text, prefix }, 1)).candidates[0].text}\u200b`;
    await startTranslating(page, ['pt', 'sv'], 'marian', text);
    await soon(suggestion).toBe(await expected(''));
    await (await engineOf(page)).evaluate(() => {
      const { createCommandEncoder } = GPUDevice.prototype;
      GPUDevice.prototype.createCommandEncoder = function () {
        GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
        self.wasLost = true;
        this.destroy();
        return this.createCommandEncoder();
      };
    });
    await page.keyboard.insertText('Her ');
    await soon(suggestion).toBe(await expected('Her '));
    expect(await (await engineOf(page)).evaluate('self.wasLost')).toBe(true);
    expect(await page.getByLabel('Translation of segment').inputValue()).toBe('Her ');
    expect(await page.locator('.problem').count()).toBe(0);
  });

  test("Explore draws every shape of a third party's result, as text", async () => {
    const page = await visit('explore');
    await chooseModel(page, 'shapes');
    await sentence(page).fill('one two three');
    expect((await explored(page)).text).toBe('one two three');
    expect(await page.getByRole('img', { name: /depends on/ }).getAttribute('aria-label')).toBe(
      'one depends on two; two depends on coming; three depends on coming',
    );
    expect(await page.getByRole('img', { name: /^one with three; two with two/ }).count()).toBe(1);
    expect(await page.locator('.candidates li').allTextContents()).toEqual([
      '<b>one two three</b>61%',
      'Something else25%',
    ]);
    expect(await page.locator('.heat span').count()).toBe(3);
    expect(await page.locator('.tokens .badge').first().textContent()).toBe('<img src=x>');
    expect(await axeViolations(page)).toEqual([]);
  });

  test("imports a pair's OPUS-MT model in one click, and then works offline", async () => {
    const page = await visit('', { serviceWorkers: 'allow' });
    await page.getByRole('combobox', { name: 'From' }).selectOption('it');
    await page.getByRole('combobox', { name: 'Into' }).selectOption('nl');
    const [path, sound] = [...site().answers].find(([own]) => own.endsWith('.safetensors'));
    site().answers.set(path, Buffer.from(sound).fill(1, 9000, 9001));
    await page.getByRole('button', { name: 'Download 0.1 MB' }).click();
    await page.getByText('is not the file that the hub describes').waitFor();
    site().answers.set(path, sound);
    await page.getByRole('button', { name: 'Download 0.1 MB' }).click();
    await page.getByRole('radio', { name: 'opus-mt-it-nl', checked: true }).waitFor();
    await page.getByRole('link', { name: 'Models', exact: true }).click();
    await page.getByLabel('Keep offline: shapes').click();
    await page.getByLabel('Remove shapes').waitFor();
    await page.evaluate('navigator.serviceWorker.ready.then(() => 0)');

    site().state.isDown = true;
    await page.reload();
    await page.getByLabel('Try opus-mt-it-nl').waitFor();
    expect(await page.locator('.model h3').allTextContents()).toEqual(['opus-mt-it-nl', 'shapes']);
    expect(await page.locator('.model').first().textContent()).toContain('cc-by-4.0');
    await page.getByLabel('Try opus-mt-it-nl').click();
    await sentence(page).fill('le');
    expect(differencesBetween(await explored(page), await inNode(site().marian, { text: 'le' }))).toEqual([]);
    await chooseModel(page, 'shapes');
    expect((await explored(page)).chunks).not.toEqual([]);
  });

  test("passes over a model with the wrong vocabulary, and offers a group's model for a variety", async () => {
    const page = await visit();
    await page.getByRole('combobox', { name: 'From' }).selectOption('it');
    await page.getByRole('combobox', { name: 'Into' }).selectOption('pt-BR');
    await page.getByText('Helsinki-NLP/opus-mt-tc-big-it-roa').waitFor();
    await page.getByRole('button', { name: 'Download 0.1 MB' }).click();
    await page.getByRole('radio', { name: 'opus-mt-tc-big-it-roa', checked: true }).waitFor();
  });

  test('one NLLB serves any of its pairs, in Explore and in the editor', async () => {
    const page = await visit('models');
    await page.getByLabel('OPUS-MT, M2M100').fill('someone/nllb');
    await page.keyboard.press('Enter');
    await page.getByText('Licence: cc-by-nc-4.0, for non-commercial use only.').waitFor();
    expect(await page.locator('.model', { hasText: 'nllb' }).textContent()).toContain('202 languages → 202 languages');

    const out = join(site().folder, 'nllb');
    await importModel(checkpoint('nllb'), { out, storage: 'f16' });
    const model = await load(out, { language: 'de-zh-TW' });
    const [expected] = await model.predict([{ text: 'le chat' }], { top: 5 });
    const [best] = await model.predict([{ text: 'le chat', prefix: '' }]);
    model.dispose();
    await page.getByLabel('Try nllb').click();
    await page.getByRole('combobox', { name: 'From' }).selectOption('de');
    await page.getByRole('combobox', { name: 'Into' }).selectOption('zh-Hant');
    await sentence(page).fill('le chat');
    expect(differencesBetween(await explored(page), expected)).toEqual([]);
    expect(await axeViolations(page)).toEqual([]);

    await page.getByRole('link', { name: 'Translate', exact: true }).click();
    await startTranslating(page, ['de', 'zh-Hant'], 'nllb', 'le chat');
    await expect
      .poll(() => page.locator('.editor').textContent(), { timeout: 60_000 })
      .toContain(best.candidates[0].text.slice(0, 12));
  });

  test('adds models by URL and from a folder, and refuses a damaged one', async () => {
    const page = await visit('models');
    await page.getByLabel('Name, or URL').fill(`${site().url}models/scripted-en-ja/model.json`);
    await page.keyboard.press('Enter');
    await page.getByText('scripted-en-ja is ready').waitFor();

    const about = { description: '<img src=x>', scores: { '<i>bleu': 12.345 } };
    const folder = await saveScripted(join(site().folder, 'mine'), ['not a tag'], about);
    await page.locator('input[type=file]').setInputFiles(folder);
    await page.getByText('mine is ready').waitFor();
    const card = page.locator('.model', { hasText: '<img src=x>' });
    expect(await card.textContent()).toMatch(/not a tag.*0\.1 MB.*<i>bleu 12\.35/);
    expect(await axeViolations(page)).toEqual([]);

    const files = { 'model.json': readFileSync(join(folder, 'model.json'), 'utf8'), 'weights.safetensors': '{' };
    const dataTransfer = await page.evaluateHandle((own) => {
      const dropped = new DataTransfer();
      for (const [name, text] of Object.entries(own)) dropped.items.add(new File([text], name));
      return dropped;
    }, files);
    await page.locator('.drop').dispatchEvent('drop', { dataTransfer });
    await page.getByText('weights.safetensors is cut short').waitFor();
  });

  test('the service worker isolates the site, so that later visits have threads', async () => {
    const page = await visit('listen', { serviceWorkers: 'allow' });
    await page.getByTitle('CPU, WebAssembly SIMD, 1 thread').waitFor();
    await page.evaluate('navigator.serviceWorker.ready');
    await page.reload();
    const cores = await page.evaluate('navigator.hardwareConcurrency');
    await page.getByTitle(`CPU, WebAssembly SIMD, ${cores} thread`).waitFor();
  });
}
