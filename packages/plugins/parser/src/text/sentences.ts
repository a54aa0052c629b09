// Cuts an input into sentences, of which only the last can be unfinished.

import { characters, pairBrackets, splitJapaneseSentences } from '@foreword/text';

export interface Sentence {
  /** With the space after it, and for the first, before it. Sentences join to the input. */
  text: string;
  complete: boolean;
}

const CLOSER_OF = new Map([
  ['「', '」'],
  ['『', '』'],
]);
/** A dot after a digit may be a decimal point. A quotation that is all of its sentence ends with it. */
const ENDS_SENTENCE = /([。!?]|(?<![\d.])\.)$|^[「『(][^」』)]*[。!?][」』)]$/;

/** A longer sentence with stops inside is a speech, or has a stray bracket, and may be past the limit on chunks. */
const LONGEST_WITH_STOPS = 500;

/** As `splitJapaneseSentences`, but brackets do not hold a very long sentence together. */
function split(text: string): string[] {
  return splitJapaneseSentences(text).flatMap((sentence) =>
    sentence.length > LONGEST_WITH_STOPS ? sentence.split(/(?<=[。｡]\s{0,9})(?=[\p{L}\p{N}\p{Ps}\p{Pi}])/u) : sentence,
  );
}

/** `complete` says whether the last has ended. By default it has if it ends in a stop outside any quotation. */
export function sentencesOf(text: string, complete?: boolean): Sentence[] {
  const tokens = characters(text);
  const closed = new Set(pairBrackets(tokens).values());
  let closers = '';
  for (const [index, { key }] of tokens.entries())
    if (CLOSER_OF.has(key) && !closed.has(index)) closers += CLOSER_OF.get(key);
  // A quotation that is still open holds its stops, as it will once it is closed.
  const padded = complete ? text : text + closers;
  let end = 0;
  const starts = split(padded).map((sentence) => {
    end = padded.indexOf(sentence, end) + sentence.length;
    return end - sentence.length;
  });
  return starts.map((start, index) => {
    const sentence = text.slice(index === 0 ? 0 : start, starts[index + 1]);
    if (index < starts.length - 1) return { text: sentence, complete: true };
    const keys = tokens.map((token) => (token.start >= start ? token.key : ''));
    return { text: sentence, complete: complete ?? (closers === '' && ENDS_SENTENCE.test(keys.join(''))) };
  });
}

/** The same for speech, whose sentences also stop at `ends`. */
export function sentencesBetween(text: string, ends: readonly number[], complete?: boolean): Sentence[] {
  const cuts = [0, ...ends.map((end) => end + text.slice(end).search(/\S/)), text.length];
  return cuts.slice(1).flatMap((end, at) => sentencesOf(text.slice(cuts[at], end), at < ends.length || complete));
}
