// Finds the sentences in a line of Japanese, and the brackets that hold a sentence together.

import { characters, type Token } from '../characters.ts';

const OPENERS = '「『(〔[{〈《【“‘';
const CLOSERS = '」』)〕]}〉》】”’';
const BRACKETS = new Map(
  Array.from(OPENERS + CLOSERS, (key, at) => [key, { kind: at % OPENERS.length, opens: at < OPENERS.length }]),
);
const STOP = /^[。.!?]+$/;
const HIRAGANA = /^\p{sc=Hiragana}/u;

/** Maps the index of each closing bracket to that of its opener. Unpaired ones are left out. */
export function pairBrackets(tokens: readonly Token[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const unclosed: number[][] = [];
  for (let index = 0; index < tokens.length; index++) {
    const bracket = BRACKETS.get(tokens[index]!.key);
    if (!bracket) continue;
    unclosed[bracket.kind] ??= [];
    if (bracket.opens) unclosed[bracket.kind]!.push(index);
    else if (unclosed[bracket.kind]!.length > 0) pairs.set(index, unclosed[bracket.kind]!.pop()!);
  }
  return pairs;
}

/** Whether a run of stops ends a sentence, given the characters on either side of it. */
function endsSentence(before: string, stops: string, after: string): boolean {
  if (stops.includes('。')) return true;
  // A dot is also a decimal point, an abbreviation or an ellipsis.
  if (stops.startsWith('.')) return stops === '.' && HIRAGANA.test(before);
  // As in "Yahoo!", a URL's query, or a question quoted with と or って.
  return !/^[!-~]/.test(before) && !/^[とっ]/.test(after);
}

/**
 * The sentences of a text, in its own characters and without the space around them.
 * A stop inside brackets or quotation marks ends nothing.
 */
export function splitJapaneseSentences(text: string): string[] {
  const tokens = characters(text);
  const closerOf = new Map([...pairBrackets(tokens)].map(([closer, opener]) => [opener, closer]));
  const keyAt = (index: number) => tokens[index]?.key ?? '';
  const sentences: string[] = [];
  let first = 0;
  for (let index = 0; index < tokens.length; index++) {
    index = closerOf.get(index) ?? index;
    let stops = '';
    const before = keyAt(index - 1);
    if (STOP.test(keyAt(index))) {
      stops = keyAt(index);
      while (STOP.test(keyAt(index + 1)) || isCloser(tokens[index + 1])) stops += keyAt(++index);
    }
    if (index === tokens.length - 1 || (stops && endsSentence(before, stops, keyAt(index + 1)))) {
      sentences.push(text.slice(tokens[first]?.start, tokens[index]?.end));
      first = index + 1;
    }
  }
  return sentences;
}

function isCloser(token: Token | undefined): boolean {
  return token !== undefined && CLOSERS.includes(token.key);
}
