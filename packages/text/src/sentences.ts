// Finds the sentences in a line. Rules, not Intl.Segmenter: that knows no abbreviations and differs by host.

import {
  ABBREVIATIONS,
  BEFORE_LOWER_CASE,
  BEFORE_NUMBERS,
  COMMON_ABBREVIATIONS,
  DOTTED_ORDINALS,
  WORDS_IN_LOWER_CASE,
} from './abbreviations.ts';
import { splitJapaneseSentences } from './japanese/sentences.ts';
import { baseLanguage } from './language.ts';
import { type Span, spanOf } from './span.ts';
import { findVerbatim } from './verbatim.ts';

/** Stops, then whatever closes on them. French sets its closing guillemet off with a space. */
const ENDING = /([.!?…।॥؟۔。！？]+)(?:["'”’“»«)\]]|\s»(?!\p{L})|<\/\w{1,40}>)*/gu;
/** These are never part of a word, so they need no space after them. */
const SURE_STOP = /[।॥。！？]/;
/** What a sentence may open with before its first letter: quotes, dashes, emoji. */
const OPENING = /[^\p{L}\p{N},;:.!?)\]]{0,16}(?:(\p{N})|[\p{Lu}\p{Lt}\p{Lo}]|(?<=[{%$<¿¡])\p{Ll})/uy;
/** The same before any letter, or before a private-use character, which may hold the place of a word. */
const ANY_OPENING = /[^\p{L}\p{N},;:.!?)\]]{0,16}?[\p{L}\p{Co}]/uy;
const LAST_WORD = /[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}.-]*$/u;
const INITIALS = /^(?:\p{L}\.-?)*\p{L}$/u;
export const LONGEST_ABBREVIATION = 24;

/**
 * The sentences of a text, without the space around them; nothing else is left out.
 * `language` is a tag such as `fr` or `de-CH`. One without a list of abbreviations gets the common rules.
 * With `anyCase`, a sentence may also start in lower case, and an abbreviation may have lost its case.
 */
export function splitSentences(text: string, language: string, { anyCase = false } = {}): Span[] {
  const base = baseLanguage(language);
  const sentences: Span[] = [];
  let from = 0;
  const cutAt = (end: number) => {
    const stretch = text.slice(from, end);
    const start = end - stretch.trimStart().length;
    if (start < end) sentences.push(spanOf(text, start, from + stretch.trimEnd().length));
    from = end;
  };
  if (base === 'ja') {
    for (const sentence of splitJapaneseSentences(text)) cutAt(text.indexOf(sentence, from) + sentence.length);
    return sentences;
  }

  const isProtected = new Uint8Array(text.length);
  for (const { start, end } of findVerbatim(text)) isProtected.fill(1, start, end);
  for (const { 0: ending, 1: stops = '', index } of text.matchAll(ENDING)) {
    const end = index + ending.length;
    if (isProtected[index]) continue;
    if (!SURE_STOP.test(stops)) {
      if (!/\s/.test(text[end] ?? '')) continue;
      OPENING.lastIndex = ANY_OPENING.lastIndex = end;
      const opening = OPENING.exec(text);
      const before = text.slice(Math.max(from, index - LONGEST_ABBREVIATION), index).normalize('NFC');
      if (!opening && !(anyCase && ANY_OPENING.test(text) && endsBeforeLowerCase(before, ending))) continue;
      const hasCase = !anyCase || (opening && /\p{Ll}/u.test(before) && /\p{Lu}/u.test(before + opening[0]));
      const spellings = hasCase ? [before] : [before, ...recased(before)];
      if (ending === '.' && spellings.some((own) => isAbbreviated(own, base, opening?.[1] !== undefined))) continue;
    }
    cutAt(end);
  }
  cutAt(text.length);
  return sentences;
}

/** Not after `…`, `"Why?"`, `Yahoo!` or `etc.`, which a sentence often goes on from. */
function endsBeforeLowerCase(before: string, ending: string): boolean {
  const word = LAST_WORD.exec(before)?.[0] ?? '';
  if (/…|\.\.|[!?][^!?]/.test(ending) || BEFORE_LOWER_CASE.has(word.toLowerCase())) return false;
  // A short word with a capital is more likely an abbreviation or a title than a sentence's last.
  return !/^\p{Lu}/u.test(word) || (word.length > 4 && ending !== '!');
}

/** The text with its last word in lower case and with a first capital. One letter may be a word or an initial. */
function recased(before: string): string[] {
  const { 0: word = '', index } = LAST_WORD.exec(before) ?? {};
  if (word.length < 2) return /^[aàyi]$/i.test(word) ? [] : [before.toUpperCase()];
  const [start, lower] = [before.slice(0, index), word.toLowerCase()];
  return WORDS_IN_LOWER_CASE.has(lower) ? [] : [start + lower, start + lower[0]!.toUpperCase() + lower.slice(1)];
}

/** Whether the full stop after `before` belongs to its last word. */
export function isAbbreviated(before: string, language: string, numberFollows: boolean): boolean {
  const word = LAST_WORD.exec(before)?.[0];
  if (word === undefined) return false;
  // An ordinal, or the number of an item in a list.
  if (/^\d{1,2}(\.\d{1,2})*$/.test(word)) return DOTTED_ORDINALS.has(language) || before.trim() === word;
  const isListed = (part: string) => COMMON_ABBREVIATIONS.has(part) || ABBREVIATIONS.get(language)?.has(part);
  if (isListed(word) || word.split(/\.-?/).every(isListed)) return true;
  if (numberFollows && BEFORE_NUMBERS.has(word.toLowerCase())) return true;
  if (!INITIALS.test(word) || /['’°]$/.test(before.slice(0, -word.length))) return false;
  // One small letter is often a word or a unit (`il y en a.`, `à 8 h.`), as is the English `I`.
  if (/^\p{Ll}$/u.test(word)) return numberFollows || language === 'de' || (word === 'v' && language === 'en');
  return !(word === 'I' && language === 'en');
}
