import { expect, test } from 'vitest';
import { cueMaker, formatCue } from '../src/cues.ts';

test("cues follow their words' times, and leave a pause between them empty", () => {
  const words = Array.from({ length: 12 }, (_, at) => {
    const start = at + (at < 6 ? 1 : 5);
    return { text: `${at > 0 ? ' ' : ''}Bundesanstalt`, start, end: start + 0.5 };
  });
  const text = words.map((word) => word.text).join('');
  const cues = cueMaker()({ text, words, start: 1, end: 16.5, language: 'de' });
  expect(cues.map((cue) => formatCue(cue, 'srt').split('\n')[1])).toEqual([
    '00:00:01,000 --> 00:00:06,500',
    '00:00:11,000 --> 00:00:16,500',
  ]);
});
