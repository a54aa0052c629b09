// Undoes what spreadsheets and typing add to a row of an annotated file: padding, quotes and a header.

import { UnreadableInputError } from '../lines/decode.ts';

const QUOTED = /^"(?:[^"]|"")+"$/;
const WORD_NAMES = /^(words?|tokens?|form|wort|mot|palabra|単語)$/i;
const TAG_NAMES = /^(([ux]?pos|ner|super|sem)[ _-]?(tags?)?|tags?|labels?|wortart|étiquette|etiqueta|品詞)$/i;

export function fieldsOf(line: string): string[] {
  // A word may itself be a space.
  return line
    .trimEnd()
    .split('\t')
    .map((field) => field.trim() || field);
}

/** A spreadsheet quotes every field, or only those that hold a quote. Any other quotes are the word's own. */
export function unquoted(fields: string[]): string[] {
  const allQuoted = fields.every((field) => QUOTED.test(field));
  return fields.map((field) => {
    const inner = field.slice(1, -1);
    return QUOTED.test(field) && (allQuoted || inner.includes('"')) ? inner.replaceAll('""', '"') : field;
  });
}

/** For a file's first row. Refuses a header which shows that the words are not where they will be read. */
export function isHeader(fields: string[]): boolean {
  const wordColumn = fields.findIndex((name) => WORD_NAMES.test(name));
  if (wordColumn < 0 || !fields.some((name) => TAG_NAMES.test(name))) return false;
  const isConllu = fields.length === 10 && wordColumn === 1;
  if (wordColumn > 0 && !isConllu) {
    throw new UnreadableInputError(`the columns are ${fields.join(', ')}, but the word must come first`);
  }
  return true;
}
