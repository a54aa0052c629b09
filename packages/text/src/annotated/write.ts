// Writes one sentence as CoNLL-U, with no dependency tree.

export interface ConlluWord {
  form: string;
  lemma?: string;
  upos?: string;
  xpos?: string;
  features?: string;
  spaceAfter: boolean;
}

/** Tabs and line breaks would end a field, and some readers take two spaces for a tab. */
function oneLine(text: string): string {
  return text.replace(/[\p{White_Space}\p{Cc}]+/gu, ' ').trim();
}

/** Every line ends in a newline. One more makes the blank line that ends a sentence. */
export function formatConllu(id: string, words: readonly ConlluWord[]): string {
  const text = words.map(({ form, spaceAfter }) => (spaceAfter ? `${form} ` : form)).join('');
  const rows = words.map(({ form, lemma, upos, xpos, features, spaceAfter }, index) =>
    [String(index + 1), form, lemma, upos, xpos, features, '', '', '', spaceAfter ? '' : 'SpaceAfter=No']
      .map((field = '') => oneLine(field) || '_')
      .join('\t'),
  );
  return [`# sent_id = ${id}`, `# text = ${oneLine(text)}`, ...rows, ''].join('\n');
}
