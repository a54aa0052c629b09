// The parser's words: IPADIC's, cut again where a treebank's chunks end inside them, as in と|いう and その|ため.

import {
  type Bunsetsu,
  Counter,
  characters,
  type JapaneseTokenizer,
  type JapaneseWord,
  memoised,
  pairBrackets,
} from '@foreword/text';

export interface Word extends JapaneseWord {
  /** The key of the dictionary word that was cut just before this piece. */
  cutFrom?: string;
  /** Part of a short remark in parentheses, such as a reading or a date. Treebanks leave those out. */
  isAside?: boolean;
}

/** For a word's key, the number of characters after which it is cut. */
export type Cuts = ReadonlyMap<string, number>;

const MAX_ASIDE_WORDS = 24;
const MIN_CUT_COUNT = 2;
const MIN_CUT_SHARE = 0.15;

export function shifted<Item extends JapaneseWord>(words: readonly Item[], by: number): Item[] {
  return words.map((word) => ({ ...word, start: word.start + by, end: word.end + by }));
}

/** Where each chunk starts in the text that they join to. */
export function startsOf(chunks: readonly Pick<Bunsetsu, 'text'>[]): number[] {
  let end = 0;
  return chunks.map(({ text }) => {
    end += text.length;
    return end - text.length;
  });
}

function markAsides(words: Word[]): Word[] {
  if (!words.some(({ key }) => key === '(')) return words;
  for (const [closer, opener] of pairBrackets(words)) {
    if (words[opener]!.key !== '(' || opener === 0 || closer - opener > MAX_ASIDE_WORDS) continue;
    for (let index = opener; index <= closer; index++) words[index] = { ...words[index]!, isAside: true };
  }
  return words;
}

export class WordReader {
  readonly cuts: Cuts;
  readonly tokenize: JapaneseTokenizer;

  constructor(tokenize: JapaneseTokenizer, cuts: Cuts) {
    this.tokenize = tokenize;
    this.cuts = cuts;
  }

  /** `words` saves analysing the text again. */
  read(text: string, words: readonly Word[] = this.tokenize(text)): Word[] {
    const pieces: Word[] = [];
    for (const word of words) {
      const count = this.cuts.get(word.key);
      const offset = count && characters(word.text)[count]?.start;
      if (offset) pieces.push(...this.#cut(word, offset));
      else pieces.push(word);
    }
    return markAsides(pieces);
  }

  /** The words of each chunk, with any word that crosses the start of one cut there. */
  group(words: readonly Word[], starts: readonly number[]): Word[][] {
    const groups = starts.map((): Word[] => []);
    const waiting = words.toReversed();
    let chunk = 0;
    for (let word = waiting.pop(); word; word = waiting.pop()) {
      while (word.start >= (starts[chunk + 1] ?? Number.POSITIVE_INFINITY)) chunk++;
      const next = starts[chunk + 1] ?? word.end;
      if (next >= word.end) groups[chunk]!.push(word);
      else waiting.push(...this.#cut(word, next - word.start).reverse());
    }
    return groups;
  }

  #cut(word: Word, offset: number): Word[] {
    const before: Word[] = shifted(this.tokenize(word.text.slice(0, offset)), word.start);
    const after: Word[] = shifted(this.tokenize(word.text.slice(offset)), word.start + offset);
    // On its own, the と of という would be taken for a filler.
    if (word.pos === '助詞' && before.length === 1) {
      before[0] = { ...before[0]!, pos: word.pos, subPos: word.subPos, detail: '一般', lemma: before[0]!.key };
    }
    if (after[0]) after[0].cutFrom = word.key;
    return [...before, ...after];
  }
}

/** The words inside which chunks often start. Whether one does is still the chunker's to decide. */
export function learnCuts(sentences: Iterable<{ words: readonly Word[]; starts: readonly number[] }>): Cuts {
  const seen = new Counter();
  const places = new Map<string, number[]>();
  for (const { words, starts } of sentences) {
    for (const { key, text, start, end } of words) {
      seen.add(key);
      const inside = starts.find((offset) => offset > start && offset < end);
      if (inside === undefined) continue;
      const counts = places.get(key) ?? [];
      const place = characters(text.slice(0, inside - start)).length;
      counts[place] = (counts[place] ?? 0) + 1;
      places.set(key, counts);
    }
  }
  const cuts = new Map<string, number>();
  for (const [key, counts] of places) {
    const most = counts.reduce((best, count) => Math.max(best, count));
    if (most >= Math.max(MIN_CUT_COUNT, MIN_CUT_SHARE * seen.get(key)!)) cuts.set(key, counts.indexOf(most));
  }
  return cuts;
}

/** H for kanji, h for hiragana, K for katakana, 9 for digits, A for other letters; a run is named once. */
export const scriptsOf = memoised((key) =>
  key
    .replace(/[^\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{N}\p{P}\p{S}]+/gu, 'A')
    .replace(/\p{N}+/gu, '9')
    .replace(/\p{sc=Han}+/gu, 'H')
    .replace(/\p{sc=Hiragana}+/gu, 'h')
    .replace(/[\p{sc=Katakana}ー]+/gu, 'K'),
);
