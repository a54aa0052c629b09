// Follows one stream of audio. A sound that has ended is read once, with others. Live, the sound that is under way is
// also read again and again, and the words on which two readings in a row agree are settled (local agreement).

import type { ListenOptions, Utterance } from '@foreword/core';
import { RATE } from '../model/settings.ts';
import { Backlog } from './backlog.ts';
import { hear } from './hear.ts';
import { LanguageTracker } from './languages.ts';
import type { Reader, ReadOptions, Word } from './reader.ts';
import { Sentences } from './sentences.ts';
import { type Sound, Splitter } from './splitter.ts';

/** All are in seconds. */
const PAUSE = 0.8;
/** Whisper skips more of a longer sound, and has less context in a shorter one. */
const LONGEST_SOUND = 20;
/** A recording's sounds are read together until they have this much audio, since a step reads all the weights. */
const BATCH = 60;
/** The new audio that is worth a partial result. */
const STEP = 0.4;
/** Once this much settled audio is being read again, the older half is dropped. */
const MOST_SETTLED = 4;
/** Less audio does not tell the language well enough to settle words in it. */
const ENOUGH_FOR_LANGUAGE = 2;
/** It takes more to be sure that the language has changed, and one settled word would rule that out. */
const ENOUGH_FOR_CHANGE = 6;

const plain = ({ text }: Word) => text.toLowerCase().replace(/[\p{P}\s]/gu, '');

export class Listener {
  readonly #reader: Reader;
  readonly #options: ListenOptions;
  readonly #splitter: Splitter;
  readonly #sentences: Sentences;
  readonly #languages = new LanguageTracker();
  /** The settled words whose audio is in the open sound, their language, and the words that were read after them. */
  #settled: Word[] = [];
  #language: string | undefined;
  #guess: Word[] = [];
  #hasSpoken = false;

  constructor(reader: Reader, options: ListenOptions) {
    this.#reader = reader;
    this.#options = options;
    this.#splitter = new Splitter(
      Math.min(LONGEST_SOUND * RATE, reader.windowSamples),
      (options.pause ?? PAUSE) * RATE,
    );
    this.#sentences = new Sentences(options.translate ? 'en' : undefined);
  }

  /** If the audio fails, all that was heard before is given first. */
  async *follow(audio: AsyncIterable<Float32Array>): AsyncGenerator<Utterance> {
    let failure: { error: unknown } | undefined;
    async function* untilFailure() {
      try {
        yield* audio;
      } catch (error) {
        failure = { error };
      }
    }
    yield* this.#options.live ? this.#live(untilFailure()) : this.#recorded(untilFailure());
    if (failure) throw failure.error;
  }

  async *#recorded(audio: AsyncIterable<Float32Array>): AsyncGenerator<Utterance> {
    const sounds: Sound[] = [];
    for await (const samples of audio) {
      this.#options.signal?.throwIfAborted();
      sounds.push(...this.#splitter.push(samples));
      const held = sounds.reduce((sum, sound) => sum + Math.max(sound.samples.length, 2 * RATE), 0);
      if (held >= BATCH * RATE) yield* this.#finish(sounds.splice(0));
    }
    yield* this.#finish([...sounds, ...this.#splitter.close()]);
    yield* this.#sentences.end();
  }

  async *#live(audio: AsyncIterable<Float32Array>): AsyncGenerator<Utterance> {
    const splitter = this.#splitter;
    const backlog = new Backlog();
    async function* stamped(utterances: AsyncIterable<Utterance> | Iterable<Utterance>) {
      const seconds = (samples: number) => Math.round((100 * samples) / RATE) / 100;
      for await (const utterance of utterances) {
        yield { ...utterance, time: seconds(splitter.heard), behind: seconds(backlog.waiting) };
      }
    }
    let readUpTo = 0;
    for await (const pieces of backlog.follow(audio, this.#options.signal)) {
      const ended = pieces.flatMap((samples) => splitter.push(samples));
      yield* stamped(this.#finish(ended));
      // A partial result would be stale before it was begun.
      if (backlog.waiting >= STEP * RATE || splitter.heard - readUpTo < STEP * RATE) continue;
      const { open } = splitter;
      if (!open || open.samples.length < 1.5 * STEP * RATE) continue;
      readUpTo = splitter.heard;
      yield* stamped(this.#revise(open));
    }
    yield* stamped(this.#finish(splitter.close()));
    yield* stamped(this.#sentences.end());
  }

  async *#finish(sounds: readonly Sound[]): AsyncGenerator<Utterance> {
    if (sounds.length === 0) return;
    const asked = sounds.map((sound, at) => (at === 0 ? { ...sound, settled: this.#settled } : sound));
    const heard = await hear(this.#reader, asked, this.#readOptions(true));
    [this.#settled, this.#guess, this.#language] = [[], [], undefined];
    for (const [at, { words, language }] of heard.entries()) {
      this.#hasSpoken ||= words.length > 0;
      yield* this.#sentences.add(words, language);
      if (!sounds[at]!.continued) yield* this.#sentences.end();
    }
  }

  async *#revise(sound: Sound): AsyncGenerator<Utterance> {
    const options = { ...this.#readOptions(false), once: true };
    const [heard] = await hear(this.#reader, [{ ...sound, settled: this.#settled }], options);
    const { words, language, seemsForeign } = heard!;
    const needed = seemsForeign ? ENOUGH_FOR_CHANGE : this.#hasSpoken ? 0 : ENOUGH_FOR_LANGUAGE;
    const knowsLanguage = this.#options.language || this.#language || sound.samples.length >= needed * RATE;
    // The last word may be unfinished, and its stop is a guess. A translation's words do not say which audio is done.
    const differs = (word: Word, at: number) =>
      at === words.length - 1 || !this.#guess[at] || plain(word) !== plain(this.#guess[at]);
    const agreed = words.slice(
      0,
      knowsLanguage && !this.#options.translate ? Math.max(0, words.findIndex(differs)) : 0,
    );
    this.#guess = words.slice(agreed.length);
    if (agreed.length > 0) {
      this.#language = language;
      this.#hasSpoken = true;
      this.#settled.push(...agreed);
      this.#slide(sound);
    }
    yield* this.#sentences.add(agreed, language, this.#guess);
    yield* this.#sentences.partial(this.#guess);
  }

  /** Drops older settled words with their audio. Those that stay keep the model from being misled by an inexact cut. */
  #slide(sound: Sound): void {
    const settled = this.#settled;
    const { end } = settled.at(-1)!;
    if (end - sound.start / RATE <= MOST_SETTLED) return;
    const kept = settled.findIndex(({ start }) => end - start <= MOST_SETTLED / 2);
    const first = kept < 0 ? settled.length - 1 : kept;
    const { start } = settled[first]!;
    this.#splitter.forget(Math.round(RATE * Math.max(start - 0.2, ((settled[first - 1]?.end ?? start) + start) / 2)));
    this.#settled = settled.slice(first);
  }

  #readOptions(counted: boolean): ReadOptions {
    const { language: given, translate, signal, live } = this.#options;
    const current = this.#language;
    return {
      translate,
      signal,
      hurried: live,
      chooseLanguages: (openings) =>
        this.#languages
          .choose(openings, counted)
          .map((found, at) => given ?? (at === 0 ? current : undefined) ?? found),
    };
  }
}
