// Part of the command's build. The libraries behind src/vendor/ install 32 MB to run 2, and most users never load
// them. So the code that runs is put into dist/vendor/, with its licences, and they are not dependencies.
import { readdirSync } from 'node:fs';
import { build } from 'vite';

await build({
  configFile: false,
  logLevel: 'error',
  ssr: { noExternal: true },
  build: {
    ssr: true,
    outDir: 'dist/vendor',
    target: 'node20',
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: {
      input: readdirSync('src/vendor').map((name) => `src/vendor/${name}`),
      // Each is optional, and is loaded only if it is there or is asked for.
      external: ['msgpackr-extract', 'pg', 'redis', 'bullmq-otel'],
    },
  },
});
