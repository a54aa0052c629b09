// Streams sentence pairs from CSV or TSV. A corpus is not proofread, so a row that might be misread is refused.

import type { LanguagePair } from '../languages/pairs.ts';
import { MAX_LINE_BYTES, UnreadableInputError } from '../lines/decode.ts';
import { areSwapped, languageName } from '../lines/order.ts';
import type { LineSource } from '../lines/parallel.ts';
import type { SentencePair } from '../lines/tmx.ts';
import { CellReader, type Row } from './cells.ts';
import { type Table, tableOf } from './table.ts';

const BLOCK_CHARACTERS = 2 ** 18;
/** Of the rows, for a file to count as a table and not as sentences with commas. */
const REGULAR_SHARE = 0.9;

async function* rowGroups(file: LineSource, reader = new CellReader(file.name)): AsyncGenerator<Row[]> {
  let [lines, characters, due]: [string[], number, number] = [[], 0, BLOCK_CHARACTERS];
  for await (const line of file) {
    lines.push(line);
    characters += line.length + 1;
    if (characters < due) continue;
    const rows = reader.read(lines.join('\n'), characters < MAX_LINE_BYTES);
    due = characters + BLOCK_CHARACTERS / 8;
    if (!rows) continue;
    [lines, characters, due] = [[], 0, BLOCK_CHARACTERS];
    if (rows.length > 0) yield rows;
  }
  const rows = reader.read(lines.join('\n'))!;
  if (rows.length > 0) yield rows;
}

/** Whether nearly all of the first rows have the same number of columns, and more than one. */
export async function hasColumns(file: LineSource, delimiter?: string): Promise<boolean> {
  const reader = new CellReader(file.name);
  try {
    for await (const rows of rowGroups(file, reader)) {
      const widths = rows.map(({ cells }) => cells.length).sort((a, b) => a - b);
      const usual = widths[widths.length >> 1]!;
      if (delimiter) return usual > 1 && reader.delimiter === delimiter;
      return usual > 1 && widths.filter((width) => width === usual).length >= REGULAR_SHARE * widths.length;
    }
  } catch (error) {
    // Reading it as sentences will find any fault that is not one of quoting.
    if (!(error instanceof UnreadableInputError)) throw error;
  }
  return false;
}

export async function* tablePairs(file: LineSource, languages: LanguagePair): AsyncGenerator<SentencePair> {
  let table: Table | undefined;
  for await (const group of rowGroups(file)) {
    const isFirst = !table;
    table ??= tableOf(
      group.map(({ cells }) => cells),
      file.name,
      languages,
    );
    const pairs = (isFirst ? group.slice(group.length - table.rows.length) : group).map((row) =>
      pairOf(row, table!, file, languages),
    );
    if (isFirst && table.headings.length === 0 && pairs[0]![1] === '') {
      throw new UnreadableInputError(
        `${file.name}, line ${group[0]!.line} has no translation. If it is a title, remove it, or put the header ${languages.join(', ')} under it.`,
      );
    }
    const sides = [0, 1].map((side) => pairs.map((pair) => pair[side]!));
    if (isFirst && table.headings.length === 0 && (await areSwapped(sides, languages))) {
      throw new UnreadableInputError(
        `${file.name} seems to have ${languageName(languages[1])} in its first column, but the source (${languages[0]}) comes first. ` +
          `Swap the columns, or name them in a first row: ${languages[1]}, then ${languages[0]}.`,
      );
    }
    yield* pairs;
  }
}

function pairOf({ line, cells }: Row, table: Table, { name }: LineSource, languages: LanguagePair): SentencePair {
  const { headings, source, target } = table;
  const [used, allowed] = [cells.findLastIndex(Boolean) + 1, headings.length || target + 1];
  const isBeyond = used > allowed || (headings.length === 0 && cells.slice(0, source).some(Boolean));
  if (!isBeyond && cells.length > Math.max(source, target)) return [cells[source]!, cells[target]!];
  const cure = isBeyond
    ? `Quote any cell that holds the delimiter, or name the columns to read in a first row, as ${languages.join(' and ')}.`
    : 'A row is a source and its translation.';
  const count = isBeyond ? used : cells.length;
  throw new UnreadableInputError(`${name}, line ${line}: ${count} ${count === 1 ? 'column' : 'columns'}. ${cure}`);
}
