// gettext's PO and POT. A message is a segment, and so is each plural form of the target language.

import { baseLanguage, type Translation } from '@foreword/text';
import { applySplices, type Splice } from '@foreword/text/xml';
import { lineEndOf, lineFinder, type Segment, segmentOf, type TextFormat, type Translations } from '../format.ts';
import { gettextForms, gettextHeader, type PluralForm } from '../plurals.ts';
import { type Entry, fieldText, flagsOf, readEntries } from '../po/entries.ts';
import { directivesOf } from '../printf.ts';

const MACHINE_NOTE = 'Machine translation';
const NUMBERED_FORMAT = /^(?:c|objc|php|perl|awk|tcl|java-printf|javascript|ruby|gcc-internal)-format$/;
const ORDERED_FORMAT = /^(?:python|lua|go|elisp)-format$/;
const BRACE_FORMAT = /^(?:python-brace|rust|c\+\+)-format$/;

const linePattern = (key: string) => new RegExp(`^${key}:[ \\t]*(.*)`, 'im');
const headerValue = (header: string, key: string) => linePattern(key).exec(header)?.[1]?.trim() || undefined;

/** `pt_BR` and `sr@latin` as tags. */
const tagOf = (locale: string | undefined) =>
  locale
    ?.replace('@latin', '-Latn')
    .replace(/[@.].*/, '')
    .replace('_', '-');
const localeOf = (tag: string) => tag.replace(/-Latn\b(.*)/, '$1@latin').replace('-', '_');

