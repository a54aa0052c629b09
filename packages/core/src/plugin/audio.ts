// Audio as an input, and what a recogniser makes of it. All times are in seconds since the audio began.

import { z } from 'zod';
import { InputError } from '../errors.ts';
import type { CallSignal } from './turns.ts';

/** A piece of one channel, of any length, from -1 to 1. */
export interface Audio {
  samples: Float32Array;
  sampleRate: number;
}

/** Hosts make their flags and fields from this. */
export const listenOptions = z.object({
  language: z.string().min(1).optional().describe('what is spoken, such as de (default: detected)'),
  translate: z.boolean().optional().describe("write the model's own translation into English"),
  live: z.boolean().optional().describe('give partial results as the audio comes, and each final one at once'),
  pause: z.number().min(0.2).max(10).optional().describe('the seconds of silence that end an utterance'),
});

export interface ListenOptions extends z.output<typeof listenOptions> {
  signal?: CallSignal;
}

export interface TimedWord {
  /** With the space before it, if there is one. */
  text: string;
  start: number;
  end: number;
}

/** A sentence, or what was said up to a pause. A partial one is replaced by the next result. */
export interface Utterance {
  /** The words, joined. It is empty only in a final result that takes back a partial one. */
  text: string;
  final: boolean;
  /** How much of `text` no later result will change, in UTF-16 code units. */
  settled: number;
  start: number;
  end: number;
  /** What was spoken. */
  language: string;
  words: TimedWord[];
  /** Only if live: how far the audio has been heard, and how much more had come when this result was ready. */
  time?: number;
  behind?: number;
}

/** The members for text, for a predictor that takes only audio. */
export function refusingText() {
  const refuse = (): Promise<never> =>
    Promise.reject(new InputError('This model takes audio, not text. Use transcribe or listen.'));
  return { predict: refuse, stream: () => ({ update: refuse, dispose() {} }) };
}
