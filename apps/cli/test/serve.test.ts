// `foreword serve`, as its clients see it.

import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { differencesBetween } from '@foreword/core/conformance';
import { load } from 'foreword';
import { beforeAll, describe, expect, test } from 'vitest';
import { folder, foreword, read, save, trainToy } from './command.ts';
import { serve } from './server.ts';

const PREDICT = '/v1/models/pets/predict';
const STREAM = '/v1/models/pets/stream';
const CAT = { text: 'cat', score: Math.log(0.5) };
const FORM = { 'Content-Type': 'application/x-www-form-urlencoded' };
const eventually = (ask) => expect.poll(ask, { timeout: 60_000 });

let server;
beforeAll(async () => {
  await trainToy('pets', 'fr-en');
  save('pets/notes.txt', 'private');
  save('trace.json', '{"models": {"pets": {"trace": true}}}');
  server = await serve('pets --config trace.json --allow-origin https://friend.example/ --allow-host mt.example');
});

describe('predicting', () => {
  test('each input gets its result or its own error', async () => {
    const inputs = ['the', { text: 'the', prefix: 'd' }, 'x'.repeat(101), '', 'hit a bug'];
    expect((await server.call(PREDICT, { inputs, top: 1 })).json.results).toEqual([
      { text: 'the', candidates: [CAT] },
      { text: 'the', candidates: [{ text: 'dog', score: Math.log(0.25) }] },
      { error: 'Longer than 100 characters.' },
      { text: '', candidates: [] },
      { error: 'The plugin failed: A bug.' },
    ]);
  });

  test('requests that wait together run as one batch', async () => {
    const held = server.call(PREDICT, { inputs: ['wait for batch'] });
    await server.until('stderr', 'waiting for batch');
    const others = Array.from({ length: 37 }, (_, i) => server.call(PREDICT, { inputs: [`${i} the`] }));
    await eventually(async () => (await server.call('/health')).json.queued).toBe(38);
    save('batch', '');
    await Promise.all([held, ...others]);
    await server.until('stderr', 'batch of 37');
  });

  test('100 clients of a real model at once each get what the library gives', async () => {
    const textsOf = (i) => [`Wir haben ${i} Anträge${' sehr'.repeat(i % 7)} geprüft.`, `Nummer ${i}`];
    const topOf = (i) => 1 + (i % 3);
    const answers = await Promise.all(
      Array.from({ length: 100 }, async (_, i) => {
        const [inputs, top] = [textsOf(i), topOf(i)];
        if (i % 10 > 0) return (await server.call('/v1/models/tagger-de/predict', { inputs, top })).json.results;
        const { ask, socket } = await server.connect('/v1/models/tagger-de/stream');
        return ask(...inputs.map((text) => ({ text, top }))).finally(() => socket.close());
      }),
    );
    const tagger = await load('tagger-de');
    for (const [i, results] of answers.entries()) {
      const expected = await tagger.predict(
        textsOf(i).map((text) => ({ text })),
        { top: topOf(i) },
      );
      for (const [j, result] of JSON.parse(JSON.stringify(expected)).entries()) {
        expect(differencesBetween(results[j], result)).toEqual([]);
      }
    }
    tagger.dispose();
  });

  test.each([
    ['inmt-fr-en', (i) => `Tom a ${i} <b>chats</b>. Il ne pleut pas${', je crois'.repeat(i % 3)}.`],
    ['smt-es-en', (i) => `Tom tiene ${i} gatos. No llueve${' mucho'.repeat(i % 3)}.`],
    ['tagger-de', (i) => `Wir haben ${i} Anträge${' sehr'.repeat(i % 7)} genau geprüft.`],
    [
      'parser-ja',
      (i) => `駅で${i}人の友人を待ってから、${'とても'.repeat(i % 3)}古い本を静かな図書館でゆっくりと最後まで読んだ。`,
    ],
  ])('a long input to %s is done in pieces, and gives what the library gives', async (name, sentenceOf) => {
    const text = Array.from({ length: 80 }, (_, i) => sentenceOf(i + 2)).join(' ');
    const model = await load(name);
    const [expected] = JSON.parse(JSON.stringify(await model.predict([{ text }])));
    model.dispose();
    const [result] = (await server.call(`/v1/models/${name}/predict`, { inputs: [text] })).json.results;
    expect(differencesBetween(result, expected)).toEqual([]);
    expect(result.candidates[0]?.text).toBe(expected.candidates[0]?.text);
    expect(result.warnings).toEqual(expected.warnings);
  });

  test.each([{}, { 'Transfer-Encoding': 'chunked' }])(
    'the largest requests keep nobody out, and stop when their clients leave (%j)',
    async (headers) => {
      const path = '/v1/models/inmt-fr-en/predict';
      const many = Array.from({ length: 2048 }, (_, i) => `Tom a vu ${i} chats${' et des chiens'.repeat(20)}.`);
      const held = async () => /foreword_device_memory_bytes (\d+)/.exec((await server.call('/metrics')).text)[1];
      await server.call(path, { inputs: ['Merci.'] });
      const before = await held();
      const large = [[many.join(' ').slice(0, 100_000)], many].map((inputs) =>
        request(server.url + path, { method: 'POST', headers })
          .on('error', () => {})
          .end(JSON.stringify({ inputs })),
      );
      await eventually(async () => (await server.call('/health')).json.queued).toBe(2049);
      expect((await server.call(path, { inputs: ['Merci.'] })).json.results[0].candidates).toHaveLength(1);
      expect((await server.call(PREDICT, { inputs: ['the'] })).status).toBe(200);
      expect((await server.call('/health')).json.queued).toBe(2049);
      const done = async () =>
        /inputs_total\{model="inmt-fr-en",outcome="done"\} \d+/.exec((await server.call('/metrics')).text)[0];
      const doneBefore = await done();
      for (const sent of large) sent.destroy();
      await eventually(async () => (await server.call('/health')).json.queued).toBe(0);
      expect([await held(), await done()]).toEqual([before, doneBefore]);
    },
  );

  test('a stream answers every update in order, bad ones too, and is freed when it closes', async () => {
    const { ask, socket } = await server.connect(STREAM);
    expect(await ask({ id: 'a', text: 'the', top: 1 }, '{', { id: 2, text: 3 }, { text: 'x'.repeat(101) })).toEqual([
      { id: 'a', text: 'the', candidates: [CAT] },
      { status: 400, error: 'Expected JSON in UTF-8.' },
      { id: 2, status: 400, error: expect.stringMatching(/^text: /) },
      { status: 400, error: 'Longer than 100 characters.' },
    ]);
    const many = Array.from({ length: 500 }, (_, id) => ({ id, text: `${id}` }));
    expect(await ask(...many)).toMatchObject(many);
    socket.close();
    await server.until('stderr', 'stream closed');
  });

  test('after a lost device, the next request works', async () => {
    expect((await server.call(PREDICT, { inputs: ['lose the device'] })).status).toBe(503);
    const { ask, closed } = await server.connect(STREAM);
    expect(await ask({ text: 'lose the device' })).toMatchObject([{ status: 503 }]);
    expect(await closed).toBe(1011);
    expect((await server.call(PREDICT, { inputs: ['the'], top: 1 })).json.results[0].candidates).toEqual([CAT]);
  });

  test.each([
    [PREDICT, '{"inputs": [', 400],
    [PREDICT, { inputs: 'the' }, 400],
    [PREDICT, { inputs: ['the'], top: 1e6 }, 400],
    [PREDICT, { inputs: ['the'], plugin: './mine.js' }, 400],
    ['/v1/models/.%2Fpets/predict', { inputs: ['the'] }, 404],
    [STREAM, undefined, 400],
  ])('%s with %j gets status %i', async (path, body, status) => {
    expect(await server.call(path, body)).toMatchObject({ status, json: { error: expect.any(String) } });
  });
});

