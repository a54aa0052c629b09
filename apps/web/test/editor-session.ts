// Seeded sessions in two tabs with a real model, beside a plain model of what each row should hold. Part of app.test.ts.
// It shows that a confirmed translation changes by nothing but the user's own edit of it. FOREWORD_SEEDS='5 6' runs others.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anotherTab, button, field, ghost, rowsOf, soon } from './editor-page.ts';
import { startTranslating } from './site.ts';

const SOURCES = ['Nous avons un chat noir.', 'Il pleut.', 'Je suis fatigué.', 'Il pleut.'];
const STEPS = 70;

interface Row {
  text: string;
  confirmed: boolean;
  /** Nobody has worked on what it holds. */
  isFilled?: boolean;
}
type Change = Map<number, Row>;
interface Tab {
  page: any;
  active: number;
  done: { before: Change; after: Change; isTyping?: boolean }[];
  /** More keys would join the last step. */
  isTyping: boolean;
}

const isSame = (a: Row, b: Row) => a.text === b.text && a.confirmed === b.confirmed;
const isFillable = ({ text, confirmed, isFilled }: Row) => !confirmed && (isFilled || text.trim() === '');

class Session {
  rows: Row[] = SOURCES.map(() => ({ text: '', confirmed: false }));
  tabs: Tab[];

  constructor(pages) {
    this.tabs = pages.map((page) => ({ page, active: 0, done: [], isTyping: false }));
  }

  get tab() {
    return this.tabs[0];
  }

  get row() {
    return this.rows[this.tab.active];
  }

  #change(after: Change, isTyping = false) {
    const { tab } = this;
    if (isTyping && tab.isTyping && isSame(this.row, tab.done.at(-1).after.get(tab.active)))
      tab.done.at(-1).after = after;
    else tab.done.push({ before: new Map([...after.keys()].map((i) => [i, this.rows[i]])), after });
    for (const [i, row] of after) this.rows[i] = row;
    tab.isTyping = isTyping;
  }

  #write(text: string, isTyping = false) {
    if (text !== this.row.text) this.#change(new Map([[this.tab.active, { text, confirmed: false }]]), isTyping);
  }

  #go(index: number) {
    if (index === this.tab.active || !this.rows[index]) return;
    Object.assign(this.tab, { active: index, isTyping: false });
  }

  async type(text: string) {
    await this.tab.page.keyboard.type(text);
    this.#write(this.row.text + text, true);
  }

  /** It does not wait for the model, so keys meet old answers too. Whatever was taken has to follow the typed text. */
  async accept(key: string) {
    await this.tab.page.keyboard.press(key);
    const text = await field(this.tab.page).inputValue();
    expect(this.row.confirmed ? text : text.slice(0, this.row.text.length)).toBe(this.row.text);
    this.#write(text);
  }

  async confirm() {
    await this.tab.page.keyboard.press('Enter');
    const { active } = this.tab;
    const { text, confirmed } = this.row;
    if (!confirmed && text.trim() !== '') {
      const after: Change = new Map([[active, { text, confirmed: true }]]);
      for (const [i, source] of SOURCES.entries()) {
        const repeats = i !== active && source === SOURCES[active] && isFillable(this.rows[i]);
        if (repeats) after.set(i, { text, confirmed: false, isFilled: true });
      }
      this.#change(after);
    }
    const due = [...this.rows.keys()].filter((i) => !this.rows[i].confirmed);
    this.#go(due.find((i) => i > active) ?? due[0]);
  }

  async move(by: number) {
    await this.tab.page.keyboard.press(by > 0 ? 'Alt+ArrowDown' : 'Alt+ArrowUp');
    this.#go(this.tab.active + by);
  }

  /** It leaves alone what the other tab has changed since. */
  async undo() {
    await this.tab.page.keyboard.press('Control+z');
    await this.tab.page.keyboard.press('Control+End');
    const step = this.tab.done.pop();
    const due = [...(step?.after ?? [])].filter(([i, left]) => {
      const now = this.rows[i];
      return isSame(left, now) || (isFillable(left) && isFillable(now));
    });
    for (const [i] of due) this.rows[i] = step.before.get(i);
    this.#go(due[0]?.[0]);
    this.tab.isTyping = false;
  }

  async reload() {
    await this.tab.page.reload();
    await this.tab.page.locator('textarea:focus').waitFor();
    Object.assign(this.tab, { done: [], isTyping: false });
  }

  async switchTab() {
    this.tabs.reverse();
    await this.tab.page.bringToFront();
  }

  async pretranslate() {
    const { page } = this.tab;
    await button(page, 'Pre-translate').click();
    await button(page, 'Pre-translate').waitFor();
    await page.getByText(/^Filled in/).waitFor();
    for (const [i, shown] of (await rowsOf(page)).entries()) {
      if (this.rows[i].text.trim() !== '') continue;
      expect(shown).toMatch(/^draft \S/);
      this.rows[i] = { text: shown.slice('draft '.length), confirmed: false, isFilled: true };
    }
    await field(page).press('Control+End');
  }

  async check(story: string) {
    const stateOf = ({ text, confirmed }: Row) => (confirmed ? 'confirmed' : text.trim() === '' ? 'empty' : 'draft');
    for (const { page, active } of this.tabs) {
      const shown = async () => [story, await field(page).getAttribute('aria-label'), ...(await rowsOf(page))];
      await soon(shown).toEqual([
        story,
        `Translation of segment ${active + 1}`,
        ...this.rows.map((row) => `${stateOf(row)} ${row.text}`),
      ]);
    }
  }
}

const weighted = (weight: number, name: string, ...values: unknown[]) => ({
  weight,
  arbitrary: fc.constantFrom(...(values.length > 0 ? values.map((value) => [name, value]) : [[name]])),
});
const step = fc.oneof(
  weighted(5, 'type', 'We', ' it', 'I', ' '),
  weighted(8, 'accept', 'Tab', 'ArrowRight'),
  weighted(6, 'confirm'),
  weighted(5, 'move', 1, -1),
  weighted(5, 'undo'),
  weighted(3, 'switchTab'),
  weighted(1, 'reload'),
  weighted(1, 'pretranslate'),
);

export function sessionTests(visit) {
  test.each(String(process.env.FOREWORD_SEEDS ?? '2').split(' '))(
    'only its own edit changes a confirmed row, seed %s',
    async (seed) => {
      const page = await visit();
      await startTranslating(page, ['fr', 'en'], 'inmt-fr-en', SOURCES.join('\n\n'));
      await ghost(page).not.toBe('');
      const other = await anotherTab(page);
      await ghost(other).not.toBe('');
      const session = new Session([other, page]);
      const story = [];
      for (const [name, value] of fc.sample(step, { seed: Number(seed), numRuns: STEPS, unbiased: true })) {
        story.push(`${name}(${value ?? ''})`);
        await session[name as string](value);
        await session.check(story.join(' '));
      }
      await session.reload();
      await session.check('after a last reload');
    },
  );
}
