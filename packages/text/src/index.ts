export {
  canonicalEncoding,
  type DecodedLine,
  decodeLineGroups,
  MAX_LINE_BYTES,
  UnreadableInputError,
} from './lines/decode.ts';
export { type LineSource, parallelLines } from './lines/parallel.ts';
