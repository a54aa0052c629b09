import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { load, translateDocument, translateFiles } from '../src/node/index.ts';
import { checkpoint, hubAnswers, serveHub } from './hub.ts';

const folder = mkdtempSync(join(tmpdir(), 'foreword-translate-'));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (name) => join(folder, name);

test('a live model translates a whole document', async () => {
  const model = await load('simul-de-en');
  onTestFinished(() => model.dispose());
  const { content, counts } = await translateDocument(model, 'a.html', '<p>Ich habe das Buch <b>nicht</b> gelesen.');
  expect([content, counts.translated]).toEqual([expect.stringMatching(/^<p>I .*<b>.*(?:not|n't).*<\/b>.*book\.$/), 1]);
});

test("with no model, it takes the pair's from the hub, once", async () => {
  const id = 'Helsinki-NLP/opus-tatoeba-fr-en';
  const { server, origin, requests } = await serveHub(hubAnswers(id, checkpoint('marian')));
  vi.stubEnv('HF_HUB_OFFLINE', '').stubEnv('FOREWORD_CACHE', at('cache'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  writeFileSync(at('a.txt'), 'Le chat dort.\n');
  const messages = [];
  const options = {
    from: 'fr',
    to: 'en',
    output: at('b.txt'),
    hubUrl: origin,
    log: ({ message }) => messages.push(message),
  };
  await translateFiles([at('a.txt')], options);
  expect(messages.join('\n')).toContain(`Using ${id}`);
  expect(readFileSync(at('b.txt'), 'utf8')).toMatch(/^.+\n$/);
  requests.length = 0;
  expect(await translateFiles([at('a.txt')], options)).toMatchObject([{ counts: { translated: 1 } }]);
  expect(requests).toEqual([]);
});

test('two files are never given one output', async () => {
  for (const name of ['x', 'y']) {
    mkdirSync(at(name));
    writeFileSync(at(`${name}/a.md`), 'Un chat.');
  }
  const options = { model: 'inmt-fr-en', output: at('out') };
  await expect(translateFiles([at('x/a.md'), at('y/a.md')], options)).rejects.toThrow('would both become');
  await expect(translateFiles([at('x')], { ...options, output: at('x') })).rejects.toThrow('also an input');
  expect(await translateFiles([at('x'), at('y')], options)).toMatchObject([
    { output: at('out/x/a.md') },
    { output: at('out/y/a.md') },
  ]);
});

test('a hub that refuses is not said to lack the model', async () => {
  const server = createServer((_, response) => response.writeHead(403).end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  vi.stubEnv('HF_HUB_OFFLINE', '').stubEnv('FOREWORD_CACHE', at('empty'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  writeFileSync(at('c.txt'), 'Le chat dort.\n');
  const options = { from: 'fr', to: 'en', output: at('d.txt'), hubUrl: `http://127.0.0.1:${server.address().port}` };
  await expect(translateFiles([at('c.txt')], options)).rejects.toThrow(/refused access to .*403/);
});

test("an edited output and a project's settings are left alone, and no format is converted", async () => {
  mkdirSync(at('app'));
  writeFileSync(at('app/package.json'), '{"scripts": {"chat": "le chat"}}');
  writeFileSync(at('app/a.srt'), '1\n00:00:01,000 --> 00:00:02,000\nUn chat.\n');
  const options = { model: 'inmt-fr-en', output: at('app-en') };
  expect(await translateFiles([at('app')], options)).toMatchObject([{ counts: { translated: 1 } }]);
  writeFileSync(at('app-en/a.srt'), 'edited');
  expect(await translateFiles([at('app')], options)).toMatchObject([{ error: expect.stringContaining('--overwrite') }]);
  expect(readFileSync(at('app-en/a.srt'), 'utf8')).toBe('edited');
  await translateFiles([at('app')], { ...options, overwrite: true });
  expect(readFileSync(at('app-en/a.srt'), 'utf8')).toContain('cat');
  await expect(translateFiles([at('app/a.srt')], { ...options, output: at('a.vtt') })).rejects.toThrow('not converted');
});

test("a memory's translation in the same context wins", async () => {
  const po = (...messages) =>
    messages
      .map(([context, text = '']) => `${context && `msgctxt "${context}"\n`}msgid "Ferme"\nmsgstr "${text}"\n`)
      .join('\n');
  writeFileSync(at('old.po'), po(['', 'Firm'], ['verb', 'Close'], ['noun', 'Farm']));
  writeFileSync(at('new.po'), po(['noun'], ['verb'], [''], ['other']));
  await translateFiles([at('new.po')], { model: 'inmt-fr-en', memories: [at('old.po')], output: at('done.po') });
  expect(readFileSync(at('done.po'), 'utf8').match(/(?<=msgstr ")\w+/g)).toEqual(['Farm', 'Close', 'Firm', 'Firm']);
});
