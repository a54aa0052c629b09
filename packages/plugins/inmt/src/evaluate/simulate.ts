// The paper's simulated translator, who wants the reference and corrects the first thing that differs from it.

import { type Draft, type Task, wordsOf } from '@foreword/translation';
import { type Labelled, tagAt } from '../tags/labels.ts';

/** Gives the typed text and at least the next word of its completion. */
export type Suggest = (typed: string) => Task<Pick<Draft, 'text'> & Partial<Draft>>;

/** What one word of the reference cost. */
export interface WordEffort {
  /** Whether it was predicted exactly from all the text before it. */
  predicted: boolean;
  /** Characters typed, and in all, counting the spaces before it. */
  keystrokes: number;
  characters: number;
  /** Given the reference's tags: whether the word had another once the typing had gone past it. */
  wronglyTagged?: boolean;
}

export interface Effort {
  words: WordEffort[];
  /** Whether the suggestion went on past the reference. Cutting it off is one stroke. */
  overran: boolean;
  /** Whether each keystroke got a new suggestion. If only each word did, `keystrokes` mean nothing. */
  byKeystroke: boolean;
}

export function* simulateTranslator(
  reference: string,
  suggest: Suggest,
  { labelled, byKeystroke = true }: { labelled?: Labelled; byKeystroke?: boolean } = {},
): Task<Effort> {
  const words: WordEffort[] = [];
  let unjudged: { effort: WordEffort; start: number; end: number }[] = [];
  let suggestion = '';
  let typed = '';

  function* update(passed: number): Task<string> {
    const { text, words: suggested = [] } = yield* suggest(typed);
    for (const { effort, start, end } of unjudged) {
      if (!labelled || end >= passed) continue;
      effort.wronglyTagged = suggested.find((word) => word.end > start)?.tag !== tagAt(labelled, start);
    }
    unjudged = unjudged.filter(({ end }) => end >= passed);
    return text;
  }

  for (const { start, end } of wordsOf(reference)) {
    const effort = { predicted: false, keystrokes: 0, characters: 0 };
    for (const character of reference.slice(typed.length, end)) {
      const startsWord = typed.length === start;
      const isSpent = suggestion.length <= typed.length || !suggestion.startsWith(typed);
      if (startsWord || (byKeystroke && isSpent)) suggestion = yield* update(typed.length);
      if (startsWord) {
        const [first] = wordsOf(suggestion.slice(start, end + 2));
        effort.predicted = first?.end === end - start && suggestion.startsWith(reference.slice(start, end), start);
      }
      typed += character;
      effort.characters++;
      if (!suggestion.startsWith(typed)) effort.keystrokes++;
    }
    words.push(effort);
    unjudged.push({ effort, start, end: typed.length });
  }
  return { words, byKeystroke, overran: (yield* update(Number.POSITIVE_INFINITY)).trimEnd().length > typed.length };
}
