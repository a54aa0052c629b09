import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDocument } from '../src/index.ts';
import { seeded, shout, sourcesOf, translated, written } from './helpers.ts';

const srt = (...cues) => cues.map((text, i) => `${i + 1}\n00:00:0${i},000 --> 00:00:0${i},900\n${text}\n`).join('\n');

test('a sentence over several cues is one segment, and is shared out again', async () => {
  const film = srt(
    '{\\an8}<i>When the tide turns...</i>',
    '<i>...we sail to\nDover.</i> Pack',
    'your bag.',
    '- Why?\n- Guess.',
  );
  expect(await sourcesOf('a.srt', film)).toEqual([
    '<1>When the tide turns we sail to Dover.</1>',
    'Pack your bag.',
    'Why?',
    'Guess.',
  ]);
  expect(
    await written('a.srt', film, ['<1>Quand la marée change, on part à Douvres.</1>', 'Fais ton sac.', 'Pourquoi ?']),
  ).toBe(
    srt(
      '{\\an8}<i>Quand la marée change,</i>',
      '<i>on part à\nDouvres.</i> Fais',
      'ton sac.',
      '- Pourquoi ?\n- Guess.',
    ),
  );
});

test('a pause, a sound or another speaker ends a sentence', async () => {
  const late = srt('Look out', 'Now.').replace('00:00:01,000 --> 00:00:01,900', '00:00:09,000 --> 00:00:09,900');
  expect(await sourcesOf('a.srt', late)).toHaveLength(2);
  expect(await sourcesOf('a.srt', srt('[wind]', 'But I', '- No.', 'Ask Dr.', 'Lee.'))).toEqual([
    '[wind]',
    'But I',
    'No.',
    'Ask Dr. Lee.',
  ]);
});

test("WebVTT's header, notes, names and settings stay", async () => {
  const vtt = (text) =>
    `WEBVTT\r\n\r\nNOTE a note\r\n\r\nfirst\r\n00:01.000 --> 00:02.000 line:0\r\n<v Ann>${text}</v>\r\n\r\nlast\r\n00:03.000 --> 00:04.000\r\n♪\r\n`;
  expect(await translated('a.vtt', vtt('salt &amp; <c.red>tar</c>'), shout)).toBe(vtt('SALT &amp; <c.red>TAR</c>'));
});

test('no translation adds, empties or moves a cue', async () => {
  const word = fc.constantFrom('mot', '-->', '\n\n', '7', '00:00:01,000 --> 00:00:02,000', '潮が満ちる', ',', '&');
  const property = fc.asyncProperty(fc.array(word), async (words) => {
    const film = await written('a.srt', srt('The tide', 'turns at', 'noon.'), [`a ${words.join(' ')}`]);
    expect(film.replace(/(?<=900\n)(?:.+\n){1,2}/g, 'x\n')).toBe(srt('x', 'x', 'x'));
  });
  await fc.assert(property, seeded);
});

test.each([
  ['Only prose.', 'has no cues'],
  ['1\n00:00:01,000 -> 00:00:02,000\nHi', 'line 2'],
])('refuses %j', (text, reason) => expect(openDocument('a.srt', text)).rejects.toThrow(reason));

test('a sign is no part of what is said after it', async () => {
  expect(await sourcesOf('a.srt', srt('DANGER: DEEP WATER', 'mind the', 'gap.', 'I', 'will.'))).toEqual([
    'DANGER: DEEP WATER',
    'mind the gap.',
    'I will.',
  ]);
});

test('each speaker on a line is a segment, without the dash', async () => {
  const film = srt('-Ahoy. -Good morning.', '- Who? - Me - your mate.', 'It is cold. -5 at noon.');
  expect((await sourcesOf('a.srt', film)).slice(0, 4)).toEqual(['Ahoy.', 'Good morning.', 'Who?', 'Me - your mate.']);
  expect(await translated('a.srt', film, shout)).toBe(shout(film));
});

test("WebVTT's header says the new language", async () => {
  const vtt = (language, text) => `WEBVTT\nKind: captions\nLanguage: ${language}\n\n00:01.000 --> 00:02.000\n${text}\n`;
  expect(await translated('a.vtt', vtt('en', 'tide'), shout, { to: 'fr' })).toBe(vtt('fr', 'TIDE'));
});
