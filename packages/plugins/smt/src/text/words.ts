// Words as the translator sees them: with their spacing, their place in the sentence, and perhaps an analysis.

import { loadSegmenter } from '@foreword/tagger';
import { baseLanguage, findVerbatim, matchSpans, type Span } from '@foreword/text';

export interface Analysis {
  tag?: string;
  lemma?: string;
  /** As in CoNLL-U: `Number=Sing|Person=3`. */
  features?: string;
}

export interface Word extends Analysis {
  /** In NFC. */
  text: string;
  /** No space before it, or after it. Of two words that touch, only the mark or clitic says so. */
  joinsLeft?: boolean;
  joinsRight?: boolean;
  /** The first of its sentence that has a letter or a digit, so its capital may mean nothing. */
  initial?: boolean;
}

export interface PlacedWord extends Word {
  span: Span;
}

/** Gives a text's sentences, none of them empty. */
export type Reader = (text: string) => PlacedWord[][];

const ALPHANUMERIC = /[\p{L}\p{N}]/u;
const STARTS_AS_WORD = /^[\p{L}\p{N}]/u;
const ENDS_AS_WORD = /[\p{L}\p{M}\p{N}]$/u;

export const writesSpaces = (language: string, tokenised: boolean): boolean =>
  tokenised || baseLanguage(language) !== 'ja';

function placeWords(spans: Span[], marksJoins: boolean): PlacedWord[] {
  const words = spans.map((span): PlacedWord => ({ text: span.text.normalize('NFC'), span }));
  const initial = words.find(({ text }) => ALPHANUMERIC.test(text));
  if (initial) initial.initial = true;
  for (let at = 1; marksJoins && at < words.length; at++) {
    const [before, word] = [words[at - 1]!, words[at]!];
    if (before.span.end < word.span.start) continue;
    const opens = !ENDS_AS_WORD.test(before.text) && (STARTS_AS_WORD.test(word.text) || !before.joinsLeft);
    if (opens && (before.text.length === 1 || STARTS_AS_WORD.test(word.text))) before.joinsRight = true;
    else word.joinsLeft = true;
  }
  return words;
}

/** At ASCII spaces only, as other aligners do, so that their links count the same words. */
const splitAtSpaces = (text: string) => [matchSpans(text, /[^ \t\n]+/g)];

/** A code such as `Q-7`, whose pieces must not be translated or moved apart. */
const CODE = /(?<![\p{LC}\p{N}-])(?=[\p{Lu}\d-]*\d)[\p{Lu}\d]+(?:-[\p{Lu}\d]+)+(?![\p{LC}\p{N}])/gu;

function withWholeCodes(sentences: Span[][], text: string): Span[][] {
  const inside = new Set<number>();
  for (const { 0: whole, index } of text.matchAll(CODE)) {
    for (let at = 1; at < whole.length; at++) inside.add(index + at);
  }
  if (inside.size === 0) return sentences;
  return sentences.map((spans) => {
    const joined: Span[] = [];
    for (const span of spans) {
      const { start } = (inside.has(span.start) && joined.pop()) || span;
      joined.push({ text: text.slice(start, span.end), start, end: span.end });
    }
    return joined;
  });
}

export async function loadReader(language: string, tokenised: boolean): Promise<Reader> {
  const segment = tokenised ? splitAtSpaces : await loadSegmenter(baseLanguage(language), false);
  const marksJoins = writesSpaces(language, tokenised);
  return (text) =>
    withWholeCodes(segment(text), text).flatMap((spans) => (spans.length > 0 ? [placeWords(spans, marksJoins)] : []));
}

/** What a source word is looked up by. */
export const lowerCase = ({ text }: Word): string => text.toLowerCase().replaceAll('’', "'");

export function featureOf({ features = '' }: Analysis, name: string): string | undefined {
  return features
    .split('|')
    .find((feature) => feature.startsWith(`${name}=`))
    ?.slice(name.length + 1);
}

const EMOJI = /\p{Extended_Pictographic}|\p{RI}/u;

/** A markup tag, whose order matters, or an emoji, which often does a full stop's work. No word moves past one. */
export const isWall = (text: string): boolean => EMOJI.test(text) || /^<.+>$/s.test(text);

/** A URL, an address, a placeholder, a tag or an emoji: never translated, and never dropped. */
export function isCarried(text: string): boolean {
  if (EMOJI.test(text)) return true;
  return /[^\p{L}]/u.test(text) && findVerbatim(text).some(({ kind }) => kind !== 'number');
}
