// Turns a recogniser's results into captions. It keeps only the present utterance, so hours cost what minutes do.

import { InputError } from '@foreword/core';
import { type Draft, interpreterOf, type Parts } from '../interpreter.ts';
import { lettersOf, resumeAt } from '../realign.ts';
import { hear, NEW_TRANSCRIPT, refuseLongText } from '../transcript.ts';
import type { SpeechEvent } from './events.ts';

/** The state of one sentence. */
export interface Caption {
  /** Counts from 1. */
  sentence: number;
  /** When its source was spoken, in seconds. Sentences never overlap. */
  start: number;
  end: number;
  source: string;
  committed: string;
  tentative: string;
  /** This is the sentence's last caption. */
  final: boolean;
}

export type TimedEvent = SpeechEvent & { time: number };

/** Slow speech, for telling how much of a gap between two results was silence. */
const SECONDS_A_WORD = 0.4;

const milli = (seconds: number) => Math.round(1000 * seconds) / 1000;
const isBegun = ({ source, committed }: Draft) => source !== '' || committed !== '';

export class LiveSession {
  readonly #parts: Parts;
  readonly #pause: number;
  readonly #signal: AbortSignal | undefined;
  #transcript = NEW_TRANSCRIPT;
  /** The utterance's latest result that changed anything, and the latest that has been translated. */
  #latest: TimedEvent = { text: '', time: 0 };
  #translated = this.#latest;
  #sentence = 1;
  /** When the open sentence began, if one is open, and when the last one ended. */
  #began: number | undefined;
  #ended = 0;

  /** A silence of `pause` seconds ends a sentence. */
  constructor(parts: Parts, pause: number, signal?: AbortSignal) {
    this.#parts = parts;
    this.#pause = pause;
    this.#signal = signal;
  }

  /** The captions that a result changes. In a `hurry`, a partial result is only noted. */
  async *hear(event: TimedEvent, hurry = false): AsyncGenerator<Caption> {
    if (this.#startsUtterance(event)) yield* this.#endUtterance();
    try {
      const added = this.#openWords(event.text) - this.#openWords(this.#latest.text);
      const spokenFrom = event.time - SECONDS_A_WORD * Math.max(0, added);
      if (!event.final && spokenFrom - this.#latest.time >= this.#pause) yield* await this.flush();
      const start = this.#transcript.finishedText === '' ? event.start : undefined;
      if (start !== undefined || (added > 0 && this.#began === undefined)) {
        this.#began = Math.max(this.#ended, start ?? spokenFrom);
      }
      // Some recognisers time only their final results.
      if (event.text !== this.#latest.text || (event.final && start !== undefined)) this.#latest = event;
      if (event.final || (this.#latest !== this.#translated && !hurry)) yield* await this.#translate(event.final);
    } catch (error) {
      // A final result that is refused still ends its utterance, with the words before it.
      if (event.final && error instanceof InputError) yield* this.#endUtterance();
      throw error;
    }
    if (event.final) yield* this.#endUtterance();
  }

  /** Ends the open sentence. The utterance may still go on. */
  async flush(): Promise<Caption[]> {
    return isBegun(this.#transcript.shown) || this.#latest !== this.#translated ? this.#translate(true) : [];
  }

  async *#endUtterance(): AsyncGenerator<Caption> {
    yield* await this.flush();
    this.#transcript = NEW_TRANSCRIPT;
    this.#latest = this.#translated = { text: '', time: this.#latest.time };
    this.#began = undefined;
  }

  #openWords(text: string): number {
    const { source } = this.#parts;
    const open = text.slice(resumeAt(this.#transcript.finishedText, text, source.spaced));
    refuseLongText(open);
    return source.wordEnds(open).length;
  }

  /** A recogniser may mark no result as final, and simply go on to the next utterance. */
  #startsUtterance({ text, start, final }: TimedEvent): boolean {
    const latest = this.#latest;
    if (latest.text === '') return false;
    if (start !== undefined && start >= latest.time && start > (latest.start ?? start)) return true;
    const isOver =
      latest.final === undefined && final === undefined && this.#parts.source.endsSentence(latest.text.trim());
    return isOver && !lettersOf(text).join('').startsWith(lettersOf(latest.text).join(''));
  }

  async #translate(complete: boolean | undefined): Promise<Caption[]> {
    const interpreter = interpreterOf(this.#parts, this.#signal);
    const { text, time } = this.#latest;
    const heard = await hear(interpreter, this.#transcript, { text, complete }, 'all').catch((error) => {
      this.#latest = this.#translated;
      throw error;
    });
    this.#transcript = { ...heard, finished: [] };
    this.#translated = this.#latest;

    const drafts = [...heard.finished, ...(isBegun(heard.shown) ? [heard.shown] : [])];
    // Sentences that came in one result share its time by their length.
    let start = this.#began ?? this.#ended;
    const length = (draft: Draft) => Math.max(1, draft.source.length);
    const perCharacter = Math.max(0, time - start) / drafts.reduce((sum, draft) => sum + length(draft), 0);
    this.#began = undefined;
    return drafts.map((draft) => {
      const { source, committed, tentative } = draft;
      const [final, end] = [draft !== heard.shown, start + perCharacter * length(draft)];
      const caption = {
        sentence: this.#sentence,
        start: milli(start),
        end: milli(end),
        source,
        committed,
        tentative,
        final,
      };
      if (final) [this.#sentence, this.#ended] = [this.#sentence + 1, end];
      else this.#began = start;
      start = end;
      return caption;
    });
  }
}
