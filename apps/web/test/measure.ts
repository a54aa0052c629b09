// The browser app's figures in docs/benchmarks.md: `npx tsx --conditions=foreword-source apps/web/test/measure.ts <part> <model> [pairs.tsv]`.
// Task lengths are the main thread's CPU time in Chromium's trace, which other programs do not disturb.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { escapeText } from '@foreword/text/xml';
import { field, load, settled, xliff } from './editor-page.ts';
import { engineOf, fileOf, openSite, startTranslating } from './site.ts';

const [part, model, pairsFile] = process.argv.slice(2);
const TYPED = 'My sister has bought twelve red chairs for us all.';
const site = await openSite();

/** The main thread's tasks, and when each key went down, in microseconds. */
async function traced(page, work: () => Promise<unknown>) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['toplevel', 'blink.user_timing', '__metadata'] });
  await work();
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const main = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf);
  return {
    tasks: traceEvents.filter((event) => event.tdur && /RunTask/.test(event.name) && main.includes(threadOf(event))),
    keys: traceEvents.filter(({ name }) => name.startsWith('key ')).sort((a, b) => a.ts - b.ts),
  };
}

function summary(label: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1);
  console.log(`${label}: median ${at(0.5)} ms, 95% within ${at(0.95)}, most ${at(1)}, of ${times.length}`);
}

async function longestTask(page, label: string, work: () => Promise<unknown>) {
  const { tasks } = await traced(page, work);
  console.log(`${label}: the longest task took ${Math.max(...tasks.map(({ tdur }) => tdur)) / 1000} ms`);
}

/** Gives a function that prints the heaps after a collection, and the GPU buffers made since now and not destroyed. */
async function watchMemory(page) {
  const engine = await engineOf(page);
  await engine.evaluate(`{
    const { createBuffer } = GPUDevice.prototype, { destroy } = GPUBuffer.prototype;
    self.gpuBytes = 0;
    GPUDevice.prototype.createBuffer = function (o) { gpuBytes += o.size; return createBuffer.call(this, o) };
    GPUBuffer.prototype.destroy = function () { gpuBytes -= this.size; destroy.call(this) };
  }; 0`);
  const tools = await page.context().newCDPSession(page);
  const { targetInfos } = await tools.send('Target.getTargets');
  const { targetId } = targetInfos.findLast(({ url }) => url === engine.url());
  const { sessionId } = await tools.send('Target.attachToTarget', { targetId });
  async function inEngine(method: string) {
    const replied = once(tools, 'Target.receivedMessageFromTarget');
    await tools.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id: 1, method }) });
    return JSON.parse((await replied)[0].message).result;
  }
  async function heap(send) {
    await send('HeapProfiler.collectGarbage');
    return `${((await send('Runtime.getHeapUsage')).usedSize / 1e6).toFixed(2)} MB`;
  }
  return async (label: string) => {
    const heaps = `page ${await heap((method) => tools.send(method))}, engine ${await heap(inEngine)}`;
    console.log(`${label}: ${heaps}, GPU +${await engine.evaluate('gpuBytes')} bytes`);
  };
}

/** The document has the first 5,000 of the pairs, and the memory the next 100,000. */
async function tasks() {
  const pairs = readFileSync(pairsFile, 'utf8').split('\n', 105_000);
  if (pairs.length < 105_000) throw new Error(`${pairsFile} needs 105,000 lines of French, a tab and English.`);
  const [sources, targets] = [0, 1].map((side) => pairs.slice(0, 5000).map((line) => line.split('\t')[side]));
  const units = sources.map((source, i) => `<trans-unit id="${i}"><source>${escapeText(source)}</source></trans-unit>`);
  const page = await site.visit();
  await longestTask(page, 'Opening 5,000 segments', async () => {
    await startTranslating(page, ['fr', 'en'], model, fileOf('long.xlf', xliff(units.join('\n'))));
    await page.locator('.segment .ghost', { hasText: /./ }).waitFor();
  });
  const started = performance.now();
  await load(page, 'Memory', fileOf('memory.tsv', pairs.slice(5000).join('\n')));
  await page.locator('.learned').waitFor();
  console.log(`From choosing the memory to a suggestion that it steers: ${Math.round(performance.now() - started)} ms`);

  await page.evaluate("addEventListener('keydown', ({ key }) => performance.mark('key ' + key), true)");
  await field(page).focus();
  const waits = [];
  const { tasks, keys } = await traced(page, async () => {
    for (const target of targets.slice(0, 14)) {
      await page.keyboard.type(target, { delay: 40 });
      const confirmed = performance.now();
      await page.keyboard.press('Enter');
      await page.waitForFunction(() => document.querySelector('.segment .ghost').textContent, null, { polling: 10 });
      waits.push(performance.now() - confirmed);
      await settled(page);
    }
  });
  // A key is charged with all that the thread does before the next, the drawing of its suggestion included.
  const during = (i: number) =>
    tasks.filter(({ ts, dur }) => ts + dur > keys[i].ts && ts + dur <= (keys[i + 1]?.ts ?? Infinity));
  const [letters, enters] = [false, true].map((isEnter) =>
    [...keys.keys()].filter((i) => (keys[i].name === 'key Enter') === isEnter),
  );
  const longest = (i: number) => Math.max(0, ...during(i).map(({ tdur }) => tdur / 1000));
  summary(
    'All work from a letter to the next key',
    letters.map((i) => during(i).reduce((sum, { tdur }) => sum + tdur / 1000, 0)),
  );
  summary('The longest task after a letter', letters.map(longest));
  summary('The longest task after Enter', enters.map(longest));
  summary('From Enter to the next suggestion, on the clock', waits);
  await longestTask(page, 'Jumping through them', async () => {
    for (const y of [9e4, 2e5, 1e9]) {
      await page.evaluate(`scrollTo(0, ${y})`);
      await page.waitForTimeout(1000);
    }
  });
  await page.context().close();
}

/** Types and confirms the same two segments over and over, so that the document itself does not grow. */
async function editor() {
  const page = await site.visit();
  await startTranslating(page, ['fr', 'en'], model, 'Ma sœur dort. Il pleut.');
  await page.locator('.segment .ghost', { hasText: /./ }).waitFor();
  const report = await watchMemory(page);
  for (let keys = 1000; keys <= 4000; keys += 1000) {
    await page.evaluate(`(async () => {
      for (let round = 0; round < 1000 / ${TYPED.length}; round++) {
        document.activeElement.select();
        for (const key of '${TYPED}') {
          document.execCommand('insertText', false, key);
          await new Promise((go) => setTimeout(go));
        }
        const other = document.querySelector('.resting');
        document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
        other.click();
        await new Promise((go) => setTimeout(go));
      }
    })()`);
    await report(`Editor after ${keys} keys`);
  }
}

async function explorer() {
  const page = await site.visit('explore');
  await page.getByRole('combobox', { name: 'Model' }).selectOption(`site:${model}`);
  await page.locator('.results[aria-busy=false]').waitFor();
  const report = await watchMemory(page);
  for (const [from, to] of [
    [0, 100],
    [100, 600],
    [600, 1100],
  ]) {
    await page.evaluate(`(async () => {
      const field = document.getElementById('sentence');
      for (let i = ${from}; i < ${to}; i++) {
        field.value = 'Er hat ' + i;
        field.dispatchEvent(new Event('input'));
        do await new Promise((go) => setTimeout(go, 5));
        while (!document.querySelector('.results[aria-busy=false]'));
      }
    })()`);
    await report(`Explore after ${to} updates`);
  }
}

try {
  await { tasks, editor, explorer }[part]();
} finally {
  await site.close();
}
