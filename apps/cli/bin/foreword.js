#!/usr/bin/env node
// Committed rather than built, so that installing can link the command before the first build.
import { createRequire } from 'node:module';

// `require` reads the 250 modules that every command needs a third sooner than `import`. Node 22.0 to 22.11 lack it.
if (process.features.require_module) createRequire(import.meta.url)('../dist/run.js');
const { run } = await import('../dist/run.js');

await run(process.argv.slice(2));
