import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readTmx, sentencePairs } from '../src/index.ts';
import { fileLines } from '../src/node/index.ts';

const file = (name, text) => ({
  name,
  async *[Symbol.asyncIterator]() {
    yield* text.split('\n');
  },
});
const tmx = (body) =>
  file(
    'memory.tmx',
    `<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><header/><body>${body}</body></tmx>`,
  );
const variant = (language, text) => `<tuv xml:lang="${language}"><note>no</note><seg>${text}</seg></tuv>`;
const unit = (french, english) => `<tu>${variant('en', english)}${variant('fr', french)}</tu>\n`;

async function all(pairs) {
  const found = [];
  for await (const pair of pairs) found.push(pair);
  return found;
}

test('reads text, and drops formatting codes', async () => {
  const memory = tmx(
    unit(
      '<bpt i="1">&lt;b&gt;</bpt>Sel<ept i="1">&lt;/b&gt;</ept> &amp;\n   <hi>poivre</hi>&#160;!',
      '<![CDATA[<salt>]]>',
    ) + unit('<ph>{<sub>x</sub>}</ph>', 'Empty'),
  );
  expect(await all(readTmx(memory, ['fr', 'en']))).toEqual([
    ['Sel & poivre\u00a0!', '<salt>'],
    ['', 'Empty'],
  ]);
});

test('matches regions and old attributes, and skips units without both languages', async () => {
  const memory = tmx(
    `<tu>${variant('fry', 'ien')}${variant('FR-ca', 'un')}<tuv lang="en_GB"><seg>one</seg></tuv></tu>` +
      `<tu>${variant('fr', 'seul')}</tu><tu>${variant('en', 'alone')}</tu>` +
      `<tu>${variant('fr-BE', 'septante')}${variant('fr', 'soixante-dix')}${variant('en', 'seventy')}</tu>`,
  );
  expect(await all(readTmx(memory, ['fr', 'en']))).toEqual([
    ['un', 'one'],
    ['soixante-dix', 'seventy'],
  ]);
});

test('gives a pair before the rest is read', async () => {
  const pairs = readTmx(tmx(`${unit('un', 'one')}</broken>`), ['fr', 'en']);
  expect((await pairs.next()).value).toEqual(['un', 'one']);
  await expect(pairs.next()).rejects.toThrow('memory.tmx, line 4: not well-formed TMX');
});

test('names what is wrong', async () => {
  await expect(all(readTmx(tmx(unit('un', 'one')), ['de', 'en']))).rejects.toThrow('Its languages are en, fr.');
  await expect(all(readTmx(file('cut.tmx', `<tmx><body>${unit('un', 'one')}`), ['fr', 'en']))).rejects.toThrow(
    'unclosed',
  );
  const declared = file('entity.tmx', `<!DOCTYPE tmx [<!ENTITY x "y">]><tmx>${unit('&x;', 'one')}</tmx>`);
  await expect(all(readTmx(declared, ['fr', 'en']))).rejects.toThrow('undefined entity');
});

test('takes memories and aligned files together', async () => {
  const files = [tmx(unit('un', 'one')), file('a.fr', 'deux'), file('a.en', 'two')];
  expect(Object.fromEntries(await all(sentencePairs(files, ['fr', 'en'])))).toEqual({ un: 'one', deux: 'two' });
  await expect(all(sentencePairs(files.slice(0, 2), ['fr', 'en']))).rejects.toThrow('a.fr has no partner');
});

describe('from a file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'foreword-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  function read(bytes, encoding?) {
    writeFileSync(join(folder, 'a.tmx'), bytes);
    return all(readTmx(fileLines(join(folder, 'a.tmx'), { encoding }), ['fr', 'en']));
  }
  const memory = `<tmx>\r\n<body>\n${unit('œuf 上', 'egg')}</body></tmx>`;

  test('a line may have any length', async () => {
    const words = 'é'.repeat(1000);
    const pairs = await read(`<tmx><body>${unit(words, 'one').trim().repeat(2200)}</body></tmx>`);
    expect(pairs).toEqual(Array(2200).fill([words, 'one']));
  });

  test('another encoding is read when it is named or declared, and otherwise refused with its line', async () => {
    const wide = Buffer.from(`\ufeff${memory}`, 'utf16le');
    for (const [bytes, encoding] of [
      [`\ufeff${memory}`],
      [wide, 'utf-16le'],
      [Buffer.from(wide).swap16(), 'utf-16be'],
    ]) {
      expect(await read(bytes, encoding)).toEqual([['œuf 上', 'egg']]);
    }
    for (const bytes of [wide, wide.subarray(2)]) expect(await read(bytes)).toEqual([['œuf 上', 'egg']]);
    await expect(read(wide, 'utf-16be')).rejects.toThrow(/line 1: not utf-16be/);
    const western = Buffer.from(memory.replace('œuf 上', '\x9cuf'), 'latin1');
    await expect(read(western)).rejects.toThrow(/line 3: not utf-8/);
    const declaring = (encoding, bytes) =>
      Buffer.concat([Buffer.from(`<?xml version="1.0" encoding="${encoding}"?>`), bytes]);
    expect(await read(declaring('windows-1252', western))).toEqual([['œuf', 'egg']]);
    expect(await read(declaring('UTF-16', Buffer.from(memory)))).toEqual([['œuf 上', 'egg']]);
    expect(await read(western, 'latin1')).toEqual([['œuf', 'egg']]);
  });
});
