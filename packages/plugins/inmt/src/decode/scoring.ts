// How one model scores its sources. It is all that decoding knows of what the network predicts besides subwords.

import type { Question } from '@foreword/translation';
import type { Completer } from './completer.ts';
import { plainScorer, type Scorer } from './scorer.ts';
import type { Typed } from './typed.ts';
import type { Source, Task } from './workspace.ts';

/** Gives the completer whose scores hold for the typed text of a question. */
export type Rescorer = (typed: Typed, question: Question) => Task<Completer>;

export interface Scoring {
  scorerFor(source: Source): Scorer;
  /** For a sentence that has just been translated. Without one, the sentence's own completer serves every prefix. */
  rescorerFor?(completer: Completer, translation: number[]): Rescorer | undefined;
  dispose?(): void;
}

export const plainScoring: Scoring = { scorerFor: plainScorer };