describe("LibreTranslate's API", () => {
  const pair = { source: 'fr', target: 'en' };

  test('takes JSON, forms and the query, and keeps the layout', async () => {
    const q = '  the\r\n\nthe cat ';
    const multipart = new FormData();
    for (const [key, value] of Object.entries({ q, ...pair })) multipart.set(key, value);
    const encoded = String(new URLSearchParams({ q, ...pair }));
    const translated = { translatedText: '  cat\r\n\nsat ' };
    expect((await server.call('/translate', { q, ...pair, api_key: null })).json).toEqual(translated);
    expect((await server.call('/translate', encoded, FORM)).json).toEqual(translated);
    expect((await server.call(`/translate?${encoded}`, '')).json).toEqual(translated);
    expect((await server.call('/translate', encoded, { ...FORM, 'Transfer-Encoding': 'chunked' })).json).toEqual(
      translated,
    );
    const response = await fetch(`${server.url}/translate`, { method: 'POST', body: multipart });
    expect(await response.json()).toEqual({ translatedText: '  cat\r\n\r\nsat ' });
  });

  test("answers Java's client, which offers HTTP/2 with its first request", async () => {
    const offer = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': '' };
    expect((await server.call('/translate', { q: 'the', ...pair }, offer)).json).toEqual({ translatedText: 'cat' });
  });

  test('gives lists, alternatives and the detected language', async () => {
    const { json } = await server.call('/translate', {
      q: ['le the', 'avec un cat'],
      source: 'auto',
      target: 'en-GB',
      alternatives: 2,
    });
    expect(json).toMatchObject({
      translatedText: ['cat', 'sat'],
      alternatives: [['dog', 'bird'], ['ran']],
      detectedLanguage: [{ language: 'fr' }, { language: 'fr' }],
    });
    expect((await server.call('/detect', { q: 'Nous marchons sous la pluie.' })).json[0].language).toBe('fr');
    expect((await server.call('/languages')).json).toContainEqual({ code: 'fr', name: 'French', targets: ['en'] });
    expect(await server.call('/translate', { q: 'the', source: 'hi', target: 'en' })).toMatchObject({
      status: 400,
      json: { error: expect.stringContaining('fr-en') },
    });
  });

  test('/detect takes a list, and gives one list of its languages, the one with most text first', async () => {
    const q = [
      'Wir gehen im Regen.',
      'Nous marchons sous la pluie.',
      '',
      'Nous avons pris le train pour aller chez eux.',
    ];
    const languagesOf = async (q) => (await server.call('/detect', { q })).json.map(({ language }) => language);
    expect(await languagesOf(q)).toEqual(['fr', 'de']);
    expect((await server.call('/detect', { q: [] })).json).toEqual([{ language: expect.any(String), confidence: 0 }]);
  });

  test('source may be AUTO or the target, and codes may be in capitals', async () => {
    const translated = async (source, target) =>
      (await server.call('/translate', { q: 'avec un cat', source, target })).json;
    expect(await translated('AUTO', 'en')).toMatchObject({
      translatedText: 'sat',
      detectedLanguage: { language: 'fr' },
    });
    expect(await translated('FR', 'EN')).toEqual({ translatedText: 'sat' });
    for (const same of ['fr', 'en', 'hi'])
      expect(await translated(same, same)).toEqual({ translatedText: 'avec un cat' });
  });

  test('text that is not UTF-8 is refused, never garbled, and JSON sent as a form is named', async () => {
    const form = (q) => server.call('/translate', `source=fr&target=en&q=${q}`, FORM);
    for (const garbled of [await form('caf%E9'), await server.call('/translate?source=fr&target=en&q=caf%E9', '')]) {
      expect(garbled).toMatchObject({ status: 400, json: { error: 'q is not in UTF-8.' } });
    }
    expect((await form('%EF%BF%BD')).json.translatedText).toBe('\ufffd');
    expect((await server.call('/translate', '{"q": "the"}', FORM)).json.error).toContain('Content-Type');
    const { socket } = await server.connect(STREAM);
    socket.send(Buffer.from('{"text": "café"}', 'latin1'));
    expect(JSON.parse((await once(socket, 'message'))[0])).toEqual({ status: 400, error: 'Expected JSON in UTF-8.' });
    socket.close();
  });

  test('very many inputs, or a very large answer, are refused before any work', async () => {
    const many = Array(300_000).fill(0);
    expect((await server.call(PREDICT, { inputs: many })).status).toBe(413);
    expect((await server.call('/translate', { q: many, ...pair })).status).toBe(413);
    expect((await server.call(PREDICT, { inputs: ['a'.repeat(200_000)], top: 100 })).status).toBe(413);
  });

  test('refuses HTML that is nested too deep', async () => {
    const nested = await server.call('/translate', { q: '<b>'.repeat(300_000), ...pair, format: 'html' });
    expect(nested).toMatchObject({ status: 400, json: { error: expect.stringContaining('512 deep') } });
  });
});

