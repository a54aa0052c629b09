#!/usr/bin/env node
// Committed rather than built, so that installing can link the command before the first build.
import module from 'node:module';

// From Node 22.8 on. The default folder is one that other users can write to.
module.enableCompileCache?.(`${import.meta.dirname}/../node_modules/.cache`);
// `require` reads the 250 modules that every command needs a third sooner than `import`. Node 22.0 to 22.11 lack it.
if (process.features.require_module) module.createRequire(import.meta.url)('../dist/run.js');
const { run } = await import('../dist/run.js');

await run(process.argv.slice(2));
