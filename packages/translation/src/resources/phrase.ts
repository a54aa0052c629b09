// Finds a phrase as a person types it into a search field.

export interface PhraseOptions {
  matchCase?: boolean;
  wholeWords?: boolean;
}

const LETTER = '[\\p{L}\\p{M}\\p{N}]';

/** A global pattern. A space also finds a no-break one, an apostrophe a curly one, and a letter its decomposed form. */
export function phrasePattern(phrase: string, { matchCase, wholeWords }: PhraseOptions = {}): RegExp {
  const pattern = Array.from(phrase.normalize('NFC'), (character) => {
    if (character === ' ') return '[ \\u00a0\\u202f]';
    if (/['’]/.test(character)) return "['’]";
    if (/[\\^$.*+?()[\]{}|/]/.test(character)) return `\\${character}`;
    const decomposed = character.normalize('NFD');
    return decomposed === character ? character : `(?:${character}|${decomposed})`;
  }).join('');
  const bounded = wholeWords ? `(?<!${LETTER})${pattern}(?!${LETTER})` : pattern;
  return new RegExp(pattern === '' ? '(?!)' : bounded, matchCase ? 'gu' : 'giu');
}
