// Listening, with a reader that hears each beep as a word: the louder the beep, the later the word in `WORDS`.
import { Random } from '@foreword/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Listener } from '../src/listen/listener.ts';
import { Splitter } from '../src/listen/splitter.ts';

const RATE = 16_000;
const WORDS = 'Wir haben heute lange beraten. Dann wurde endlich abgestimmt.'.split(' ');
const [BEEP, GAP] = [0.3 * RATE, 0.2 * RATE];
const silence = (seconds) => new Float32Array(seconds * RATE);
const join = (...parts) => new Float32Array(Buffer.concat(parts.map((own) => Buffer.from(own.buffer))).buffer);
const beep = (word) =>
  Float32Array.from({ length: BEEP + GAP }, (_, at) => (at < BEEP ? (0.3 + 0.05 * word) * Math.cos(at / 4) : 0));
const speech = (times = 1) => join(...new Array(times).fill(WORDS.map((_, word) => beep(word))).flat());
const SENTENCES = ['Wir haben heute lange beraten.', 'Dann wurde endlich abgestimmt.'];

/** It mishears a beep that the audio's end cuts short, and puts a stop after it. */
function beepReader(change = (reading, _passage) => reading) {
  const passages = [];
  function readOne({ samples, prefix }, language, opening) {
    const words = [];
    for (let at = 0; at < samples.length; at++) {
      if (Math.abs(samples[at]) < 0.25) continue;
      const own = samples.subarray(at, at + BEEP);
      const word = Math.round((Math.max(...own) - 0.3) / 0.05);
      const text = own.length < BEEP - 100 ? ` äh${own.length}.` : ` ${WORDS[word]}`;
      words.push({ text, tokens: [word], start: at / RATE, end: (at + own.length) / RATE });
      at += BEEP;
    }
    expect(words.slice(0, prefix.length).flatMap(({ tokens }) => tokens)).toEqual(prefix);
    return { words: words.slice(prefix.length), language, opening, meanLogProbability: -0.1, unfinished: false };
  }
  async function read(batch, { chooseLanguages }) {
    passages.push(...batch.map(({ samples, prefix }) => ({ seconds: samples.length / RATE, prefix })));
    const languages = new Map([['de', 0.99]]);
    const openings = batch.map(({ samples }) => ({ seconds: samples.length / RATE, noSpeech: 0.01, languages }));
    const chosen = chooseLanguages(openings);
    return batch.map((passage, at) => change(readOne(passage, chosen[at], openings[at]), passage));
  }
  return { windowSamples: 30 * RATE, passages, read };
}

/** Paced pieces each wait for a turn of the event loop, in which this reader does all its work. */
async function* piecesOf(samples, size, paced) {
  for (let at = 0; at < samples.length; at += size) {
    if (paced) await new Promise(setImmediate);
    yield samples.subarray(at, at + size);
  }
}

async function listen(samples, { size = RATE / 10, reader = beepReader(), paced = false, ...options } = {}) {
  const all = [];
  for await (const own of new Listener(reader, options).follow(piecesOf(samples, size, paced))) all.push(own);
  return all;
}
const finals = (all) => all.filter(({ final }) => final).map(({ text }) => text);

test('a recording becomes sentences with times, however it is cut into pieces', async () => {
  const audio = join(silence(1), speech(), silence(1));
  const whole = await listen(audio, { size: audio.length });
  expect(whole).toMatchObject([
    { text: SENTENCES[0], language: 'de', start: expect.closeTo(1, 1), end: expect.closeTo(3.3, 1) },
    { text: SENTENCES[1], language: 'de', start: expect.closeTo(3.5, 1), end: expect.closeTo(5.3, 1) },
  ]);
  const property = fc.asyncProperty(fc.integer({ min: 50, max: 20_000 }), async (size) => {
    expect(await listen(audio, { size })).toEqual(whole);
  });
  await fc.assert(property, { seed: 1, numRuns: 5 });
});

test('a pause of minutes is not read, and only moves the times after it', async () => {
  const reader = beepReader();
  const all = await listen(join(speech(), silence(180), speech()), { reader });
  expect(finals(all)).toEqual([...SENTENCES, ...SENTENCES]);
  expect(all[2].start - all[0].start).toBeCloseTo(184.5, 1);
  expect(reader.passages).toEqual([reader.passages[0], reader.passages[0]]);
});

test('speech with no pause is cut between words, to fit the window', async () => {
  const reader = beepReader();
  expect(finals(await listen(speech(12), { reader }))).toEqual(new Array(12).fill(SENTENCES).flat());
  expect(Math.max(...reader.passages.map(({ seconds }) => seconds))).toBeLessThanOrEqual(20);
});

test('silence, hiss and hum never reach the model', async () => {
  const [reader, random] = [beepReader(), new Random(1)];
  for (const sample of [() => 0, () => 0.1 * random.normal(), (_, at) => 0.5 * Math.sin(at / 20)]) {
    expect(await listen(silence(5).map(sample), { reader })).toEqual([]);
  }
  expect(reader.passages).toEqual([]);
});

test.each([
  ['applause', 0.92, 0.5, -0.96, []],
  ['a ringing telephone', 0.58, 0.67, -2.58, []],
  ['one unclear word', 0.39, 0.51, -0.91, SENTENCES],
  ['clear speech', 0.62, 0.95, -0.2, SENTENCES],
  ['speech under music', 0.9, 0.95, -0.8, SENTENCES],
])("the model's doubts about %s are weighed", async (_, noSpeech, sureness, meanLogProbability, wanted) => {
  const opening = { noSpeech, languages: new Map([['de', sureness]]) };
  const reader = beepReader((reading) => ({ ...reading, opening, meanLogProbability }));
  expect(finals(await listen(speech(), { reader }))).toEqual(wanted);
});

