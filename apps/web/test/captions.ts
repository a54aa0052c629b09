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
}
