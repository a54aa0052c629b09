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

/** ASCII, kana and the common kanji, which normalisation leaves alone and which attach to nothing before them. */
function isPlain(code: number): boolean {
  if (code < 0x3041) return (code > 0x20 && code < 0x7f) || code === 0x3001 || code === 0x3002;
  return code <= 0x3096 || (code >= 0x30a1 && code <= 0x30fc) || (code >= 0x4e00 && code <= 0x9fff);
}

/** NFKC gives some accents a leading space; variation selectors only choose a glyph. */
const NOT_IN_KEYS = /[ \p{Variation_Selector}]/gu;

function keyOf(character: string): string {
  if (character.length === 1 && isPlain(character.charCodeAt(0))) return character;
  return character.normalize('NFKC').replace(NOT_IN_KEYS, '') || character;
}

/** One token for each character. White space, controls and zero-width characters give none. */
export function characters(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const isAlone = at + 1 === text.length || text[at + 1] === ' ' || isPlain(text.charCodeAt(at + 1));
    if (isAlone && isPlain(text.charCodeAt(at))) {
      tokens.push({ text: text[at]!, start: at, end: at + 1, key: text[at++]! });
    } else if (text[at] === ' ') at++;
    else {
      CHARACTER.lastIndex = at;
      const found = CHARACTER.exec(text);
      if (!found) break;
      at = CHARACTER.lastIndex;
      tokens.push({ text: found[0], start: found.index, end: at, key: keyOf(found[0]) });
    }
  }
  return tokens;
}
