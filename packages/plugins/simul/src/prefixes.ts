// How a translator that `train simul` made is shown an unfinished sentence, and the pairs that teach it to go on from one.

import type { Random } from '@foreword/core';
import type { Rewording } from '@foreword/inmt/train';
import type { SentencePair } from '@foreword/text';
import type { VerbFinder } from '@foreword/verb';
import type { SourceLanguage } from './source.ts';
import type { TargetLanguage } from './target.ts';

/** Stands for the words to come. People type another ellipsis, which keeps its own meaning. */
const GAP = '⋯';
/** The target goes this many words past the source's share, so it also teaches what has not been said yet. */
const WORDS_AHEAD = 1;
/** The share of prefixes that are told a word to come, if there is one to tell. */
const TOLD_SHARE = 0.4;

/** The words so far, the gap, and a word that is guessed to come after it. */
export function unfinished({ spaced }: SourceLanguage, text: string, future?: string): string {
  // The gap would become part of a URL or a path.
  const open = text + (/[/@]\S*$/.test(text) ? ' ' : '') + GAP;
  return future === undefined ? open : open + (spaced ? ' ' : '') + future;
}

/** A text with nothing to translate is copied, and its gap with it. */
export const beforeGap = (translation: string): string => translation.split(GAP)[0]!;

/** What `unfinished` may be told of a sentence after `heard` characters: its negation, its verb, or its particle. */
function wordsToCome(language: SourceLanguage, sentence: string, heard: number, findVerb?: VerbFinder): string[] {
  const rest = sentence.slice(heard);
  const found = findVerb?.(sentence);
  const lastWord = / (\p{Ll}+)\P{L}*$/u.exec(rest)?.[1];
  const ending = found ? found.start >= heard && found.verb : lastWord;
  return [language.negation?.heard.test(rest) && language.negation.word, ending].flatMap((word) => word || []);
}

/** Cuts `rate` of the pairs short. No alignment is needed: the translator's probabilities show what it had to guess. */
export function prefixPairs(
  languages: { source: SourceLanguage; target: TargetLanguage },
  rate: number,
  findVerb?: VerbFinder,
): Rewording {
  function reword(pair: SentencePair, random: Random): SentencePair {
    if (random.float() >= rate) return pair;
    const [source, target] = pair;
    const [ends, targetEnds] = [languages.source.wordEnds(source), languages.target.wordEnds(target)];
    // All the words are a prefix too, until the sentence is known to be over.
    const words = 1 + random.integer(ends.length);
    const heard = source.slice(0, ends[words - 1]);
    const kept = Math.ceil((words / ends.length) * targetEnds.length) + WORDS_AHEAD;
    const told = random.float() < TOLD_SHARE ? wordsToCome(languages.source, source, heard.length, findVerb) : [];
    const text = words === ends.length ? heard.replace(/[.!?。！？]+$/, '') : heard;
    return [
      unfinished(languages.source, text, told.length > 0 ? told[random.integer(told.length)] : undefined),
      kept < targetEnds.length ? target.slice(0, targetEnds[kept - 1]) : target,
    ];
  }
  return { symbols: [GAP], identity: { rate }, reword };
}
