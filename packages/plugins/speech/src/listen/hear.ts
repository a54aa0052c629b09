// Gets words from sounds, and guards against Whisper's three faults: words from noise, loops, and skipped speech.

import { HOP, RATE } from '../model/settings.ts';
import { quietestPlace, soundingFrames } from './loudness.ts';
import type { Reader, Reading, ReadOptions, Word } from './reader.ts';
import type { Sound } from './splitter.ts';

export interface Asked extends Sound {
  /** Its first words, which are settled. */
  settled?: readonly Word[];
}

export interface Heard {
  /** Those after the settled ones, timed from the start of the audio. */
  words: Word[];
  language?: string;
  /** The model takes this sound for another language than the one that it was read in. */
  seemsForeign?: boolean;
}

const FRAMES_A_SECOND = RATE / HOP;
const LEAST_SOUNDING_FRAMES = 12;
/** No word has this many seconds of sound, so one that seems to stands for speech that was skipped. */
const LONGEST_WORD = 1.6;
/** This many seconds of sound after the last word and a gap may be a repeat, which the model tends to leave out. */
const LEAST_REST = 0.6;
/** A shorter sound is not read again in parts. */
const LEAST_TO_SPLIT = 3 * RATE;

/**
 * Clear speech too may get a high `noSpeech`, so OpenAI's test also asks for unlikely words. It lets applause and ringing
 * through as "you". Where the model is unsure of the language as well, either doubt may make up for the other.
 */
function isNoise({ words, opening: { noSpeech, languages }, meanLogProbability }: Reading): boolean {
  if (!words.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) return true;
  if (noSpeech > 0.6 && meanLogProbability < -1) return true;
  const [likeliest = 1] = languages.values();
  return likeliest < 0.9 && noSpeech * -meanLogProbability > 0.6;
}

/** With `once`, nothing is read again: the sound is still growing. */
export async function hear(
  reader: Reader,
  sounds: readonly Asked[],
  options: ReadOptions & { once?: boolean },
): Promise<Heard[]> {
  const measured = sounds.map((sound) => ({ sound, sounding: soundingFrames(sound.samples) }));
  const wanted = measured.filter(({ sounding }) => sounding.filter(Boolean).length >= LEAST_SOUNDING_FRAMES);
  const passages = wanted.map(({ sound: { samples, settled = [] } }) => ({
    samples,
    prefix: settled.flatMap(({ tokens }) => tokens),
  }));
  const readings = await reader.read(passages, options);

  const heard = new Map<Asked, Heard>();
  for (const [at, { sound, sounding }] of wanted.entries()) {
    const reading = readings[at]!;
    const { language, unfinished } = reading;
    const offset = sound.start / RATE;
    const settledEnd = Math.max(0, (sound.settled?.at(-1)?.end ?? 0) - offset);
    const noise = isNoise(reading);
    if (noise && !sound.settled?.length) continue;
    const read = noise ? [] : reading.words;
    let words = read.map((word) => placed(word, sounding, offset));
    // A translation does not follow the audio word by word.
    const isFaulty = unfinished || (!options.translate && skipsSpeech(read, sounding, settledEnd));
    const parts = isFaulty && !options.once ? partsOf(sound, settledEnd) : [];
    const wordsOf = async (pieces: Sound[]) => {
      const again = await hear(reader, pieces, { ...options, chooseLanguages: (all) => all.map(() => language) });
      return again.flatMap((piece) => piece.words);
    };
    if (parts.length > 0) {
      const others = await wordsOf(parts);
      if (unfinished || others.length > words.length) words = others;
    } else if (!options.once && !options.translate && !unfinished) {
      const rest = restOf(sound, sounding, read.at(-1)?.end ?? settledEnd);
      if (rest) words.push(...(await wordsOf([rest])));
    }
    const [[likeliest, share] = [language, 0]] = reading.opening.languages;
    heard.set(sound, { words, language, seemsForeign: likeliest !== language && share > 0.5 });
  }
  return sounds.map((sound) => heard.get(sound) ?? { words: [] });
}

const framesBetween = (sounding: readonly boolean[], start: number, end?: number) =>
  sounding.slice(Math.round(start * FRAMES_A_SECOND), end && Math.round(end * FRAMES_A_SECOND));

function skipsSpeech(words: readonly Word[], sounding: readonly boolean[], settledEnd: number): boolean {
  const ends = [settledEnd, ...words.map(({ end }) => end)];
  return ends.some(
    (end, at) => framesBetween(sounding, end, ends[at + 1]).filter(Boolean).length > LONGEST_WORD * FRAMES_A_SECOND,
  );
}

/** What follows the settled words, or else two halves. */
function partsOf({ start, samples }: Sound, settledEnd: number): Sound[] {
  const { length } = samples;
  const from = (cut: number) => ({ start: start + cut, samples: samples.subarray(cut) });
  if (settledEnd > 0) return [from(Math.round(settledEnd * RATE))];
  if (length < LEAST_TO_SPLIT) return [];
  const cut = quietestPlace(samples, Math.floor(length / 4), Math.ceil((3 * length) / 4));
  return [{ start, samples: samples.subarray(0, cut) }, from(cut)];
}

/** What follows the first gap after the words, if it has enough sound to be speech. */
function restOf({ start, samples }: Sound, sounding: readonly boolean[], wordsEnd: number): Sound | undefined {
  const gap = sounding.indexOf(false, Math.round(wordsEnd * FRAMES_A_SECOND));
  if (gap <= 0 || sounding.slice(gap).filter(Boolean).length < LEAST_REST * FRAMES_A_SECOND) return undefined;
  return { start: start + gap * HOP, samples: samples.subarray(gap * HOP) };
}

/** Alignment gives a pause to the words beside it. This takes it back. */
function placed(word: Word, sounding: readonly boolean[], offset: number): Word {
  const own = framesBetween(sounding, word.start, word.end);
  const [first, last] = [own.indexOf(true), own.lastIndexOf(true)];
  const [before, after] = first < 0 ? [0, 0] : [first, own.length - 1 - last];
  const rounded = (seconds: number) => Math.round(100 * (offset + seconds)) / 100;
  return {
    ...word,
    start: rounded(word.start + before / FRAMES_A_SECOND),
    end: rounded(word.end - after / FRAMES_A_SECOND),
  };
}
