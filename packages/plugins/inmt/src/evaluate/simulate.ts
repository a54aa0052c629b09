// The paper's simulated translator, who wants the reference and corrects the first thing that differs from it.

import type { Statistics, TestLine } from '@foreword/text';
import { type Draft, type Task, wordsOf } from '@foreword/translation';

/** Gives the typed text and at least the next word of its completion. */
export type Suggest = (typed: string) => Task<Pick<Draft, 'text'> & Partial<Draft>>;

/** What one word of the reference cost. */
export interface WordEffort {
  /** Whether it was predicted exactly from all the text before it. */
  predicted: boolean;
  /** Characters typed, and in all, counting the spaces before it. */
  keystrokes: number;
  characters: number;
}

export interface Effort {
  words: WordEffort[];
  /** Whether the suggestion went on past the reference. Cutting it off is one stroke. */
  overran: boolean;
  /** Whether each keystroke got a new suggestion. If only each word did, `keystrokes` mean nothing. */
  byKeystroke: boolean;
  /** More percentages to report, by name. Each is a part and its whole. */
  shares?: Record<string, Statistics>;
}

export interface SimulatedLine extends TestLine {
  /** Takes the place of `simulateTranslator` for this line. */
  simulate?: typeof simulateTranslator;
}

export function* simulateTranslator(reference: string, suggest: Suggest, byKeystroke = true): Task<Effort> {
  const words: WordEffort[] = [];
  let suggestion = '';
  let typed = '';
  for (const { start, end } of wordsOf(reference)) {
    const effort = { predicted: false, keystrokes: 0, characters: 0 };
    for (const character of reference.slice(typed.length, end)) {
      const startsWord = typed.length === start;
      const isSpent = suggestion.length <= typed.length || !suggestion.startsWith(typed);
      if (startsWord || (byKeystroke && isSpent)) suggestion = (yield* suggest(typed)).text;
      if (startsWord) {
        const [first] = wordsOf(suggestion.slice(start, end + 2));
        effort.predicted = first?.end === end - start && suggestion.startsWith(reference.slice(start, end), start);
      }
      typed += character;
      effort.characters++;
      if (!suggestion.startsWith(typed)) effort.keystrokes++;
    }
    words.push(effort);
  }
  return { words, byKeystroke, overran: (yield* suggest(typed)).text.trimEnd().length > typed.length };
}