function segmentsOf(entry: Entry, id: string, forms: readonly PluralForm[]): Segment[] {
  const flags = flagsOf(entry);
  const isFuzzy = flags.includes('fuzzy');
  const comments = entry.comments.filter(({ key, text }) => /^#\.?$/.test(key) && text !== '' && text !== MACHINE_NOTE);
  const notes = [entry.context ?? [], comments.map(({ text }) => text).join(' ') || []].flat();
  const maxLength = Number(flags.find((flag) => flag.startsWith('max-length:'))?.split(':')[1]);
  const has = (pattern: RegExp) => flags.some((flag) => pattern.test(flag));
  const printf = has(NUMBERED_FORMAT) ? 'numbered' : has(ORDERED_FORMAT) ? 'ordered' : undefined;
  const segment = (source: string, form: number, more?: Partial<Segment>) => {
    const target = entry.translations[form]?.text ?? '';
    return segmentOf(id, source, {
      target,
      notes,
      confirmed: target !== '' && !isFuzzy,
      locked: flags.includes('read-only'),
      ...(isFuzzy && { needs: 'review' }),
      ...(entry.context && { context: entry.context }),
      ...(printf && { printf }),
      ...(has(BRACE_FORMAT) && { braces: true }),
      ...(maxLength > 0 && { maxLength }),
      ...more,
    });
  };
  const { id: singular, plural } = entry;
  if (plural === undefined) return [segment(singular, 0)];
  // "One file" will not do for a form that 21 takes too.
  const showsNumber =
    `${directivesOf(singular)}` === `${directivesOf(plural)}` && /[%{]/.test(singular) === /[%{]/.test(plural);
  return forms.map(({ count, isSingular }, form) =>
    count === 1 && !isSingular && !showsNumber
      ? segment(plural, form, { count: 21 })
      : segment(count === 1 ? singular : plural, form, { count }),
  );
}

/** Sets or clears `fuzzy`, and the note that a machine was at work. */
function marked(entry: Entry, isFuzzy: boolean, isMachine: boolean, lineEnd: string): Splice[] {
  const { comments } = entry;
  const splices: Splice[] = [];
  const add = (line: string, at: number) => splices.push({ start: at, end: at, text: line + lineEnd });
  const remove = (passes: (comment: Entry['comments'][number]) => boolean) =>
    splices.push(...comments.filter(passes).map((comment) => ({ ...comment, text: '' })));
  const before = (keys: RegExp) => comments.find(({ key }) => keys.test(key))?.start ?? entry.start;

  if (!isMachine) remove(({ text }) => text === MACHINE_NOTE);
  else if (!comments.some(({ text }) => text === MACHINE_NOTE)) add(`# ${MACHINE_NOTE}`, before(/^#./));
  const flags = flagsOf(entry);
  if (flags.includes('fuzzy') !== isFuzzy) {
    const own = isFuzzy ? ['fuzzy', ...flags] : flags.filter((flag) => flag !== 'fuzzy');
    if (own.length > 0) add(`#, ${own.join(', ')}`, before(/^#[,|]/));
    remove(({ key }) => key === '#,');
  }
  // The earlier source explains only the match that msgmerge made.
  if (!isFuzzy || isMachine) remove(({ key }) => key === '#|');
  return splices;
}

function writeEntry(entry: Entry, segments: readonly Segment[], translations: Translations, lineEnd: string): Splice[] {
  const now = segments.map((segment, i): Translation => translations[i] ?? segment);
  const differs = (key: 'target' | 'confirmed') => now.some((translation, i) => translation[key] !== segments[i]![key]);
  if (!differs('target') && !differs('confirmed')) return [];
  const isFuzzy = now.some(({ target }) => target !== '') && !now.every(({ confirmed }) => confirmed);
  const fields = now.map(({ target }, form) => {
    // msgfmt refuses a translation whose outer line feeds are not the source's.
    const [start, end] = [/^\n/, /\n$/].map((edge) => edge.exec(entry.id)?.[0] ?? '');
    const text =
      target && start + target.replace(start ? /^\n/ : /^\n+/, '').replace(end ? /\n$/ : /(?<!\n)\n+$/, '') + end;
    return fieldText(
      entry.plural === undefined ? 'msgstr' : `msgstr[${form}]`,
      entry.id === '\n' ? target : text,
      lineEnd,
    );
  });
  const [{ start }, { end }] = [entry.translations[0]!, entry.translations.at(-1)!];
  return [
    ...marked(
      entry,
      isFuzzy,
      now.some(({ machine }) => machine),
      lineEnd,
    ),
    ...(differs('target') ? [{ start, end, text: fields.join(lineEnd) }] : []),
  ];
}

/** Fills in what a template leaves open, and what msgfmt needs to know. */
function writeHeader(header: Entry | undefined, values: Record<string, string | undefined>, lineEnd: string): Splice[] {
  const old = header?.translations[0];
  let text = old?.text ?? '';
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const line = `${key}: ${value}`;
    text = linePattern(key).test(text)
      ? text.replace(linePattern(key), () => line)
      : `${text.replace(/(?<=.)$/, '\n')}${line}\n`;
  }
  const field = fieldText('msgstr', text, lineEnd);
  if (!old) return [{ start: 0, end: 0, text: ['msgid ""', field, '', ''].join(lineEnd) }];
  return text === old.text ? [] : [...marked(header, false, false, lineEnd), { ...old, text: field }];
}

export const format: TextFormat = {
  read(text, { name, to }) {
    const all = readEntries(text, name);
    const header = all.find(({ id, context }) => id === '' && context === undefined);
    const messages = all.filter(({ id }) => id !== '');
    const stated = (key: string) => headerValue(header?.translations[0]?.text ?? '', key);
    const own = tagOf(stated('Language'));
    // Some tools put the source's language in a template.
    const isTemplate = messages.every(({ translations }) => translations.every((field) => field.text === ''));
    const isForOther = own !== undefined && to !== undefined && baseLanguage(own) !== baseLanguage(to);
    const targetLanguage = isTemplate && isForOther ? undefined : own;
    const language = targetLanguage ?? to;
    const statedForms = isTemplate && !targetLanguage && to ? undefined : gettextForms(stated('Plural-Forms') ?? '');
    const formula = gettextHeader(language ?? 'en');
    const forms = statedForms ?? gettextForms(formula)!;

    const lineOf = lineFinder(text);
    const entries = messages.map((entry) => ({
      entry,
      segments: segmentsOf(entry, `line ${lineOf(entry.start)}`, forms),
    }));
    return {
      isBilingual: true,
      sourceLanguage: tagOf(stated('X-Source-Language')),
      targetLanguage,
      segments: entries.flatMap(({ segments }) => segments),
      write(translations) {
        const lineEnd = lineEndOf(text);
        let next = 0;
        const splices = entries.flatMap(({ entry, segments }) => {
          next += segments.length;
          return writeEntry(entry, segments, translations.slice(next - segments.length, next), lineEnd);
        });
        if (splices.length === 0) return text;
        const needsForms = stated('Plural-Forms') !== undefined || messages.some(({ plural }) => plural !== undefined);
        const values = {
          Language: targetLanguage || !to ? undefined : localeOf(to),
          'Content-Type': /charset=(?!CHARSET)/i.test(stated('Content-Type') ?? '')
            ? undefined
            : 'text/plain; charset=UTF-8',
          'Plural-Forms': !statedForms && needsForms ? formula : undefined,
        };
        return applySplices(text, [...writeHeader(header, values, lineEnd), ...splices]);
      },
    };
  },
  declareUtf8: (text) => text.replace(/^("Content-Type:[^\n]*?charset=)[\w.:-]+/im, '$1UTF-8'),
};
