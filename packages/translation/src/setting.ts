// What all the stages of one line share.

import type { Hints } from './engine.ts';
import type { Languages } from './languages/index.ts';

export interface LayerOptions {
  languages: Languages;
  /** Whether each sentence of a line is translated by itself. True if left out. */
  split?: boolean;
  /** False shows the model each sentence as it is: nothing is hidden, recased or repaired. True if left out. */
  verbatim?: boolean;
}

export interface Setting extends Required<LayerOptions>, Hints {
  /** The number that a count's slot has to be translated as, in a branch of a plural. */
  samples?: ReadonlyMap<string, number>;
  /** The line has no capital at all, so its names may have lost theirs. */
  isUncased?: boolean;
}
