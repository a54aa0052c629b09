// Splits Japanese into words with IPADIC. The dictionary knows only characters of one code unit, so the lattice never
// sees the input: it analyses short windows of a stand-in text that has one plain code unit for each character.

import { characters, type Token } from '../characters.ts';
import { type Entry, readDictionary } from './ipadic.ts';
import { Lattice } from './lattice.ts';

/** A word with IPADIC's analysis. If it does not inflect, its `lemma` is its key. */
export interface JapaneseWord extends Token, Omit<Entry, 'isKnown'> {}

export type JapaneseTokenizer = (text: string) => JapaneseWord[];

/** The most characters analysed at once. */
const WINDOW = 256;
/** Words this near a window's end lack their right context, and are left to the next window. */
const WINDOW_OVERLAP = 32;

const UNKNOWN_KANJI = '龠';
const UNKNOWN_SYMBOL = '〓';
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
const FULL_WIDTH_OFFSET = 0xfee0;
/** Scripts in which a whole run makes one word, so that a space has to end it. */
const RUNS_TOGETHER = /^[^\p{sc=Han}\p{sc=Hiragana}\p{P}]/u;

function standInFor({ key }: Token): string {
  if (key.length === 1 && key >= '、' && key <= '鿿') return key;
  if (key.length === 1 && !/\p{Cs}/u.test(key)) {
    // IPADIC knows punctuation only in full width, and takes the rest for nouns.
    return ASCII_PUNCTUATION.test(key) ? String.fromCharCode(key.charCodeAt(0) + FULL_WIDTH_OFFSET) : key;
  }
  if (/^\p{sc=Han}/u.test(key)) return UNKNOWN_KANJI;
  return /^\p{L}/u.test(key) && key.charCodeAt(0) < 0xd800 ? key.charAt(0) : UNKNOWN_SYMBOL;
}

/** The text's characters, with undefined for each space that must separate two words. */
function withSeparators(text: string): (Token | undefined)[] {
  const units: (Token | undefined)[] = [];
  let previous: Token | undefined;
  for (const token of characters(text)) {
    const isApart = previous !== undefined && previous.end < token.start;
    if (isApart && RUNS_TOGETHER.test(previous!.key) && RUNS_TOGETHER.test(token.key)) units.push(undefined);
    units.push(token);
    previous = token;
  }
  return units;
}

function toWord(text: string, parts: (Token | undefined)[], entry: Entry): JapaneseWord | undefined {
  let [start, end, key] = [-1, 0, ''];
  for (const part of parts) {
    if (!part) continue;
    if (start < 0) start = part.start;
    end = part.end;
    key += part.key;
  }
  if (start < 0) return undefined;
  const isUnknownSymbol = !entry.isKnown && !/[\p{L}\p{N}]/u.test(key);
  return {
    text: text.slice(start, end),
    start,
    end,
    key,
    pos: isUnknownSymbol ? '記号' : entry.pos,
    subPos: isUnknownSymbol ? '一般' : entry.subPos,
    detail: isUnknownSymbol ? '*' : entry.detail,
    conjugation: entry.conjugation,
    form: entry.form,
    lemma: entry.form === '*' ? key : entry.lemma,
    reading: entry.reading,
  };
}

function tokenize(lattice: Lattice, text: string): JapaneseWord[] {
  const units = withSeparators(text);
  const standIn = units.map((unit) => (unit ? standInFor(unit) : ' ')).join('');
  const words: JapaneseWord[] = [];
  let position = 0;
  while (position < standIn.length) {
    const [first, windowEnd] = [position, position + WINDOW];
    const trustedEnd = windowEnd < standIn.length ? windowEnd - WINDOW_OVERLAP : windowEnd;
    for (const found of lattice.analyse(standIn.slice(first, windowEnd))) {
      const end = first + found.end;
      if (position > first && end > trustedEnd) break;
      const word = toWord(text, units.slice(position, end), found.entry);
      if (word) words.push(word);
      position = end;
    }
  }
  return words;
}

async function buildTokenizer(location?: string): Promise<JapaneseTokenizer> {
  const lattice = new Lattice(await readDictionary(location));
  return (text) => tokenize(lattice, text);
}

const tokenizers = new Map<string | undefined, Promise<JapaneseTokenizer>>();

/**
 * Loads the dictionary once and shares it, since it takes about 100 MB; a failed load is tried anew.
 * `location` is the folder of its files. In Node that is a path, by default kuromoji's own. In a
 * browser it is a URL, by default `/japanese-dictionary`.
 */
export function loadJapaneseTokenizer(location?: string): Promise<JapaneseTokenizer> {
  let tokenizer = tokenizers.get(location);
  if (!tokenizer) {
    tokenizer = buildTokenizer(location);
    tokenizers.set(location, tokenizer);
    tokenizer.catch(() => tokenizers.delete(location));
  }
  return tokenizer;
}
