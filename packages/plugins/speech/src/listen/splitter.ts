// Cuts endless audio into sounds that a model can read, at pauses, and drops what lies between them.

import { HOP, RATE } from '../model/settings.ts';
import { Gate, quietestPlace } from './loudness.ts';

export interface Sound {
  /** In samples since the audio began. */
  start: number;
  samples: Float32Array;
  /** It was cut for its length, and the next sound goes on from it. */
  continued?: boolean;
}

/** Kept on both sides of a sound, for its soft edges. */
const MARGIN = 0.3 * RATE;
/** Faint sound that lasts longer than a breath and leads up to a sound is its start: a soft voice after a bang. */
const LEAD_IN = { least: 0.5 * RATE, most: 2.5 * RATE };
/** Digital silence, and a resampler's ringing in it. */
const isSound = (sample: number) => Math.abs(sample) > 1e-4;

export class Splitter {
  readonly #gate = new Gate();
  readonly #longest: number;
  readonly #pause: number;
  /** The audio from `#start` up to `heard`. The gate has seen it up to `#gated`. */
  readonly #buffer: Float32Array;
  #start = 0;
  #gated = 0;
  #heard = 0;
  /** Where the gate was last open, while a sound is under way. */
  #lastSound: number | undefined;
  /** The last stretch of faint sound since then. */
  #faint: { start: number; end: number } | undefined;

  /** Both are in samples. A sound that reaches `longest` is cut in its later half. */
  constructor(longest: number, pause: number) {
    this.#longest = longest;
    this.#pause = pause;
    this.#buffer = new Float32Array(Math.max(longest, 2 * MARGIN) + 2 * HOP);
  }

  get heard(): number {
    return this.#heard;
  }

  /** The sound that is under way. */
  get open(): Sound | undefined {
    return this.#lastSound === undefined ? undefined : this.#copy(this.#heard);
  }

  /** Gives the sounds that have ended. They do not depend on how the audio is cut into pieces. */
  push(samples: Float32Array): Sound[] {
    const ended: Sound[] = [];
    for (let at = 0; at < samples.length; ) {
      const part = samples.subarray(at, at + this.#gated + HOP - this.#heard);
      this.#buffer.set(part, this.#heard - this.#start);
      this.#heard += part.length;
      at += part.length;
      if (this.#heard === this.#gated + HOP) ended.push(...this.#nextFrame());
    }
    return ended;
  }

  /** Ends the sound that is under way, if there is one. */
  close(): Sound[] {
    if (this.#lastSound === undefined) return [];
    const end = Math.max(this.#start, Math.min(this.#heard, this.#lastSound + MARGIN));
    const sound = this.#copy(end);
    this.#lastSound = undefined;
    this.forget(end);
    return [sound];
  }

  /** Drops the audio before a sample. */
  forget(before: number): void {
    const start = Math.max(this.#start, Math.min(before, this.#gated));
    this.#buffer.copyWithin(0, start - this.#start, this.#heard - this.#start);
    this.#start = start;
  }

  #nextFrame(): Sound[] {
    const held = this.#heard - this.#start;
    this.#gated = this.#heard;
    this.#note(this.#gate.judge(this.#buffer.subarray(held - HOP, held)));
    if (this.#lastSound === undefined) {
      const earliest = this.#heard - Math.min(LEAD_IN.most, Math.floor(this.#longest / 2));
      this.forget(Math.max(earliest, (this.#faint?.start ?? this.#heard) - MARGIN));
    } else if (this.#heard - this.#lastSound >= this.#pause) return this.close();
    else if (held + HOP > this.#longest) {
      const end = this.#start + quietestPlace(this.#buffer, Math.floor(held / 2), held);
      if (end >= this.#lastSound) return this.close();
      const sound = { ...this.#copy(end), continued: true };
      this.forget(end);
      return [sound];
    }
    return [];
  }

  #note(level: ReturnType<Gate['judge']>): void {
    const [now, faint] = [this.#heard, this.#faint];
    if (level === 'faint') this.#faint = { start: faint?.start ?? now, end: now };
    else if (level === 'sound') {
      const hasLeadIn = faint && faint.end - faint.start >= LEAD_IN.least;
      if (this.#lastSound === undefined && !hasLeadIn) this.forget(now - HOP - MARGIN);
      [this.#lastSound, this.#faint] = [now, undefined];
    } else if (faint && now - faint.end > MARGIN) this.#faint = undefined;
  }

  /** Without digital silence at its ends, so that a recording is read alike whatever silence is put around it. */
  #copy(end: number): Sound {
    const samples = this.#buffer.subarray(0, end - this.#start);
    const first = Math.max(0, samples.findIndex(isSound));
    return { start: this.#start + first, samples: samples.slice(first, samples.findLastIndex(isSound) + 1) };
  }
}
