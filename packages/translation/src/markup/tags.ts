// Finds the HTML and XML tags of a line, XLIFF's markers and terminal colour codes, and pairs them up.

import { spanOf } from '@foreword/text';
import type { Piece } from './piece.ts';

const TAG =
  /<!--.{0,2000}?-->|<\/?(?:\d+|[A-Za-z][\w:.-]*)(?:\s+[^\s"'<>/=]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+?))?)*\s*\/?>/gs;
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes start with an escape.
const TERMINAL_CODE = /\x1b(?:\[[\d;:?]{0,60}[ -/]?[@-~]|\]8;[^\x07\x1b]{0,2000}(?:\x07|\x1b\\))/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above.
const TERMINAL_RESET = /^\x1b(?:\[(?:0*|2[2-9]|39|49)m|\]8;;(?:\x07|\x1b\\))$/;

const names = (list: string) => new Set(list.split(' '));
/** Their edges end a sentence. */
export const BLOCK_ELEMENTS = names(
  'address article aside blockquote body button caption dd details dialog div dl dt fieldset figcaption figure footer ' +
    'form h1 h2 h3 h4 h5 h6 head header hr html legend li link main meta nav ol optgroup option p pre section select ' +
    'summary table tbody td textarea tfoot th thead title tr ul',
);
/** They are copied with all that they hold. `codeph` and `filepath` are DITA's. */
export const CODE_ELEMENTS = names('code kbd samp var tt script style svg math xmp codeph filepath');
const VOID_ELEMENTS = names('area base br col embed img input source track wbr');
/** A tag with any other name that stands alone between spaces, such as `<file>`, is a placeholder. */
const INLINE_ELEMENTS = names('a abbr b big cite del em font i ins mark q small span strong sub sup u');
const OPTS_OUT = /\stranslate\s*=\s*["']?no\b|\sclass\s*=\s*["']?[^"'>]*\bnotranslate\b/i;

type Tag = Piece & { name: string };

/** In order. An element that is copied whole is one piece. */
export function findTags(line: string): Piece[] {
  const tags: Tag[] = [];
  const open: number[] = [];
  const depths = new Map<string, number>();
  for (const { 0: text, index } of line.matchAll(TAG)) {
    const name = /[^</\s>]+/.exec(text)![0].toLowerCase();
    const tag: Tag = { ...spanOf(line, index, index + text.length), name, role: 'alone' };
    if (text.startsWith('</') && depths.get(name)) {
      let first = open.pop()!;
      for (; tags[first]!.name !== name; first = open.pop()!)
        depths.set(tags[first]!.name, depths.get(tags[first]!.name)! - 1);
      depths.set(name, depths.get(name)! - 1);
      const opener = tags[first]!;
      // A footnote's number or a power is no word of the sentence.
      const isRaised = /^su[bp]$/.test(name) && !/\p{L}/u.test(line.slice(opener.end, index).replace(TAG, ''));
      if (isRaised || CODE_ELEMENTS.has(name) || OPTS_OUT.test(opener.text)) {
        const role = isRaised ? 'alone' : BLOCK_ELEMENTS.has(name) || /^s(?:cript|tyle)$/.test(name) ? 'wall' : 'word';
        tags.splice(first, tags.length, { ...spanOf(line, opener.start, tag.end), name: '', role });
        continue;
      }
      Object.assign(opener, { role: 'open', partner: tag });
      Object.assign(tag, { role: 'close', partner: opener });
    } else if (!/^<[/!]|\/>$/.test(text) && !VOID_ELEMENTS.has(name)) {
      open.push(tags.length);
      depths.set(name, (depths.get(name) ?? 0) + 1);
    }
    tags.push(tag);
  }
  for (const tag of tags) tag.role = roleOf(tag, line);
  return tags;
}

function roleOf({ name, role, text, start, end }: Tag, line: string): Piece['role'] {
  const after = line.slice(end, end + 4).trimStart();
  // A line break inside a sentence leaves it whole.
  if (BLOCK_ELEMENTS.has(name) || (name === 'br' && !/^\p{Ll}/u.test(after))) return 'wall';
  const isUnknown =
    role === 'alone' && /^<[A-Za-z][^/=]*>$/.test(text) && !VOID_ELEMENTS.has(name) && !INLINE_ELEMENTS.has(name);
  return isUnknown && !/[\p{L}\p{N}]/u.test((line[start - 1] ?? '') + (line[end] ?? '')) ? 'word' : role;
}

/** Each code that sets a style is paired with the next that resets one. */
export function findTerminalCodes(line: string): Piece[] {
  let open: Piece | undefined;
  const codes: Piece[] = [];
  for (const { 0: text, index } of line.matchAll(TERMINAL_CODE)) {
    const [last, resets] = [codes.at(-1), TERMINAL_RESET.test(text)];
    // Codes in a row, such as bold and a colour, go together.
    if (last?.end === index && resets === (last !== open)) {
      Object.assign(last, spanOf(line, last.start, index + text.length));
      continue;
    }
    const code: Piece = { ...spanOf(line, index, index + text.length), role: 'alone' };
    if (resets && open) {
      Object.assign(open, { role: 'open', partner: code });
      Object.assign(code, { role: 'close', partner: open });
    }
    open = resets ? undefined : code;
    codes.push(code);
  }
  return codes;
}
