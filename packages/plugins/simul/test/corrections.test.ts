// What happens when committed words turn out wrong, and where sentences end when nothing marks it.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { differences } from '../src/correction.ts';
import simul from '../src/index.ts';
import { interpreterOf } from '../src/interpreter.ts';
import { openParts } from '../src/parts.ts';
import { hear, NEW_TRANSCRIPT, settle } from '../src/transcript.ts';
import { corpusOf, fakeHost, modelOf, open, phrasebook, run } from './fakes.ts';

const RASH = { policy: 'wait-k', k: 1 };
const withSegmenter = () => fakeHost({ 'segmenter-de': modelOf('segmenter', ['de']) });
const growing = (text) => text.split(' ').map((_, at, words) => words.slice(0, at + 1).join(' '));

async function streamed(texts, options = RASH) {
  const stream = (await open(options)).stream();
  const results = [];
  for (const text of texts) results.push(await stream.update(typeof text === 'string' ? { text } : text));
  return results;
}

/** All but the last are partial results. */
function interpret(texts, format, options = {}, host = undefined) {
  const events = texts.map((text, at) => JSON.stringify({ text, final: at === texts.length - 1, time: (at + 1) / 4 }));
  return run('interpret', [corpusOf(events)], { ...RASH, idle: 0, maxLag: 0, format, ...options }, host);
}
const subtitles = async (texts, ...rest) =>
  (await interpret(texts, 'srt', ...rest)).map((cue) => cue.split('\n').slice(2, -1).join(' '));

describe('a correction', () => {
  test('follows a late negation, openly', async () => {
    const [result] = await (await open()).predict([{ text: 'Es regnet. Ich habe das Buch heute nicht gelesen.' }]);
    expect(result).toMatchObject({
      candidates: [{ text: 'It rains. I have not read the book today.' }],
      committed: 'It rains. I have read the book today — I have not read the book today.',
      corrections: [
        {
          sentence: 2,
          said: 'I have read the book today',
          text: 'I have not read the book today.',
          reasons: ['negation'],
        },
      ],
    });
    expect(result.warnings).toBeUndefined();
  });

  test('comes as soon as the source is revised', async () => {
    const results = await streamed(['er hat zwei bücher', 'er hat drei bücher', 'er hat drei bücher hier']);
    expect(results[1].corrections[0].reasons).toContain('number');
    expect(results[2].committed).toBe('He has two books — He has three books here');
  });

  test('does not come for a text that only shrinks for a moment, or gains punctuation', async () => {
    const texts = ['es regnet. er hat ein buch', 'es regnet. er hat', 'es', '', 'Es regnet. Er hat ein Buch.'];
    expect((await streamed(texts)).at(-1)).toEqual({
      ...(await streamed(texts.slice(-1)))[0],
      candidates: expect.anything(),
    });
  });

  test('joins what a stop only seemed to part', async () => {
    const typed = [...'Er hat 150.000 Bücher.'].map((_, at, all) => all.slice(0, at + 1).join(''));
    expect((await streamed(typed, {})).at(-1).candidates[0].text).toBe('He has 150.000 books.');
  });

  test.each([
    [
      ['er hat zwei bücher und', 'er hat zwei bücher und ein', 'er hat drei bücher und ein brot'],
      'He has three books and a bread.',
    ],
    [['wir haben vier zehn', 'wir haben vier zehn bücher', 'wir haben vierzehn bücher'], 'We have fourteen books.'],
    [['er hat ein brot', 'er hat kein brot'], 'He has no bread.'],
    [['er hat ein hund und', 'er hat ein katze und ein brot'], 'He has a cat and a bread.'],
    [
      ['Er hat zwei Bücher. Es', 'Er hat zwei Bücher. Es regnet', 'Er hat drei Bücher. Es regnet.'],
      'He has three books.|It rains.',
    ],
    [['Er hat das Buch. Heute', 'Er hat das Buch heute gelesen.'], 'He has read the book today.'],
    [['Es regnet. Ja. Er', 'Es regnet.'], 'It rains.'],
  ])('keeps what was taken back out of subtitles: %j', async (texts, expected) => {
    expect((await subtitles(texts)).join('|')).toBe(expected);
  });

  test('gives the caption of a finished sentence again, at its own times', async () => {
    const lines = await interpret(['Er hat zwei Bücher. Es', 'Er hat drei Bücher. Es regnet.'], 'jsonl');
    const [first, again] = lines.map((line) => JSON.parse(line)).filter(({ sentence }) => sentence === 1);
    const correction = { said: 'He has two books.', reasons: ['number', 'revision'] };
    expect(again).toEqual({ ...first, source: 'Er hat drei Bücher.', committed: 'He has three books.', correction });
  });

  test('leaves every word of the final result in the subtitles, and no other, whatever came before', () => {
    const words = fc.array(fc.constantFrom('hund', 'katze', 'brot', 'buch.', 'zwei', 'heute'), { maxLength: 7 });
    const wordsIn = (cues) => new Set(cues.join(' ').toLowerCase().match(/\w+/g));
    return fc.assert(
      fc.asyncProperty(fc.array(words, { minLength: 2, maxLength: 5 }), async (results) => {
        const texts = results.map((own) => own.join(' '));
        expect(wordsIn(await subtitles(texts))).toEqual(wordsIn(await subtitles(texts.slice(-1))));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test.each([
    ['I have purchased the book.', -3, []],
    ['I have eaten the book.', -9, ['wording']],
    ['I have.', -2, ['omission']],
  ])('is for a change of meaning, not of phrasing: %s', (text, score, reasons) => {
    const own = { text: 'I have bought the book.', score: -1 };
    const found = differences(
      'Ich habe das Buch gekauft.',
      { own, bound: { text, score }, said: 'I have' },
      ['de', 'en'],
      false,
    );
    expect(found).toEqual(reasons);
  });
});

describe('speech with no punctuation', () => {
  const text = 'es regnet heute wir haben ein brot er hat das buch';
  const expected = ['It rains today.', 'We have a bread.', 'He has the book.'];

  test('is cut where the segmenter finds ends, at once or word by word, with nothing committed past one', async () => {
    expect(await subtitles([text], {}, withSegmenter())).toEqual(expected);
    expect(await subtitles(growing(text), {}, withSegmenter())).toEqual(expected);
    const [result] = await (await open(RASH, withSegmenter())).predict([{ text, complete: true }]);
    expect(result.committed).toBe(expected.join(' '));
    expect(await subtitles([text], { findEnds: false, maxWords: 99 }, withSegmenter())).not.toEqual(expected);
  });

  test('leaves a transcript of bounded size, however long it goes on', async () => {
    const parts = await openParts(withSegmenter().context(simul.options.load, RASH), phrasebook);
    let [transcript, settled] = [NEW_TRANSCRIPT, []];
    for (let count = 10; count <= 200; count += 10) {
      const input = { text: 'wir haben ein brot '.repeat(count) };
      const [recent, old] = settle(await hear(interpreterOf(parts), transcript, input, 'all'));
      [transcript, settled] = [recent, [...settled, ...old]];
    }
    expect([transcript.finished.length, settled.length]).toEqual([106, 93]);
  });
});
