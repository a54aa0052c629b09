// Input that breaks similar tools, and a lost device, with the starter models. inmt and smt have such tests of their own.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { openGpu } from '@foreword/core/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testGpu } from '../../core/test/gpu.ts';
import { GpuError, InputError, load } from '../src/node/index.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const GERMAN = 'Wir haben das schöne Buch';
const JAPANESE = '姉が駅でパンを';
const SAMPLES = {
  'verb-ja': JAPANESE,
  'parser-ja': JAPANESE,
  'verb-de': GERMAN,
  'tagger-de': GERMAN,
  'simul-de-en': GERMAN,
};

const gpu = await testGpu();
const models = {};
for (const name of Object.keys(SAMPLES)) models[name] = await load(name, { gpu });
const predict = async (name, text, prefix?) => (await models[name].predict([{ text, prefix }]))[0];
const texts = (spans) => spans.map(({ text }) => text);

describe.each(Object.entries(SAMPLES))('%s', (name, sample) => {
  test('decomposed characters, and any kind of space inside a line, change nothing', async () => {
    const spaced = (space) => sample.replace(/ |(?<=が)/, space);
    const scoreOf = async (text) => (await predict(name, text)).candidates[0].score;
    const expected = await scoreOf(spaced(' '));
    for (const text of [spaced(' ').normalize('NFD'), ...['\r', '\u2028', '\u0085', '  ', '\u3000'].map(spaced)]) {
      expect(await scoreOf(text)).toBeCloseTo(expected, 4);
    }
  });

  test('a very long line is refused, whether of one sentence or of one word', async () => {
    await expect(predict(name, '雨が降り、'.repeat(4000))).rejects.toThrow(InputError);
    await expect(predict(name, 'a'.repeat(100_001))).rejects.toThrow(/100001 characters/);
  });
});

test.each(['verb-ja', 'verb-de', 'parser-ja', 'tagger-de'])(
  "%s's offsets slice the text, outside the BMP too, and leave nothing out",
  async (name) => {
    for (const text of [
      '🍙を𠮷田さんがｃａｆｅで買った',
      '駅で  友人を\u3000待つ',
      '#猫 と * を書く',
      'Danke 🎈 Zwirblax <s> |||',
    ]) {
      const { tokens, chunks = [{ text }] } = await predict(name, text);
      expect(tokens.map(({ start, end }) => text.slice(start, end))).toEqual(texts(tokens));
      expect(texts(tokens).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      expect(texts(chunks).join('')).toBe(text);
    }
  },
);

test.each(['verb-de', 'parser-ja', 'tagger-de'])(
  "%s's GPU and heap memory stay flat over 1,000 updates",
  async (name) => {
    const stream = models[name].stream();
    const [used, peaks] = [[], []];
    for (let half = 0; half < 2; half++) {
      let peak = 0;
      for (let i = 0; i < 500; i++) {
        // No text comes twice, so a cache that is never emptied shows.
        await stream.update({ text: `${SAMPLES[name].slice(0, 1 + (i % 4))} ${1000 + 500 * half + i}` });
        peak = Math.max(peak, gpu.liveBytes);
      }
      collectGarbage();
      used.push(process.memoryUsage().heapUsed);
      peaks.push(peak);
    }
    stream.dispose();
    expect(peaks[1]).toBeLessThanOrEqual(peaks[0]);
    expect(used[1] - used[0]).toBeLessThan(1e6);
  },
);

test('a full stop inside a quotation ends no sentence', async () => {
  const text = '母は「寒い。帰ろう」と言った。';
  expect((await predict('parser-ja', text)).chunks.filter(({ head }) => head === -1)).toEqual([
    expect.objectContaining({ text: '言った。' }),
  ]);
  expect(texts((await predict('verb-ja', text.slice(0, -4))).tokens).join('')).toBe('母は「寒い。帰ろう」と');
});

test.each(['https://example.org/a?b=1', 'ana@example.org', '{name}'])('%s is kept whole', async (span) => {
  expect(texts((await predict('tagger-de', `Siehe ${span}.`)).tokens)).toEqual(['Siehe', span, '.']);
  expect((await predict('simul-de-en', `Siehe ${span}.`)).candidates[0].text).toContain(span);
  expect(texts((await predict('parser-ja', `${span}を見た。`)).chunks)).toEqual([`${span}を`, '見た。']);
});

test('tagger-de tags every sentence of a line', async () => {
  const { tokens } = await predict('tagger-de', 'Es regnet. Der Bus kommt. Wir gehen.');
  expect(texts(tokens.filter(({ startsSentence }) => startsSentence))).toEqual(['Es', 'Der', 'Wir']);
});

test.each([
  ['Es regnet. Der Bus ist weg. Wir gehen.', undefined, /rain.* bus .* go/],
  ['–', undefined, /^–$/],
  ['Danke 🎈 Wir sehen uns am Donnerstag.', undefined, /🎈.*Thursday/],
  ['Zwirblax schläft.', undefined, /^Zwirblax .*sleep/],
  ['Q-7', undefined, /^Q.{1,8}$/],
  ['Das Buch ist schön.', 'The bo', /^The book is /],
  ['Das Buch ist schön.', 'The ', /^The book is /],
  ['Dr. Roy kommt morgen.', 'Dr.', /^Dr\. .*tomorrow/],
])('simul-de-en translates %j after %j', async (text, prefix, expected) => {
  expect((await predict('simul-de-en', text, prefix)).candidates[0].text).toMatch(expected);
});

test.each(['verb-de', 'tagger-de', 'parser-ja', 'inmt-fr-en'])('%s never answers from a lost device', async (name) => {
  const own = await openGpu();
  onTestFinished(() => own.destroy());
  const model = await load(name, { gpu: own });
  own.destroy();
  const input = { text: SAMPLES[name] ?? 'Il pleut.' };
  await expect(model.predict([input])).rejects.toThrow(GpuError);
  await expect(model.stream().update(input)).rejects.toThrow(GpuError);
});
