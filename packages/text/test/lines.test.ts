// Reading lines from files as people really save them.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { decodeLineGroups, MAX_LINE_BYTES } from '../src/lines/decode.ts';
import { parallelLines } from '../src/lines/parallel.ts';
import { readLineGroups, readLines } from '../src/node/lines.ts';

const folder = mkdtempSync(join(tmpdir(), 'foreword-lines-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(content, name = 'input.txt') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
const utf16le = (text) => Buffer.from(text, 'utf16le');
const utf16be = (text) => utf16le(text).swap16();
const shiftJis = Buffer.from('944c82aa0a955c0a', 'hex');
const latin1 = Buffer.from('caf\xe9\n\x80 l\x92an\n', 'latin1');

describe('readLines', () => {
  test.each([
    ['an empty file', '', []],
    ['only a byte-order mark', '\ufeff', []],
    ['blank lines', '\n  \n–\n\n', ['', '  ', '–', '']],
    ['a byte-order mark, CRLF, no final newline', '\ufeffun\r\n\r\ndeux', ['un', '', 'deux']],
    ['two marked files joined', '\ufeffun\n\ufeffdeux\n', ['un', 'deux']],
    ['other line separators', 'rouge\rporte\u2028a\u0085b\n', ['rouge\rporte\u2028a\u0085b']],
    ['lines that all end in CR', 'un\r\rdeux\r', ['un', '', 'deux']],
    ['a single CR', 'rouge\rporte', ['rouge\rporte']],
    ['decomposed accents', 'cafe\u0301\n', ['cafe\u0301']],
    ['a replacement character', 'a\ufffd\n', ['a\ufffd']],
    ['wide characters and spaces', '🍙を𠮷田\u3000ｃａｆｅ  ', ['🍙を𠮷田\u3000ｃａｆｅ  ']],
    ['a very long line', '雨が降り、'.repeat(40_000), ['雨が降り、'.repeat(40_000)]],
  ])('reads %s', async (_, content, lines) => {
    expect(await collect(readLines(save(content)))).toEqual(lines);
    expect(await collect(readLines(save(gzipSync(content), 'input.gz')))).toEqual(lines);
  });

  test.each([
    ['utf-16', utf16le('\ufeff上を\r\n見る'), ['上を', '見る']],
    ['utf-16le', utf16le('no\nmark\n'), ['no', 'mark']],
    ['utf-16be', utf16be('\ufeff一\u0a05上\n見る\n'), ['一\u0a05上', '見る']],
    ['utf-16le', utf16le('\u0d05\rb\rc'), ['\u0d05', 'b', 'c']],
    ['latin1', latin1, ['café', '€ l’an']],
    ['Shift_JIS', shiftJis, ['猫が', '表']],
  ])('reads %s only when told to', async (encoding, content, lines) => {
    const path = save(content);
    expect(await collect(readLines(path, { encoding }))).toEqual(lines);
    await expect(collect(readLines(path))).rejects.toThrow(/input\.txt, line \d.*--encoding/);
  });

  test('refuses UTF-16 in the other byte order', async () => {
    const lines = readLines(save(utf16be('\ufeffun\n')), { encoding: 'utf-16' });
    await expect(collect(lines)).rejects.toThrow(/not utf-16le text/);
  });

  test.each([
    [() => readLines(join(folder, 'absent.gz')), /absent\.gz: no such file/],
    [() => readLines(folder), /directory/],
    [() => readLines(save(gzipSync('un\n').subarray(0, -6), 'cut.gz')), /cut\.gz: bad gzip/],
    [() => readLines(save('un'), { encoding: 'klingon' }), /Unknown encoding "klingon"/],
  ])('names the cause of failure %#', async (read, message) => {
    await expect(collect(read())).rejects.toThrow(message);
  });
});

test('a file whose lines end in CR may be longer than a line', async () => {
  const lines = await collect(readLines(save(`${'x'.repeat(1023)}\r`.repeat(5000))));
  expect([lines.length, new Set(lines).size]).toEqual([5000, 1]);
});

test('a bad or overlong line fails alone', async () => {
  const content = `un\nd\xe3\x81\n${'x'.repeat(2 * MAX_LINE_BYTES)}\nquatre\n\xe3`;
  const lines = (await collect(readLineGroups(save(Buffer.from(content, 'latin1'))))).flat();
  expect(lines.map((line) => line.message ?? line)).toEqual([
    'un',
    expect.stringContaining('line 2: not utf-8'),
    expect.stringContaining('line 3: longer than the limit of 4 MiB'),
    'quatre',
    expect.stringContaining('line 5: not utf-8'),
  ]);
});

test('lines survive any cut into chunks', async () => {
  const unit = fc.constantFrom('a', ' ', '\ra', '上', '一', '\u0a05', '🍙', '\u2028');
  const encoders = { 'utf-8': Buffer.from, 'utf-16le': utf16le, 'utf-16be': utf16be };
  const property = fc.asyncProperty(
    fc.array(fc.string({ unit })),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom(...Object.keys(encoders)),
    fc.integer({ min: 1, max: 9 }),
    async (lines, ending, encoding, size) => {
      const bytes = encoders[encoding](`\ufeff${lines.map((line) => line + ending).join('')}`);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
      const groups = await collect(decodeLineGroups(chunks, { name: 'chunks', encoding }));
      expect(groups.flat()).toEqual(lines);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('parallelLines', () => {
  const source = (name, text) => ({ name, [Symbol.asyncIterator]: () => readLines(save(text, name)) });

  test('keeps pairs aligned', async () => {
    const pairs = parallelLines([source('fr', 'rouge\rporte\n\nun'), source('en', 'red\nno\none\n')]);
    expect(await collect(pairs)).toEqual([
      ['rouge\rporte', 'red'],
      ['', 'no'],
      ['un', 'one'],
    ]);
  });

  test('refuses unequal files before the first pair', async () => {
    const pairs = parallelLines([source('fr', 'un\ndeux\n'), source('en', 'one\n')]);
    await expect(pairs.next()).rejects.toThrow('fr has 2, en has 1');
  });
});
