// For a document in which each translation takes its source's place: the stretches to replace, and how.

import { type Code, splitAtTags, tagOf, withMarkers } from '@foreword/text';
import { type Contents, countWhile, type Segment, segmentOf, type Translations } from './format.ts';

export interface Range {
  start: number;
  end: number;
}

/** The document's own text, with the passages inside it translated, such as a picture's description in its tag. */
export type Copy = (range: Range) => string;

export interface Passage extends Range {
  segment: Segment;
  write(target: string, copy: Copy): string;
}

export const hasLetters = (text: string) => /\p{L}/u.test(text);

/** `undefined` where the source is to stay, so that it keeps its own spelling. */
export function newText({ source }: Segment, translation: Translations[number]): string | undefined {
  return translation && translation.target.trim() !== '' && translation.target !== source
    ? translation.target
    : undefined;
}

/** A passage may lie inside one of another's tags. */
export function inPlace(text: string, unordered: readonly Passage[]): Contents<string> {
  const passages = unordered.toSorted((a, b) => a.start - b.start || b.end - a.end);
  return {
    segments: passages.map(({ segment }) => segment),
    write(translations) {
      const changed = passages.flatMap((passage, i) => {
        const target = newText(passage.segment, translations[i]);
        return target === undefined ? [] : { passage, target };
      });
      const copy: Copy = ({ start, end }) => {
        let [written, from] = ['', start];
        for (let i = countWhile(changed, ({ passage }) => passage.start < start); i < changed.length; i++) {
          const { passage, target } = changed[i]!;
          if (passage.start >= end) break;
          if (passage.start < from || passage.end > end) continue;
          written += text.slice(from, passage.start) + passage.write(target, copy);
          from = passage.end;
        }
        return written + text.slice(from, end);
      };
      return copy({ start: 0, end: text.length });
    },
  };
}

/** A passage of the part of a text that starts at `offset`, as one of the whole. */
export function shifted(passage: Passage, offset: number): Passage {
  const moved = ({ start, end }: Range) => ({ start: start + offset, end: end + offset });
  return {
    ...passage,
    ...moved(passage),
    write: (target, copy) => passage.write(target, (range) => copy(moved(range))),
  };
}

/** A segment with markers for the codes, and the way back from a translation to those codes. */
export function markedSegment<Own extends Code>(id: string, parts: readonly (string | Own)[]) {
  const { texts, codes } = withMarkers(parts);
  // Without a pair, a translation only loses some formatting. A lone code is content.
  const tags = Array.from(codes, ([marker, code]) => {
    const tag = tagOf(marker, code);
    if (code.role === 'alone') tag.required = true;
    return tag;
  });
  return {
    segment: segmentOf(id, texts[0]!, { tags }),
    partsOf: (target: string) =>
      splitAtTags(target, tags).map((part) => (typeof part === 'string' ? part : codes.get(part.marker)!)),
  };
}

/** Each character that a text wrote only as an escape, such as `&nbsp;`, with that escape. */
export function spellingsOf(pieces: readonly { text: string; raw: string }[]): Map<string, string> {
  const plain = pieces.map(({ text, raw }) => (text === raw ? text : '')).join('');
  return new Map(
    pieces.flatMap(({ text, raw }) =>
      text === raw || /^[ \t\r\n]$/.test(text) || plain.includes(text) ? [] : [[text, raw]],
    ),
  );
}
