// The browser app's figures in docs/benchmarks.md: `npx tsx --conditions=foreword-source apps/web/test/measure.ts <part> <model>`.
// Task lengths are the main thread's CPU time in Chromium's trace, which other programs do not disturb.

import { once } from 'node:events';
import { engineOf, fileOf, openSite, startTranslating } from './site.ts';

const [part, model] = process.argv.slice(2);
const TYPED = 'My sister has bought twelve red chairs for us all.';
const site = await openSite();

async function longestTask(page, label: string, work: () => Promise<unknown>) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['toplevel', '__metadata'] });
  await work();
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const main = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf);
  const tasks = traceEvents.filter((event) => event.tdur && main.includes(threadOf(event)));
  console.log(`${label}: the longest task took ${tasks.reduce((most, { tdur }) => Math.max(most, tdur), 0) / 1000} ms`);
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

async function tasks() {
  const page = await site.visit();
  const units = Array.from(
    { length: 5000 },
    (_, i) => `<trans-unit id="${i}"><source>Ma sœur a acheté <g id="1">${i} chaises</g>.</source></trans-unit>`,
  );
  const file = fileOf('long.xlf', `<xliff version="1.2"><file><body>${units.join('\n')}</body></file></xliff>`);
  const settled = () => page.locator('.target[aria-busy=false]').waitFor();
  await longestTask(page, 'Opening 5,000 segments', async () => {
    await startTranslating(page, ['fr', 'en'], model, file);
    await page.locator('.segment .ghost', { hasText: /./ }).waitFor();
  });
  async function translate(segments: number) {
    for (let i = 0; i < segments; i++) {
      await page.keyboard.type(TYPED, { delay: 30 });
      await settled();
      await page.keyboard.press('Enter');
    }
  }
  await longestTask(page, 'Typing and confirming', () => translate(2));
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
