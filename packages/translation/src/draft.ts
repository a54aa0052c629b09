// A translation on its way out through the stages. It keeps its words' scores and links through every edit.

import type { Result, Token } from '@foreword/core';
import type { Fault } from './checks/faults.ts';
import type { Link, Part, Question, Task } from './engine.ts';
import { type Edit, type Range, Rewrite } from './rewrite.ts';

export type Word = Omit<Token, 'text'> & Range;
/** Its links are indices into the draft's `sourceWords`. */
export type LinkedWord = Word & { links: readonly Link[] };

export interface Draft {
  text: string;
  score: number;
  words: LinkedWord[];
  sourceWords: Word[];
  /** What was translated. All between was copied. */
  sentences: { source: Range; target: Range }[];
  faults: Fault[];
  parts: Part[];
  /** It stops after the next word. */
  unfinished?: boolean;
  memory?: Result['memory'];
}

export interface Request {
  /** Every draft starts with this. */
  typed?: string;
  count: number;
  /** `word` lets a draft stop after the next word, and `prefix` says that the typed text is the whole translation. */
  upTo?: 'word' | 'prefix';
  /** False while the source is still being spoken. */
  complete?: boolean;
  draft?: Question['draft'];
  force?: Question['force'];
}

/** Translates one stretch of the source, mostly by way of a stage that sees a plainer one. */
export interface Stage {
  /** At least one draft. The first is the one to suggest. */
  translate(request: Request): Task<Draft[]>;
}

/** Python's `\w+|[^\w\s]`, except that combining marks stay in their word, and Han and kana stand alone. */
export const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]\p{M}*|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}_])+|\S/gu;

export function wordsOf(text: string): Range[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({ start: index, end: index + word.length }));
}

/** Where the first word or sign that reaches past `from` ends, if there is one. */
export function nextWordEnd(text: string, from: number): number | undefined {
  const word = text.slice(from).matchAll(WORD).next().value;
  return word && from + word.index + word[0].length;
}

/** Source text that is not translated. `text` is what stands for it, if that is something else. */
export function copied(source: string, text = source): Draft {
  const words = wordsOf(text).map((word, i) => ({ ...word, links: text === source ? [[i, 1] as const] : [] }));
  return { text, score: 0, words, sourceWords: wordsOf(source), sentences: [], faults: [], parts: [] };
}

const shifted = <Own extends Range>(range: Own, by: number): Own => ({
  ...range,
  start: range.start + by,
  end: range.end + by,
});

/** Each draft comes with the offset of its source. */
export function joined(drafts: readonly (readonly [Draft, number])[]): Draft {
  const whole = copied('');
  for (const [draft, offset] of drafts) {
    const [at, first] = [whole.text.length, whole.sourceWords.length];
    for (const word of draft.words) {
      whole.words.push({ ...shifted(word, at), links: word.links.map(([i, weight]) => [first + i, weight]) });
    }
    for (const word of draft.sourceWords) whole.sourceWords.push(shifted(word, offset));
    for (const { source, target } of draft.sentences) {
      whole.sentences.push({ source: shifted(source, offset), target: shifted(target, at) });
    }
    for (const part of draft.parts) whole.parts.push({ ...part, firstToken: first + part.firstToken });
    whole.faults.push(...draft.faults);
    whole.text += draft.text;
    whole.score += draft.score;
    if (whole.memory !== 'exact') whole.memory = draft.memory ?? whole.memory;
    whole.unfinished ||= draft.unfinished;
  }
  return whole;
}

/** Words that one edit overlaps become one word, and so does what is inserted between words. */
export function edited(draft: Draft, edits: readonly Edit[]): Draft {
  if (edits.length === 0) return draft;
  const rewrite = new Rewrite(draft.text, edits);
  const { text } = rewrite;
  const moved = draft.words.map((word) => ({ ...word, ...rewrite.range(word) }));
  const inserted = rewrite.undo.flatMap(({ start, end, text: old }) => (old.trim() ? [] : { start, end, links: [] }));
  const words: LinkedWord[] = [];
  for (const word of [...moved, ...inserted].sort((a, b) => a.start - b.start)) {
    const spelling = text.slice(word.start, word.end);
    [word.start, word.end] = [word.end - spelling.trimStart().length, word.start + spelling.trimEnd().length];
    const last = words.at(-1);
    if (word.start >= word.end) continue;
    if (!last || word.start >= last.end) words.push(word);
    else words[words.length - 1] = merged(last, word);
  }
  const sentences = draft.sentences.map(({ source, target }) => ({ source, target: rewrite.range(target) }));
  return { ...draft, text, words, sentences };
}

function merged(a: LinkedWord, b: LinkedWord): LinkedWord {
  const share = a.links.length > 0 && b.links.length > 0 ? 0.5 : 1;
  return {
    ...a,
    end: Math.max(a.end, b.end),
    ...(a.score !== undefined && { score: a.score + (b.score ?? 0) }),
    links: [...a.links, ...b.links].map(([source, weight]) => [source, share * weight]),
  };
}

/** The draft as a translation of the text that `back` leads to. */
export function withSource(draft: Draft, back: Rewrite): Draft {
  if (back.undo.length === 0) return draft;
  return {
    ...draft,
    sourceWords: draft.sourceWords.map((word) => ({ ...word, ...back.range(word) })),
    sentences: draft.sentences.map(({ source, target }) => ({ source: back.range(source), target })),
  };
}

export function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const byKey = new Map<string, Item>();
  for (const item of items) if (!byKey.has(keyOf(item))) byKey.set(keyOf(item), item);
  return [...byKey.values()];
}
