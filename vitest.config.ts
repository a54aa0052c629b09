import { defaultExclude, defineConfig } from 'vitest/config';

const TEST_FOLDERS = '{apps/*,bench,examples/*,packages/*,packages/plugins/*,scripts,studies}/test';
/** A file named `*.<mode>.test.ts` needs other programs, and runs only under `npm run test:<mode>`. */
const MODES = ['oracles', 'full'];

export default defineConfig(({ mode }) => ({
  // Tests import other workspace packages from their sources, so they need no build. The oracle tests also load
  // installed copies of those packages, which have no sources.
  ssr: { resolve: { conditions: mode === 'oracles' ? ['node'] : ['foreword-source', 'node'] } },
  test: {
    include: [`${TEST_FOLDERS}/**/*${MODES.includes(mode) ? `.${mode}` : ''}.test.ts`],
    exclude: [...defaultExclude, ...MODES.filter((other) => other !== mode).map((other) => `**/*.${other}.test.ts`)],
    // A misspelt folder can look like a hub id, and only the full-size tests may ask the real hub.
    env: mode === 'full' ? {} : { HF_HUB_OFFLINE: '1' },
    // Dawn is a native add-on that does not survive worker threads.
    pool: 'forks',
    // Compiling shaders takes one core for much of each file's time.
    maxWorkers: '100%',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
}));
