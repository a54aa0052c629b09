// The keys by which the network looks a word up: the word itself, its characters and its affixes.

/** Enough of a long word's two ends to tell its part of speech. */
const CHARACTERS_AT_EACH_END = 8;
const ENDINGS = [2, 3, 4];

/** Two ways to write one word become equal. Soft hyphens and other invisible characters are dropped. */
export function normalForm(word: string): string {
  if (/^[ -~]*$/.test(word)) return word;
  return (
    word
      .replace(/\u00ad/g, '')
      .normalize('NFC')
      .replace(/’/g, "'") || word
  );
}

export interface Spelling {
  word: string;
  characters: string[];
  /** `AFFIXES_PER_WORD` keys: the endings, the beginning and the shape. */
  affixes: string[];
}

export const AFFIXES_PER_WORD = ENDINGS.length + 2;

export function spellingOf(form: string): Spelling {
  const plain = normalForm(form)
    .normalize('NFKC')
    .replace(/[“”„«»]|``|''/g, '"')
    .replace(/\p{Nd}/gu, '0');
  const word = plain.toLowerCase();
  const [characters, lower] = [[...plain], [...word]];
  characters.splice(CHARACTERS_AT_EACH_END, characters.length - 2 * CHARACTERS_AT_EACH_END);
  const shape = characters
    .join('')
    .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, 'a')
    .replace(/\p{Lu}+/gu, (run) => (run.length > 1 ? 'AA' : 'A'))
    .replace(/0+/g, '0');
  const endings = ENDINGS.map((length) => `${length}${lower.slice(-length).join('')}`);
  return { word, characters, affixes: [...endings, `^${lower.slice(0, 3).join('')}`, `=${shape}`] };
}
