// `foreword transcribe`, with a tiny Whisper whose words mean nothing.
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { wavOf } from '../../../packages/audio/test/wav.ts';
import { chirp } from '../../../packages/plugins/speech/test/checkpoints.ts';
import { foreword, jsonLines, read, save } from './command.ts';

const CHECKPOINT = fileURLToPath(new URL('../../../packages/plugins/speech/test/fixtures/whisper', import.meta.url));
const silence = new Array(48_000).fill(0);
const wav = wavOf([[...silence, ...chirp(24_000, 700), ...silence]], 16_000);

beforeAll(async () => {
  save('talk.wav', wav);
  save('cut.wav', wav.subarray(0, -1000));
  save('notes.wav', 'Not audio.');
  const { code, stderr } = await foreword(`import ${CHECKPOINT} --storage int8 --out whisper`);
  expect(stderr).toContain('Saved the model for en, de, ja');
  expect(code).toBe(0);
  expect(JSON.parse(read('whisper/model.json')).files).toHaveProperty(['padding.safetensors']);
});

test('a recording and raw audio on stdin give the same timed words', async () => {
  const { code, stdout } = await foreword(
    'transcribe whisper talk.wav - --language de --format jsonl',
    wav.subarray(44),
  );
  const of = (name) => jsonLines(stdout).flatMap(({ file, ...rest }) => (file === name ? rest : []));
  expect(of('talk.wav')[0]).toMatchObject({ language: 'de', final: true, start: expect.closeTo(3, 0) });
  expect(of('-')).toEqual(of('talk.wav'));
  expect(code).toBe(0);
});

test('each recording gets its subtitles; a cut one keeps its words, and an unknown one replaces nothing', async () => {
  save('notes.vtt', 'Earlier work');
  const { code, stderr } = await foreword('transcribe whisper notes.wav cut.wav talk.wav --format vtt --output .');
  expect(stderr).toContain('notes.wav is not WAV, MP3, FLAC or Ogg');
  expect(stderr).toContain('cut.wav is cut off or damaged');
  expect(read('talk.vtt')).toMatch(/^WEBVTT\n\n1\n00:00:03\.\d{3} --> 00:00:0[34]\.\d{3}\n./);
  expect([read('cut.vtt'), read('notes.vtt'), code]).toEqual([read('talk.vtt'), 'Earlier work', 1]);
});

test("the output's extension sets the format", async () => {
  await foreword('transcribe whisper talk.wav --output named.srt');
  expect(read('named.srt')).toMatch(/^1\n00:00:03,\d{3} --> /);
});

test.each([
  ['verb-de talk.wav', 'verb-de takes text'],
  ['whisper talk.wav --output talk.wav', 'The output is also an input'],
  ['whisper talk.wav cut.wav --language fr', 'does not know the language "fr"'],
])('transcribe %s cannot start', async (given, message) => {
  expect(await foreword(`transcribe ${given}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
