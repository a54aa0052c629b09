// The conformance suite for plugins. It needs no test runner, and runs in Node and in browsers.

export { type ConformanceCheck, conformanceChecks } from './checks.ts';
export { differencesBetween } from './compare.ts';
export { faultsOf } from './result-shape.ts';
export type { Subject } from './trial.ts';
