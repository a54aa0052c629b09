// Cuts CSV or TSV into cells, a block of lines at a time. The first block shows how the file is written.

import Papa from 'papaparse';
import { UnreadableInputError } from '../lines/decode.ts';

export interface Row {
  /** From 1. */
  line: number;
  /** Trimmed. */
  cells: string[];
}

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 200;
const QUOTED_TSV_CELL = /(?<=^|[\t\n])"[^"]*(?:""[^"]*)*"(?=[\t\n]|$)/g;

/** The one that gives most rows a second column, and among those the same number of columns. */
function delimiterOf(text: string, name: string): string {
  const isTabbed = /\.(?:tsv|tab)(?:\.gz)?$/i.test(name);
  if (isTabbed && text.includes('\t')) return '\t';
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 2 ** 16), {
      delimiter,
      preview: SAMPLED_ROWS,
      skipEmptyLines: true,
    });
    const widths = data.map((row) => row.length).filter((width) => width > 1);
    const regular = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
    // A comma in a few rows of a list of terms is no delimiter.
    const isMeant = isTabbed ? regular === data.length : widths.length * 2 > data.length;
    return delimiter === '\t' || isMeant ? widths.length + regular : 0;
  });
  const best = Math.max(...scores);
  return best === 0 && /\.csv(?:\.gz)?$/i.test(name) ? ',' : DELIMITERS[scores.indexOf(best)]!;
}

/** A spreadsheet quotes all its text, or else every cell that needs it and no other. Any other quotation mark is text. */
function quotesCells(tsv: string): boolean {
  const rest = tsv.replace(QUOTED_TSV_CELL, '');
  const inner = Array.from(tsv.matchAll(QUOTED_TSV_CELL), ([cell]) => cell.slice(1, -1));
  // Two such marks on different rows must not join them.
  if (rest.includes('"') || inner.some((cell) => cell.includes('\t') && cell.includes('\n'))) return false;
  const isNeeded = (cell: string) => /["\t\n]/.test(cell) || (cell.includes(',') && !rest.includes(','));
  return !/\p{L}/u.test(rest) || inner.some(isNeeded);
}

export class CellReader {
  readonly #name: string;
  #delimiter: string | undefined;
  /** Whether TSV has quoted cells. Unknown until a block has a quotation mark. */
  #isQuoted: boolean | undefined;
  #line = 1;

  constructor(name: string) {
    this.#name = name;
  }

  get delimiter(): string | undefined {
    return this.#delimiter;
  }

  /** The rows that are not empty. With `mayGoOn`, undefined if the block ends inside a cell: try again with a longer one. */
  read(block: string, mayGoOn = false): Row[] | undefined {
    const [hint = '', hinted] = (this.#line === 1 && /^"?sep=(.)"?\n/.exec(block)) || [];
    const text = block.slice(hint.length);
    this.#delimiter ??= hinted ?? delimiterOf(text, this.#name);
    let line = this.#line + (hint ? 1 : 0);
    const data = this.#cells(text, this.#delimiter, line, mayGoOn);
    if (!data) return undefined;
    const rows = data.map((cells) => {
      const row = { line, cells: cells.map((cell) => cell.trim()) };
      line += cells.join('').split('\n').length;
      return row;
    });
    this.#line = line;
    return rows.filter(({ cells }) => cells.some(Boolean) && !cells[0]!.startsWith('```'));
  }

  #cells(text: string, delimiter: string, firstLine: number, mayGoOn: boolean): string[][] | undefined {
    const isTabbed = delimiter === '\t';
    const literally = () => text.split('\n').map((line) => line.split('\t'));
    if (isTabbed && (this.#isQuoted === false || !text.includes('"'))) return literally();
    // People type a space after the comma, also before a quoted cell. Cells are matched whole, so that their text stays.
    const edge = `[${delimiter.replace(/\W/, '\\$&')}\n]`;
    const quoted = new RegExp(`(?<=^|${edge}) *("[^"]*(?:""[^"]*)*")(?=${edge}|$)`, 'g');
    const tidy = isTabbed ? text : text.replace(quoted, '$1');
    const { data, errors } = Papa.parse<string[]>(tidy, { delimiter, newline: '\n' });
    const [error] = errors;
    if (mayGoOn && error?.code === 'MissingQuotes') return undefined;
    if (isTabbed) {
      this.#isQuoted = !error && (this.#isQuoted ?? quotesCells(text));
      return this.#isQuoted ? data : literally();
    }
    if (!error) return data;
    const line = firstLine + tidy.slice(0, error.index).split('\n').length - 1;
    throw new UnreadableInputError(
      `${this.#name}, line ${line}: a quoted cell is not closed, or has an undoubled " inside.`,
    );
  }
}
