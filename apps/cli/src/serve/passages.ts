// Cuts a document into the passages to translate and what lies between them, which is kept exactly.

import { Parser } from 'htmlparser2';
import { refuse } from './refuse.ts';

export interface Passages {
  texts: string[];
  /** The document with each passage replaced. */
  join(translations: string[]): string;
}

interface Passage {
  text: string;
  start: number;
  end: number;
}

const UNTRANSLATED_ELEMENTS = ['script', 'style', 'code', 'kbd', 'samp', 'var', 'xmp'];
/** Tags that are never closed count too. */
const MAX_HTML_DEPTH = 512;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** A passage is a line, without the space around it. */
export function textPassages(document: string): Passages {
  const lines = Array.from(document.matchAll(/\S(?:[^\r\n]*\S)?/g), ({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
  }));
  return passagesOf(document, lines, (text) => text);
}

/** A passage is the text between two tags. Markup never reaches the model, and no translation becomes markup. */
export function htmlPassages(document: string): Passages {
  const runs: Passage[][] = [];
  const isKept: boolean[] = [];
  const parser = new Parser({
    onopentag(name, { translate, class: classes = '' }) {
      // The parser's time grows with the square of the depth.
      if (isKept.length === MAX_HTML_DEPTH) refuse(400, `The HTML has elements more than ${MAX_HTML_DEPTH} deep.`);
      const optsOut = UNTRANSLATED_ELEMENTS.includes(name) || translate === 'no' || /\bnotranslate\b/.test(classes);
      isKept.push(optsOut || isKept.at(-1) === true);
    },
    onclosetag: () => void isKept.pop(),
    ontext(text) {
      if (isKept.at(-1)) return;
      const [start, end, last] = [parser.startIndex, parser.endIndex + 1, runs.at(-1)];
      // An entity is reported apart from the text around it.
      if (last?.at(-1)?.end === start) last.push({ text, start, end });
      else runs.push([{ text, start, end }]);
    },
  });
  parser.end(document);
  const passages = runs.flatMap((run) => {
    const isWords = ({ text }: Passage) => text.trim() !== '';
    const pieces = run.slice(run.findIndex(isWords), run.findLastIndex(isWords) + 1);
    const [first, last] = [pieces[0], pieces.at(-1)];
    if (!first || !last) return [];
    const text = pieces.map((piece) => piece.text).join('');
    return {
      text: text.replace(/[ \t\r\n]+/g, ' ').trim(),
      start: first.start + (text.length - text.trimStart().length),
      end: last.end - (text.length - text.trimEnd().length),
    };
  });
  return passagesOf(document, passages, (text) => text.replace(/[&<>]/g, (character) => ESCAPES[character]!));
}

function passagesOf(document: string, passages: Passage[], encode: (text: string) => string): Passages {
  const gapBefore = (index: number) => document.slice(passages[index - 1]?.end ?? 0, passages[index]?.start);
  return {
    texts: passages.map(({ text }) => text),
    join: (translations) =>
      translations.map((text, index) => gapBefore(index) + encode(text)).join('') + gapBefore(passages.length),
  };
}