test("serves the app, the dictionary and the models' own files, and nothing beside them", async () => {
  expect((await server.call('/')).text).toMatch(/<!doctype html>/i);
  expect((await server.call('/japanese-dictionary/unk.dat.gz')).status).toBe(200);
  const { json, text } = await server.call('/models/index.json');
  expect(json.map(({ name }) => name)).toEqual(expect.arrayContaining(['pets', 'tagger-de']));
  expect(text).not.toContain(folder);
  expect((await server.call('/models/pets/pairs.json')).text).toBe(read('pets/pairs.json'));
  (await load(`${server.url}/models/tagger-de`)).dispose();
  for (const path of [
    '/models/pets/notes.txt',
    '/models/pets/..%2Fpets.txt',
    '/japanese-dictionary/..%2Fpackage.json',
  ]) {
    expect((await server.call(path)).status).toBe(404);
  }
});

test('other Host names and origins are refused unless allowed', async () => {
  const statusWith = async (headers) => (await server.call(PREDICT, { inputs: [] }, headers)).status;
  for (const headers of [{ Host: 'other.example' }, { Origin: 'https://other.example' }, { Origin: 'null' }]) {
    expect(await statusWith(headers)).toBe(403);
    await expect(server.connect(STREAM, { headers })).rejects.toThrow('403');
  }
  for (const headers of [{ Host: 'localhost:1' }, { Host: 'mt.example' }, { Origin: server.url }]) {
    expect(await statusWith(headers)).toBe(200);
  }
  const { headers } = await server.call('/v1/models', undefined, { Origin: 'https://friend.example' });
  expect(headers['access-control-allow-origin']).toBe('https://friend.example');
});

