export type { DecodedLine } from '../lines/decode.ts';
export { japaneseDictionaryFolder } from './dictionary.ts';
export { type ReadOptions, readLineGroups, readLines, STANDARD_INPUT } from './lines.ts';
