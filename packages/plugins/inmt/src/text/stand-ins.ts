// Hides what must be carried over unchanged behind stand-ins that the model copies, and puts it back afterwards.

import { findVerbatim, type Span, type Subwords } from '@foreword/text';
import type { Specification } from '../settings.ts';
import { unknownNames } from './known-words.ts';
import { type Edit, editReversibly } from './scored-text.ts';

export interface Hidden {
  text: string;
  standIn: string;
}

export interface Carried extends Span {
  /** Markup and emoji play no part in the grammar, so at a sentence's edge the model need not see them. */
  decorative: boolean;
}

/** A model that lacks a typographic sign does better with the plain one than with a stand-in. */
const PLAIN_SIGNS: Record<string, string> = { '’': "'", '‘': "'", '“': '"', '”': '"', '„': '"', '‑': '-' };
const WORD_PART = /[\p{L}\p{M}]/u;
const FINAL_STOPS = /[\s.!?…।。]*$/u;

/** The text with plain spaces, and plain signs where the model needs them. Offsets stay as they are. */
export function readable(text: string, subwords: Subwords): string {
  return text
    .replace(/[\s\u0085]/g, ' ')
    .replace(/[’‘“”„‑]/g, (sign) => (subwords.unknownSpans(sign).length > 0 ? PLAIN_SIGNS[sign]! : sign));
}

/** URLs, addresses, placeholders, tags, unknown names and characters, and text that spells a stand-in. In order. */
export function findCarried(text: string, { source, standIns, knownWords }: Specification): Carried[] {
  const found = [
    ...findVerbatim(text).flatMap((span) =>
      span.kind === 'number' ? [] : { ...span, decorative: span.kind === 'tag' },
    ),
    ...(knownWords ? unknownNames(knownWords, text) : []).map((span) => ({ ...span, decorative: false })),
    ...source.unknownSpans(readable(text, source)).map((span) => wholeWord(text, span)),
    ...Array.from(text.matchAll(patternOf(standIns)), ({ 0: { length }, index }) => ({
      start: index,
      end: index + length,
      decorative: false,
    })),
  ];
  return mergeSpans(text, found);
}

/** Puts spans in order and joins those that overlap. A joined span has the other fields of its first part. */
export function mergeSpans<Part extends Omit<Span, 'text'>>(text: string, parts: readonly Part[]): (Part & Span)[] {
  const merged: (Part & Span)[] = [];
  for (const part of parts.toSorted((a, b) => a.start - b.start)) {
    const first = part.start < (merged.at(-1)?.end ?? 0) ? merged.pop()! : part;
    const end = Math.max(first.end, part.end);
    merged.push({ ...first, text: text.slice(first.start, end), end });
  }
  return merged;
}

function wholeWord(text: string, { start, end }: Span) {
  const isWord = /\p{L}/u.test(text.slice(start, end));
  while (isWord && WORD_PART.test(text[start - 1] ?? '')) start--;
  while (isWord && WORD_PART.test(text[end] ?? '')) end++;
  return { start, end, decorative: /^[\p{So}\p{Sk}\p{C}\p{M}\s]+$/u.test(text.slice(start, end)) };
}

function patternOf(texts: readonly string[]): RegExp {
  const escaped = texts
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));

  return new RegExp(escaped.map((text) => withBounds(text)).join('|'), 'g');
}

/** Part of a longer number or word is not that number or word. */
function withBounds(pattern: string): string {
  if (/^\d/.test(pattern)) return `(?<!\\d)${pattern}(?!\\d)`;
  return /^\p{Script=Latin}+$/u.test(pattern) ? `(?<![a-zA-Z])${pattern}(?![a-z])` : pattern;
}

/** One source sentence with some of its spans hidden. */
export class Disguise {
  readonly source: string;
  readonly #hidden: Hidden[];
  readonly #standIns: readonly string[];

  /** If there are more spans than stand-ins, the stand-ins are used again and told apart by their order. */
  constructor(sentence: string, spans: readonly Span[], standIns: readonly string[]) {
    this.#standIns = standIns;
    this.#hidden = spans.map(({ text }, i) => ({ text, standIn: standIns[i % standIns.length]! }));
    this.source = editReversibly(
      sentence,
      spans.map((span, i) => ({ ...span, text: this.#hidden[i]!.standIn })),
    ).text;
  }

  /** Hides the same spans in what the user typed. `pending` holds those that are still to come. */
  hideIn(typed: string): { text: string; undo: Edit[]; pending: Hidden[] } {
    const pending = [...this.#hidden];
    const found = pending.length > 0 ? [...typed.matchAll(patternOf(pending.map(({ text }) => text)))] : [];
    const edits = found.flatMap(({ 0: text, index: start }) => {
      const hidden = take(pending, (span) => span.text === text);
      return hidden ? { start, end: start + text.length, text: hidden.standIn } : [];
    });
    return { ...editReversibly(typed, edits), pending };
  }

  /**
   * The edits that restore the model's part of a text, which starts at `from`. A stand-in that it invented is
   * dropped, and if the text is `finished`, spans that it lost go before the final stop.
   */
  restore(text: string, from: number, pending: readonly Hidden[], finished: boolean): Edit[] {
    if (this.#standIns.length === 0) return [];
    const lost = [...pending];
    const edits = Array.from(text.slice(from).matchAll(patternOf(this.#standIns)), ({ 0: standIn, index }) => {
      const hidden = take(lost, (span) => span.standIn === standIn);
      const start = from + index;
      const spaceGoesToo = !hidden && index > 0 && text[start - 1] === ' ';
      return { start: spaceGoesToo ? start - 1 : start, end: start + standIn.length, text: hidden?.text ?? '' };
    });
    if (!finished || lost.length === 0) return edits;
    const place = Math.max(from, text.search(FINAL_STOPS));
    const space = /\S/.test(text[place - 1] ?? '') ? ' ' : '';
    return [...edits, { start: place, end: place, text: space + lost.map((span) => span.text).join(' ') }];
  }
}

function take(spans: Hidden[], wanted: (span: Hidden) => boolean): Hidden | undefined {
  const index = spans.findIndex(wanted);
  return index < 0 ? undefined : spans.splice(index, 1)[0];
}
