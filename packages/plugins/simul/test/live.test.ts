// `interpret`: a recogniser's results in, captions and subtitles out.

import { cueMaker, formatCue } from '@foreword/text';
import { describe, expect, test, vi } from 'vitest';
import simul from '../src/index.ts';
import { corpusOf, fakeHost, modelOf, run } from './fakes.ts';

const NO_CLOCK = { idle: 0, maxLag: 0 };
const feedOf = (events) => [
  corpusOf(events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event)))),
];
const interpret = (events, options = {}, host = undefined) =>
  run('interpret', feedOf(events), { ...NO_CLOCK, ...options }, host);
const finals = async (...given) =>
  (await interpret(...given)).map((line) => JSON.parse(line)).filter(({ final }) => final);
const sentences = async (...given) => (await finals(...given)).map(({ committed }) => committed);

/** A partial result for each word, a third of a second apart. */
function partials(text, from = 0) {
  return text
    .split(' ')
    .map((_, at, words) => ({ text: words.slice(0, at + 1).join(' '), final: false, time: from + (at + 1) / 3 }));
}

describe('cutting speech into sentences', () => {
  test('writes a caption at each word', async () => {
    const events = [...partials('ich habe das buch'), { text: 'Ich habe das Buch gelesen.', final: true, time: 2 }];
    expect(await interpret(events, { format: 'text' })).toEqual([
      '[I]',
      'I [have bought]',
      'I have [bought the]',
      'I have read the [book]',
      'I have read the book.',
    ]);
  });

  test('cuts at a pause, and does not repeat that sentence when the final revises it', async () => {
    const events = [
      ...partials('es regnet'),
      { text: 'es regnet', final: false, time: 2 },
      { text: 'es regnet er', final: false, time: 4 },
      { text: 'Es regnet! Er hat ein Buch.', final: true, time: 5 },
    ];
    expect(await finals(events)).toMatchObject([
      { sentence: 1, start: 0, end: 0.667, committed: 'It rains.' },
      { sentence: 2, start: 3.6, end: 5, source: 'Er hat ein Buch.', committed: 'He has a book.' },
    ]);
  });

  test('tells a pause from a recogniser that reports seldom', async () => {
    const [first] = partials('es');
    expect(await sentences([first, { text: 'es regnet heute hier und', time: 2.4 }])).toEqual([
      'It rains today here and.',
    ]);
    expect(await sentences([first, { text: 'es regnet', time: 2.4 }])).toEqual(['It.', 'Rains.']);
  });

  test.each([
    [
      'is_final',
      [
        { text: 'es', is_final: false },
        { text: 'es regnet', is_final: true },
        { text: 'ja', is_final: true },
      ],
    ],
    [
      'type',
      [
        { type: 'partial', text: 'es' },
        { type: 'final', text: 'es regnet' },
        { type: 'partial', text: 'ja' },
      ],
    ],
    [
      'Vosk',
      [{ partial: '' }, { partial: 'es' }, { text: 'es regnet' }, { text: '' }, { partial: 'ja' }, { text: 'ja' }],
    ],
    ['times alone', [{ text: 'es regnet', start: 0, end: 1 }, '', { text: 'ja', start: 1, end: 1.5 }]],
    [
      'a start that only the second has',
      [
        { text: 'es regnet', final: false },
        { text: 'ja', final: false, start: 5, time: 6 },
      ],
    ],
    [
      'times that overlap',
      [
        { text: 'es regnet', start: 0, end: 1.02 },
        { text: 'ja', start: 1, end: 1.5 },
      ],
    ],
    [
      'ends alone',
      [
        { text: 'es regnet', time: 2 },
        { text: 'ja', time: 8 },
      ],
    ],
    ['stops alone', [{ text: 'Es regnet.' }, { text: 'Ja.' }]],
    ['a growing text', [{ text: 'Es regnet.' }, { text: 'Es regnet. Ja' }]],
  ])('reads results that are marked by %s', async (_, events) => {
    expect(await sentences(events)).toEqual(['It rains.', 'Yes.']);
  });

  test('a sentence that starts like the last is a sentence of its own', async () => {
    const events = ['Ja.', 'Ja.', 'Ja es regnet.'].map((text, at) => ({ text, time: 1 + 9 * at }));
    expect(await sentences(events)).toEqual(['Yes.', 'Yes.', 'Yes it rains.']);
  });

  test.each([
    ['a silence', [...partials('es regnet heute'), { text: 'es regnet heute nicht', final: false, time: 4 }]],
    ['an ellipsis', [{ text: 'es regnet heute… nicht', final: true, time: 4 }]],
    ['the limit on length', [{ text: 'es regnet heute hier, nicht', final: true, time: 4 }], { maxWords: 5 }],
  ])('%s does not part a negation from its sentence', async (_, events, options = {}) => {
    const cues = await interpret(events, { ...options, format: 'srt' });
    expect(cues).toEqual([expect.stringContaining('\nIt rains not ')]);
  });

  test('a question is told by its words, and by a stop that is revised', async () => {
    const lastOf = async (...texts) => {
      const events = texts.map((text, at) => ({ text, final: at === texts.length - 1 }));
      return (await finals(events)).findLast(({ sentence }) => sentence === 1).committed.at(-1);
    };
    const told = ['was ist hier', 'wie gesagt es regnet', 'was er hat ist hier'].map((text) => lastOf(text));
    expect(await Promise.all([...told, lastOf('Es regnet. Ja', 'Es regnet? Ja.')])).toEqual(['?', '.', '.', '?']);
  });

  test('an end goes when the sentence before it does', async () => {
    const events = [...partials('es regnet heute'), { text: 'es regnet heute ich', final: false, time: 4 }];
    const cues = await interpret([...events, { text: 'ich habe das buch und das brot', final: true, time: 5 }], {
      format: 'srt',
    });
    expect(cues).toEqual([expect.stringContaining('\nI have the book and the bread.\n')]);
  });

  test("takes the times of Vosk's words", async () => {
    const result = [
      { word: 'es', start: 7.5, end: 7.8 },
      { word: 'regnet', start: 7.8, end: 8.25 },
    ];
    for (const before of [[], [{ partial: 'es', time: 0 }, { partial: 'es regnet' }]]) {
      expect(await finals([...before, { result, text: 'es regnet' }])).toMatchObject([{ start: 7.5, end: 8.25 }]);
    }
  });

  test('takes a sentence back when the recogniser does', async () => {
    expect(await sentences([...partials('es regnet'), { text: '', final: true }, { text: 'ja', final: true }])).toEqual(
      ['', 'Yes.'],
    );
  });

  test('reports bad lines, and loses nothing else', async () => {
    const host = fakeHost();
    const bad = ['es regnet', '[1]', { time: 1 }, { text: 'ja', time: 1.7e12 }, { text: 'ja '.repeat(4000) }];
    const events = [
      ...partials('es regnet'),
      ...bad,
      { text: 'es regnet Zwirblax', final: true },
      { text: 'ja', final: true },
    ];
    expect(await sentences(events, {}, host)).toEqual(['It rains.', 'Yes.']);
    expect(host.logged.map(({ line }) => line)).toEqual([3, 4, 5, 6, 7, 8]);
    expect(host.logged[3].message).toContain('line 6: time: Expected seconds');
  });

  test('does as much work for a late word as for an early one, with no final ever', async () => {
    const host = fakeHost();
    const text = 'er hat das ding und '.repeat(60).trim();
    const said = await sentences(partials(text), { maxWords: 10, policy: 'agreement' }, host);
    expect(said.join('|')).toBe(`${new Array(30).fill('He has the thing and he has the thing and').join('|')}.`);
    expect(host.asked.length).toBeLessThan(400);
    expect(Math.max(...host.asked.map(({ text }) => text.split(' ').length))).toBe(13);
  });
});

