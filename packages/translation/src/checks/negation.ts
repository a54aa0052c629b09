// Tells when a translation has lost a negation of its source, or added one.

import { writesSpaces } from '@foreword/text';
import { folded, type Languages, lexiconOf, perLanguage } from '../languages/index.ts';
import { anyWord } from '../languages/lexicon.ts';
import { firstWhere } from '../rewrite.ts';

/** A question tag, such as `isn't it?` or `nicht wahr?`, negates nothing. */
const QUESTION_TAG = /,[^,]{1,16}\?/g;

/** A word that implies a negation answers only for one at about its own place in the sentence. */
const NEAR_SHARE = 0.15;
const NEAR_CHARACTERS = 25;

const clauseBreakOf = perLanguage((language) => {
  const { conjunctions } = lexiconOf(language).negation!;
  return new RegExp(`[,;:.!?、。()"«»“”–—]${conjunctions ? `|${anyWord(conjunctions).source}` : ''}`, 'gu');
});

/** How many clauses are surely negated, how many possibly, and where the negating words stand. */
function countNegations(text: string, language: string) {
  const { sure, possible, implied } = lexiconOf(language).negation!;
  const plain = folded(text.normalize('NFC'));
  let known: number[] | undefined;
  const clauseAt = (place: number) => {
    known ??= Array.from(plain.matchAll(clauseBreakOf(language)), ({ index }) => index);
    return firstWhere(known, (at) => at >= place);
  };
  // Several negative words in a clause, as in `no vi a nadie`, make one negation.
  const clausesWith = (pattern: RegExp, searched: string) =>
    Array.from(searched.matchAll(pattern), ({ index }) => clauseAt(index));
  const untagged = plain.replace(QUESTION_TAG, (tag) => ' '.repeat(tag.length));
  const placesOf = (pattern: RegExp) => Array.from(plain.matchAll(pattern), ({ index }) => index / plain.length);
  const words = placesOf(sure);
  return {
    sure: words.length && new Set(clausesWith(sure, untagged)).size,
    // These are costly to look for, and matter only to the few sentences whose sure negations differ.
    possible: () => new Set([...clausesWith(sure, plain), ...clausesWith(possible, plain)]).size,
    words,
    implied: () => placesOf(implied),
  };
}

export function negationChange(source: string, target: string, languages: Languages): 'lost' | 'added' | undefined {
  if (languages.some((language) => !lexiconOf(language).negation)) return undefined;
  const [before, after] = [countNegations(source, languages[0]), countNegations(target, languages[1])];
  // Japanese negates at the end, wherever the other language does.
  const reach = languages.every(writesSpaces) ? Math.max(NEAR_SHARE, NEAR_CHARACTERS / source.length) : 1;
  const lacks = (other: typeof before, own: typeof before) => {
    if (own.sure <= other.words.length) return false;
    const near = ({ implied }: typeof before) =>
      implied().filter((at) => own.words.some((word) => Math.abs(word - at) <= reach)).length;
    // A word that both sides have explains nothing: `Arrêtez` does not answer for the `not` of `Do not stop`.
    return own.sure > Math.max(other.possible(), other.words.length) + Math.max(0, near(other) - near(own));
  };
  if (lacks(after, before)) return 'lost';
  return lacks(before, after) ? 'added' : undefined;
}
