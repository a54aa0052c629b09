// Reads a glossary: a table, or TBX.

import { type LineSource, OtherLanguagesError, pairChooser, UnreadableInputError } from '@foreword/text';
import { childElements, descendants, parseXml, textOf, type XmlElement } from '@foreword/text/xml';
import { extensionOf, wholeText } from './whole-text.ts';

type Languages = readonly [source: string, target: string];

export interface GlossaryEntry {
  source: string;
  /** Its allowed forms, the preferred one first. A term that is not to be translated has only itself. */
  targets: string[];
}

type Pair = [source: string, target: string];

const KEEP =
  /^[[(<]?(?:dnt|do[ _-]not[ _-]translate|don['’]t translate|non[ _-]?translatable|untranslatable|no[ _-]?translate)[\])>?]?$/i;
const TRANSLATABLE = /^(?:translate|translatable)\??$/;
const FORBIDDEN = /^(?:forbidden|deprecated|superseded|rejected|obsolete|not ?recommended|do not use)/i;
const YES = /^(?:y|yes|true|x|1|oui|vrai|ja|wahr|s[ií]|verdadero|✓)$/i;
const NO = /^(?:n|no|false|0|non|faux|nein|falsch|falso)$/i;
/** As in `car = automobile`. */
const ARROW = /(?<! ) *(?:[=-]>|[=→]) */;
/** What people write where a translation is still to come. */
const PENDING = /^(?:TB[ACD]|TODO|to do|#?n\/a|[?–—-]+)$/i;
const GRAMMAR = / [([](?:(?:n|m|f|nm|nf|nt|pl|v|adj|adv|noun|verb|masc|fem)[., ]{0,2}){1,3}[)\]]$/;

/** One entry for each source term, in the file's order. */
export async function readGlossary(file: LineSource, languages: Languages): Promise<GlossaryEntry[]> {
  const extension = extensionOf(file.name);
  if (!/^(?:tbx|xml|tsv|tab|csv|txt|)$/.test(extension)) {
    throw new UnreadableInputError(`${file.name} is not a glossary. Save it as CSV, TSV or TBX.`);
  }
  const read = /^(?:tbx|xml)$/.test(extension) ? pairsOfTbx : pairsOfTable;
  const entries = new Map<string, Set<string>>();
  for (const pair of await read(await wholeText(file), file.name, languages)) {
    // A no-break space inside a French term is meant.
    const [source, target] = pair.map((term) =>
      term
        .normalize()
        .replace(/[ \t\r\n]+/g, ' ')
        .trim(),
    ) as Pair;
    if (source && target) entries.set(source, (entries.get(source) ?? new Set<string>()).add(target));
  }
  return Array.from(entries, ([source, targets]) => ({ source, targets: [...targets] }));
}

async function pairsOfTable(text: string, name: string, languages: Languages): Promise<Pair[]> {
  const { readTable } = await import('@foreword/text/spreadsheet');
  const { headings, rows, source, target, languageCount } = readTable(withTabsForArrows(text), name, languages);
  const hasFlag = headings.some((heading) => KEEP.test(heading) || TRANSLATABLE.test(heading));
  return rows.flatMap((row): Pair[] => {
    const [term = '', translation = ''] = [row[source], row[target]];
    const says = (test: (cell: string, heading: string) => boolean) =>
      row.some((cell, column) => column !== source && column !== target && test(cell, headings[column] ?? ''));
    if ((term.startsWith('# ') && translation === '') || (PENDING.test(translation) && translation !== term)) return [];
    if (
      says((cell, heading) =>
        FORBIDDEN.test(heading) ? YES.test(cell) : /^(?:|.*status|usage)$/.test(heading) && FORBIDDEN.test(cell),
      )
    )
      return [];
    const isKept =
      KEEP.test(translation) ||
      says(
        (cell, heading) =>
          KEEP.test(cell) || (KEEP.test(heading) && YES.test(cell)) || (TRANSLATABLE.test(heading) && NO.test(cell)),
      );
    if (isKept) return [[term, term]];
    if (translation !== '')
      return formsIn(term, translation).flatMap((own) => formsIn(translation, term).map((form): Pair => [own, form]));
    // Where a column says which terms are kept, or among many languages, an empty cell is only a gap.
    if (headings.length > 1 && (hasFlag || languageCount > 2)) return [];
    if (row.length === 1 && headings.length !== 1 && /[\s=→]/.test(term)) {
      throw new UnreadableInputError(
        `${name}: "${term.slice(0, 80)}" may be one term or a term and its translation. Put a tab or a comma after the term, or head a list of terms not to translate with DNT.`,
      );
    }
    return [[term, term]];
  });
}

/** For a list whose every line is typed as `car = automobile`. */
function withTabsForArrows(text: string): string {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== '' && !line.startsWith('# '));
  const isTyped = lines.every((line) => ARROW.test(line) && !/[,;"]/.test(line.split(ARROW)[0]!));
  return isTyped && !text.includes('\t') ? lines.map((line) => line.replace(ARROW, '\t')).join('\n') : text;
}

/** A cell may list several, as in `automobile; voiture (f)`. A sign that the `other` cell has too belongs to the term. */
function formsIn(cell: string, other: string): string[] {
  const signs = [/(?<!&#?\w{1,10});/, /\|/, / \/ /].filter((sign) => !sign.test(other));
  const forms = signs.reduce((own, sign) => own.flatMap((form) => form.split(sign)), [cell]);
  return forms.map((form) => form.trim().replace(GRAMMAR, ''));
}

/** What an element's own notes say, as `type=value`. */
function notesOf(element: XmlElement): string[] {
  return childElements(element).flatMap((child) => {
    if (/Grp$/.test(child.localName)) return notesOf(child);
    const isNote = childElements(child).length === 0 && child.localName !== 'term';
    return isNote ? `${child.attributes.type ?? child.localName}=${textOf(child).trim()}` : [];
  });
}

const isKept = (element: XmlElement) =>
  element.attributes.translate === 'no' ||
  /\bread-only\b/.test(element.attributes['weblate-flags'] ?? '') ||
  notesOf(element).some(
    (note) =>
      /^(?:x-)?(?:translat(?:e|able)=(?:no|false)|(?:dnt|doNotTranslate)=(?:yes|true))$/i.test(note) ||
      KEEP.test(note.replace(/^.*?=/, '')),
  );

/** TBX 2 and 3 name their elements differently. */
function pairsOfTbx(text: string, name: string, languages: Languages): Pair[] {
  const root = parseXml(text, name);
  if (!/^(?:martif|tbx)$/i.test(root.localName))
    throw new UnreadableInputError(`${name} is not TBX: it starts with <${root.name}>.`);
  const choose = pairChooser(languages);
  const seen = new Set<string>();
  const termsOf = (section: XmlElement | undefined) =>
    descendants(section, 'tig', 'ntig', 'termSec').map((group) => {
      const statuses = notesOf(group).flatMap(
        (note) => /^(?:\w*status|normativeAuthorization)=(.*)/i.exec(note)?.[1] ?? [],
      );
      return {
        group,
        text: descendants(group, 'term').map(textOf)[0] ?? '',
        isForbidden: statuses.some((status) => FORBIDDEN.test(status)),
        isPreferred: statuses.some((status) => /^preferred/i.test(status)),
      };
    });

  const pairs = descendants(root, 'termEntry', 'conceptEntry').flatMap((entry) => {
    const sections = descendants(entry, 'langSet', 'langSec');
    const tags = sections.map(({ attributes }) => attributes['xml:lang'] ?? attributes.lang ?? '');
    for (const tag of tags) seen.add(tag);
    // An entry that is not to be translated may have no target.
    const [from, into] = choose(tags) ?? choose([...tags, languages[1]]) ?? [];
    if (from === undefined || into === undefined) return [];
    const inLanguage = (own: number) => sections.filter((_, i) => tags[i] === tags[own]).flatMap(termsOf);
    const targets = inLanguage(into)
      .filter(({ isForbidden }) => !isForbidden)
      .sort((a, b) => Number(b.isPreferred) - Number(a.isPreferred));
    return inLanguage(from).flatMap(({ group, text }): Pair[] =>
      [entry, sections[from]!, group].some(isKept) ? [[text, text]] : targets.map((target) => [text, target.text]),
    );
  });
  if (pairs.length === 0 && seen.size > 0) {
    throw new OtherLanguagesError(
      `${name} has no term in both ${languages.join(' and ')}. Its languages are ${[...seen].join(', ')}.`,
      seen,
    );
  }
  return pairs;
}
