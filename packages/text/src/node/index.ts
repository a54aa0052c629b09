export { type ReadOptions, readLineGroups, readLines, STANDARD_INPUT } from './lines.ts';
