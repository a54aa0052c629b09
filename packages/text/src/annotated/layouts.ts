// What the columns of each annotated format mean.

import { UnreadableInputError } from '../lines/decode.ts';

/** One word. What the file leaves unannotated is undefined. */
export interface Annotation {
  form: string;
  /** From the chosen column. */
  tag?: string;
  /** The format's other tag set: XPOS beside UPOS, or the semantic tag beside the supertag. */
  secondTag?: string;
  lemma?: string;
  /** As in CoNLL-U: `Number=Sing|Person=3`, or `_` for none. */
  features?: string;
  /** The whole row, for a caller that asked with `keepFields`. */
  fields?: string[];
}

export interface Layout {
  width: number;
  /** Whether the first column is a CoNLL-U id. */
  numbered: boolean;
  read(fields: string[]): Annotation;
}

const CONLLU_COLUMNS = ['id', 'form', 'lemma', 'upos', 'xpos', 'feats', 'head', 'deprel', 'deps', 'misc'];
const PMB_COLUMNS = ['form', 'token', 'symbol', 'semtag', 'supertag', 'sense', 'roles'];
const ATTRIBUTE = /^(feats|misc):(.+)$/i;

function indexOfColumn(column: string, names: string[], width = names.length): number {
  const index = /^\d+$/.test(column) ? Number(column) - 1 : names.indexOf(column.toLowerCase());
  if (index >= 0 && index < width) return index;
  const choices = [...names, `a number from 1 to ${width}`].join(', ');
  throw new UnreadableInputError(`this file has no column "${column}". Give --column one of: ${choices}`);
}

function unlessBlank(field: string | undefined): string | undefined {
  return field === '_' ? undefined : field;
}

function conlluTagReader(column: string): (fields: string[]) => string | undefined {
  const [, list = column, key] = ATTRIBUTE.exec(column) ?? [];
  const index = indexOfColumn(list, CONLLU_COLUMNS);
  if (key !== undefined) {
    const start = `${key}=`;
    return (fields) =>
      fields[index]!.split('|')
        .find((pair) => pair.startsWith(start))
        ?.slice(start.length) ?? '_';
  }
  // In a list of attributes `_` is an answer; elsewhere it means that nobody gave one.
  const isList = ['feats', 'misc'].includes(CONLLU_COLUMNS[index]!);
  return (fields) => (isList ? fields[index] : unlessBlank(fields[index]));
}

function conlluLayout(column = 'upos'): Layout {
  const tagOf = conlluTagReader(column);
  return {
    width: CONLLU_COLUMNS.length,
    numbered: true,
    read(fields) {
      const [, form = '', lemma, upos, xpos, features] = fields;
      const secondTag = unlessBlank(column.toLowerCase() === 'upos' ? xpos : upos);
      return { form, tag: tagOf(fields), secondTag, lemma: unlessBlank(lemma), features };
    },
  };
}

function pmbLayout(column = 'supertag'): Layout {
  const index = indexOfColumn(column, PMB_COLUMNS);
  const second = PMB_COLUMNS.indexOf(PMB_COLUMNS[index] === 'semtag' ? 'supertag' : 'semtag');
  return {
    width: PMB_COLUMNS.length,
    numbered: false,
    // A tilde joins the words of a multiword token.
    read: (fields) => ({
      form: fields[0]!.replace(/(?<=.)~(?=.)/g, ' '),
      tag: fields[index],
      secondTag: fields[second],
    }),
  };
}

/** From the fields of a file's first word. */
export function layoutOf(fields: string[], column: string | undefined): Layout {
  const width = fields.length;
  if (width === 1) {
    throw new UnreadableInputError('expected columns between tabs: CoNLL-U, the PMB format or word<TAB>tag');
  }
  if (width === CONLLU_COLUMNS.length && /^\d/.test(fields[0]!)) return conlluLayout(column);
  if (width === PMB_COLUMNS.length) return pmbLayout(column);
  if (width > 2 && column === undefined) {
    throw new UnreadableInputError(`there are ${width} columns. Give the number of the tag's with --column`);
  }
  const index = width === 2 ? 1 : indexOfColumn(column!, [], width);
  return { width, numbered: false, read: (row) => ({ form: row[0]!, tag: row[index] }) };
}
