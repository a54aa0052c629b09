// Bundles the test page as an application would, serves it on localhost, and opens it in headless Chromium.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { japaneseDictionaryFolder } from '@foreword/text/node';
import { chromium } from 'playwright-core';
import { build, defaultClientConditions, type InlineConfig, preview } from 'vite';
import { findBrowser } from '../../../../scripts/lib/browser.ts';

/** How the server offers the dictionary's .gz files. */
export type DictionaryServing = 'as they are' | 'with Content-Encoding: gzip' | 'not at all';

const DICTIONARY_FILE = /^\/japanese-dictionary\/(\w+\.dat\.gz)$/;

/** Builds the page into `outDir`, and serves that folder with whatever else is put there. */
export async function openSite(outDir: string) {
  const config: InlineConfig = {
    configFile: false,
    logLevel: 'warn',
    root: import.meta.dirname,
    resolve: { conditions: ['foreword-source', ...defaultClientConditions] },
    build: { outDir, emptyOutDir: false },
    preview: { host: '127.0.0.1', port: 0 },
  };
  await build(config);

  let serving: DictionaryServing = 'not at all';
  const server = await preview({
    ...config,
    plugins: [
      {
        name: 'japanese-dictionary',
        configurePreviewServer({ middlewares }) {
          middlewares.use(async (request, response, next) => {
            const file = DICTIONARY_FILE.exec(request.url ?? '')?.[1];
            if (!file || serving === 'not at all') return next();
            response.setHeader('Content-Type', 'application/octet-stream');
            if (serving === 'with Content-Encoding: gzip') response.setHeader('Content-Encoding', 'gzip');
            response.end(await readFile(join(japaneseDictionaryFolder(), file)));
          });
        },
      },
    ],
  });
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ['--enable-unsafe-webgpu'] });

  return {
    /** Calls `answers` some `times` in a fresh page with an empty cache, and gives the last call's. */
    async answers(source: string, texts: string[], dictionary: DictionaryServing, options = {}, times = 1) {
      serving = dictionary;
      const page = await browser.newPage();
      try {
        await page.goto(server.resolvedUrls!.local[0]!);
        const ask = () => page.evaluate((call) => (window as any).answers(...call), [source, texts, options]);
        for (let time = 1; time < times; time++) await ask();
        return await ask();
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
