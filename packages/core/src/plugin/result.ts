// What goes into a predictor and what comes out. Hosts draw these shapes without knowing the plugin.
// All text keeps the input's own characters, and all offsets are UTF-16.

export interface Input {
  text: string;
  /** The part of a translation that is already typed. */
  prefix?: string;
  /** Whether the sentence has ended, for plugins that would otherwise guess. */
  complete?: boolean;
  /**
   * From a live translator. The prefix is then whole words, and a translator may go on from it greedily. `text` came
   * after it before the source grew, and can be checked in one pass. It may stop before a word less likely than `least`.
   */
  draft?: { text: string; least?: number };
}

export interface Token {
  text: string;
  tag?: string;
  score?: number;
  /** Where the token lies in the text that it came from: `text.slice(start, end)`. */
  start?: number;
  end?: number;
}

export interface Candidate {
  text: string;
  /** A natural-log probability, not normalised by length. */
  score: number;
  tokens?: Token[];
}

export interface Chunk {
  text: string;
  /** The head's index in `chunks`; -1 for the root; `chunks.length + i` for `anticipated[i]`. */
  head: number;
}

/** Something that may be wrong with the best candidate, and could not be put right. */
export interface Warning {
  kind: string;
  message: string;
}

export interface Result {
  /** The input's text, unchanged. */
  text: string;
  /** Best first. Empty for blank input. */
  candidates: Candidate[];
  /** The probability (0 to 1) of an answer that the model has no name for. */
  other?: number;
  /** The probability (0 to 1) that there is no answer. */
  none?: number;
  /** Whether the model is ready to commit to the best candidate. A sentence's first such result is its commitment. */
  commits?: boolean;
  /** The input's tokens. */
  tokens?: Token[];
  /** Rows (heads or output tokens) of one weight for each of `tokens`. */
  attention?: number[][];
  chunks?: Chunk[];
  /** Chunks that have not been heard yet. */
  anticipated?: { candidates: Candidate[] }[];
  /** Pairs of indices into `tokens` and into the best candidate's tokens. */
  alignments?: [source: number, target: number][];
  warnings?: Warning[];
  /** The best candidate is, or has a sentence that is, from a translation memory; or similar sentences steered it. */
  memory?: 'exact' | 'similar';
}
