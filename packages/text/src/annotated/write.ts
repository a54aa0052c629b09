// Writes one sentence as CoNLL-U.

export interface ConlluWord {
  form: string;
  lemma?: string;
  upos?: string;
  xpos?: string;
  features?: string;
  /** Counted from 1; 0 for the root. */
  head?: number;
  relation?: string;
  /** `Key=value` each. */
  notes?: string[];
  spaceAfter: boolean;
}

/** Tabs and line breaks would end a field, and some readers take two spaces for a tab. */
function oneLine(text: string): string {
  return text.replace(/[\p{White_Space}\p{Cc}]+/gu, ' ').trim();
}

/** Every line ends in a newline. One more makes the blank line that ends a sentence. */
export function formatConllu(id: string, words: readonly ConlluWord[]): string {
  const text = words.map(({ form, spaceAfter }) => (spaceAfter ? `${form} ` : form)).join('');
  const rows = words.map(({ form, lemma, upos, xpos, features, head, relation, notes = [], spaceAfter }, index) => {
    const misc = (spaceAfter ? notes : [...notes, 'SpaceAfter=No']).join('|');
    return [index + 1, form, lemma, upos, xpos, features, head, relation, '', misc]
      .map((field = '') => oneLine(String(field)) || '_')
      .join('\t');
  });
  return [`# sent_id = ${id}`, `# text = ${oneLine(text)}`, ...rows, ''].join('\n');
}
