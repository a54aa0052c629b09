// What the checks need to know of a language. In every list, a space separates entries, `/` separates the forms of one
// entry, and `_` stands for a space or a hyphen inside a form. Case matters only in what a repair writes.

export interface Lexicon {
  /** From 0 upwards. */
  cardinals: string;
  /** From 20 upwards. */
  tens?: string;
  /** Other words that add to a number. */
  otherCardinals?: Record<string, number>;
  /** Words that multiply, with their power of ten. */
  scales: Record<string, number>;
  /** Short forms that multiply only after digits. */
  shortScales?: Record<string, number>;
  /** Words inside a number that add nothing, such as `and`. */
  joiners?: string;
  /** Whether a number is written as one word, or with no spaces around it. */
  compounds?: 'words' | 'text';
  /** Whether a number in words may go unnoticed, or a word be taken for one. It then never counts as a fault. */
  unsure?: boolean;
  /** From 1 upwards. */
  ordinals?: string;
  months?: string;
  /** Words that may stand for these values, and may as well not. */
  loose?: Record<string, number[]>;
  minus?: string;
  and?: string;
  /** Articles and the commonest prepositions. */
  leaders?: string;
  /** Each unit's names. The first is written after a number, when a repair has to name the unit. */
  units: Record<string, string>;
  negation?: {
    /** Words that always negate their clause. */
    sure: RegExp;
    /** Words that often do. */
    possible: RegExp;
    /** Words such as `fail` or `only`, which one language may have where another has a negation. */
    implied: RegExp;
    /** Words that start a clause. */
    conjunctions?: string;
  };
}

/** Matches any of the alternatives, which spaces separate, as a whole word. `_` stands for a space. */
export function anyWord(...lists: string[]): RegExp {
  const alternatives = lists.join(' ').replaceAll(' ', '|').replaceAll('_', ' ');
  return new RegExp(`(?<![\\p{L}\\p{M}])(?:${alternatives})(?![\\p{L}\\p{M}])`, 'gu');
}