test.each([true, false])(
  'speech that was lost to a loop (%s) or skipped is read again in parts',
  async (unfinished) => {
    const reader = beepReader((reading, { samples }) =>
      samples.length > 6 * RATE ? { ...reading, words: reading.words.slice(0, 2), unfinished } : reading,
    );
    expect(finals(await listen(speech(2), { reader }))).toEqual([...SENTENCES, ...SENTENCES]);
  },
);

test('a repeat that the model leaves out at the end of a sound is read by itself', async () => {
  const said = WORDS.slice(0, 3).map((_, word) => beep(word));
  const reader = beepReader((reading) => ({ ...reading, words: reading.words.slice(0, 3) }));
  expect(finals(await listen(join(...said, ...said), { reader }))).toEqual(['Wir haben heute Wir haben heute']);
});

test('a soft voice after a bang is read from its start', () => {
  const [splitter, random] = [new Splitter(20 * RATE, 0.8 * RATE), new Random(1)];
  const bang = silence(0.1).map(() => random.normal());
  const audio = join(
    bang,
    silence(0.5),
    speech().map((sample) => sample / 200),
  );
  const { start, samples } = [...splitter.push(audio), ...splitter.close()].at(-1);
  expect(start / RATE).toBeLessThan(0.61);
  expect((start + samples.length) / RATE).toBeCloseTo(4.9, 1);
});

test('live, no word is settled in the old language while a new one is still unsure', async () => {
  const quick = beepReader();
  let turn = 'de';
  function read(batch, { chooseLanguages }) {
    const opened = (opening) => {
      const german = turn === 'de' ? 0.999 : opening.seconds < 2.5 ? 0.2 : 0.001;
      const shares = Object.entries({ de: german, nl: 1 - german });
      return Object.assign(opening, { languages: new Map(shares.sort(([, a], [, b]) => b - a)) });
    };
    return quick.read(batch, { chooseLanguages: (openings) => chooseLanguages(openings.map(opened)) });
  }
  const audio = piecesOf(join(speech(2), silence(1.5), speech()), RATE / 10, true);
  const languages = [];
  for await (const { final, language } of new Listener({ ...quick, read }, { live: true }).follow(audio)) {
    if (final && languages.push(language) === 4) turn = 'nl';
  }
  expect(languages).toEqual(['de', 'de', 'de', 'de', 'nl', 'nl']);
});

test('what was heard before the audio broke is given first', async () => {
  async function* broken() {
    yield speech();
    throw new Error('cut');
  }
  const all = [];
  const read = async () => {
    for await (const own of new Listener(beepReader(), {}).follow(broken())) all.push(own);
  };
  await expect(read()).rejects.toThrow('cut');
  expect(finals(all)).toEqual(SENTENCES);
});

test('live, settled words never change, are reused, and keep the audio that is read short', async () => {
  const reader = beepReader();
  const all = await listen(speech(6), { reader, live: true, paced: true });
  expect(finals(all)).toEqual(new Array(6).fill(SENTENCES).flat());
  const partials = all.filter(({ final }) => !final);
  expect(partials.length).toBeGreaterThan(30);
  for (const [at, { text, settled, final }] of all.entries()) {
    if (!final) expect(all[at + 1].text.slice(0, settled)).toBe(text.slice(0, settled));
  }
  expect(partials.filter(({ text }) => text.endsWith('.'))).toEqual([]);
  expect(reader.passages.at(-1).prefix.length).toBeGreaterThan(2);
  expect(Math.max(...reader.passages.map(({ seconds }) => seconds))).toBeLessThan(6);
});

test('a slow machine skips partial results, keeps every word, and says how far behind it is', async () => {
  const quick = beepReader();
  async function read(...call) {
    // Three seconds of audio come meanwhile.
    for (let turn = 0; turn < 30; turn++) await new Promise(setImmediate);
    return quick.read(...call);
  }
  const audio = join(speech(), silence(1), speech(2));
  const all = await listen(audio, { reader: { ...quick, read }, live: true, paced: true });
  expect(finals(all)).toEqual(new Array(3).fill(SENTENCES).flat());
  expect(all.length).toBeLessThan(12);
  expect(Math.max(...all.map(({ behind }) => behind))).toBeGreaterThan(2);
});

test('live audio that comes all at once is read in short turns', async () => {
  const [quick, turns] = [beepReader(), []];
  async function read(batch, options) {
    turns.push(batch.reduce((sum, { samples }) => sum + samples.length / RATE, 0));
    await new Promise(setImmediate);
    return quick.read(batch, options);
  }
  const audio = join(...new Array(8).fill(join(speech(), silence(1))));
  const all = await listen(audio, { reader: { ...quick, read }, live: true, size: RATE });
  expect(finals(all)).toEqual(new Array(8).fill(SENTENCES).flat());
  expect(Math.max(...turns)).toBeLessThan(15);
});

test('an abort ends a live stream that is waiting for audio', async () => {
  const controller = new AbortController();
  const never = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  const next = new Listener(beepReader(), { live: true, signal: controller.signal }).follow(never).next();
  setImmediate(() => controller.abort('stop'));
  await expect(next).rejects.toBe('stop');
});
