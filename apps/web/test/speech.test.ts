// The microphone and recordings, in a Chromium whose microphone is a file.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { saveModel } from '@foreword/core/node';
import { importModel, load, readAudio } from 'foreword/node';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { wavOf } from '../../../packages/audio/test/wav.ts';
import { hubAnswers } from '../../../packages/foreword/test/hub.ts';
import { chirp } from '../../../packages/plugins/speech/test/checkpoints.ts';
import { EARS, hum } from '../../../packages/plugins/speech/test/ears-plugin.js';
import { axeViolations, fileOf, openSite, PATIENCE_MS } from './site.ts';

const SPEECH_TESTS = join(import.meta.dirname, '../../../packages/plugins/speech/test');
const folder = mkdtempSync(join(tmpdir(), 'foreword-speech-'));
const patiently = { timeout: PATIENCE_MS };
let site: Awaited<ReturnType<typeof openSite>>;
let page;

beforeAll(async () => {
  const microphone = join(folder, 'microphone.wav');
  writeFileSync(microphone, wavOf([hum(4).subarray(2 * 16_000)], 16_000));
  await saveModel(join(folder, 'ears'), EARS);
  site = await openSite([join(folder, 'ears')], {
    otherPlugins: [join(SPEECH_TESTS, 'ears-plugin.js')],
    browserFlags: ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${microphone}`],
  });
});

afterEach(async () => {
  await page.context().close();
  expect(page.errors).toEqual([]);
});

afterAll(async () => {
  await site?.close();
  rmSync(folder, { recursive: true });
});

const press = (name: string) => page.getByRole('button', { name }).click();

async function open(name: string, bytes: Buffer): Promise<void> {
  await page.locator('.voice:enabled').waitFor();
  await page.locator('.voice input[type=file]').setInputFiles(fileOf(name, bytes));
}

async function saved(label: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(label)]);
  return [download.suggestedFilename(), readFileSync(await download.path(), 'utf8')];
}

test('the microphone is captioned, with a level, and is let go on leaving', async () => {
  page = await site.visit('captions', { permissions: ['microphone'] });
  await page.evaluate(() => {
    const { getUserMedia } = navigator.mediaDevices;
    navigator.mediaDevices.getUserMedia = async (wanted) => {
      globalThis.stream = await getUserMedia.call(navigator.mediaDevices, wanted);
      return globalThis.stream;
    };
  });
  await page.getByText('The first use downloads 0.1 MB.').waitFor();
  const state = () => page.evaluate('stream.getTracks()[0].readyState');
  await press('Use the microphone');
  await expect.poll(() => page.getByRole('meter').evaluate((meter) => meter.value), patiently).toBeGreaterThan(0.5);
  await expect.poll(() => page.getByRole('log').textContent(), patiently).toContain('I have three dogs.');
  expect(await axeViolations(page)).toEqual([]);
  await press('Stop listening');
  await page.getByRole('button', { name: 'Open a recording' }).waitFor();
  expect(await state()).toBe('ended');
  expect(await saved('Save as SRT')).toEqual([
    'microphone-1.en.srt',
    expect.stringMatching(/^1\n00:.*\nI have three dogs/),
  ]);

  await press('Use the microphone');
  await page.getByRole('meter').waitFor();
  await page.getByRole('link', { name: 'Models' }).first().click();
  await expect.poll(state, patiently).toBe('ended');
});

test('a refused microphone is explained', async () => {
  page = await site.visit('captions', { permissions: [] });
  await press('Use the microphone');
  expect(await page.getByRole('alert').textContent()).toContain('The microphone is blocked for this page.');
});

test('a recording that is cut keeps its subtitles, and says so', async () => {
  page = await site.visit('captions');
  await open('talk.wav', wavOf([hum(1.1)], 16_000).subarray(0, -100));
  expect(await page.getByRole('alert').textContent()).toContain('talk.wav is cut off');
  const cue = /^WEBVTT\n\n1\n00:00:02\.00\d --> 00:00:03\.00\d\nI have three dogs\.\n\n$/;
  expect(await saved('Save as WebVTT')).toEqual(['talk.en.vtt', expect.stringMatching(cue)]);
});

test('Listen offers Whisper with its size, and it then hears what it does in Node', async () => {
  const checkpoint = join(SPEECH_TESTS, 'fixtures/whisper');
  for (const [path, answer] of hubAnswers('openai/whisper-base', checkpoint)) site.answers.set(path, answer);
  page = await site.visit('listen');
  await page.route('**/models/index.json', async (route) => {
    const listed = await (await route.fetch()).json();
    await route.fulfill({ json: listed.filter(({ name }) => name === 'verb-de') });
  });
  await page.reload();
  await press('Use the microphone');
  await page.getByRole('button', { name: 'Download 0.1 MB' }).waitFor();
  expect(site.requests.filter((request) => request.includes('whisper') && request.includes('safetensors'))).toEqual([]);
  await press('Download 0.1 MB');
  await page.getByText('whisper-base is ready').waitFor();

  const wav = wavOf([chirp(24_000, 700)], 16_000);
  await importModel(checkpoint, { out: join(folder, 'whisper'), storage: 'int8' });
  const whisper = await load(join(folder, 'whisper'));
  const expected = [];
  for await (const { text } of whisper.listen(readAudio(wav), { language: 'de' })) expected.push(text);
  whisper.dispose();
  await open('chirp.wav', wav);
  const heard = page.getByRole('region', { name: 'Sentences heard' }).getByRole('button');
  await heard.first().waitFor();
  await expect.poll(() => heard.allTextContents(), patiently).toEqual(expected);
  expect(await page.getByLabel('Sentence', { exact: true }).inputValue()).toBe(expected.at(-1));

  for (const type of ['flac', 'mp3', 'ogg', 'opus']) {
    await open(`tone.${type}`, readFileSync(join(SPEECH_TESTS, `../../../audio/test/fixtures/tone.${type}`)));
    await page.getByText('No speech was heard.').or(page.getByRole('alert')).waitFor();
    expect(await page.getByRole('alert').allTextContents()).toEqual([]);
  }
});
