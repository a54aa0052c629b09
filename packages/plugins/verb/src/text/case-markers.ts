// The words that mark case, for the regression's features and for accuracy by last case marker.

import type { Token } from '@foreword/text';

/** German marks case on its articles and pronouns, and these are spelt alike in several cases, so each counts as itself. */
const CASE_MARKERS = new Map(
  Object.entries({
    ja: 'が を に で と へ から より まで',
    de: 'der die das den dem des ein eine einen einem einer eines sich mich mir dich dir ihn ihm uns euch ihnen',
  }).map(([language, markers]) => [language, new Set(markers.split(' '))]),
);

export function hasCaseMarkers(language: string): boolean {
  return CASE_MARKERS.has(language);
}

/** In order. Japanese words come with their part of speech, which tells a case particle from its homographs. */
export function caseMarkersIn(words: readonly (Token & { pos?: string })[], language: string): string[] {
  const markers = CASE_MARKERS.get(language);
  return words.flatMap(({ key, pos = '助詞' }) =>
    pos === '助詞' && markers?.has(key.toLowerCase()) ? [key.toLowerCase()] : [],
  );
}
