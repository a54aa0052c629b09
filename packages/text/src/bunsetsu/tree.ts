// Japanese sentences as bunsetsu (chunks) with their heads, and what the formats for them share.

export interface Bunsetsu {
  text: string;
  /** An index in the sentence; -1 for a root; the sentence's length + i for the i-th head that is still to come. */
  head: number;
}

/** KNP's spelling of the characters that would end a field. */
export const KNP_ESCAPES: ReadonlyMap<string, string> = new Map([
  [' ', '\\␣'],
  ['\t', '\\t'],
]);

/** No format has arcs out of a sentence, so such a chunk is written as a root, with its real head under this name. */
export const ANTICIPATED = 'Anticipated';
