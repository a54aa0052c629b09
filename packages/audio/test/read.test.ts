// The fixtures are two seconds of 440 Hz, at 0.5 on the left and 0.3 on the right, from ffmpeg's `aevalsrc`.
import { readFileSync } from 'node:fs';
import { InputError } from '@foreword/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { atRate, readAudio } from '../src/index.ts';
import { wavOf } from './wav.ts';

const RATE = 16_000;
const tone = (level, rate, hertz = 440) =>
  Float32Array.from({ length: 2 * rate }, (_, at) => level * Math.sin((2 * Math.PI * hertz * at) / rate));
const fixture = (type) => readFileSync(new URL(`fixtures/tone.${type}`, import.meta.url));
const FILES = {
  wav: wavOf([tone(0.5, 11_025), tone(0.3, 11_025)], 11_025),
  ...Object.fromEntries(['flac', 'mp3', 'ogg', 'opus'].map((type) => [type, fixture(type)])),
};

async function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function samplesOf(source, options = {}) {
  const samples = [];
  for await (const piece of atRate(readAudio(source, options), RATE)) for (const own of piece) samples.push(own);
  return samples;
}

/** The amplitude at a frequency, in the middle second. */
function levelAt(samples, hertz = 440) {
  const middle = samples.slice(RATE / 2, (3 * RATE) / 2);
  const along = (wave) => middle.reduce((sum, own, at) => sum + own * wave((2 * Math.PI * hertz * at) / RATE), 0);
  return (2 * Math.hypot(along(Math.sin), along(Math.cos))) / RATE;
}

describe.each(Object.entries(FILES))('%s', (_, bytes) => {
  test('is mixed and resampled, however its bytes arrive', async () => {
    const whole = await samplesOf(bytes);
    expect(whole.length / RATE).toBeCloseTo(2, 1);
    expect(Math.abs(levelAt(whole) - 0.4)).toBeLessThan(0.03);
    expect(await samplesOf(new Blob([bytes]))).toEqual(whole);
    const property = fc.asyncProperty(fc.integer({ min: 7, max: 5000 }), async (size) => {
      expect(await samplesOf(inChunks(bytes, size), { rawRate: RATE })).toEqual(whole);
    });
    await fc.assert(property, { seed: 1, numRuns: 3, examples: [[7]] });
  });

  test('is refused if it is cut anywhere', () => {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 900 }), async (thousandths) => {
      await expect(samplesOf(bytes.subarray(0, Math.ceil((thousandths * bytes.length) / 1000)))).rejects.toThrow(
        InputError,
      );
    });
    return fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

test('a cut file gives what it has, and then says where it ends', async () => {
  let seconds = 0;
  const read = async () => {
    for await (const { samples, sampleRate } of readAudio(FILES.wav.subarray(0, 44 + 44_100), { name: 'talk.wav' })) {
      seconds += samples.length / sampleRate;
    }
  };
  await expect(read()).rejects.toThrow('talk.wav is cut off or damaged: its audio ends after 1.0 s.');
  expect(seconds).toBeCloseTo(1, 3);
});

test('other files are named for what they are, even where raw audio is expected', async () => {
  const m4a = Buffer.concat([Buffer.from('\0\0\0\x1cftypM4A '), Buffer.alloc(100)]);
  await expect(samplesOf(m4a)).rejects.toThrow('is M4A, and Foreword reads');
  await expect(samplesOf(m4a, { rawRate: RATE })).rejects.toThrow('is M4A');
  await expect(samplesOf(Buffer.from('Guten Tag'))).rejects.toThrow('is not WAV, MP3, FLAC or Ogg');
  await expect(samplesOf(Buffer.alloc(0))).rejects.toThrow('is empty');
});

test('raw samples that begin like MP3 are raw, and MP3 without a tag is not', async () => {
  const raw = wavOf([tone(0.4, 8000)], 8000).subarray(44);
  raw.set([0xff, 0xfb, 0x90, 0x00]);
  expect(levelAt(await samplesOf(inChunks(raw, 333), { rawRate: 8000 }))).toBeCloseTo(0.4, 2);
  const untagged = FILES.mp3.subarray(FILES.mp3.indexOf(0xff));
  expect(await samplesOf(untagged, { rawRate: RATE })).toEqual(await samplesOf(FILES.mp3));
});

test('a WAV from a pipe has no length, and is read to its end', async () => {
  for (const size of [0, 0x7fffffff, 0xffffffff]) {
    const piped = Buffer.from(FILES.wav);
    piped.writeUInt32LE(size, 40);
    expect(await samplesOf(piped)).toEqual(await samplesOf(FILES.wav));
  }
});

test('a WAV is read past the size in its header, but its tags are not', async () => {
  const whole = await samplesOf(FILES.wav);
  const stale = Buffer.from(FILES.wav);
  stale.writeUInt32LE(4000, 40);
  const tagged = (tag) => Buffer.concat([FILES.wav, Buffer.from(tag)]);
  for (const bytes of [stale, tagged(`LIST\x40\0\0\0${'x'.repeat(64)}`), tagged('TAG'.padEnd(128))]) {
    for (const size of [7, 5000]) expect(await samplesOf(inChunks(bytes, size))).toEqual(whole);
  }
});

test.each(['wav', 'mp3', 'ogg', 'opus'])('%s files that were joined are read to the end', async (type) => {
  // other.ogg is two seconds of 880 Hz at 0.125, in one channel at another rate.
  const other = { ...FILES, wav: wavOf([tone(0.125, 8000, 880)], 8000) };
  other.ogg = readFileSync(new URL('fixtures/other.ogg', import.meta.url));
  for (const size of [33, 1e6]) {
    const samples = await samplesOf(inChunks(Buffer.concat([FILES[type], other[type]]), size));
    expect(Math.abs(samples.length / RATE - 4)).toBeLessThan(0.25);
    const [hertz, level] = other[type] === FILES[type] ? [440, 0.4] : [880, 0.125];
    expect(Math.abs(levelAt(samples.slice(2 * RATE), hertz) - level)).toBeLessThan(0.03);
  }
});

test('tags around a FLAC file change nothing', async () => {
  const tags = [Buffer.from('ID3\x03\0\0\0\0\0\x04none'), Buffer.from('TAG'.padEnd(128))];
  expect(await samplesOf(Buffer.concat([tags[0], FILES.flac, tags[1]]))).toEqual(await samplesOf(FILES.flac));
});

test('channels that are wired against each other do not cancel', async () => {
  expect(levelAt(await samplesOf(wavOf([tone(0.4, RATE), tone(-0.4, RATE)], RATE)))).toBeCloseTo(0.4, 2);
});

test('what is too high for the new rate is removed, not folded down', async () => {
  expect(levelAt(await samplesOf(wavOf([tone(0.9, 48_000, 12_000)], 48_000)), 4000)).toBeLessThan(0.001);
});
