#!/usr/bin/env node
// Committed rather than built, so that installing can link the command before the first build.
import { run } from '../dist/run.js';

await run(process.argv.slice(2));
