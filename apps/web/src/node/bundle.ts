// Bundles the page and its workers with Vite.

import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ForewordError, messageOf } from '@foreword/core';
import type { InlineConfig, Plugin } from 'vite';

export const packageFolder = dirname(createRequire(import.meta.url).resolve('@foreword/web/package.json'));

const PLUGINS_MODULE = 'virtual:foreword-plugins';

/** The module from which the engine gets the site's own plugins. */
function pluginsModule(paths: readonly string[]): Plugin {
  const imports = paths.map((path, i) => `import plugin${i} from ${JSON.stringify(path)};\n`).join('');
  return {
    name: 'foreword-plugins',
    resolveId: (id) => (id === PLUGINS_MODULE ? `\0${id}` : undefined),
    load: (id) =>
      id === `\0${PLUGINS_MODULE}` ? `${imports}export default [${paths.map((_, i) => `plugin${i}`)}];` : undefined,
  };
}

export async function bundleApp(outDir: string, plugins: readonly string[], hubUrl?: string): Promise<void> {
  const { build, defaultClientConditions } = await import('vite');
  const common = {
    configFile: false,
    envDir: false,
    logLevel: 'error',
    root: join(packageFolder, 'src'),
    base: './',
    build: { outDir, emptyOutDir: false, reportCompressedSize: false, assetsInlineLimit: 0, target: 'es2023' },
  } satisfies InlineConfig;

  await build({
    ...common,
    define: { HUB_MIRROR: hubUrl ? JSON.stringify(hubUrl.replace(/\/+$/, '')) : 'undefined' },
    oxc: { jsx: { runtime: 'automatic', importSource: 'preact', development: false } },
    // A plugin must share the app's runtime, even if it was installed with a copy of its own.
    resolve: {
      dedupe: ['@foreword/core', '@foreword/text'],
      // Without `worker`, the Markdown parser decodes entities through the DOM, which a worker lacks.
      conditions: ['worker', ...defaultClientConditions],
    },
    worker: { format: 'es', plugins: () => [pluginsModule(plugins)] },
  }).catch((cause) => {
    throw new ForewordError(`The site could not be built: ${messageOf(cause)}`, { cause });
  });

  // The page names its scripts by their hashes, and they name theirs, so it stands for the whole version.
  const version = createHash('sha256')
    .update(await readFile(join(outDir, 'index.html')))
    .digest('hex');
  const files = (await readdir(join(outDir, 'assets'))).map((file) => `assets/${file}`);
  await build({
    ...common,
    define: { APP_FILES: JSON.stringify(files), APP_VERSION: JSON.stringify(version) },
    build: {
      ...common.build,
      lib: { entry: 'service-worker.ts', formats: ['iife'], name: 'offline', fileName: () => 'service-worker.js' },
    },
  });
}
