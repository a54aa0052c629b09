// Splits a sentence into words as the Universal Dependencies treebanks do, for languages that write spaces.
// A contraction that cannot be cut out of the text (`du`, `im`, `del`) stays one word.

import { characters } from './characters.ts';
import { baseLanguage } from './language.ts';
import { isAbbreviated, LONGEST_ABBREVIATION } from './sentences.ts';
import { type Span, spanOf } from './span.ts';
import { findVerbatim } from './verbatim.ts';

const LETTERS = String.raw`[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*`;
const JOINER = String.raw`(?:['’\-‐‑_]|(?<=\p{Nd})[.,:/](?=\p{Nd}))`;
const INITIALS = String.raw`(?:\p{L}\p{M}*\.){2,}(?!\p{L})`;
const REPEATED_MARKS = "[.!?]{2,}|-{2,}|``|''";
const WORD = new RegExp(`${INITIALS}|${LETTERS}(?:${JOINER}${LETTERS})*|${REPEATED_MARKS}`, 'uy');

/** Each match is a word of its own, and so is each stretch between two. */
const CUT_OUT = new Map([
  [
    'en',
    /n['’]t(?=$|['’])|['’](?:s|m|d|re|ve|ll)(?=$|['’])|^can(?=not$)|(?<!^(?:e|non|mid|pre|anti|re|post|co|pro|multi|ex|sub|semi))[-‐‑]/giu,
  ],
  [
    'fr',
    /(?<=^|['’])(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)['’](?!est-à)|(?<!^rendez)(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en)(?=$|-(?:moi|toi|lui|leur|nous|en|y)$)/giu,
  ],
  ['de', /[-‐‑]|['’]s$/giu],
  ['it', /^\p{L}+['’]/gu],
]);

function cutWord(word: Span, cutOut: RegExp | undefined): Span[] {
  if (!cutOut || word.text.search(cutOut) < 0 || !/^[\p{L}\p{N}]/u.test(word.text)) return [word];
  const cuts = [...word.text.matchAll(cutOut)].flatMap(({ 0: piece, index }) => [index, index + piece.length]);
  const bounds = [...new Set([0, ...cuts, word.text.length])];
  return bounds.slice(1).map((end, index) => {
    const start = bounds[index]!;
    return { text: word.text.slice(start, end), start: word.start + start, end: word.start + end };
  });
}

/** The full stop that ends the sentence is a word, even after an abbreviation. */
function ownsFullStop(sentence: string, end: number, language: string): boolean {
  if (sentence[end] !== '.') return false;
  const after = sentence.slice(end, end + LONGEST_ABBREVIATION);
  if (!/^\.(?!\.).*[\p{L}\p{N},]/u.test(after)) return false;
  const before = sentence.slice(Math.max(0, end - LONGEST_ABBREVIATION), end).normalize('NFC');
  return /\betc$/.test(before) || isAbbreviated(before, language, /^\.\s*\d/.test(after));
}

/**
 * Every visible character is in one word. URLs, e-mail addresses, placeholders and tags stay whole.
 * `language` is a tag such as `fr` or `de-CH`. One without rules is cut at spaces and punctuation.
 */
export function treebankWords(sentence: string, language: string): Span[] {
  const base = baseLanguage(language);
  // Only French treebanks keep `80 000` together.
  const whole = findVerbatim(sentence).filter(
    ({ kind, text }) => kind !== 'number' || (base === 'fr' && /\s/.test(text)),
  );
  const wholeEnds = new Map(whole.map(({ start, end }) => [start, end]));
  const words: Span[] = [];
  let done = 0;
  for (const character of characters(sentence)) {
    if (character.end <= done) continue;
    const start = Math.max(character.start, done);
    WORD.lastIndex = start;
    const wholeEnd = wholeEnds.get(start);
    const length = wholeEnd === undefined ? WORD.exec(sentence)?.[0].length : undefined;
    done = wholeEnd ?? Math.max(character.end, start + (length ?? 0));
    if (length !== undefined && ownsFullStop(sentence, done, base)) done++;
    const word = spanOf(sentence, start, done);
    for (const piece of length === undefined ? [word] : cutWord(word, CUT_OUT.get(base))) words.push(piece);
  }
  return words;
}
