// The two universal tag sets: UD's 17 UPOS tags, and the 12 coarse tags of Petrov, Das and McDonald (2012).

export type TagSet = 'upos' | 'coarse' | 'other';

/** The first UPOS tag of each coarse tag stands for it in CoNLL-U. */
const UPOS_OF_COARSE = new Map<string, string[]>([
  ['.', ['PUNCT']],
  ['CONJ', ['CCONJ', 'SCONJ']],
  ['NOUN', ['NOUN', 'PROPN']],
  ['PRT', ['PART']],
  ['VERB', ['VERB', 'AUX']],
  ['X', ['X', 'SYM', 'INTJ']],
  ...['ADJ', 'ADP', 'ADV', 'DET', 'NUM', 'PRON'].map((tag): [string, string[]] => [tag, [tag]]),
]);
const COARSE_OF_UPOS = new Map([...UPOS_OF_COARSE].flatMap(([coarse, all]) => all.map((upos) => [upos, coarse])));

export function tagSetOf(tags: readonly string[]): TagSet {
  if (tags.every((tag) => COARSE_OF_UPOS.has(tag))) return 'upos';
  return tags.every((tag) => UPOS_OF_COARSE.has(tag)) ? 'coarse' : 'other';
}

/** Any tag that is not UPOS is left as it is. */
export function toCoarse(tag: string): string {
  return COARSE_OF_UPOS.get(tag) ?? tag;
}

/** UPOS may hold only UD's tags, so others go in XPOS. */
export function conlluTags(tag: string, tagSet: TagSet): { upos?: string; xpos?: string } {
  if (tagSet === 'upos') return { upos: tag };
  return { upos: tagSet === 'coarse' ? UPOS_OF_COARSE.get(tag)?.[0] : undefined, xpos: tag };
}
