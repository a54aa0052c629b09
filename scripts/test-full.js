// `npm run test:full`: the `*.full.test.ts` files, which download full-size checkpoints and take minutes each.
import { prepareOracleTests, runVitest } from './lib/vitest.js';

await prepareOracleTests();
runVitest('--mode=full');
