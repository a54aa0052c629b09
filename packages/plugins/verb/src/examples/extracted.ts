// The format of examples that are already labelled, preverb<TAB>label[<TAB>rest of the sentence],
// and how to tell it from the other tables that people have.

export interface VerbExample {
  /** The whole sentence. The model's input, the preverb, is `text.slice(0, verbStart)`. */
  text: string;
  /** Undefined if the sentence has no final verb. */
  verb: string | undefined;
  /** `text.length` if the sentence has no final verb. */
  verbStart: number;
}

export interface FinalVerb {
  verb: string;
  /** Where it begins in the sentence, in UTF-16. */
  start: number;
}

export const EXTRACTED_FORMAT = 'preverb<TAB>label[<TAB>rest of the sentence]';
const MAX_LABEL_LENGTH = 64;

const INPUT_NAMES =
  /^(pre-?verbs?|prefix|context|input|text|sentences?|source|x|satz|kontext|präfix|文|文脈|入力|前文)$/i;
const ID_NAMES = /^(id|no\.?|nr\.?|#|)$/i;
/** These show a header by themselves. The others could be an example's own words. */
const SURE_NAMES = { input: /^(pre-?verbs?|präfix|文脈|前文)$/i, label: /^((final[ _-]?)?verbs?|lemma|動詞|ラベル)$/i };
const LABEL_NAMES = /^(labels?|(final[ _-]?)?verbs?|lemma|target|class|answer|output|y|ziel|動詞|ラベル|正解)$/i;

/** A delimiter and a field of one word or none; a quoted field; a numbered row. */
const TABLE_ROW = /[,;]"?\p{L}*"?(?:[,;]|$)|"[,;]"|^\d+[,;][^\d\s]/u;
/** As prose can also end. */
const SPACED_TABLE_ROW = /[,;] \p{L}+(?:[,;]|$)/u;
const MIN_TABLE_SHARE = 0.8;
const MIN_SPACED_ROWS = 3;

function withoutVerb(text: string): VerbExample {
  return { text, verb: undefined, verbStart: text.length };
}

/** Whether a field could be a verb, rather than a column of some other table, such as a sentence. */
function isLabel(field: string): boolean {
  return field.length <= MAX_LABEL_LENGTH && /\p{L}/u.test(field) && !/[。、.!?"]$/.test(field);
}

export function exampleOf(text: string, found: FinalVerb | undefined): VerbExample {
  // Anything too long for a label is a run of letters, and could not be read back.
  return found && isLabel(found.verb) ? { text, verb: found.verb, verbStart: found.start } : withoutVerb(text);
}

/** The names in a header row, or undefined for any other line. */
export function headerNames(line: string): string[] | undefined {
  const names = line.split(/[\t,;]/).map((name) => name.replaceAll('"', '').trim());
  const known = names.filter((name) => INPUT_NAMES.test(name) || LABEL_NAMES.test(name));
  if (known.length >= 2 || (known.length === 1 && ID_NAMES.test(names[0]!) && names.length > 1)) return names;
  const [first = '', second = ''] = line.split('\t').map((name) => name.trim());
  return second !== '' && (SURE_NAMES.input.test(first) || SURE_NAMES.label.test(second)) ? [first, second] : undefined;
}

export function namesOurColumns([first = '', second = '']: readonly string[]): boolean {
  const isOther = (name: string, names: RegExp) => names.test(name) || ID_NAMES.test(name);
  return (
    !isOther(first, LABEL_NAMES) &&
    !isOther(second, INPUT_NAMES) &&
    (INPUT_NAMES.test(first) || LABEL_NAMES.test(second))
  );
}

/** The heading of a single column of sentences. */
export const isHeading = (line: string): boolean => INPUT_NAMES.test(line.replaceAll('"', '').trim());

/** Whether the first label is written unlike all the others, as a header's unknown name would be: `Ende`, `col_2`. */
export function startsWithStranger(lines: readonly string[]): boolean {
  const [first, ...others] = lines.filter(hasLabel).map((line) => line.split('\t')[1]!.trim());
  const isAlone = (shape: RegExp) => shape.test(first!) && !others.some((label) => shape.test(label));
  return others.length > 1 && [/^\p{Lu}/u, /[\d_]/, /\p{sc=Latin}/u].some(isAlone);
}

/** Whether the first lines of a file, none of them blank, are a table with commas or semicolons for tabs. */
export function isOtherTable(lines: readonly string[]): boolean {
  const isRow = (line: string) =>
    !line.includes('\t') && (TABLE_ROW.test(line) || (lines.length >= MIN_SPACED_ROWS && SPACED_TABLE_ROW.test(line)));
  const rows = lines.filter(isRow);
  // Clauses that only end in a comma are not a table.
  return rows.length >= MIN_TABLE_SHARE * lines.length && rows.some((row) => !/^[^;]*,$/.test(row));
}

/** Whether the line has something after a tab. */
export function hasLabel(line: string): boolean {
  return /\t.*\S/.test(line);
}

/** Whether most of these lines have one word, and then what looks like a preverb: more words, or a Japanese particle. */
export function hasLabelsFirst(lines: readonly string[]): boolean {
  const rows = lines.filter(hasLabel).map((line) => line.split('\t').map((field) => field.trim()));
  const swapped = rows.filter(
    ([first = '', second = '']) => !/\s/.test(first) && /\s|[がをにへとではも]$/.test(second),
  );
  return swapped.length > Math.max(1, rows.length / 2);
}

/** Undefined if the line is not in the extracted format. */
export function parseExample(line: string, spaced: boolean): VerbExample | undefined {
  const [field = '', label = '', rest = '', ...extra] = line.split('\t');
  const verb = label.normalize('NFKC').trim();
  if (extra.some((field) => field.trim() !== '')) return undefined;
  if (verb === '') return withoutVerb(field + rest);
  if (!isLabel(verb) || /^\d+$/.test(field)) return undefined;
  // Otherwise the last word and the verb would be read as one.
  const preverb = spaced && /[\p{L}\p{M}\p{N}]$/u.test(field) ? `${field} ` : field;
  return { text: preverb + (rest || label), verb, verbStart: preverb.length };
}

/** The line that `parseExample` reads as this example. */
export function formatExample({ text, verb, verbStart }: VerbExample): string {
  const preverb = text.slice(0, verbStart);
  return verb === undefined ? `${preverb}\t` : `${preverb}\t${verb}\t${text.slice(verbStart)}`;
}
