// Text that keeps the model's scores through edits, so that each word of a translation has a confidence.

import type { Candidate, Token } from '@foreword/core';

export interface ScoredText {
  text: string;
  /** One for each UTF-16 unit. A subword's log-probability lies on its last unit, and the others are 0. */
  scores: number[];
  /** One for each unit too, and empty where the model gave none. */
  tags: string[];
  /** The whole text's log-probability, which includes that of ending. */
  total: number;
}

/** Puts `text` in place of the units from `start` to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Python's `\w+|[^\w\s]`, except that combining marks stay in their word. */
export const WORD = /[\p{L}\p{M}\p{N}_]+|[^\p{L}\p{M}\p{N}_\s]/gu;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function unscored(text: string): ScoredText {
  return {
    text,
    scores: new Array<number>(text.length).fill(0),
    tags: new Array<string>(text.length).fill(''),
    total: 0,
  };
}

export function join(parts: readonly ScoredText[]): ScoredText {
  return {
    text: parts.map(({ text }) => text).join(''),
    scores: parts.flatMap(({ scores }) => scores),
    tags: parts.flatMap(({ tags }) => tags),
    total: sum(parts.map(({ total }) => total)),
  };
}

/** Its `total` is 0. */
export function slice({ text, scores, tags }: ScoredText, start: number, end?: number): ScoredText {
  return { text: text.slice(start, end), scores: scores.slice(start, end), tags: tags.slice(start, end), total: 0 };
}

/** `edits` are in order and do not overlap. The scores of what is replaced move to the end of its replacement. */
export function applyEdits(original: ScoredText, edits: readonly Edit[]): ScoredText {
  const parts = edits.flatMap(({ start, end, text }, i) => {
    const replacement = unscored(text);
    if (text !== '') replacement.scores[text.length - 1] = sum(original.scores.slice(start, end));
    if (end > start) replacement.tags.fill(original.tags[start]!);
    return [slice(original, edits[i - 1]?.end ?? 0, start), replacement];
  });
  return { ...join([...parts, slice(original, edits.at(-1)?.end ?? 0)]), total: original.total };
}

/** The edited text, and the edits that lead back from it. */
export function editReversibly(original: string, edits: readonly Edit[]): { text: string; undo: Edit[] } {
  let shift = 0;
  const undo = edits.map(({ start, end, text }) => {
    const moved = start + shift;
    shift += text.length - (end - start);
    return { start: moved, end: moved + text.length, text: original.slice(start, end) };
  });
  return { text: applyEdits(unscored(original), edits).text, undo };
}

/** Where the first word or sign that reaches past `from` ends, if there is one. */
export function nextWordEnd(text: string, from: number): number | undefined {
  const word = text.slice(from).matchAll(WORD).next().value;
  return word && from + word.index + word[0].length;
}

export function toCandidate({ text, scores, tags, total }: ScoredText): Candidate {
  let scoredTo = 0;
  const tokens = Array.from(text.matchAll(WORD), ({ 0: word, index: start }): Token => {
    const end = start + word.length;
    const score = sum(scores.slice(scoredTo, end));
    scoredTo = end;
    return { text: word, start, end, score, ...(tags[start] && { tag: tags[start] }) };
  });
  return { text, score: total, tokens };
}
