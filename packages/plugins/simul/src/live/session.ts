// Turns a recogniser's results into captions and cues. It keeps only the latest sentences, so hours cost what minutes do.

import { type Candidate, InputError, parseOptions, takingTurns, type Warning } from '@foreword/core';
import { type Cue, cueMaker } from '@foreword/text';
import { z } from 'zod';
import { type Draft, interpreterOf, NEW_DRAFT, type Parts } from '../interpreter.ts';
import { type Correction, correctionOf } from '../result.ts';
import { hear, NEW_TRANSCRIPT, openText, refuseLongText, settle } from '../transcript.ts';
import { eventReader, type SpeechEvent } from './events.ts';
import { isClosed, startsUtterance, type TimedEvent } from './utterances.ts';

/** The state of one sentence. It replaces any earlier caption with its number. */
export interface Caption {
  /** Counts from 1. */
  sentence: number;
  /** When its source was spoken, in seconds. Sentences never overlap. */
  start: number;
  end: number;
  source: string;
  /** It only grows, unless there is a new `correction`. */
  committed: string;
  tentative: string;
  /** The sentence has ended. It comes again only if the recogniser revises it. */
  final: boolean;
  futures?: Candidate[];
  correction?: Correction;
  warnings?: Warning[];
}

/** What one result changes. A sentence gets its cues once it can no longer be revised. */
export interface CaptionUpdate {
  captions: Caption[];
  cues: Cue[];
}

const limit = (seconds: number, help: string) =>
  z.number().min(0).max(86_400).default(seconds).describe(`${help}; 0 for never`);

export const timingOptions = z.object({
  pause: limit(1.2, "End a sentence after this many seconds of silence, by the results' times"),
  idle: limit(5, 'End a sentence when no result has come for this many seconds'),
  maxLag: limit(2, 'Skip partial results while this many seconds behind the audio'),
});
export type SessionOptions = z.input<typeof timingOptions>;

type Call = { signal?: AbortSignal };

/** Slow speech, for telling how much of a gap between two results was silence. */
const SECONDS_A_WORD = 0.4;
/** A result that took this long to come was not waiting, so the work has caught up. */
const CAUGHT_UP_SECONDS = 0.02;
/** A time this far before the last sentence's end is no revision of it. */
const RESTART_SECONDS = 2;
/** For the subtitles of a feed with no times. */
const CHARACTERS_A_SECOND = 20;

const now = () => performance.now() / 1000;
const milli = (seconds: number) => Math.round(1000 * seconds) / 1000;
const isBegun = ({ source, committed, retracted }: Draft) => source !== '' || committed !== '' || retracted.length > 0;

/** Calls may overlap, and are answered in order. What a call had done when it failed comes with the next answer. */
export class LiveSession {
  readonly #parts: Parts;
  readonly #timing: z.output<typeof timingOptions>;
  readonly #inTurn = takingTurns();
  readonly #read = eventReader();
  readonly #cuesOf = cueMaker();
  #update: CaptionUpdate = { captions: [], cues: [] };
  #signal: AbortSignal | undefined;

  #transcript = NEW_TRANSCRIPT;
  /** The latest caption of each of the transcript's sentences, and how many sentences came before those. */
  #captions: Caption[] = [];
  #settled = 0;
  /** The utterance's latest result that changed anything, and the latest that has been translated. */
  #latest: TimedEvent = { text: '', time: 0 };
  #translated = this.#latest;
  /** When the open sentence began, if one is open, and when the last one ended. */
  #began: number | undefined;
  #ended = 0;

  /** By the clock: when the session began, and when it last answered. */
  readonly #openedAt = now();
  #answeredAt = Number.NEGATIVE_INFINITY;
  /** The latest time that a result gave, and the clock's time less the audio's when the work was last on time. */
  #audio: number | undefined;
  #offset = 0;
  /** What is added to the results' times, and whether the utterance has had a result with none. */
  #shift = 0;
  #lacksTimes = false;
  /** When the last subtitle ends. */
  #shownUntil = 0;

