// Target words as symbols, and symbols as cased, detokenised text.
// A symbol is a word in its usual case, with ￭ on each side that takes no space. So spacing is learnt, not ruled.

import { Counter, type Span } from '@foreword/text';
import { histogram, type Sentences } from '../data/rows.ts';
import { isCarried, type Word } from './words.ts';

const JOIN = '￭';
/** White space, and whatever else means something in an ARPA file or in a tuple's name. */
const RESERVED = /[\s\p{Cc}￭|_<]|%(?=[0-9A-F]{2})/gu;

/** Percent-encodes the reserved characters. */
export const escaped = (text: string): string =>
  text.replace(RESERVED, (character) => (character === '_' ? '%5F' : encodeURIComponent(character)));

export function symbolOf({ text, joinsLeft, joinsRight }: Word): string {
  return `${joinsLeft ? JOIN : ''}${escaped(text)}${joinsRight ? JOIN : ''}`;
}

export function wordOf(symbol: string): Word {
  const text = symbol.replaceAll(JOIN, '').replace(/(?:%[0-9A-F]{2})+/g, decodeURIComponent);
  return { text, joinsLeft: symbol.startsWith(JOIN), joinsRight: symbol.endsWith(JOIN) };
}

export function isSymbol(symbol: string): boolean {
  try {
    if (symbol.includes('%')) wordOf(symbol);
    return true;
  } catch {
    return false;
  }
}

const isCapitalised = (text: string) => /^\p{Lu}[^\p{Lu}]*$/u.test(text);

/** Gives each sentence's first word the case that it mostly has elsewhere. */
export function truecased(target: Sentences<Word>, source: Sentences<Word>): Sentences<Word> {
  const counts = histogram(target.ids, target.types.length);
  const inside = new Counter();
  for (const [type, { text, initial }] of target.types.entries()) {
    if (!initial) inside.add(text, counts[type]!);
  }
  const inSource = new Set(source.types.map(({ text }) => text));
  const types = target.types.map((word) => {
    if (!word.initial || !isCapitalised(word.text)) return word;
    const lower = word.text.toLowerCase();
    const [capitals, smalls] = [inside.get(word.text) ?? 0, inside.get(lower) ?? 0];
    // With no evidence, a word that the other language spells the same is a name. English `I` may only ever come first.
    const keepsCapital = capitals + smalls > 0 ? capitals > smalls : inSource.has(word.text) || word.text === 'I';
    return keepsCapital ? word : { ...word, text: lower };
  });
  return { ...target, types };
}

export function startsWithCapitals({ ids, types }: Sentences<Word>): boolean {
  const votes = types.map(({ text, initial }) => (initial ? (/^\p{Ll}/u.test(text) ? -1 : 1) : 0));
  return ids.reduce((sum, type) => sum + votes[type]!, 0) > 0;
}

export interface OutputWord extends Word {
  /** Taken from the input, so its case is already right. */
  copied?: boolean;
  /** Set on the first word of each sentence: whether that sentence starts with a capital. */
  capital?: boolean;
}

/** The text of the words, and where each lies in it. */
export function writeWords(words: readonly OutputWord[], spaced: boolean): { text: string; tokens: Span[] } {
  const tokens: Span[] = [];
  let [text, usesCapitals, needsCapital] = ['', false, false];
  for (const [at, word] of words.entries()) {
    let own = word.text;
    if (word.capital !== undefined) usesCapitals = needsCapital = word.capital;
    if (needsCapital && /[\p{L}\p{N}]/u.test(own)) {
      if (!word.copied && !/\p{Lu}/u.test(own) && !isCarried(own)) {
        own = own.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
      }
      needsCapital = false;
    }
    if (own === '.') needsCapital = usesCapitals;
    // Even Japanese sets a space between two words in Latin letters.
    const takesSpace = spaced || (/[a-z]$/i.test(text.slice(-1)) && /^[a-z]/i.test(own));
    const touches = word.capital === undefined && (word.joinsLeft || words[at - 1]?.joinsRight);
    if (at > 0 && takesSpace && !touches) text += ' ';
    tokens.push({ text: own, start: text.length, end: text.length + own.length });
    text += own;
  }
  return { text, tokens };
}
