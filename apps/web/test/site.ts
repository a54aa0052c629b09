// Builds the site, serves it from a plain static host under a sub-path, beside a stand-in for the hub, and opens it in Chromium.

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { saveModel } from '@foreword/core/node';
import { importModel } from 'foreword/node';
import { chromium, type Page } from 'playwright-core';
import { checkpoint, hubAnswers, serveHub } from '../../../packages/foreword/test/hub.ts';
import { findBrowser } from '../../../scripts/lib/browser.ts';
import { buildSite } from '../src/node/index.ts';

/** Long enough for a busy machine. Set it lower to see a failure sooner. */
export const PATIENCE_MS = Number(process.env.FOREWORD_PATIENCE_MS ?? 60_000);
const SUB_PATH = '/some/where/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const CHECKPOINT = checkpoint('marian');

export async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

export async function saveScripted(folder: string, languages: string[], about = {}): Promise<string> {
  const info = { plugin: 'scripted', architecture: 'scripted.v1', settings: {}, languages, storage: 'f32', ...about };
  await saveModel(folder, { info, weights: new Map(), files: new Map() });
  return folder;
}

const launchBrowser = (...args: string[]) => chromium.launch({ executablePath: findBrowser(), args });

/** The app takes only a hardware adapter, so the engine is told that SwiftShader is one. */
const PRETEND_GPU = "Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => ({ vendor: 'pretend' }) });";

export async function openSite(models: string[] = [], { otherPlugins = [], browserFlags = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'foreword-web-'));
  const out = join(folder, 'site');
  /** Every request that either server has had. */
  const requests: string[] = [];
  const state = { isDown: false, pretendsGpu: false, root: out, trouble: undefined as 'fails' | 'hangs' | undefined };
  const answers = new Map([
    ...hubAnswers('Helsinki-NLP/opus-mt-it-nl', CHECKPOINT),
    ...hubAnswers('Helsinki-NLP/opus-mt-it-pt', CHECKPOINT, {
      'vocab.json': `${CHECKPOINT}-separate/target_vocab.json`,
    }),
    ...hubAnswers('Helsinki-NLP/opus-mt-tc-big-it-roa', `${CHECKPOINT}-big`),
    ...hubAnswers('someone/nllb', checkpoint('nllb'), {}, 'cc-by-nc-4.0'),
  ]);
  const hub = await serveHub(answers, requests);
  const host = await listen(async (request, response) => {
    if (state.isDown) return request.socket.destroy();
    if (state.trouble) return state.trouble === 'fails' && response.writeHead(502).end('Bad gateway');
    requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url, 'http://localhost');
    const file = pathname.slice(SUB_PATH.length) || 'index.html';
    const bytes = pathname.startsWith(SUB_PATH) && (await readFile(join(state.root, file)).catch(() => undefined));
    response.writeHead(bytes ? 200 : 404, { 'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream' });
    if (state.pretendsGpu && /worker-.*js$/.test(file)) response.write(PRETEND_GPU);
    response.end(bytes || undefined);
  });
  const scripted = [
    await saveScripted(join(folder, 'scripted-fr-en'), ['fr', 'en']),
    await saveScripted(join(folder, 'scripted-en-ja'), ['en', 'ja']),
    await saveScripted(join(folder, 'shapes'), ['en']),
  ];
  const marian = join(folder, 'marian');
  await importModel(CHECKPOINT, { out: marian, storage: 'f16', options: { language: 'pt-sv' } });
  const plugins = [join(import.meta.dirname, 'scripted-plugin.js'), ...otherPlugins];
  await buildSite({ out, plugins, models: [...scripted, marian, ...models], hubUrl: hub.origin });
  writeFileSync(join(out, 'blank.html'), '<title>Not the app</title>');
  const browser = await launchBrowser('--disable-gpu', ...browserFlags);
  let withWebGpu: typeof browser | undefined;
  const url = host.origin + SUB_PATH;

  return {
    folder,
    out,
    marian,
    url,
    requests,
    state,
    answers,
    /** A page with nothing stored. `errors` gathers what it throws, and any breach of its content policy. */
    async visit(view = '', { webGpu = false, path = '', ...options } = {}) {
      if (webGpu) withWebGpu ??= await launchBrowser('--enable-unsafe-webgpu', '--disable-gpu-compositing');
      const own = webGpu ? withWebGpu : browser;
      const context = await own.newContext({ serviceWorkers: 'block', reducedMotion: 'reduce', ...options });
      state.pretendsGpu = webGpu;
      context.setDefaultTimeout(PATIENCE_MS);
      const page = await context.newPage();
      const errors: string[] = [];
      page.on('pageerror', (error) => errors.push(error.message));
      page.on(
        'console',
        (message) => message.text().includes('Content Security Policy') && errors.push(message.text()),
      );
      await page.goto(`${url}${path}#${view}`);
      return Object.assign(page, { errors });
    },
    async close() {
      await Promise.all([browser.close(), withWebGpu?.close()]);
      for (const { server } of [hub, host]) server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** All of axe's rules in light on a desktop, and again in dark on a phone. */
export async function axeViolations(page: Page): Promise<string[]> {
  await page.evaluate(`window.axe || (() => {${AXE}\n})(); 0`);
  const found = [];
  for (const [colorScheme, width] of [
    ['dark', 375],
    ['light', 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    const violations = await page.evaluate<any[]>('axe.run({ preload: false }).then((report) => report.violations)');
    found.push(
      ...violations.map(({ id, nodes }) => `${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    );
    if (await page.evaluate('document.documentElement.scrollWidth > innerWidth')) found.push(`overflows at ${width}`);
  }
  return found;
}

export const engineOf = async (page: Page) => {
  for (const worker of page.workers()) if ((await worker.evaluate('name')) === 'engine') return worker;
};

export const fileOf = (name: string, content: string | Buffer) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(content),
});

export const openFiles = (page: Page, files) => page.locator('.steps input[type=file]').setInputFiles(files);

export const chooseModel = (page, name) => page.getByRole('combobox', { name: 'Model' }).selectOption(`site:${name}`);

/** Chooses the pair and a model, and opens a text or a file in the editor. */
export async function startTranslating(page: Page, [from, into]: string[], model: string, content) {
  // Explore has the same two lists, and stays on the page for a moment after a link has been followed.
  await page.getByLabel('Paste it here').waitFor();
  await page.getByRole('combobox', { name: 'From' }).selectOption(from);
  await page.getByRole('combobox', { name: 'Into' }).selectOption(into);
  await page.getByRole('radio', { name: new RegExp(`^${model}(?!-)`) }).check();
  if (typeof content === 'string') {
    await page.getByLabel('Paste it here').fill(content);
    await page.getByRole('button', { name: 'Start translating' }).click();
  } else await openFiles(page, content);
}
