// What the editor's tests do to a page, and read from it.

import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { PATIENCE_MS } from './site.ts';

export const soon = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 20 });
export const field = (page) => page.getByRole('textbox', { name: /^Translation of/ });
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const typed = (page) => soon(() => field(page).inputValue());
export const ghost = (page) => soon(() => page.locator('.segment .ghost').textContent());
export const texts = (page, selector) => soon(() => page.locator(selector).allTextContents());
/** The model has given its last word on the text as it is. */
export const settled = (page) => page.locator('.editor:not(:has(.alerts .working)) .target[aria-busy=false]').waitFor();

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Each drawn row as its state and translation. */
export const rowsOf = (page): Promise<string[]> =>
  page.$$eval('.segment', (rows) =>
    rows.map(
      (row) => `${row.classList[1]} ${row.querySelector('textarea')?.value ?? row.querySelector('.text').textContent}`,
    ),
  );
export const rows = (page) => soon(() => rowsOf(page));
export const activeNumber = (page) =>
  soon(async () => Number(await page.locator('[aria-current] .number').textContent()));

export async function downloaded(page, click: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return { name: download.suggestedFilename(), mimeType: 'text/plain', buffer: readFileSync(await download.path()) };
}

/** Whatever is unfinished. */
export async function exportedFile(page, format) {
  const anyway = button(page, 'Export anyway');
  return downloaded(page, async () => {
    await page.getByLabel(`Export ${format}`).click();
    await anyway.or(page.getByText(/^Saved /)).waitFor();
    if (await anyway.isVisible()) await anyway.click();
  });
}
export const exported = async (page, format) => String((await exportedFile(page, format)).buffer);

export const load = (page, section: 'Memory' | 'Glossary', files) =>
  page.getByRole('region', { name: section }).locator('input[type=file]').setInputFiles(files);

export const xliff = (body, languages = 'source-language="fr-CA" target-language="en-GB"') =>
  `<xliff version="1.2"><file ${languages}><!-- kept --><body>${body}</body></file></xliff>`;
export const numberedUnits = (count) =>
  Array.from({ length: count }, (_, i) => `<trans-unit id="${i}"><source>Ligne ${i + 1}.</source></trans-unit>`).join(
    '\n',
  );
export const tmx = (...units: Record<string, string>[]) =>
  `<tmx version="1.4"><body>${units
    .map((unit) =>
      Object.entries(unit).map(([language, text]) => `<tuv xml:lang="${language}"><seg>${text}</seg></tuv>`),
    )
    .map((variants) => `<tu>${variants.join('')}</tu>`)
    .join('\n')}</body></tmx>`;

/** Another tab of the same browser, whose errors count too. */
export async function anotherTab(page) {
  const tab = await page.context().newPage();
  tab.on('pageerror', (error) => page.errors.push(error.message));
  await tab.goto(page.url());
  return tab;
}
