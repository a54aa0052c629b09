// Audio through `interpret --speech` and the server, with a third party's recogniser.
import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { saveModel } from '@foreword/core/node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { wavOf } from '../../../packages/audio/test/wav.ts';
import { EARS, hum } from '../../../packages/plugins/speech/test/ears-plugin.js';
import { folder, foreword, jsonLines, save, start } from './command.ts';
import { serve } from './server.ts';

const PLUGIN = `--plugin ${fileURLToPath(new URL('../../../packages/plugins/speech/test/ears-plugin.js', import.meta.url))}`;
const wav = wavOf([hum(1.1)], 16_000);
const raw = wav.subarray(44);

beforeAll(() => saveModel(join(folder, 'ears'), EARS));

test('interpret --speech makes subtitles of a recording, even of one that is cut', async () => {
  save('talk.wav', wav.subarray(0, -100));
  const { code, stdout, stderr } = await foreword(`interpret --speech ears talk.wav --format srt ${PLUGIN}`);
  expect(stdout).toMatch(/^1\n00:00:02,00\d --> 00:00:03,00\d\nI have three dogs\.\n\n$/);
  expect([code, stderr]).toEqual([2, expect.stringContaining('talk.wav is cut off')]);
});

test('raw audio on a pipe is captioned while it is open, from settled words alone', async () => {
  const { child, finished, until } = start(`interpret --speech ears --max-lag 0 ${PLUGIN}`);
  child.stdin.write(raw.subarray(0, 2 * 16_000 * 2.6));
  await until('stdout', '"source":"Ich habe"');
  child.stdin.end(raw.subarray(2 * 16_000 * 2.6));
  const { code, stdout } = await finished;
  expect(jsonLines(stdout).at(-1)).toMatchObject({ committed: 'I have three dogs.', final: true });
  expect([code, stdout.includes('äh')]).toEqual([0, false]);
});

describe('the server', () => {
  let server: Awaited<ReturnType<typeof serve>>;
  beforeAll(async () => {
    server = await serve(`ears ${PLUGIN}`);
  });
  afterAll(() => server.child.kill());

  async function talk(path, ...messages) {
    const { socket, closed } = await server.connect(`/v1/models/${path}`);
    const replies = [];
    for (const message of messages) socket.send(message);
    for await (const [data] of on(socket, 'message', { close: ['close'] })) replies.push(JSON.parse(data));
    return { replies, code: await closed };
  }
  const pieces = Array.from({ length: 100 }, (_, at) => raw.subarray(999 * at, 999 * (at + 1)));

  test('gives partial and final results for audio in pieces of any size, and then closes', async () => {
    const { replies, code } = await talk('ears/listen?language=ja', ...pieces, '{"eof": true}');
    expect(replies.map(({ text }) => text)).toEqual([
      'Ich äh',
      'Ich habe äh',
      'Ich habe drei äh',
      'Ich habe drei Hunde.',
    ]);
    expect([code, replies[3].language, replies[3].start]).toEqual([1000, 'ja', expect.closeTo(2, 1)]);
  });

  test('interprets audio', async () => {
    const { replies } = await talk('simul-de-en/interpret?speech=ears', wav, '{"eof": 1}');
    expect(replies.at(-1)).toMatchObject({ heard: { language: 'de' }, cues: [{ lines: ['I have three dogs.'] }] });
  });

  test('refuses what is not audio, and models that take none', async () => {
    const flac = readFileSync(new URL('../../../packages/audio/test/fixtures/tone.flac', import.meta.url));
    for (const [message, error] of [
      ['{"text": "Hallo"}', 'Send audio as binary'],
      [flac, 'Send WAV or raw samples'],
    ]) {
      const replies = [{ status: 400, error: expect.stringContaining(error) }];
      expect(await talk('ears/listen', message)).toEqual({ replies, code: 1008 });
    }
    for (const path of [
      'verb-de/listen',
      'ears/listen?rate=1',
      'ears/interpret',
      'simul-de-en/interpret?speech=verb-de',
    ]) {
      await expect(server.connect(`/v1/models/${path}`)).rejects.toThrow('400');
    }
  });

  test('frees the place of a client that leaves, and finishes the words of one that stays when it stops', async () => {
    const [leaving, staying] = await Promise.all([1, 2].map(() => server.connect('/v1/models/ears/listen')));
    leaving.socket.terminate();
    await expect.poll(async () => (await server.call('/health')).json.streams, { timeout: 100_000 }).toBe(1);
    const replies = on(staying.socket, 'message');
    staying.socket.send(raw.subarray(0, 2 * 16_000 * 2.3));
    await replies.next();
    server.child.kill();
    expect(JSON.parse((await replies.next()).value[0])).toMatchObject({ text: 'Ich', final: true });
    expect([await staying.closed, (await server.finished).code]).toEqual([1001, 0]);
  });
});
