// Splits Japanese into words with kuromoji and IPADIC. kuromoji miscounts characters outside the
// BMP, throws on lone surrogates and is quadratic in a clause's length, so it never sees the input:
// it analyses short windows of a stand-in text that has one plain code unit for each character.

import type { IpadicFeatures } from '@patdx/kuromoji';
import { characters, type Token } from '../characters.ts';
import { type Analyse, buildKuromoji } from './kuromoji.ts';

/** A word with IPADIC's analysis. A field that does not apply is `*`. */
export interface JapaneseWord extends Token {
  /** Part of speech, such as 動詞. */
  pos: string;
  /** Its first subdivision, such as 自立. */
  subPos: string;
  /** Its second subdivision, such as 人名. */
  detail: string;
  /** Class of inflection, such as 一段. */
  conjugation: string;
  /** Inflected form, such as 連用形. */
  form: string;
  /** The dictionary form; the key, for a word that does not inflect. */
  lemma: string;
  /** In katakana; `*` for a word that the dictionary lacks. */
  reading: string;
}

export type JapaneseTokenizer = (text: string) => JapaneseWord[];

/** The most characters analysed at once. */
const WINDOW = 256;
/** Words this near a window's end lack their right context, and are left to the next window. */
const WINDOW_OVERLAP = 32;

const UNKNOWN_KANJI = '龠';
const UNKNOWN_SYMBOL = '〓';
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
const FULL_WIDTH_OFFSET = 0xfee0;
/** Scripts in which kuromoji makes one word of a whole run, so that a space has to end it. */
const RUNS_TOGETHER = /^[^\p{sc=Han}\p{sc=Hiragana}\p{P}]/u;

function standInFor({ key }: Token): string {
  if (key.length === 1 && !/\p{Cs}/u.test(key)) {
    // IPADIC knows punctuation only in full width, and takes the rest for nouns.
    return ASCII_PUNCTUATION.test(key) ? String.fromCharCode(key.charCodeAt(0) + FULL_WIDTH_OFFSET) : key;
  }
  if (/^\p{sc=Han}/u.test(key)) return UNKNOWN_KANJI;
  return /^\p{L}/u.test(key) && key.charCodeAt(0) < 0xd800 ? key.charAt(0) : UNKNOWN_SYMBOL;
}

/** The text's characters, with undefined for each space that must separate two words. */
function withSeparators(text: string): (Token | undefined)[] {
  return characters(text).flatMap((token, index, all) => {
    const previous = all[index - 1];
    const separated =
      previous !== undefined &&
      previous.end < token.start &&
      RUNS_TOGETHER.test(previous.key) &&
      RUNS_TOGETHER.test(token.key);
    return separated ? [undefined, token] : token;
  });
}

function toWord(text: string, parts: Token[], features: IpadicFeatures): JapaneseWord | undefined {
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return undefined;
  const key = parts.map((part) => part.key).join('');
  const isUnknownSymbol = features.word_type === 'UNKNOWN' && !/[\p{L}\p{N}]/u.test(key);
  return {
    text: text.slice(first.start, last.end),
    start: first.start,
    end: last.end,
    key,
    pos: isUnknownSymbol ? '記号' : features.pos,
    subPos: isUnknownSymbol ? '一般' : features.pos_detail_1,
    detail: isUnknownSymbol ? '*' : features.pos_detail_2,
    conjugation: features.conjugated_type,
    form: features.conjugated_form,
    lemma: features.conjugated_form === '*' ? key : features.basic_form,
    reading: features.reading ?? '*',
  };
}

function tokenize(analyse: Analyse, text: string): JapaneseWord[] {
  const units = withSeparators(text);
  const standIn = units.map((unit) => (unit ? standInFor(unit) : ' ')).join('');
  const words: JapaneseWord[] = [];
  let position = 0;
  while (position < standIn.length) {
    const windowEnd = position + WINDOW;
    const trustedEnd = windowEnd < standIn.length ? windowEnd - WINDOW_OVERLAP : windowEnd;
    for (const [index, features] of analyse(standIn.slice(position, windowEnd)).entries()) {
      const end = position + features.surface_form.length;
      if (index > 0 && end > trustedEnd) break;
      const parts = units.slice(position, end).filter((unit) => unit !== undefined);
      const word = toWord(text, parts, features);
      if (word) words.push(word);
      position = end;
    }
  }
  return words;
}

async function buildTokenizer(location?: string): Promise<JapaneseTokenizer> {
  const analyse = await buildKuromoji(location);
  return (text) => tokenize(analyse, text);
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
