// The entry for a program that only checks translations, such as an editor.

export type { Languages } from '../languages/index.ts';
export { type Fault, type FaultKind, findFaults } from './faults.ts';
export { termFaults } from './terms.ts';
