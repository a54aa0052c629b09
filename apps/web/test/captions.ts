// The Captions view, with the simul starter. Part of app.test.ts.

import { expect, test } from 'vitest';
import { axeViolations } from './site.ts';

export function captionTests(visit) {
  test('commits whole words under the chosen policy, as text', async () => {
    const page = await visit('captions');
    const committed = () => expect.poll(() => page.getByRole('log').textContent(), { timeout: 200_000 });
    const sentence = page.getByLabel('Sentence', { exact: true });
    await sentence.fill('Ich bin heute sehr mü');
    await page.getByLabel('Policy').selectOption('wait-k');
    await committed().toMatch(/^I\S* \S+$/);
    await page.locator('.captions[aria-busy=false]').waitFor();
    expect(await page.locator('.timeline tbody th').allTextContents()).toEqual(['Ich', ' bin', ' heute', ' sehr']);
    await sentence.fill('Ich bin müde. <b>Tom</b> ist hier.');
    await committed().toMatch(/tired\. .*<b>.*here\.$/);
    expect(await axeViolations(page)).toEqual([]);

    await page.getByRole('combobox', { name: 'Model' }).selectOption('site:scripted-fr-en');
    await sentence.fill('Le chat dort.');
    await committed().toBe('The cat sleeps.');
    expect(await page.getByLabel('Policy').textContent()).not.toContain('Anticipate');
  });

  test('strikes out what a revision makes wrong, keeps the newest words in view, and fills the screen', async () => {
    const page = await visit('captions');
    const log = page.getByRole('log');
    const sentence = page.getByLabel('Sentence', { exact: true });
    const typed = async (text: string) => {
      await sentence.fill(text);
      await expect
        .poll(() => page.locator('.timeline th').last().textContent(), { timeout: 200_000 })
        .toContain(text.trim().slice(-3));
      await page.locator('.captions[aria-busy=false]').waitFor();
    };
    await typed('Tom und ich haben zwei Hunde.');
    await typed('Tom und ich haben drei Katzen.');
    expect(await log.locator('del').textContent()).toContain('two dogs');
    expect(await log.locator('ins').textContent()).toMatch(/three cats\.$/);

    // The correction would be gone if the speech were heard again.
    await page.getByRole('link', { name: 'Models' }).first().click();
    await page.getByRole('link', { name: 'Captions' }).click();
    await typed(`Tom und ich haben drei Katzen.\n${'ich bin müde\n'.repeat(40)}Es regnet.`);
    expect(await log.locator('del').count()).toBe(1);
    expect(await log.locator('> span').count()).toBe(42);
    const isNewestInView = () =>
      log
        .locator('> span')
        .last()
        .evaluate((newest) => {
          const { left, top, width, height } = [...newest.getClientRects()].at(-1);
          return document.elementFromPoint(left + width / 2, top + height / 2) === newest;
        });
    expect(await isNewestInView()).toBe(true);

    await page.getByRole('button', { name: 'Full screen' }).click();
    await page.keyboard.type(' Ich bin hier.');
    await expect.poll(() => log.textContent(), { timeout: 200_000 }).toMatch(/here\.$/);
    expect(await isNewestInView()).toBe(true);
    expect(await axeViolations(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Full screen', exact: true }).waitFor();
  });
}
