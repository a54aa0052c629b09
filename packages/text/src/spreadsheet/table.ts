// Pairs of texts as spreadsheets save them: CSV or TSV, perhaps with a header, and a title above that.
// It is an entry of its own, so that only those who read a table load the parser.

import { baseLanguage, languageTag } from '../language.ts';
import { pairChooser } from '../languages/varieties.ts';
import { OtherLanguagesError, UnreadableInputError } from '../lines/decode.ts';
import { CellReader } from './cells.ts';

type Languages = readonly [source: string, target: string];

export interface Table {
  /** In lower case. None if it has no header. */
  headings: string[];
  /** Under the header, without the empty ones. Their cells are trimmed. */
  rows: string[][];
  source: number;
  target: number;
  /** How many columns the header gives to languages. */
  languageCount: number;
}

const ROWS_BEFORE_HEADER = 10;
const SOURCE_HEADING =
  /^(?:(?:source|src|original)(?:[ _-]?(?:term|text|segment|string|language|phrase))?s?|terms?|msgid)$/;
const TARGET_HEADING =
  /^(?:(?:target|tgt|trg|translation|translated)(?:[ _-]?(?:term|text|segment|string|language|phrase))?s?|msgstr)$/;
const NOTE_HEADING =
  /^(?:id|key|pos|part of speech|gender|domain|(?:note|comment|definition|description|context|example)s?|status)$/;
const OFTEN_NAMED = 'en fr de es it pt nl pl ru ro sv da fi nb cs hu el tr uk ar he hi ja ko zh'.split(' ');
const ENGLISH_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

const isCode = (text = '') =>
  /^[a-z]{2}(?:[-_][a-z]{4})?(?:[-_][a-z]{2})?$/i.test(text) && ENGLISH_NAMES.of(text.slice(0, 2)) !== undefined;

/** Reads `fr`, `fr_CA`, `French`, `Français`, `French (Canada)` and `Term [fr]` as tags. */
function languageReader(languages: Languages): (heading: string) => string | undefined {
  const wanted = languages.map(baseLanguage).filter((tag) => /^[a-z]{2,3}$/.test(tag));
  const regional = [...languages.map(languageTag).filter((tag) => /^[a-z]{2,3}-\w+$/.test(tag))];
  const byName = new Map<string, string>();
  for (const reader of new Set(['en', ...wanted, 'fr', 'de', 'es'])) {
    for (const languageDisplay of ['standard', 'dialect'] as const) {
      const names = new Intl.DisplayNames(reader, { type: 'language', languageDisplay });
      for (const tag of [...OFTEN_NAMED, ...wanted, ...regional]) byName.set(names.of(tag)!.toLowerCase(), tag);
    }
  }
  const asTag = (text: string) => {
    const isTag = isCode(text) && text !== 'id';
    return byName.get(text) ?? (isTag || wanted.includes(languageTag(text)) ? languageTag(text) : undefined);
  };
  return (heading) => {
    const bare = heading.replace(
      /^(?:source|target|term|translation)s?(?![a-z])[\s:_-]*|[\s_-]+(?:term|text|translation|source|target)s?$/g,
      '',
    );
    const [, before = '', within = ''] = /^(.*?)\s*[([](.*)[)\]]$/.exec(bare) ?? [];
    const isNote = /^(?:note|comment|definition|description|context|example|status)/.test(before);
    return (
      asTag(bare) ?? (isNote ? undefined : (asTag(`${asTag(before)}-${within}`) ?? asTag(before) ?? asTag(within)))
    );
  };
}

export function readTable(text: string, name: string, languages: Languages): Table {
  const reader = new CellReader(name);
  const lines = reader.read(text.replace(/\r\n?/g, '\n'))!;
  const rows = lines.map(({ cells }) => cells);
  const columns = codeColumns(rows, languages);
  if (columns.length === 2) return tableOfPairs(rows, columns, name, languages);
  const table = tableOf(rows, name, languages);
  const width = table.headings.length;
  const wide = width > 1 && reader.delimiter !== '\t' && lines.find(({ cells }) => cells.slice(width).some(Boolean));
  if (wide && table.rows.includes(wide.cells)) {
    throw new UnreadableInputError(
      `${name}, line ${wide.line} has more cells than the header. Quote any cell that holds "${reader.delimiter}".`,
    );
  }
  return table;
}

