// `foreword/vite`: gives a Vite project the Japanese dictionary, which only word models need.

import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { japaneseDictionaryFolder } from '@foreword/text/node';
import type { Plugin } from 'vite';

const DICTIONARY = 'japanese-dictionary';
/** Vite's ids have forward slashes. */
const BROWSER_PLATFORM = join(import.meta.dirname, '../browser.js').replaceAll('\\', '/');

export default function japaneseDictionary(): Plugin {
  const folder = japaneseDictionaryFolder();
  const files = readdirSync(folder).filter((file) => file.endsWith('.gz'));
  let base = '/';
  return {
    name: 'foreword',
    config: () => ({
      worker: { format: 'es', plugins: () => [{ name: 'foreword-worker', transform: underBase }] },
    }),
    configResolved(config) {
      if (config.command === 'build') base = config.base;
    },
    configureServer({ middlewares }) {
      middlewares.use(`/${DICTIONARY}`, (request, response, next) => {
        const file = files.find((name) => request.url === `/${name}`);
        if (file) pipeline(createReadStream(join(folder, file)), response, () => {});
        else next();
      });
    },
    transform: underBase,
    generateBundle() {
      for (const file of files) {
        this.emitFile({ type: 'asset', fileName: `${DICTIONARY}/${file}`, source: readFileSync(join(folder, file)) });
      }
    },
  };

  /** The tokeniser looks at the root of the origin, and a build may be served below it. */
  function underBase(code: string, id: string) {
    if (base === '/' || id !== BROWSER_PLATFORM) return undefined;
    const path = JSON.stringify(`${base.startsWith('.') ? '../' : base}${DICTIONARY}/`);
    const redirect = `import { fetchJapaneseDictionaryWith } from '@foreword/text/browser';
fetchJapaneseDictionaryWith((file) => fetch(new URL(${path} + file, import.meta.url)));`;
    return { code: `${code}\n${redirect}`, map: null };
  }
}
