// A memory or a glossary as spreadsheets save it: CSV or TSV, perhaps with a header, and a title above that.

import { baseLanguage, languageTag, pairChooser, UnreadableInputError } from '@foreword/text';
import Papa from 'papaparse';
import { extensionOf } from './whole-text.ts';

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

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 200;
const ROWS_BEFORE_HEADER = 10;
const SOURCE_HEADING =
  /^(?:(?:source|src|original)(?:[ _-]?(?:term|text|segment|string|language|phrase))?s?|terms?|msgid)$/;
const TARGET_HEADING =
  /^(?:(?:target|tgt|trg|translation|translated)(?:[ _-]?(?:term|text|segment|string|language|phrase))?s?|msgstr)$/;
const OFTEN_NAMED = 'en fr de es it pt nl pl ru ro sv da fi nb cs hu el tr uk ar he hi ja ko zh'.split(' ');
const ENGLISH_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

/** The one that gives most rows a second column, and among those the same number of columns. */
function delimiterOf(text: string, name: string): string {
  const isTabbed = /^(?:tsv|tab)$/.test(extensionOf(name));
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
  return best === 0 && extensionOf(name) === 'csv' ? ',' : DELIMITERS[scores.indexOf(best)]!;
}

function rowsOf(whole: string, name: string): string[][] {
  const [hint = '', hinted] = /^"?sep=(.)"?\r?\n/.exec(whole) ?? [];
  const text = whole.slice(hint.length).replace(/\r\n?/g, '\n');
  const delimiter = hinted ?? delimiterOf(text, name);
  // People type a space after the comma, also before a quoted cell.
  const tidy = delimiter === '\t' ? text : text.replace(/(?<=^|[,;|]) +(?="[^"\n]*"(?:[,;|]|$))/gm, '');
  const { data, errors } = Papa.parse<string[]>(tidy, { delimiter, newline: '\n' });
  if (delimiter !== '\t' && errors[0]) {
    const line = tidy.slice(0, errors[0].index).split('\n').length + (hint ? 1 : 0);
    throw new UnreadableInputError(`${name}, line ${line}: a quoted cell is not closed, or has an undoubled " inside.`);
  }
  // In TSV that a program wrote, quotation marks are only text, and must not join rows.
  const isLiteral =
    delimiter === '\t' &&
    (errors.length > 0 || data.some((row) => row.some((cell) => /\t/.test(cell) && /\n/.test(cell))));
  const rows = isLiteral ? text.split('\n').map((line) => line.split('\t')) : data;
  return rows
    .map((row) => row.map((cell) => cell.trim()))
    .filter((row) => row.some(Boolean) && !row[0]!.startsWith('```'));
}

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
    const isTag =
      /^[a-z]{2}(?:[-_][a-z]{4})?(?:[-_][a-z]{2})?$/.test(text) && text !== 'id' && ENGLISH_NAMES.of(text.slice(0, 2));
    return byName.get(text) ?? (isTag || wanted.includes(languageTag(text)) ? languageTag(text) : undefined);
  };
  return (heading) => {
    const bare = heading.replace(
      /^(?:source|target|term|translation)s?\b[\s:_-]*|[\s_-]+(?:term|text|translation|source|target)s?$/g,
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
  const rows = rowsOf(text, name);
  const [languageOf, choose] = [languageReader(languages), pairChooser(languages)];
  for (const [index, row] of rows.slice(0, ROWS_BEFORE_HEADER).entries()) {
    const headings = row.map((cell) => cell.normalize().toLowerCase().slice(0, 100));
    const tags = headings.map((heading) => languageOf(heading) ?? '');
    const named = [...new Set(tags.filter(Boolean))];
    const [from, into] = [SOURCE_HEADING, TARGET_HEADING].map((pattern) =>
      headings.findIndex((cell) => pattern.test(cell)),
    );
    const [source = from!, target = into!] = choose(tags) ?? [];
    const table = { headings, rows: rows.slice(index + 1), languageCount: Math.max(2, named.length) };
    if (source >= 0 && target >= 0) return { ...table, source, target };
    const own = tags.findIndex((tag) => baseLanguage(tag) === baseLanguage(languages[1]));
    if (source >= 0 && own >= 0) return { ...table, source, target: own };
    if (index === 0 && row.length === 1 && (source >= 0 || /^(?:dnt|do not translate)$/.test(headings[0]!)))
      return { ...table, source: 0, target: 1 };
    // Short words such as `it` and `no` are also codes, so only a first row is refused for naming other languages.
    const isWanted = (tag: string) => languages.some((language) => baseLanguage(language) === baseLanguage(tag));
    if (
      index === 0 &&
      named.length > 1 &&
      (named.some(isWanted) || named.every((tag) => OFTEN_NAMED.includes(baseLanguage(tag))))
    ) {
      throw new UnreadableInputError(
        `${name} has no columns for both ${languages.join(' and ')}. Its languages are ${named.join(', ')}.`,
      );
    }
  }
  const first = [...Array(ROWS_BEFORE_HEADER).keys()].find((column) => rows.some((row) => row[column])) ?? 0;
  return { headings: [], rows, source: first, target: first + 1, languageCount: 2 };
}
