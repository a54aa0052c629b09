// What listening needs of a model: it reads passages that fit its window.

import type { CallSignal, TimedWord } from '@foreword/core';

export interface Word extends TimedWord {
  tokens: number[];
}

export interface Passage {
  samples: Float32Array;
  /** The tokens of its first words, if those are settled. */
  prefix: readonly number[];
}

/** What a model can tell before it writes anything. All are probabilities. */
export interface Opening {
  seconds: number;
  noSpeech: number;
  /** If it is speech. The likeliest comes first. */
  languages: ReadonlyMap<string, number>;
}

export interface ReadOptions {
  chooseLanguages(openings: readonly Opening[]): string[];
  translate?: boolean;
  /** Someone is waiting for the words, so the search is greedy. */
  hurried?: boolean;
  signal?: CallSignal;
}

export interface Reading {
  /** Those after the prefix, timed from the start of the passage. Each ends where the next starts. */
  words: Word[];
  language: string;
  opening: Opening;
  meanLogProbability: number;
  /** The model looped, or wrote more than can have been said. A loop is cut after its first turn. */
  unfinished: boolean;
}

export interface Reader {
  readonly windowSamples: number;
  read(passages: readonly Passage[], options: ReadOptions): Promise<Reading[]>;
}
