import { defaultExclude, defineConfig } from 'vitest/config';

const TEST_FOLDERS = '{apps/*,bench,examples/*,packages/*,packages/plugins/*,scripts}/test';

export default defineConfig(({ mode }) => ({
  // Tests import other workspace packages from their sources, so they need no build.
  ssr: { resolve: { conditions: ['foreword-source', 'node'] } },
  test: {
    // Those named `.oracles` need other programs, and run under `npm run test:oracles`.
    include: [`${TEST_FOLDERS}/**/*${mode === 'oracles' ? '.oracles' : ''}.test.ts`],
    exclude: [...defaultExclude, ...(mode === 'oracles' ? [] : ['**/*.oracles.test.ts'])],
    // Dawn is a native add-on that does not survive worker threads.
    pool: 'forks',
    // Compiling shaders takes one core for much of each file's time.
    maxWorkers: '100%',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
}));
