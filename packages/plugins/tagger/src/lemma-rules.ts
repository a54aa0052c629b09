// Edit rules that turn a word into its lemma. One rule serves every word that inflects alike:
// `aufgemacht` -> `aufmachen` and `gesagt` -> `sagen` both drop the first `ge` and turn a final `t` into `en`.

const CASINGS = {
  lower: (word: string) => word.toLowerCase(),
  kept: (word: string) => word,
  capital: (word: string) => word.toLowerCase().replace(/^./u, (first) => first.toUpperCase()),
};
type Casing = keyof typeof CASINGS;

/** Finding a rule takes quadratic time, and longer words are addresses or the like. */
const LONGEST_INFLECTED = 64;

/** The casing, an ending and its replacement, and a stretch before it and its replacement, between tabs. */
export type LemmaRule = string;

/** Gives undefined for a word that the rule does not fit. */
export type LemmaEdit = (word: string) => string | undefined;

export function editOf(rule: LemmaRule): LemmaEdit {
  const [casing = '', ending = '', newEnding = '', inner = '', newInner = ''] = rule.split('\t');
  const recase = Object.hasOwn(CASINGS, casing) ? CASINGS[casing as Casing] : CASINGS.kept;
  return (word) => {
    const cased = recase(word);
    const stem = cased.slice(0, cased.length - ending.length);
    const at = stem.indexOf(inner);
    if (!cased.endsWith(ending) || at < 0) return undefined;
    return stem.slice(0, at) + newInner + stem.slice(at + inner.length) + newEnding || undefined;
  };
}

function commonLength(a: string[], b: string[], inA = 0, inB = 0): number {
  let length = 0;
  while (inA + length < a.length && a[inA + length] === b[inB + length]) length++;
  return length;
}

/** The rule that keeps the longest common stretch, then the one that keeps only the common beginning. */
function editsBetween(word: string[], lemma: string[]): string[][] {
  const text = (characters: string[], start: number, end?: number) => characters.slice(start, end).join('');
  const shared = commonLength(word, lemma);
  const endingOnly = [text(word, shared), text(lemma, shared), '', ''];
  // A stretch of one character is a coincidence.
  let best = { inWord: 0, inLemma: 0, length: Math.max(1, shared) };
  for (const inWord of word.keys()) {
    for (const inLemma of lemma.keys()) {
      const length = commonLength(word, lemma, inWord, inLemma);
      if (length > best.length) best = { inWord, inLemma, length };
    }
  }
  const { inWord, inLemma, length } = best;
  if (inWord + inLemma === 0) return [endingOnly];
  const from = Math.min(shared, inWord, inLemma);
  const endings = [text(word, inWord + length), text(lemma, inLemma + length)];
  return [[...endings, text(word, from, inWord), text(lemma, from, inLemma)], endingOnly];
}

/** A rule whose edit gives exactly `lemma` for `word`. */
export function ruleFor(word: string, lemma: string): LemmaRule {
  const casings: Casing[] = lemma === lemma.toLowerCase() ? ['lower'] : ['kept', 'capital'];
  const rules = casings.flatMap((casing) => {
    const cased = CASINGS[casing](word);
    const edits =
      cased === lemma
        ? [['', '', '', '']]
        : Math.max(word.length, lemma.length) > LONGEST_INFLECTED
          ? [[cased, lemma, '', '']]
          : editsBetween([...cased], [...lemma]);
    return edits.map((edit) => [casing, ...edit].join('\t')).find((rule) => editOf(rule)(word) === lemma) ?? [];
  });
  const editLength = (rule: LemmaRule) => rule.length - rule.indexOf('\t');
  return rules.reduce((best, rule) => (editLength(rule) < editLength(best) ? rule : best));
}
