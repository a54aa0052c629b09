// Splits text into characters as a reader sees them, each with its place in the text and a
// normalised key. Word tokenisers build on this, so every token's key is made here.

/** A piece of the input: `text === input.slice(start, end)`, in UTF-16 offsets. */
export interface Token {
  text: string;
  start: number;
  end: number;
  /** What models look up: equal for composed and decomposed, half-width and full-width text. */
  key: string;
}

// A flag, or a visible character with whatever attaches to it: combining marks, half-width voicing
// marks, Hangul vowels and finals, skin tones and joined emoji. Intl.Segmenter is not used because
// its rules come from the host's ICU, and tokens must be the same in Node and in browsers.
const CHARACTER =
  /\p{RI}{2}|[^\p{White_Space}\p{Cc}\p{Cf}](?:[\p{M}\p{Emoji_Modifier}]|[\uff9e\uff9f\u1160-\u11ff]|\u200d\p{Extended_Pictographic})*/gu;

/** ASCII, kana and the common kanji, which normalisation leaves alone. */
const ALREADY_NORMAL = /^[!-~、。ぁ-ゖァ-ー一-鿿]$/;

/** NFKC gives some accents a leading space; variation selectors only choose a glyph. */
const NOT_IN_KEYS = /[ \p{Variation_Selector}]/gu;

function keyOf(character: string): string {
  if (ALREADY_NORMAL.test(character)) return character;
  return character.normalize('NFKC').replace(NOT_IN_KEYS, '') || character;
}

/** One token for each character. White space, controls and zero-width characters give none. */
export function characters(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: character, index: start } of text.matchAll(CHARACTER)) {
    tokens.push({ text: character, start, end: start + character.length, key: keyOf(character) });
  }
  return tokens;
}
