// The entries of a gettext catalogue, with the place of each part. The libraries that parse PO keep no places, so they
// cannot write one message and leave the rest as it was.

import { UnreadableInputError } from '@foreword/text';

/** A keyword with its strings, or a line of comment with its line end. */
export interface Field {
  key: string;
  text: string;
  start: number;
  end: number;
}

export interface Entry {
  /** Their keys are `#`, `#.`, `#:`, `#,` and `#|`. */
  comments: Field[];
  /** Where its first keyword is. */
  start: number;
  context?: string;
  id: string;
  plural?: string;
  translations: Field[];
}

const TOKEN =
  /\s*(?:(#[.:,|~]?)([^\r\n]*)(?:\r\n?|\n)?|(msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?|domain)|"|$)/y;
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v' };
const ESCAPES = new Map(Object.entries(ESCAPED).map(([letter, character]) => [character, letter]));

function unescaped(text: string): string {
  return text.replace(/(?:\\(?:[0-7]{1,3}|x[\da-f]{1,2}))+|\\(.)/gi, (bytes, letter?: string) => {
    if (letter) return ESCAPED[letter] ?? letter;
    const codes = bytes.split('\\').slice(1);
    return new TextDecoder().decode(
      Uint8Array.from(codes, (code) => Number(code[0] === 'x' ? `0${code}` : `0o${code}`)),
    );
  });
}

/** A keyword with its strings, a line for each line of the text. */
export function fieldText(key: string, text: string, lineEnd: string): string {
  const lines = text.split(/(?<=\n)/).map((line) => {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that C escapes.
    return `"${line.replace(/["\\\x07-\r]/g, (character) => `\\${ESCAPES.get(character) ?? character}`)}"`;
  });
  return `${key} ${(lines.length > 1 ? ['""', ...lines] : lines).join(lineEnd)}`;
}

function* fieldsOf(text: string, refuse: (at: number, reason: string) => never): Generator<Field> {
  let field: Field | undefined;
  for (let at = 0; ; ) {
    TOKEN.lastIndex = at;
    const [
      token = refuse(at + text.slice(at).search(/\S/), 'expected msgid, msgstr, a string or a comment'),
      mark,
      comment,
      key,
    ] = TOKEN.exec(text) ?? [];
    const start = at + token.length - token.trimStart().length;
    at += token.length;
    if (!mark && token.endsWith('"')) {
      for (; text[at] !== '"'; at += text[at] === '\\' ? 2 : 1) {
        if (at >= text.length || text[at] === '\n') refuse(start, 'a string is not closed');
      }
      if (!field) refuse(start, 'a string has no keyword');
      field.text += unescaped(text.slice(start + 1, at));
      field.end = ++at;
      continue;
    }
    if (field && text[field.end - 1] !== '"') refuse(field.start, `${field.key} has no string`);
    if (field) yield field;
    field = key ? { key: key.replace(/\s/g, ''), text: '', start, end: at } : undefined;
    if (mark) yield { key: mark, text: comment!.trim(), start, end: at };
    else if (!key) return;
  }
}

/** Obsolete entries are left out. */
export function readEntries(text: string, name: string): Entry[] {
  function refuse(at: number, reason: string): never {
    throw new UnreadableInputError(`${name}, line ${text.slice(0, at).split('\n').length}: not a PO file: ${reason}.`);
  }
  const entries: Entry[] = [];
  let comments: Field[] = [];
  let last: Field | undefined;
  for (const field of fieldsOf(text, refuse)) {
    const { key, start } = field;
    if (key === '#~') comments = [];
    else if (key.startsWith('#')) comments.push(field);
    if (key.startsWith('#') || key === 'domain') continue;
    const before = last?.key ?? 'msgstr';
    const entry = entries.at(-1)!;
    if (before.startsWith('msgstr') && (key === 'msgctxt' || key === 'msgid')) {
      const part = key === 'msgid' ? { id: field.text } : { id: '', context: field.text };
      entries.push({ comments, start, translations: [], ...part });
    } else if (key === 'msgid' && before === 'msgctxt') entry.id = field.text;
    else if (key === 'msgid_plural' && before === 'msgid') entry.plural = field.text;
    else if (
      key === 'msgstr'
        ? before === 'msgid'
        : entry?.plural !== undefined && key === `msgstr[${entry.translations.length}]`
    ) {
      entry.translations.push(field);
    } else refuse(start, `${key} is out of place`);
    [last, comments] = [field, []];
  }
  if (last && !last.key.startsWith('msgstr')) refuse(last.start, `${last.key} has no msgstr`);
  return entries;
}

export function flagsOf({ comments }: Entry): string[] {
  return comments
    .flatMap(({ key, text }) => (key === '#,' ? (text.match(/[^\s,][^,]*/g) ?? []) : []))
    .map((flag) => flag.trim());
}
