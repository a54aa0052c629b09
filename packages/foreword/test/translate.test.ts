import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
  await translateFiles([at('a.txt')], options);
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
