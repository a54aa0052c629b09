// Japanese sentences as bunsetsu (chunks) with their heads, and what the formats for them share.

export interface Bunsetsu {
  text: string;
  /** An index in the sentence; -1 for a root; the sentence's length + i for the i-th head that is still to come. */
  head: number;
}

/** A word with IPADIC's analysis. What does not apply is left out. */
export interface Morpheme {
  text: string;
  /** The part of speech and its subdivisions, such as `名詞-固有名詞-人名`. */
  tag: string;
  lemma: string;
  /** In katakana. */
  reading?: string;
  conjugation?: string;
  form?: string;
  /** Marks the word that carries its chunk's meaning. */
  isHead?: true;
}

export interface AnalysedBunsetsu extends Bunsetsu {
  /** At least one. They hold all of `text` but its white space and invisible characters. */
  words: readonly Morpheme[];
}

/** Each word with the characters between it and the next. */
export function wordsWithGaps({ text, words }: AnalysedBunsetsu): { word: Morpheme; gap: string }[] {
  let end = 0;
  const ends = words.map((word) => {
    end = text.indexOf(word.text, end) + word.text.length;
    return end;
  });
  return words.map((word, index) => {
    const next = words[index + 1];
    return { word, gap: text.slice(ends[index], next && ends[index + 1]! - next.text.length) };
  });
}

/** KNP's spelling of the characters that would end a field. */
export const KNP_ESCAPES: ReadonlyMap<string, string> = new Map([
  [' ', '\\␣'],
  ['\t', '\\t'],
]);

/** No format has arcs out of a sentence, so such a chunk is written as a root, with its real head under this name. */
export const ANTICIPATED = 'Anticipated';