  constructor(parts: Parts, options: SessionOptions = {}) {
    this.#parts = parts;
    this.#timing = parseOptions(timingOptions, options) as z.output<typeof timingOptions>;
  }

  /** The caller is to `flush` when no result has come for this many seconds, unless it is 0. */
  get idle(): number {
    return this.#timing.idle;
  }

  /** Takes a result as an object or as a line of JSON. Rejects with `InputError` for one that it cannot use. */
  hear(result: SpeechEvent | object | string, call?: Call): Promise<CaptionUpdate> {
    return this.#answer(call, () => {
      const event = this.#shifted(this.#read(result));
      this.#lacksTimes ||= event.time === undefined;
      this.#audio = event.time ?? this.#audio;
      const time = this.#audio ?? now() - this.#openedAt;
      if (now() - this.#answeredAt > CAUGHT_UP_SECONDS) this.#offset = now() - time;
      const { maxLag } = this.#timing;
      return this.#hear({ ...event, time }, maxLag > 0 && now() - time - this.#offset > maxLag);
    });
  }

  /** Ends the open sentence, as after a silence. The utterance may still go on. */
  flush(call?: Call): Promise<CaptionUpdate> {
    return this.#answer(call, () => this.#endSentence());
  }

  /** Ends the utterance, as a final result does, and gives the last cues. */
  end(call?: Call): Promise<CaptionUpdate> {
    return this.#answer(call, () => this.#endUtterance());
  }

  #answer({ signal }: Call = {}, work: () => Promise<void>): Promise<CaptionUpdate> {
    return this.#inTurn(async () => {
      signal?.throwIfAborted();
      this.#signal = signal;
      try {
        await work();
      } finally {
        this.#answeredAt = now();
      }
      const update = this.#update;
      this.#update = { captions: [], cues: [] };
      return update;
    });
  }

  /** In a `hurry`, a partial result is only noted. */
  async #hear(event: TimedEvent, hurry: boolean): Promise<void> {
    const { source } = this.#parts;
    if (startsUtterance(source, event, this.#latest)) await this.#endUtterance();
    try {
      const added = this.#openWords(event.text) - this.#openWords(this.#latest.text);
      const spokenFrom = event.time - SECONDS_A_WORD * Math.max(0, added);
      const { pause } = this.#timing;
      if (!event.final && pause > 0 && spokenFrom - this.#latest.time >= pause) await this.#endSentence();
      const { settledText, finished } = this.#transcript;
      const start = settledText === '' && finished.length === 0 ? event.start : undefined;
      if (start !== undefined || (added > 0 && this.#began === undefined)) {
        this.#began = Math.max(this.#ended, start ?? spokenFrom);
      }
      // Some recognisers time only their final results.
      if (event.text !== this.#latest.text || (event.final && start !== undefined)) this.#latest = event;
      if (event.final || (this.#latest !== this.#translated && !hurry)) await this.#translate(event.final);
      if (event.final && event.start !== undefined && this.#lacksTimes && settledText === '')
        this.#retime(event.start, event.time);
    } catch (error) {
      // A final result that is refused still ends its utterance, with the words before it.
      if (event.final && error instanceof InputError) await this.#endUtterance();
      throw error;
    }
    if (event.final) await this.#endUtterance();
    else this.#settle(isClosed(source, event) && this.#latest === this.#translated);
  }

  async #endSentence(): Promise<void> {
    if (isBegun(this.#transcript.shown) || this.#latest !== this.#translated) await this.#translate(true);
  }

  async #endUtterance(): Promise<void> {
    await this.#endSentence();
    this.#settle(true);
    this.#transcript = NEW_TRANSCRIPT;
    this.#latest = this.#translated = { text: '', time: this.#latest.time };
    this.#began = undefined;
    this.#lacksTimes = false;
  }

  #settle(all: boolean): void {
    const [transcript, { length }] = settle(this.#transcript, all);
    this.#transcript = transcript;
    this.#settled += length;
    const { language } = this.#parts.target;
    for (const { committed: text, start, end } of this.#captions.splice(0, length)) {
      const read = Math.max(start, this.#shownUntil) + text.length / CHARACTERS_A_SECOND;
      this.#shownUntil = this.#audio === undefined ? Math.max(end, read) : end;
      this.#update.cues.push(...this.#cuesOf({ text, start, end: this.#shownUntil, language }));
    }
  }

  #openWords(text: string): number {
    const { source } = this.#parts;
    const open = openText(this.#transcript, text, source.spaced);
    refuseLongText(open);
    return source.wordEnds(open).length;
  }

  /** A second recording, or a recogniser that has restarted, counts from 0 again. Its times are put after the last. */
  #shifted({ start, time, ...event }: SpeechEvent): SpeechEvent {
    if (time !== undefined && this.#audio !== undefined && time + this.#shift < this.#ended - RESTART_SECONDS)
      this.#shift = this.#ended;
    const shift = (seconds?: number) => (seconds === undefined ? undefined : seconds + this.#shift);
    return { ...event, start: shift(start), time: shift(time) };
  }

  /** Shares the time among the utterance's sentences by their length. */
  #retime(from: number, to: number): void {
    const perCharacter =
      Math.max(0, to - from) / this.#captions.reduce((sum, { source }) => sum + source.length + 1, 0);
    this.#ended = from;
    this.#captions = this.#captions.map((caption) => {
      const start = milli(this.#ended);
      this.#ended += perCharacter * (caption.source.length + 1);
      return { ...caption, start, end: milli(this.#ended) };
    });
    const timed = new Set(this.#captions.map(({ sentence }) => sentence));
    this.#update.captions = [
      ...this.#captions,
      ...this.#update.captions.filter(({ sentence }) => !timed.has(sentence)),
    ];
  }

  async #translate(complete: boolean | undefined): Promise<void> {
    const interpreter = interpreterOf(this.#parts, this.#signal);
    const { text, time } = this.#latest;
    const heard = await hear(interpreter, this.#transcript, { text, complete }, 'all').catch((error) => {
      this.#latest = this.#translated;
      throw error;
    });
    const isReopened = heard.kept < this.#transcript.finished.length;
    this.#transcript = heard;
    this.#translated = this.#latest;

    const drafts = [...heard.finished, ...(isBegun(heard.shown) ? [heard.shown] : [])];
    // Sentences that came in one result share its time by their length.
    let start = isReopened ? this.#captions[heard.kept]!.start : (this.#began ?? this.#ended);
    const length = (draft: Draft) => Math.max(1, draft.source.length);
    const characters = drafts.slice(heard.kept).reduce((sum, draft) => sum + length(draft), 0);
    const perCharacter = Math.max(0, time - start) / characters;
    this.#began = undefined;
    const captions = drafts.map((draft, at): Caption => {
      const [old, final] = [this.#captions[at]!, draft !== heard.shown];
      if (at < heard.kept && old.committed === draft.committed) return old;
      if (at < heard.kept) return captionOf(draft, old);
      const [from, end] = [start, start + perCharacter * length(draft)];
      if (final) this.#ended = end;
      else this.#began = start;
      start = end;
      return captionOf(draft, { sentence: this.#settled + at + 1, start: milli(from), end: milli(end), final });
    });
    // A sentence that has been joined to the one before it is emptied.
    const emptied = this.#captions.slice(captions.length).map((old) => captionOf(NEW_DRAFT, { ...old, final: false }));
    this.#update.captions.push(...captions.filter((caption, at) => caption !== this.#captions[at]), ...emptied);
    this.#captions = captions;
  }
}

function captionOf(
  draft: Draft,
  { sentence, start, end, final }: Pick<Caption, 'sentence' | 'start' | 'end' | 'final'>,
): Caption {
  const { source, committed, tentative, futures, warnings } = draft;
  const correction = correctionOf(draft);
  return {
    ...{ sentence, start, end, source, committed, tentative, final },
    ...(futures.length > 0 && { futures }),
    ...(correction && { correction }),
    ...(warnings.length > 0 && { warnings }),
  };
}
