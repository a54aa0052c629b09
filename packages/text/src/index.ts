export type { Annotation } from './annotated/layouts.ts';
export {
  type AnnotatedOptions,
  type AnnotatedSentence,
  type Contraction,
  MAX_SENTENCE_WORDS,
  readAnnotated,
} from './annotated/read.ts';
export { type ConlluWord, formatConllu } from './annotated/write.ts';
export { readBunsetsu } from './bunsetsu/read.ts';
export type { AnalysedBunsetsu, Bunsetsu, Morpheme } from './bunsetsu/tree.ts';
export { formatBunsetsuConllu } from './bunsetsu/write-conllu.ts';
export { formatCabocha, formatKnp } from './bunsetsu/write-lattice.ts';
export { characters, type Token } from './characters.ts';
export { Counter } from './counter.ts';
export { type Cue, cueMaker, formatCue, type SpokenSentence } from './cues.ts';
export { pairBrackets, splitJapaneseSentences } from './japanese/sentences.ts';
export { type JapaneseTokenizer, type JapaneseWord, loadJapaneseTokenizer } from './japanese/words.ts';
export {
  baseLanguage,
  closestLanguage,
  languageFit,
  languagesNamed,
  languageTag,
  withoutUsualScript,
  writesSpaces,
} from './language.ts';
export { languagePair } from './languages/option.ts';
export { opusIds } from './languages/opus.ts';
export type { LanguagePair } from './languages/pairs.ts';
export {
  closestPair,
  describeLanguages,
  firstPair,
  type LanguagePairs,
  type Multilingual,
  pairsOf,
  servingPair,
} from './languages/pairs.ts';
export { pairChooser } from './languages/varieties.ts';
export {
  canonicalEncoding,
  type DecodedLine,
  decodeLineGroups,
  decodeText,
  MAX_LINE_BYTES,
  OtherLanguagesError,
  UnreadableInputError,
} from './lines/decode.ts';
export { declaredEncoding, markedEncoding } from './lines/encoding.ts';
export { readHypotheses } from './lines/hypotheses.ts';
export { refuseSwapped } from './lines/order.ts';
export { filesWithPairs, sentencePairs } from './lines/pairs.ts';
export { type LineSource, parallelLines } from './lines/parallel.ts';
export { blobSource, groupsOf, jsonLine, lineSource, piecesOf } from './lines/streams.ts';
export { evenlySpaced, readTestSet, type TestLine } from './lines/test-set.ts';
export { isTmx, readTmx, readTmxUnits, type SentencePair, type TaggedUnit } from './lines/tmx.ts';
export { type TmxUnit, writeTmx } from './lines/write-tmx.ts';
export * from './markup.ts';
export { memoised } from './memoised.ts';
export { bleu, bleuFor, characterBleu, chineseBleu, tokenise13a } from './metrics/bleu.ts';
export { chrf } from './metrics/chrf.ts';
export { corpusScore, type Metric, percentage, type Score, type Statistics, sumStatistics } from './metrics/metric.ts';
export { mwer } from './metrics/mwer.ts';
export { nistFor } from './metrics/nist.ts';
export {
  approximateRandomisation,
  type BootstrapComparison,
  type Comparison,
  type PairedSamples,
  pairedBootstrap,
} from './metrics/significance.ts';
export { scoreSystems, translationMetrics } from './metrics/translations.ts';
export { splitSentences } from './sentences.ts';
export { matchSpans, type Span, spanOf } from './span.ts';
export { detached } from './subwords/bpe.ts';
export { type LearnOptions, learnSubwords } from './subwords/learn.ts';
export { readSentencePiece, type SentencePieceOptions } from './subwords/sentencepiece.ts';
export { type EncodeOptions, type Subword, Subwords } from './subwords/subwords.ts';
export { type BertCasing, bertWords, WordPiece } from './subwords/wordpiece.ts';
export { treebankWords } from './treebank-words.ts';
export { findVerbatim, type Verbatim, type VerbatimKind } from './verbatim.ts';
export { Vocabulary, type VocabularyLimits } from './vocabulary.ts';
export {
  type Code,
  ICU_SELECTOR,
  type InlineTag,
  splitAtTags,
  tagFault,
  tagKind,
  tagOf,
  UnwritableSegmentError,
  withMarkers,
  withoutTags,
} from './xliff/tags.ts';
export type { Translation } from './xliff/targets.ts';
export type { Suggestion } from './xliff/units.ts';
export { createXliff, openXliff, readXliff, writeXliff, type Xliff, type XliffSegment } from './xliff/xliff.ts';
