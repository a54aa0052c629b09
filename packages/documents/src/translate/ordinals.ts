// The tags that raise an ordinal's ending, as in `1<1>st</1>`. They belong to no word: "premier" has no place for them.

import { ICU_SELECTOR } from '@foreword/text';
import type { Segment } from '../format.ts';

const ENDING = '(?:st|nd|rd|th|ers?|[eè]?res?|(?:i?ème|e|nde|de|ste)s?|[oaºª])';
const RAISED = new RegExp(`(?<!\\d)(\\d+)<(\\d+)>(${ENDING})</\\2>(?!\\p{L})`, 'gu');

/** The segment without them, and a way to put them around the ending that a translation gives the same number. */
export function withoutOrdinalTags(segment: Segment): { segment: Segment; restore(target: string): string } {
  const isFixed = ICU_SELECTOR.test(segment.source) || segment.tags.some(({ follows }) => follows);
  const optional = new Set(segment.tags.flatMap(({ marker, required }) => (required || isFixed ? [] : marker)));
  const numbers = new Map<string, string>();
  const source = segment.source.replace(RAISED, (found, number: string, id: string, ending: string) => {
    if (!optional.has(`<${id}>`) || !optional.has(`</${id}>`)) return found;
    numbers.set(id, number);
    return number + ending;
  });
  return {
    segment: { ...segment, source, tags: segment.tags.filter(({ marker }) => !numbers.has(marker.replace(/\D/g, ''))) },
    restore: (target) =>
      [...numbers].reduce(
        (own, [id, number]) =>
          own.replace(new RegExp(`(?<=\\b${number})${ENDING}(?!\\p{L})`, 'u'), `<${id}>$&</${id}>`),
        target,
      ),
  };
}
