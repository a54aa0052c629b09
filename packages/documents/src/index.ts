// Documents, memories and glossaries, in Node and in browsers.

export {
  DOCUMENT_EXTENSIONS,
  type Document,
  type FormatName,
  formatOf,
  MAX_DOCUMENT_BYTES,
  type OpenOptions,
  openDocument,
} from './document.ts';
export type { Segment, Translations } from './format.ts';
export { type GlossaryEntry, readGlossary } from './glossary.ts';
export { type MemoryUnit, readMemory } from './memory.ts';
export { refuseOtherLanguages, sampleOf, type TranslatedDocument, translateOpened } from './translate/document.ts';
export { type Prompt, promptOf, type Warning } from './translate/prompt.ts';
export {
  type Answer,
  type SegmentOptions,
  type SegmentReport,
  type Translator,
  translateSegments,
} from './translate/segments.ts';
export { writeGlossary } from './write-glossary.ts';