describe('a server with a token and low limits', () => {
  const KEY = '?api_key=sesame';
  let small;
  beforeAll(async () => {
    small = await serve(
      'pets --no-starters --token sesame --max-queue 3 --max-streams 1 --max-body 200 --client-header X-Forwarded-For',
    );
  });

  test('takes the token as a bearer, a password or an api_key', async () => {
    const statusWith = async (Authorization) => (await small.call('/v1/models', undefined, { Authorization })).status;
    const offers = ['', 'Bearer wrong', 'Bearer sesame', `Basic ${btoa('me:sesame')}`];
    expect(await Promise.all(offers.map(statusWith))).toEqual([401, 401, 200, 200]);
    expect((await small.call('/models/pets/pairs.json')).status).toBe(401);
    expect((await small.call('/translate', 'q=the&source=fr&target=en', FORM)).status).toBe(401);
    expect((await small.call('/translate', 'q=the&source=fr&target=en&api_key=sesame', FORM)).status).toBe(200);
    await expect(small.connect(STREAM)).rejects.toThrow('401');
  });

  test('limits bodies, messages and streams', async () => {
    const long = { inputs: ['x'.repeat(200)] };
    expect((await small.call(PREDICT + KEY, long)).status).toBe(413);
    expect((await small.call(PREDICT + KEY, long, { 'Transfer-Encoding': 'chunked' })).status).toBe(413);
    expect((await small.call(PREDICT + KEY, { inputs: ['a', 'b', 'c', 'd'] })).status).toBe(413);
    const { socket, closed } = await small.connect(STREAM + KEY);
    await expect(small.connect(STREAM + KEY)).rejects.toThrow('429');
    const other = await small.connect(STREAM + KEY, { headers: { 'X-Forwarded-For': '127.0.0.1, 192.0.2.1' } });
    other.socket.close();
    socket.send('x'.repeat(201));
    expect(await closed).toBe(1009);
    await eventually(async () => (await small.call('/health')).json.streams).toBe(0);
  });

  test('counts and times its work for Prometheus, by route and never by what a client wrote', async () => {
    expect((await small.call('/metrics')).status).toBe(401);
    await small.call(PREDICT + KEY, { inputs: ['the', 'x'.repeat(101)] });
    await small.call(`/v1/models/private/predict${KEY}`, { inputs: [] });
    await small.call(`/private${KEY}`);
    const { text, headers } = await small.call(`/metrics${KEY}`);
    expect(headers['content-type']).toContain('text/plain; version=0.0.4');
    expect(text).not.toMatch(/private|sesame/);
    expect(text.split('\n')).toEqual(
      expect.arrayContaining([
        'foreword_http_request_duration_seconds_count{method="POST",route="/v1/models/:model/predict",status="404"} 1',
        'foreword_http_request_duration_seconds_count{method="GET",route="/metrics",status="401"} 1',
        'foreword_queue_wait_seconds_count{model="pets",lane="short"} 2',
        'foreword_inputs_total{model="pets",outcome="done"} 2',
        'foreword_inputs_total{model="pets",outcome="failed"} 1',
        'foreword_queued_inputs 0',
        '# TYPE foreword_device_faults_total counter',
        '# TYPE process_resident_memory_bytes gauge',
      ]),
    );
  });

  test('answers overload while the model is still busy, and on SIGTERM finishes what it accepted', async () => {
    const { closed } = await small.connect(STREAM + KEY);
    const held = small.call(PREDICT + KEY, { inputs: ['wait for go', 'the', 'the'], top: 1 });
    await small.until('stderr', 'waiting for go');
    const others = [1, 2].map(() => small.call(PREDICT + KEY, { inputs: ['the'] }));
    await eventually(async () => (await small.call('/health')).json.queued).toBe(5);
    expect(await small.call(PREDICT + KEY, { inputs: ['the'] })).toMatchObject({
      status: 429,
      headers: { 'retry-after': '1' },
    });
    small.child.kill('SIGTERM');
    expect(await closed).toBe(1001);
    save('go', '');
    expect((await held).json.results[2].candidates).toEqual([CAT]);
    expect(await Promise.all(others)).toMatchObject([{ status: 200 }, { status: 200 }]);
    expect((await small.finished).code).toBe(0);
  });
});

test('refuses to start without a token off loopback, with a name twice, or on a port in use', async () => {
  cpSync(join(folder, 'pets'), join(folder, 'other/pets'), { recursive: true });
  for (const [command, message] of [
    ['serve absent --host 0.0.0.0', /FOREWORD_TOKEN/],
    ['serve pets other/pets', /Two of the models/],
    [`serve --port ${new URL(server.url).port}`, /is in use. Choose another with --port/],
  ]) {
    expect(await foreword(command)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
});
