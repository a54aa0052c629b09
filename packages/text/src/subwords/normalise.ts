// Prepares text for cutting into pieces as SentencePiece does, and remembers where each part came from.

import { SPACE_MARK, type SubwordModel, widthAt } from './model.ts';
import { characterMapRewrite, composeCharacters } from './rewrite.ts';
import { Trie } from './trie.ts';

export interface Normalised {
  /** Spaces are spelt `▁`. */
  text: string;
  /** [text.length + 1]: the offset in the input of each code unit, and of the end. */
  origins: number[];
}

/** `continuing` text goes on from earlier text, so a space at its start is kept and none is added. */
export type Normaliser = (input: string, continuing?: boolean) => Normalised;

export function createNormaliser({
  characterMap,
  leadingSpace,
  collapseSpaces,
  symbols,
}: Pick<SubwordModel, 'characterMap' | 'leadingSpace' | 'collapseSpaces' | 'symbols'>): Normaliser {
  const rewrite =
    characterMap === undefined
      ? composeCharacters
      : characterMapRewrite(Uint8Array.from(atob(characterMap), (byte) => byte.charCodeAt(0)));
  const symbolTrie = symbols.length > 0 ? new Trie(symbols) : undefined;

  return (input, continuing = false) => {
    let text = leadingSpace && !continuing && input !== '' ? SPACE_MARK : '';
    const origins = text ? [0] : [];
    let afterSpace = collapseSpaces && !continuing;
    // Characters that stay as they are wait here, and are copied in one piece.
    let unchangedFrom = 0;
    for (let at = 0; at < input.length; ) {
      const symbolLength = symbolTrie?.longestAt(input, at) ?? 0;
      const rewritten = symbolLength > 0 ? undefined : rewrite(input, at);
      const end = at + (rewritten?.[1] ?? (symbolLength || widthAt(input, at)));
      if (rewritten || symbolLength > 0 || input[at] === ' ') {
        let part = rewritten?.[0] ?? input.slice(at, end);
        while (afterSpace && part[0] === ' ') part = part.slice(1);
        if (part !== '') afterSpace = collapseSpaces && part.endsWith(' ');
        text += input.slice(unchangedFrom, at) + (part === ' ' ? SPACE_MARK : part.replaceAll(' ', SPACE_MARK));
        unchangedFrom = end;
        for (let i = 0; i < part.length; i++) origins.push(at);
      } else {
        afterSpace = false;
        for (let i = at; i < end; i++) origins.push(at);
      }
      at = end;
    }
    text += input.slice(unchangedFrom);
    origins.push(input.length);
    let end = text.length;
    while (collapseSpaces && text[end - 1] === SPACE_MARK) end--;
    origins.length = end + 1;
    return { text: text.slice(0, end), origins };
  };
}
