export type { DecodedLine } from '../lines/decode.ts';
export { japaneseDictionaryFolder } from './dictionary.ts';
export { fileLines, isPipe, type ReadOptions, readLineGroups, readLines, refusePipe, STANDARD_INPUT } from './lines.ts';
