// What the layer asks of a translator, and how the questions of many sentences reach it together.

import { type Candidate, type Input, inPieces, type Result, type Token } from '@foreword/core';
import type { SentencePair, Span } from '@foreword/text';

/** About one plain sentence. */
export interface Question {
  text: string;
  prefix?: string;
  complete?: boolean;
  draft?: Input['draft'];
  top: number;
  /** Only the next word is needed, or only the score of the prefix as a whole translation. An engine may give more. */
  upTo?: 'word' | 'prefix';
  /** For an engine that `searchesTerms`. */
  force?: Force;
  /** For an engine that `learns`: remembered translations of similar sentences. */
  examples?: readonly SentencePair[];
}

/** One of the forms has to come about `after` characters past the prefix. */
export interface Force {
  forms: readonly string[];
  after: number;
  /** In lower case, the start of the word that the model chose there, which should no longer come. */
  rival?: string;
}

/** An index into the source's tokens. The weights of one target token add up to 1. */
export type Link = readonly [source: number, weight: number];

export interface Answer {
  candidate: Candidate;
  /** The source's, with their offsets. */
  tokens?: Token[];
  /** For each of the candidate's tokens. */
  links?: Link[][];
  /** It stops after the next word. */
  unfinished?: boolean;
  /** The result that it is a part of, for the plugin's own fields. */
  result?: Result;
}

/** One batch, or one stream. It may keep its work on a sentence from one round of questions to the next. */
export interface Session {
  /** For each question up to `top` answers, the one to suggest first. Calls do not overlap. */
  answer(questions: readonly Question[], signal?: AbortSignal): Promise<Answer[][]>;
  /** The stream's source has changed: forget the sentences that were not asked about since the change before. */
  forgetOld?(): void;
  /** Other calls may run before the next questions come: free the GPU memory that can be made again. */
  rest?(): void;
  dispose(): void;
}

/** How usual a word is in exactly this spelling, on a logarithmic scale. `-Infinity` if the model cannot read it. */
export type Familiarity = (word: string) => number;

/** What a translator can tell the layer about its model. It needs to tell nothing. */
export interface Hints {
  /** Codes that the model copies. The default is `X1` to `X9`. */
  standIns?: readonly string[];
  /** The stretches of a sentence that the model cannot read. They are copied. */
  unreadable?(sentence: string): Span[];
  /** With these, text in capitals or in lower case gets its usual case, names included. */
  sourceFamiliarity?: Familiarity;
  targetFamiliarity?: Familiarity;
  /** An engine says so if it heeds a question's `force`, or its `examples`. */
  searchesTerms?: boolean;
  learns?: boolean;
}

/** An answer that went into a translation, and where its source's tokens start among the result's. */
export interface Part extends Answer {
  firstToken: number;
}

export interface Engine {
  open(kind: 'batch' | 'stream'): Session;
  /** Adds the plugin's own fields. `parts` has a list for each candidate. */
  extend?(result: Result, parts: Part[][], prefix: string | undefined): Result;
  dispose(): void;
}

/** Work that is written for one sentence. It yields its questions, and is resumed with their answers. */
export type Task<Value> = Generator<Question[], Value, Answer[][]>;

/** Runs tasks in step, so that their questions are asked together. */
export function* together<Value>(tasks: readonly Task<Value>[]): Task<Value[]> {
  const values = new Array<Value>(tasks.length);
  let running = tasks.map((_, index) => ({ index, count: 0 }));
  let answers: Answer[][] = [];
  while (running.length > 0) {
    const questions: Question[] = [];
    let answered = 0;
    running = running.flatMap(({ index, count }) => {
      answered += count;
      const step = tasks[index]!.next(answers.slice(answered - count, answered));
      if (step.done) values[index] = step.value;
      else for (const question of step.value) questions.push(question);
      return step.done ? [] : { index, count: step.value.length };
    });
    if (running.length > 0) answers = yield questions;
  }
  return values;
}

const charactersOf = ({ text, prefix = '' }: Question) => text.length + prefix.length;

/** A question that comes several times in a round is asked once. A host may have a round asked in pieces. */
export async function run<Value>(task: Task<Value>, session: Session, signal?: AbortSignal): Promise<Value> {
  signal?.throwIfAborted();
  let step = task.next();
  while (!step.done) {
    const keys = step.value.map((question) => JSON.stringify(question));
    const distinct = new Map(step.value.map((question, i) => [keys[i]!, question]));
    const answers = await inPieces(signal, [...distinct.values()], charactersOf, async (piece) => {
      const own = await session.answer(piece, signal);
      if (piece.length < distinct.size) session.rest?.();
      return own;
    });
    signal?.throwIfAborted();
    const byKey = new Map([...distinct.keys()].map((key, i) => [key, answers[i]!]));
    step = task.next(keys.map((key) => byKey.get(key)!));
  }
  return step.value;
}
