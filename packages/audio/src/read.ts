// Reads a recording piece by piece, so that one of any length takes the same memory.

/// <reference path="./audio-type.d.ts" />

import { type Audio, InputError, messageOf } from '@foreword/core';
import audioType, { skipId3 } from 'audio-type';
import {
  asText,
  type Decoded,
  type Decoder,
  FORMATS,
  type Format,
  hasSecondMp3Frame,
  join,
  KEPT_BYTES,
  type Passed,
  rawFormat,
} from './formats.ts';
import { requireRate } from './resample.ts';

export type AudioBytes = AsyncIterable<Uint8Array> | Blob | Uint8Array;

export interface ReadAudioOptions {
  /** For messages; usually the file's name. */
  name?: string;
  /** Bytes with no header are then 16-bit little-endian samples of one channel, at this rate. */
  rawRate?: number;
  /** Refuses all but WAV and raw audio, whose samples take little more memory than their bytes. */
  uncompressed?: boolean;
}

/** What recorders and recognisers take raw audio to be, unless they are told. */
export const RAW_RATE = 16_000;

/** Enough to tell the formats apart, and to hold a frame of MP3. */
const MAGIC_BYTES = 1500;
/** A few bytes of FLAC can be minutes of silence. */
const DECODED_AT_ONCE = 2 ** 14;
/** Channels whose mean has less than this share of their energy are wired against each other. */
const CANCELLED = 0.05;

/**
 * WAV, MP3, FLAC or Ogg, with its channels mixed. A file that is cut gives all that it has, and then an `InputError`.
 * So does one that is damaged or unknown.
 */
export async function* readAudio(source: AudioBytes, options: ReadAudioOptions = {}): AsyncGenerator<Audio> {
  const { name = 'The recording' } = options;
  const chunks = chunksOf(source);
  try {
    const { format, head } = await identify(chunks, name, options.rawRate);
    if (options.uncompressed && format.isCompressed)
      throw new InputError(`${name} is ${format.name}. Send WAV or raw samples.`);
    const passed: Passed = { head: new Uint8Array(), tail: new Uint8Array(), bytes: 0, samples: 0 };
    const decoder = await format.open();
    let seconds = 0;
    const place = () => `after ${seconds.toFixed(1)} s`;
    async function* decoded(work: () => ReturnType<Decoder['decode']> | undefined): AsyncGenerator<Audio> {
      let pieces: Decoded[];
      try {
        pieces = [(await work()) ?? []].flat().filter(({ channelData }) => channelData[0]?.length);
        for (const { sampleRate } of pieces) requireRate(sampleRate);
      } catch (cause) {
        throw new InputError(`${name} cannot be read as ${format.name} ${place()}: ${messageOf(cause)}`, { cause });
      }
      for (const { channelData, sampleRate } of pieces) {
        const samples = mix(channelData);
        passed.samples += samples.length;
        seconds += samples.length / sampleRate;
        yield { samples, sampleRate };
      }
    }
    try {
      for (let chunk: Uint8Array | undefined = head; chunk; chunk = (await chunks.next()).value) {
        note(passed, chunk);
        for (let at = 0; at < chunk.length; at += DECODED_AT_ONCE) {
          const part = chunk.subarray(at, at + DECODED_AT_ONCE);
          yield* decoded(() => decoder.decode(part));
        }
      }
      yield* decoded(() => decoder.flush?.());
    } finally {
      decoder.free();
    }
    if (format.isCut(passed)) throw new InputError(`${name} is cut off or damaged: its audio ends ${place()}.`);
    if (passed.samples === 0) throw new InputError(`${name} holds no audio.`);
  } finally {
    await chunks.return(undefined);
  }
}

async function* chunksOf(source: AudioBytes): AsyncGenerator<Uint8Array, undefined> {
  if (source instanceof Uint8Array) yield source;
  else if (source instanceof Blob) {
    for (let at = 0; at < source.size; at += KEPT_BYTES) {
      yield new Uint8Array(await source.slice(at, at + KEPT_BYTES).arrayBuffer());
    }
  } else yield* source;
}

/** Reads as far as it takes to know the format. `head` is what was read, less any ID3 tags. */
async function identify(chunks: AsyncIterator<Uint8Array, undefined>, name: string, rawRate: number | undefined) {
  let head: Uint8Array = new Uint8Array();
  async function advance(skipped: number): Promise<void> {
    for (;;) {
      [head, skipped] = [head.subarray(skipped), Math.max(0, skipped - head.length)];
      const next = head.length < MAGIC_BYTES ? (await chunks.next()).value : undefined;
      if (!next) return;
      head = join(head, next);
    }
  }
  await advance(0);
  if (head.length === 0) throw new InputError(`${name} is empty.`);
  const magic = asText(head.subarray(0, 4));
  while (skipId3(head) > 0) await advance(skipId3(head));
  // RF64 is WAV past 4 GiB, with its sizes left open.
  if (magic === 'RF64') head.set(new TextEncoder().encode('RIFF'));
  const type = audioType(head.slice(0, MAGIC_BYTES)) ?? (magic.startsWith('ID3') ? 'mp3' : undefined);
  // These are known by two bytes or less, with which raw samples may well begin.
  const isChance = /^(mp3|aac|e?ac3)$/.test(type ?? '') && !magic.startsWith('ID3') && !hasSecondMp3Frame(head);
  if (rawRate !== undefined && (!type || isChance)) return { format: rawFormat(rawRate), head };
  const format: Format | undefined = FORMATS[type ?? ''];
  if (format) return { format, head };
  const found = type ? `is ${type.toUpperCase()}, and Foreword reads` : 'is not';
  throw new InputError(`${name} ${found} WAV, MP3, FLAC or Ogg. To convert it: ffmpeg -i <file> out.flac`);
}

function note(passed: Passed, chunk: Uint8Array): void {
  const { head, tail } = passed;
  if (head.length < KEPT_BYTES) passed.head = join(head, chunk.subarray(0, KEPT_BYTES - head.length));
  const last = chunk.subarray(-KEPT_BYTES);
  passed.tail = join(tail.subarray(Math.max(0, tail.length + last.length - KEPT_BYTES)), last);
  passed.bytes += chunk.length;
}

function energyOf(samples: Float32Array): number {
  let sum = 0;
  for (const sample of samples) sum += sample * sample;
  return sum;
}

function mix(channels: readonly Float32Array[]): Float32Array {
  const first = channels[0]!;
  if (channels.length === 1) return first;
  const mean = new Float32Array(first.length);
  for (const channel of channels) for (let at = 0; at < mean.length; at++) mean[at]! += channel[at]! / channels.length;
  return channels.length === 2 && energyOf(mean) < CANCELLED * energyOf(first) ? first : mean;
}
