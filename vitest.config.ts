import { defaultExclude, defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  // Tests import other workspace packages from their sources, so they need no build.
  ssr: { resolve: { conditions: ['foreword-source', 'node'] } },
  test: {
    include: ['{apps/*,bench,packages/*,packages/plugins/*,scripts}/test/**/*.test.ts'],
    // These need other programs, and run under `npm run test:oracles`.
    exclude: [...defaultExclude, ...(mode === 'oracles' ? [] : ['**/*.oracles.test.ts'])],
    // Dawn is a native add-on that does not survive worker threads.
    pool: 'forks',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
}));
