// Pairs of texts as spreadsheets save them: CSV or TSV, perhaps with a header, and a title above that.
// It is an entry of its own, so that only those who read a table load the parser.

import { baseLanguage, languageTag } from '../language.ts';
import { pairChooser } from '../languages/varieties.ts';
import { OtherLanguagesError } from '../lines/decode.ts';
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
const OFTEN_NAMED = 'en fr de es it pt nl pl ru ro sv da fi nb cs hu el tr uk ar he hi ja ko zh'.split(' ');
const ENGLISH_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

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
  const rows = new CellReader(name).read(text.replace(/\r\n?/g, '\n'))!.map(({ cells }) => cells);
  return tableOf(rows, name, languages);
}

/** Finds the header, if there is one, and the two columns. */
export function tableOf(rows: string[][], name: string, languages: Languages): Table {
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
      throw new OtherLanguagesError(
        `${name} has no columns for both ${languages.join(' and ')}. Its languages are ${named.join(', ')}.`,
        named,
      );
    }
  }
  const first = [...Array(ROWS_BEFORE_HEADER).keys()].find((column) => rows.some((row) => row[column])) ?? 0;
  return { headings: [], rows, source: first, target: first + 1, languageCount: 2 };
}
