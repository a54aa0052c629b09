export { characters, type Token } from './characters.ts';
export { pairBrackets, splitJapaneseSentences } from './japanese/sentences.ts';
export { type JapaneseTokenizer, type JapaneseWord, loadJapaneseTokenizer } from './japanese/words.ts';
export {
  canonicalEncoding,
  type DecodedLine,
  decodeLineGroups,
  MAX_LINE_BYTES,
  UnreadableInputError,
} from './lines/decode.ts';
export { type LineSource, parallelLines } from './lines/parallel.ts';
export { Vocabulary, type VocabularyLimits } from './vocabulary.ts';