/** Those in which each row names a language. A column of `no` is not Norwegian. */
function codeColumns(rows: readonly string[][], languages: Languages): number[] {
  const likely = new Set([...OFTEN_NAMED, ...languages.map(baseLanguage)]);
  const [first = [], ...others] = rows;
  const body = others.length > 0 ? others : rows;
  return [...first.keys()].filter(
    (column) =>
      first.length > 3 &&
      body.every((row) => isCode(row[column])) &&
      body.some((row) => likely.has(baseLanguage(row[column]!))),
  );
}

/** Each row names its own pair, as in `car,automobile,en,fr`. Those of other pairs are left out. */
function tableOfPairs(rows: readonly string[][], columns: number[], name: string, languages: Languages): Table {
  const texts = rows.map((row) => row.filter((_, column) => !columns.includes(column)));
  const table = tableOf(texts, name, languages);
  const { source, target } = table;
  const pairs = rows.slice(rows.length - table.rows.length).map((row) => columns.map((column) => row[column]!));
  const choose = pairChooser(languages);
  const own = table.rows.flatMap((row, i) => {
    const [from] = choose(pairs[i]!) ?? [];
    const swapped = row.map(
      (cell, column) => row[column === source ? target : column === target ? source : -1] ?? cell,
    );
    return from === undefined ? [] : [from === 0 ? row : swapped];
  });
  if (own.length > 0) return { ...table, rows: own };
  const named = new Set(pairs.flat());
  throw new OtherLanguagesError(
    `${name} has no row in both ${languages.join(' and ')}. Its languages are ${[...named].join(', ')}.`,
    named,
  );
}

/** Finds the header, if there is one, and the two columns. */
export function tableOf(rows: string[][], name: string, languages: Languages): Table {
  const [languageOf, choose] = [languageReader(languages), pairChooser(languages)];
  let unclear: Error | undefined;
  for (const [index, row] of rows.slice(0, ROWS_BEFORE_HEADER).entries()) {
    const headings = row.map((cell) => cell.normalize().toLowerCase().slice(0, 100));
    const tags = headings.map((heading) => languageOf(heading) ?? '');
    // Codes that the next row has too say what each row is in.
    const repeated = row.filter((cell, column) => cell === rows[index + 1]?.[column] && isCode(cell));
    if (row.length > 3 && repeated.length > 1) break;
    const named = [...new Set(tags.filter(Boolean))];
    const [from, into] = [SOURCE_HEADING, TARGET_HEADING].map((pattern) =>
      headings.findIndex((cell) => pattern.test(cell)),
    );
    const [source = from!, target = into!] = choose(tags) ?? [];
    const table = { headings, rows: rows.slice(index + 1), languageCount: Math.max(2, named.length) };
    if (source >= 0 && target >= 0) return { ...table, source, target };
    const [ownSource, ownTarget] = languages.map((own) =>
      tags.findIndex((tag) => baseLanguage(tag) === baseLanguage(own)),
    );
    if (source >= 0 && ownTarget! >= 0) return { ...table, source, target: ownTarget! };
    if (target >= 0 && ownSource! >= 0) return { ...table, source: ownSource!, target };
    if (index === 0 && row.length === 1 && (source >= 0 || /^(?:dnt|do not translate)$/.test(headings[0]!)))
      return { ...table, source: 0, target: 1 };
    // Short words such as `it` and `no` are also codes, so only a first row is refused for naming other languages.
    const isWanted = (tag: string) => languages.some((language) => baseLanguage(language) === baseLanguage(tag));
    if (
      index === 0 &&
      named.length > 1 &&
      (named.some(isWanted) || named.every((tag) => OFTEN_NAMED.includes(baseLanguage(tag))))
    ) {
      throw new OtherLanguagesError(
        `${name} has no columns for both ${languages.join(' and ')}. Its languages are ${named.join(', ')}.`,
        named,
      );
    }
    const notes = new Set(headings.filter((heading) => NOTE_HEADING.test(heading)));
    const roles = Number(from! >= 0) + Number(into! >= 0);
    if (index === 0 && (roles + notes.size + Math.min(1, named.length) > 1 || (roles > 0 && row.length > 2))) {
      const message = `${name} has a header (${headings.join(', ')}) that does not say which columns are ${languages.join(' and ')}. Head them so.`;
      unclear = named.length > 0 ? new OtherLanguagesError(message, named) : new UnreadableInputError(message);
    }
  }
  if (unclear) throw unclear;
  const first = [...Array(ROWS_BEFORE_HEADER).keys()].find((column) => rows.some((row) => row[column])) ?? 0;
  return { headings: [], rows, source: first, target: first + 1, languageCount: 2 };
}
