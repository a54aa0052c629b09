// The library in a page, bundled as an application would, in headless Chromium.
import { join } from 'node:path';
import japaneseDictionary from 'foreword/vite';
import { chromium } from 'playwright-core';
import { build, type InlineConfig, preview } from 'vite';
import { findBrowser, installBrowser } from '../../../scripts/lib/browser.ts';
import type { Timings, Work } from './client.ts';

declare function timeModel(model: string, work: Work): Promise<Timings & { adapter: string }>;

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export async function openBrowser(outDir: string) {
  const config: InlineConfig = {
    configFile: false,
    logLevel: 'error',
    root: join(import.meta.dirname, 'page'),
    plugins: [japaneseDictionary()],
    build: { outDir, emptyOutDir: false },
    preview: { host: '127.0.0.1', port: 0, headers: ISOLATION },
  };
  await installBrowser();
  await build(config);
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ['--enable-unsafe-webgpu'] });
  const server = await preview(config);
  return {
    /** In a fresh page with an empty cache. */
    async time(model: string, work: Work) {
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls!.local[0]!);
      return page.evaluate((call) => timeModel(...call), [model, work] as const).finally(() => page.close());
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
