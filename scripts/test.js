// `npm test -- [filters]`: does any set-up that is missing, then runs the tests that need no other program.
import { prepareTests, runVitest } from './lib/vitest.js';

await prepareTests();
runVitest();
