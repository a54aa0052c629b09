// The app that `foreword serve` offers, in a Firefox that has no WebGPU. Playwright needs commands that Firefox's
// extended release lacks, so this speaks WebDriver BiDi itself.

import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'foreword';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { prepareFirefox } from '../../../scripts/lib/browser.ts';
import { folder } from './command.ts';
import { serve } from './server.ts';

const KEYS = { Tab: '\ue004', Enter: '\ue006', Control: '\ue009', Alt: '\ue00a', Up: '\ue013' };

/** `evaluate` takes an expression whose value is a string or a boolean. */
async function visit(url: string) {
  const flags = ['--headless', '--profile', mkdtempSync(join(folder, 'profile-')), '--remote-debugging-port=0'];
  const firefox = spawn(await prepareFirefox(), flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(firefox, 'exit');
  onTestFinished(async () => void (firefox.kill() && (await closed)));
  let log = '';
  firefox.stderr.on('data', (text) => (log += text));
  await expect.poll(() => log, { timeout: 100_000 }).toMatch(/ws:\S+\n/);
  const socket = new WebSocket(`${/ws:\S+/.exec(log)[0]}/session`);
  const replies = on(socket, 'message');
  await once(socket, 'open');
  async function ask(method: string, params: object) {
    socket.send(JSON.stringify({ id: 0, method, params }));
    const reply = JSON.parse((await replies.next()).value[0]);
    if (reply.error || reply.result.exceptionDetails) throw new Error(JSON.stringify(reply));
    return reply.result;
  }
  await ask('session.new', { capabilities: {} });
  const { context } = await ask('browsingContext.create', { type: 'tab' });
  await ask('browsingContext.navigate', { context, url, wait: 'complete' });
  const perform = (source: object) => ask('input.performActions', { context, actions: [source] });
  const strokesOf = (chord: string) =>
    ['keyDown', 'keyUp'].flatMap((type) => chord.split('+').map((key) => ({ type, value: KEYS[key] ?? key })));
  return {
    evaluate: async (expression: string) =>
      (await ask('script.evaluate', { expression, target: { context }, awaitPromise: true })).result.value,
    press: (...chords: string[]) => perform({ type: 'key', id: 'keys', actions: chords.flatMap(strokesOf) }),
    clickAt(x: number, y: number) {
      const actions = [
        { type: 'pointerMove', x, y },
        ...['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 })),
      ];
      return perform({ type: 'pointer', id: 'mouse', actions });
    },
    reload: () => ask('browsingContext.navigate', { context, url, wait: 'complete' }),
  };
}

async function inNode(name: string, text: string): Promise<string[]> {
  const model = await load(name);
  const [{ candidates }] = await model.predict([{ text }]).finally(() => model.dispose());
  return candidates.map(({ text }) => text);
}

test('the editor and Listen predict as Node does, in an isolated page, and the editor keeps what is typed', async () => {
  const { evaluate, press, clickAt, reload } = await visit((await serve('')).url);
  const soon = (expression: string) => expect.poll(() => evaluate(expression), { timeout: 100_000 });
  const all = (selector: string) => `[...document.querySelectorAll('${selector}')]`;
  const shown = (selector: string) => soon(`${all(selector)}.map((each) => each.textContent).join('|')`);
  const click = (selector: string, text: string) =>
    soon(`${all(selector)}.find((each) => each.textContent.match(${JSON.stringify(text)})).click()`).toBeUndefined();
  const enter = (selector: string, value: string) =>
    soon(`(() => {
      const [field] = ${all(selector)};
      const taken = (field.value = ${JSON.stringify(value)}) === field.value;
      if (taken) for (const kind of ['input', 'change']) field.dispatchEvent(new Event(kind));
      return taken;
    })()`).toBe(true);
  expect(await evaluate('crossOriginIsolated')).toBe(true);
  await shown('.adapter-badge').toBe('On your CPU');

  const source = 'Il pleut depuis ce matin, et je ne veux pas sortir.';
  await enter('.pair label:first-child select', 'fr');
  await enter('.pair label:last-child select', 'en');
  await click('.option', '^inmt-fr-en(?!-)');
  await enter('form textarea', `${source} Merci.`);
  await click('button:enabled', 'Start translating');
  await shown('.target[aria-busy=false] .ghost').toBe((await inNode('inmt-fr-en', source))[0]);

  const typed = () => soon("document.querySelector('.segment textarea')?.value");
  await press('Tab');
  await typed().toMatch(/^It\S*$/);
  await press('Control+z', ...'Rain.', 'Enter', 'Alt+Up', 'Control+a', ...'Oops', 'Enter', 'Control+z', 'Control+z');
  await typed().toBe('Rain.');
  await press('Enter', ...'Thanks');
  await reload();
  await typed().toBe('Thanks');
  await shown('.confirmed .text').toBe('Rain.');
  const { x, y } = JSON.parse(await evaluate(`JSON.stringify(${all('.resting .text')}[0].getBoundingClientRect())`));
  await clickAt(Math.ceil(x) + 1, Math.ceil(y) + 10);
  await press(...'A ');
  await typed().toBe('A Rain.');

  const heard = 'Wir haben darüber lange';
  await click('a', 'Listen');
  await enter('.model-select select', 'site:verb-de');
  await enter('#sentence', heard);
  await shown('.listening[aria-busy=false] .candidates .text').toBe((await inNode('verb-de', heard)).join('|'));
});
