// Finds, in what the user has typed, the things that the model is not shown.

import type { Draft, Request, Stage } from '../draft.ts';
import type { Task } from '../engine.ts';

/** Matches any of the texts, but not as a part of a longer number or word. */
export function patternOf(texts: Iterable<string>): RegExp {
  const patterns = [...new Set(texts)]
    .sort((a, b) => b.length - a.length)
    .map((text) => {
      const escaped = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
      if (/^\d+$/.test(text)) return `(?<!\\d[.,]?)${escaped}(?![.,]?\\d)`;
      if (/^\p{Script=Latin}+$/u.test(text)) return `(?<![a-zA-Z])${escaped}(?![a-z])`;
      return /\d$/.test(text) ? `${escaped}(?!\\d)` : escaped;
    });
  return new RegExp(patterns.join('|') || '(?!)', 'g');
}

/**
 * The drafts for typed text that ends in the first part of one of `pending`, such as half a URL, or `undefined` if it
 * does not. The model sees such a thing whole or not at all. Nothing before `free` counts.
 */
export function* finishBegun(
  stage: Stage,
  request: Request,
  pending: readonly string[],
  free: number,
): Task<Draft[] | undefined> {
  const { typed = '' } = request;
  if (request.upTo === 'prefix') return undefined;
  const starts = pending.map((text) => begunAt(typed, text, free));
  const start = starts.reduce((a, b) => Math.min(a, b), typed.length);
  if (start === typed.length) return undefined;
  const [suggested] = yield* stage.translate({ ...request, typed: typed.slice(0, start), count: 1, upTo: undefined });
  if (suggested!.text.startsWith(typed) && suggested!.text.length > typed.length) return [suggested!];
  // Letters alone, such as the `h` of `https`, may as well start a word, and so may a quotation mark or a bracket.
  if (/^[\p{L}\p{N}]+$|^["'([&]$/u.test(typed.slice(start))) return undefined;
  return yield* stage.translate({
    ...request,
    typed: typed.slice(0, start) + pending[starts.indexOf(start)]!,
    count: 1,
  });
}

function begunAt(typed: string, text: string, free: number): number {
  for (let start = Math.max(free, typed.length - text.length + 1); start < typed.length; start++) {
    const isInsideWord = start > 0 && /^[\p{L}\p{N}]{2}/u.test(typed.slice(start - 1, start + 1));
    if (typed[start] === text[0] && !isInsideWord && text.startsWith(typed.slice(start))) return start;
  }
  return typed.length;
}
