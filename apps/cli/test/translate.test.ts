// `foreword translate` and `/translate_file`, with a starter model.

import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { folder, foreword, read, save, start } from './command.ts';
import { serve } from './server.ts';

const PAGE = '# Le chien.\n\nIl a acheté une\nvoiture **rouge**.\n';
const TRANSLATED = '# The dog.\n\nHe bought a **red** car.\n';
const xliff = (target) =>
  `<xliff version="1.2"><file source-language="fr" target-language="${target}"><body><trans-unit id="city"><source>Il habite à Москва.</source></trans-unit></body></file></xliff>`;

beforeAll(() => save('page.md', PAGE));

test('translates a folder, and goes on after a bad file', async () => {
  mkdirSync(join(folder, 'site/deep'), { recursive: true });
  const files = { 'a.json': '{', 'b.xlf': xliff('de'), 'c.xlf': xliff('en-GB'), 'deep/page.md': PAGE, 'logo.png': '' };
  for (const [name, content] of Object.entries(files)) save(`site/${name}`, content);
  const { code, stdout, stderr } = await foreword('translate site --to en --model inmt-fr-en --output site/en');
  expect([code, stdout, read('site/en/deep/page.md')]).toEqual([1, '', TRANSLATED]);
  expect(readdirSync(join(folder, 'site/en'))).toEqual(['c.xlf', 'deep']);
  expect(stderr).toMatch(
    /error: site\/a.json, line 1.*error: site\/b.xlf .* into de.*warning: site\/c.xlf, segment 1 \(city\): .*Москва.*Wrote 2 of 4/s,
  );
});

test('never writes over an input, under any name', async () => {
  symlinkSync('page.md', join(folder, 'link.md'));
  const { code, stderr } = await foreword('translate page.md --model inmt-fr-en --output link.md');
  expect([code, stderr, read('page.md')]).toEqual([2, expect.stringContaining('also an input'), PAGE]);
});

test('with no model and no hub, it tells the language and gives the command for each other model', async () => {
  const { code, stderr } = await start('translate page.md --to en --output none.md', 'pipe', {
    FOREWORD_CACHE: join(folder, 'cache'),
  }).finished;
  expect([code, existsSync(join(folder, 'none.md'))]).toEqual([2, false]);
  expect(stderr).toMatch(
    /seems to be in fr.*opus-mt-fr-en cannot be had.*foreword translate page.md --to en --output none.md --model inmt-fr-en\n/s,
  );
});

test('predict refuses a document', async () => {
  const { code, stdout, stderr } = await foreword('predict inmt-fr-en page.md');
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining('foreword translate')]);
});

describe('/translate_file', () => {
  let server;
  beforeAll(async () => {
    server = await serve('--token sesame');
  });
  async function upload(name, content, fields = {}) {
    const body = new FormData();
    body.set('file', new File([content], name));
    for (const [key, value] of Object.entries({ source: 'auto', target: 'en', api_key: 'sesame', ...fields }))
      body.set(key, value);
    const response = await fetch(`${server.url}/translate_file`, { method: 'POST', body });
    return { status: response.status, ...(await response.json()) };
  }

  test('gives a link that needs no token, and cannot be guessed', async () => {
    const { translatedFileUrl } = await upload('../é"té.md', PAGE);
    const response = await fetch(translatedFileUrl);
    expect(await response.text()).toBe(TRANSLATED);
    expect(response.headers.get('Content-Disposition')).toMatch(/^attachment; filename="[\w%]+_en.md"/);
    expect((await fetch(translatedFileUrl.replace(/file\/./, 'file/x'))).status).toBe(404);
    expect((await server.call('/frontend/settings')).json).toMatchObject({
      filesTranslation: true,
      supportedFilesFormat: expect.arrayContaining(['.docx']),
    });
  });

  test('passes warnings on', async () => {
    expect(await upload('a.xlf', xliff('en'))).toMatchObject({ warnings: [{ id: 'city', kind: 'untranslated' }] });
  });

  test.each([
    ['a.pdf', {}, 400, 'no format'],
    ['a.json', {}, 400, 'not JSON'],
    ['a.md', { file: 'text' }, 400, 'Expected a file'],
    ['a.md', { target: 'fi' }, 400, 'No model'],
    ['a.md', { api_key: 'guess' }, 401, 'token'],
  ])('refuses %s with %j', async (name, fields, status, reason) => {
    expect(await upload(name, PAGE, fields)).toEqual({ status, error: expect.stringContaining(reason) });
  });
});