describe('against the clock', () => {
  test('a feed that falls silent has its sentence ended, and one that breaks loses nothing', async () => {
    let resolve;
    const heard = new Promise((own) => {
      resolve = own;
    });
    const feed = {
      name: 'feed',
      async *[Symbol.asyncIterator]() {
        yield '{"text": "es regnet", "time": 1}';
        await heard;
        yield '{"text": "es regnet ja", "time": 1.3}';
        throw new Error('The pipe broke');
      },
    };
    const { interpret } = simul.commands;
    const lines = [];
    async function read() {
      for await (const line of interpret.run(
        fakeHost().context(interpret.options, { format: 'text', idle: 0.01, maxLag: 0 }, { corpora: [feed] }),
      )) {
        if (lines.push(line) === 2) resolve();
      }
    }
    await expect(read()).rejects.toThrow('The pipe broke');
    expect(lines).toEqual(['[It rains]', 'It rains.', '[Yes]', 'Yes.']);
  });

  test('a slow translator skips partial results, but no words', async () => {
    let ms = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => ms);
    const slow = modelOf('slow', ['xx', 'en'], ({ text }) => {
      ms += 1000;
      return { candidates: [{ text, score: 0 }] };
    });
    const host = fakeHost({ slow });
    const said = await sentences(partials('a b c d e f g h i j k l'), { model: 'slow', maxLag: 1 }, host).finally(() =>
      clock.mockRestore(),
    );
    expect(said).toEqual(['A b c d e f g h i j k l.']);
    expect(host.asked.length).toBeLessThan(8);
  });
});

