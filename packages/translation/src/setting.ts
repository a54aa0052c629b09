// What all the stages of one line share.

import type { Resources } from '@foreword/core';
import type { SentencePair } from '@foreword/text';
import type { Hints } from './engine.ts';
import type { Languages } from './languages/index.ts';
import type { Slots } from './slots.ts';

export interface LayerOptions extends Resources {
  languages: Languages;
  /** Whether each sentence of a line is translated by itself. True if left out. */
  split?: boolean;
  /** False shows the model each sentence as it is: nothing is hidden, recased or repaired. True if left out. */
  verbatim?: boolean;
}

export interface Setting extends LayerOptions, Hints {
  split: boolean;
  verbatim: boolean;
  slots: Slots;
  /** The line has no capital at all, so its names may have lost theirs. */
  isUncased: boolean;
  /** The remembered pairs that are most like the sentence. */
  examples?: readonly SentencePair[];
}
