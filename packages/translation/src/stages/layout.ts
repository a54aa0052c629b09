// Cuts plain text into the sentences or clauses that the model translates, and the gaps that are copied around them.

import { splitSentences, writesSpaces } from '@foreword/text';
import type { Stage } from '../draft.ts';
import { folded, type Languages, lexiconOf } from '../languages/index.ts';
import { anyWord } from '../languages/lexicon.ts';
import type { Range } from '../rewrite.ts';
import { WALL } from '../slots.ts';
import { FINAL_STOPS } from './mend.ts';
import { Sequence, type TypedEnd } from './sequence.ts';

/** Emoji and other pictures play no part in the grammar, so at a sentence's edge the model need not see them. */
const DECORATION = /(?![°℃℉№])[\p{So}\p{Cc}\p{Cf}\u{100000}-\u{107fff}]|\p{Emoji_Modifier}|\ufe0f/gu;
/** In chat, an emoji often does a full stop's work. */
const EMOJI_STOP = /(?:\p{Emoji_Presentation}|\ufe0f)(?=\s+\p{Lu})/gu;
/** What opens an item of a list, a heading or a quotation, in Markdown or in plain text. A speaker's dash needs no space. */
const BULLETS = /^(?:(?:[-*+•‣>]|#{1,6}|\d{1,3}\)|\[[ xX]\])\s+|-(?=\p{Lu}(?:\p{Ll}|['’]\p{Ll})|I \p{Ll}))+/u;
const CLAUSE_ENDS = [
  /[.!?…]["'”’»)]*\s+|[。！？]|(?<=\p{L}{3})[.!?](?=\p{Lu}\p{Ll})/gu,
  /[;:]\s+|\s+[-–—|]\s+|\s*—\s*|[；：]/g,
  /,\s+|[、，]/g,
];
/** A piece has at least this many characters. */
const SHORTEST_PIECE = 8;

/** What makes text worth translating: two letters together, or one that is not part of a code such as `Q-7`. */
export const hasWords = (text: string): boolean =>
  /\p{L}[\p{L}\p{M}]|\p{Lo}/u.test(text) || (/\p{L}/u.test(text) && !/\p{N}/u.test(text));

export function sentencesOf(line: string, language: string, split: boolean): Range[] {
  const bare = line.replace(DECORATION, (picture) => ' '.repeat(picture.length));
  const endsOf = (pattern: RegExp) => Array.from(line.matchAll(pattern), (match) => match.index + match[0].length);
  const stops = split ? splitSentences(bare, language, { anyCase: true }).map(({ end }) => end) : [];
  const cuts = [...stops, ...endsOf(WALL), ...(split ? [...endsOf(/\n/g), ...endsOf(EMOJI_STOP)] : [])];
  const ends = [...cuts.sort((a, b) => a - b), line.length];
  return ends
    .map((end, i) => {
      const stretch = bare.slice(ends[i - 1] ?? 0, end);
      const start = end - stretch.trimStart().replace(BULLETS, '').length;
      return { start, end: end - stretch.length + stretch.trimEnd().length };
    })
    .filter(({ start, end }) => hasWords(bare.slice(start, end)));
}

/** Two halves, cut at the strongest break near the middle. If there is none, the sentence without its final stop. */
export function piecesOf(sentence: string, language: string): Range[] {
  const { conjunctions } = lexiconOf(language).negation ?? {};
  const beforeConjunction = conjunctions ? [new RegExp(`\\s(?=${anyWord(conjunctions).source})`, 'gu')] : [];
  const plain = folded(sentence);
  const offCentre = ({ index }: { index: number }) => Math.abs(index - sentence.length / 2);
  for (const pattern of [...CLAUSE_ENDS, ...beforeConjunction]) {
    const cuts = [...(CLAUSE_ENDS.includes(pattern) ? sentence : plain).matchAll(pattern)].filter(
      (cut) => cut.index >= SHORTEST_PIECE && cut.index + cut[0].length <= sentence.length - SHORTEST_PIECE,
    );
    const [cut] = cuts.sort((a, b) => offCentre(a) - offCentre(b));
    if (!cut) continue;
    // A stop stays with its piece, and other marks are copied.
    const end = cut.index + (pattern === CLAUSE_ENDS[0] ? cut[0].trimEnd().length : 0);
    return [
      { start: 0, end },
      { start: cut.index + cut[0].length, end: sentence.length },
    ];
  }
  const end = FINAL_STOPS.exec(sentence)!.index;
  return end > 0 && end < sentence.length ? [{ start: 0, end }] : [];
}

const SPACED_MARKS: Record<string, string> = {
  '、': ', ',
  '，': ', ',
  '；': '; ',
  '：': ': ',
  '。': '.',
  '！': '!',
  '？': '?',
};
const UNSPACED_MARKS: Record<string, string> = { ' ': '', ', ': '、', '.': '。' };

/** A gap as the target's script writes it. */
function gapFor(gap: string, isBetween: boolean, [source, target]: Languages): string {
  if (writesSpaces(source) === writesSpaces(target)) return isBetween && gap === '' && writesSpaces(target) ? ' ' : gap;
  if (writesSpaces(source)) return UNSPACED_MARKS[gap] ?? gap;
  return SPACED_MARKS[gap] ?? (isBetween && /^\u3000?$/.test(gap) ? ' ' : gap);
}

export function sequenceOf(
  text: string,
  ranges: readonly Range[],
  languages: Languages,
  stageFor: (text: string) => Stage,
): Stage {
  const members = ranges.map(({ start, end }) => ({ stage: stageFor(text.slice(start, end)), offset: start }));
  const gaps = [...ranges, { start: text.length }].map(({ start }, i) => {
    const offset = ranges[i - 1]?.end ?? 0;
    const source = text.slice(offset, start);
    return { source, offset, text: gapFor(source, i > 0 && i < ranges.length, languages) };
  });
  return new Sequence(members, gaps, (typed, next) => typedSentenceEnd(typed, next, languages[1]));
}

export function typedSentenceEnd(typed: string, next: Parameters<TypedEnd>[1], language: string): number | undefined {
  const { suggested, gap, isLast } = next;
  const landmark = gap.trim();
  if (typed.startsWith(suggested) && typed.length > suggested.length && !(isLast && landmark === '')) {
    const rest = typed.slice(suggested.length, suggested.length + gap.length);
    if (gap.startsWith(rest)) return suggested.length;
  }
  const wall = typed.search(WALL);
  if (wall >= 0 && gap.search(WALL) >= 0) return typed.slice(0, wall).trimEnd().length;
  // A translator may cut a sentence in two, so an end that comes much too early is not this sentence's.
  const earliest = Math.ceil(suggested.length / 2);
  for (let at = earliest; landmark !== '' && at < typed.length; at++) {
    const begun = typed.slice(at, at + landmark.length);
    if (landmark.startsWith(begun) && /[^\p{L}\p{N}]/u.test(begun)) return typed.slice(0, at).trimEnd().length;
  }
  if (isLast) return undefined;
  // The added capital shows whether a final stop and space end a sentence or an abbreviation.
  const probe = /\s$/.test(typed) ? `${typed}A` : typed;
  return splitSentences(probe, language, { anyCase: true })
    .slice(0, -1)
    .find(({ end }) => end >= earliest)?.end;
}