describe('subtitles', () => {
  const events = [
    { text: 'es regnet', final: true, start: 1, end: 2.5 },
    { text: 'Ja <b> & --> {\\an8}', final: true, start: 3599.5, end: 3601 },
  ];

  test('WebVTT', async () => {
    expect((await interpret(events, { format: 'vtt' })).join('\n')).toBe(
      'WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.500\nIt rains.\n\n2\n00:59:59.500 --> 01:00:01.000\nYes &lt;b&gt; &amp; --&gt; {\\an8}\n',
    );
  });

  test('SRT', async () => {
    expect((await interpret(events, { format: 'srt' })).join('\n').replaceAll('\u2060', '~')).toBe(
      '1\n00:00:01,000 --> 00:00:02,500\nIt rains.\n\n2\n00:59:59,500 --> 01:00:01,000\nYes <~b> & --~> {~\\~an8}\n',
    );
  });

  const timesOf = async (given) =>
    (await interpret(given, { format: 'srt' })).map((cue) => cue.split('\n')[1].replaceAll('00:00:', ''));

  test('a second recording follows the first', async () => {
    const twice = [20, 0].map((start) => ({ text: 'es regnet', final: true, start, end: start + 2 }));
    expect(await timesOf(twice)).toEqual(['20,000 --> 22,000', '22,000 --> 24,000']);
  });

  test('a final result times the sentences of partial ones that had no times', async () => {
    const untimed = [{ partial: 'Es regnet. Er' }, { text: 'Es regnet. Er hat es.', start: 30, end: 34 }];
    expect(await timesOf(untimed)).toEqual(['30,000 --> 32,000', '32,000 --> 34,000']);
  });

  test('with no times at all, each stays long enough to read', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
    const untimed = Array(2).fill({ text: 'ich habe das buch hier', final: true });
    const times = await timesOf(untimed).finally(() => clock.mockRestore());
    expect(times).toEqual(['00,000 --> 01,050', '01,050 --> 02,100']);
  });

  test('a long sentence takes several cues of two lines, and cues never overlap', () => {
    const cuesOf = cueMaker();
    const write = (sentence) =>
      cuesOf({ ...sentence, text: sentence.committed, language: 'en' }).map((cue) => formatCue(cue, 'srt'));
    const line = 'word '.repeat(7).trim();
    expect(write({ final: true, committed: 'word '.repeat(28).trim(), start: 0, end: 8 })).toEqual([
      `1\n00:00:00,000 --> 00:00:04,000\n${line}\n${line}\n`,
      `2\n00:00:04,000 --> 00:00:08,000\n${line}\n${line}\n`,
    ]);
    expect(write({ final: true, committed: 'No.', start: 3, end: 3 })).toEqual([
      '3\n00:00:08,000 --> 00:00:08,200\nNo.\n',
    ]);
  });
});
