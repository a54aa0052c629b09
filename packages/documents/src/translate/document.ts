// Translates a whole document with one translator.

import { languageFit, UnreadableInputError } from '@foreword/text';
import type { Document } from '../document.ts';
import { type SegmentOptions, type SegmentReport, type Translator, translateSegments } from './segments.ts';

export type TranslatedDocument<Content> = Omit<SegmentReport, 'translations'> & { content: Content };

/** A bilingual file's languages are part of the job, so translations in another must not go into it. */
export function refuseOtherLanguages(document: Document<unknown>, { from, to }: { from?: string; to?: string }): void {
  const { name, isBilingual, sourceLanguage, targetLanguage } = document;
  for (const [side, own, wanted] of [
    ['from', sourceLanguage, from],
    ['into', targetLanguage, to],
  ]) {
    if (isBilingual && own && wanted && languageFit(wanted, own) === 0) {
      throw new UnreadableInputError(`${name} is to be translated ${side} ${own}, not ${side} ${wanted}.`);
    }
  }
}

export async function translateOpened<Content>(
  translator: Translator,
  document: Document<Content>,
  options?: SegmentOptions,
): Promise<TranslatedDocument<Content>> {
  const { translations, ...report } = await translateSegments(translator, document.segments, options);
  return { ...report, content: await document.write(translations) };
}

/** Some of the documents' prose, to tell its language by. */
export function sampleOf({ segments }: Document<unknown>): string {
  const longest = segments
    .slice(0, 500)
    .toSorted((a, b) => b.source.length - a.source.length)
    .slice(0, 30);
  return longest.map(({ source }) => source.slice(0, 200).replace(/<[^<>]*>|\{[^{}]*\}|\S*[%/@]\S*/g, ' ')).join(' ');
}
