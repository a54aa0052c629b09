// What one segment is offered: the model's completions of the typed text, and matches from the memory.

import type { Candidate, Result, Token } from '@foreword/core';
import type { Span } from '@foreword/text';
import { signal } from '@preact/signals';
import type { Match } from '../desk/memory.ts';
import type { CallOptions } from '../jobs.ts';

export interface Suggestion {
  /** The whole translation, with the typed text. */
  text: string;
  doubts: Span[];
  /** Its words, if the model tags them. */
  tagged?: Token[];
  /** If it is a match. */
  percent?: number;
  /** How the memory had a part in it. */
  memory?: Result['memory'];
  /** The model has not got to its end yet. */
  isPartial?: boolean;
}

/** Asks the model. The news is the start of its best answer. */
export type Complete = (prefix: string, top: number, options: CallOptions<Result>) => Promise<Result>;

const ALTERNATIVES = 4;
/** Alternatives cost several times as much as the best answer, so they wait for a pause in the typing. */
const PAUSE_MS = 120;
const DOUBTFUL_BELOW = Math.log(0.35);

function fromCandidate({ text, tokens = [] }: Candidate): Suggestion {
  const doubts = tokens.flatMap(({ text: word, start, end, score = 0 }) =>
    score < DOUBTFUL_BELOW && start !== undefined && end !== undefined && /\p{L}/u.test(word)
      ? { text: word, start, end }
      : [],
  );
  return { text, doubts, ...(tokens.some(({ tag }) => tag) && { tagged: tokens }) };
}

const startsWith = (typed: string) => (suggestion: Suggestion) => suggestion.text.startsWith(typed);

/** All that may follow a finished translation: closing marks and tags, or the rest of a number that only looked like an end. */
const CLOSING = /^(?:\d.*|(?:\s*(?:[\p{Pe}\p{Pf}"'“]|<\/?\d+\/?>))*)$/su;

/** A beam always has more to offer. What only runs on past the best translation's end, or the user's, is no alternative. */
function soundOf({ candidates, memory }: Result, typed: string, isFinished: boolean): Suggestion[] {
  const best = candidates[0]?.text ?? '';
  return candidates.flatMap((candidate, i) => {
    const { text } = candidate;
    const runsOn = (i > 0 && text.startsWith(best)) || (isFinished && !CLOSING.test(text.slice(typed.length)));
    return runsOn
      ? []
      : { ...fromCandidate(candidate), ...(memory && (i === 0 || memory === 'similar') && { memory }) };
  });
}

export class Suggester {
  readonly matches = signal<Match[]>([]);
  readonly error = signal<Error>();
  readonly isBusy = signal(false);
  readonly #completions = signal<Suggestion[]>([]);
  /** The one that the user went for. It stays for as long as the text follows it, whatever the model says next. */
  readonly #pinned = signal<Suggestion>();
  /** The first question translates the source, which every later one needs, so typing does not abort it. */
  #first: AbortController | undefined;
  #latest: AbortController | undefined;
  #asked = 0;
  #answered = 0;
  readonly #isFinished: (typed: string) => boolean;

  /** `isFinished` tells whether a text has as many whole sentences as the source. */
  constructor(isFinished: (typed: string) => boolean) {
    this.#isFinished = isFinished;
  }

  /** Exact matches, completions, then fuzzy matches: those that go on from `typed`. None if the first ends there. */
  offer(typed: string): { options: Suggestion[]; shown: Suggestion | undefined } {
    const matches = this.matches.value.map(({ target, percent }) => ({ text: target, doubts: [], percent }));
    const exact = matches.filter(({ percent }) => percent === 100);
    const pinned = this.#pinned.value;
    const all: Suggestion[] = [...exact, ...this.#completions.value, ...matches];
    if (pinned && !all.some(({ text }) => text === pinned.text)) all.unshift(pinned);
    const fitting = all
      .filter(startsWith(typed))
      .filter(({ text }, i, own) => own.findIndex((other) => other.text === text) === i);
    const shown = fitting.find(({ text }) => text === pinned?.text) ?? fitting[0];
    if (shown?.text === typed) return { options: [], shown: undefined };
    return { options: fitting.filter(({ text }) => text !== typed), shown };
  }

  pin(suggestion: Suggestion | undefined): void {
    this.#pinned.value = suggestion?.isPartial ? undefined : suggestion;
  }

  async ask(complete: Complete, typed: string): Promise<void> {
    if (this.#latest !== this.#first) this.#latest?.abort();
    const controller = new AbortController();
    const { signal } = controller;
    const question = ++this.#asked;
    const isLatest = () => question === this.#asked;
    this.#latest = controller;
    this.#first ??= controller;
    if (typed === '') this.pin(undefined);

    const isFinished = this.#isFinished(typed);
    const show = (result: Result, isPartial = false) => {
      if (signal.aborted || question < this.#answered) return;
      this.#answered = question;
      this.#completions.value = soundOf(result, typed, isFinished).map((own) => ({ ...own, isPartial }));
      this.error.value = undefined;
    };
    const onNews = (partial: Result) => this.#completions.peek().some(startsWith(typed)) || show(partial, true);
    this.isBusy.value = true;
    try {
      show(await complete(typed, 1, { signal, onNews }));
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (isLatest()) show(await complete(typed, ALTERNATIVES, { signal }));
    } catch (error) {
      if (isLatest() && !signal.aborted) this.error.value = error as Error;
    } finally {
      if (isLatest()) this.isBusy.value = false;
    }
  }

  /** Aborts all questions, and drops the model's answers. */
  reset(): void {
    this.#first?.abort();
    this.#latest?.abort();
    this.#first = undefined;
    this.#completions.value = [];
    this.pin(undefined);
  }
}
