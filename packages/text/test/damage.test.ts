// Whatever is done to a file, its reader gives sound data or its own error, and never reads on without end.

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as text from '../src/index.ts';

const seeded = { seed: 1, numRuns: 400 };
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const sourceOf = (lines) => text.lineSource('sample', lines);
async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

const MARKERS = [
  '\t',
  '\n',
  ' ',
  '\r',
  '\n\n',
  '_',
  '#',
  '* ',
  '+ ',
  '@ ',
  'EOS',
  '-',
  '.',
  '|',
  '=',
  '>',
  '<',
  '"',
  '&',
];
const insertion = fc.oneof(
  fc.constantFrom('', ...MARKERS),
  fc.constantFrom('0', '1', '7', '-1', '0.5', '9'.repeat(400)),
);
const spliced = (whole) =>
  fc
    .array(fc.tuple(fc.noBias(fc.nat(whole.length)), fc.constantFrom(0, 0, 1, 1, 3, 40, 1e6), insertion), {
      minLength: 1,
      maxLength: 3,
    })
    .map((edits) => edits.reduce((now, [at, cut, added]) => now.slice(0, at) + added + now.slice(at + cut), whole));

const CABOCHA = '#! Anticipated:0>1,1>0\n* 0 -1D 0/1 0\n弟\t名詞,一般\nは\t助詞\n* 1 -1D 0/0 0\n庭\t名詞\nEOS\n';
const TMX = text.writeTmx([{ source: 'Sel & poivre', target: 'Salt' }], ['fr', 'en']);

function trees(lines) {
  return all(text.readBunsetsu(sourceOf(lines))).then((read) =>
    read.every((tree) =>
      tree.every(({ text, head }) => text !== '' && Number.isInteger(head) && head >= -1 && head < tree.length + 20),
    ),
  );
}
function sentences(lines) {
  const fits = ({ words, contractions }) =>
    words.length > 0 &&
    words.every(({ form }) => form) &&
    contractions.every(({ first, count }) => count > 1 && first + count <= words.length);
  return all(text.readAnnotated(sourceOf(lines))).then((read) => read.every(fits));
}
function pairs(lines) {
  return all(text.readTmx(sourceOf(lines), ['fr', 'en'])).then((read) => read.every((pair) => pair.length === 2));
}
async function segments(lines) {
  const xml = lines.join('\n');
  return text.writeXliff(xml, text.readXliff(xml, 'sample').segments, 'en') === xml || !xml.includes('"UTF-8"');
}

test.each([
  ['CoNLL-U', sentences, fixture('annotated/sample.conllu')],
  ['word<TAB>tag', sentences, 'The\tDET\ncat\tNOUN\n\n#\tSYM\n"\tPUNCT\n'],
  ['KNP', trees, fixture('bunsetsu/written.knp')],
  ['CaboCha', trees, CABOCHA],
  ['CoNLL-U with bunsetsu', trees, fixture('bunsetsu/written.conllu')],
  ['TMX', pairs, TMX],
  ['XLIFF', segments, text.createXliff('menu', ['Sel & poivre', 'Du pain'], 'fr')],
])('damaged %s is read soundly, or refused by name', async (_, isSound, whole) => {
  expect(await isSound(String(whole).split('\n'))).toBe(true);
  const isRefusal = (error) => error instanceof text.UnreadableInputError && error.message.startsWith('sample');
  const property = fc.asyncProperty(spliced(String(whole)), (damaged) => isSound(damaged.split('\n')).catch(isRefusal));
  await fc.assert(property, seeded);
});

const LONG = 'x'.repeat(100_000);
const row = (id) => `${id}\ta\t_\tX\t_\t_\t_\t_\t_\t_`;

test.each([
  ['words', sentences, [], 'a\tX', /over 2000 words/],
  ['long words', sentences, [], `${LONG}\tX`, /over 4000000 characters/],
  ['ranges', sentences, [], row('1-2'), /overlaps/],
  ['empty nodes', sentences, [row(1)], row('1.1') + LONG, /over 4000000 characters/],
  ['chunks', trees, [], '* 1D', /has no word/],
  ['words in a chunk', trees, ['* 0 -1D'], '猫\t名詞', /over 2000 words/],
  ['long words in a chunk', trees, ['* 0 -1D'], `${LONG}\t名詞`, /over 4000000 characters/],
  ['comments before a tree', trees, [], `#${LONG}`, /no sentence in its first/],
  ['nested elements', pairs, [], '<hi>', /more than 200 deep/],
  ['lines of a comment', pairs, ['<tmx><!--'], LONG, /never closed/],
  ['parts of a segment', pairs, ['<tmx><tu><tuv><seg>'], `<hi>${LONG}</hi>`, /never closed/],
])('endless %s are refused', async (_, read, opening, repeated, message) => {
  function* endless() {
    yield* opening;
    for (let count = 0; count < 10_000; count++) yield repeated;
    throw new Error('It read on.');
  }
  await expect(read(endless())).rejects.toThrow(message);
});

test.each([
  [`"${'a'.repeat(3e6)}\tX`, sentences],
  [`1${'\t_'.repeat(8)}\t${' '.repeat(3e6)}\tx`, trees],
  [`* 0 -1D\n${'a '.repeat(1e6)}\t名詞`, trees],
])('a line of megabytes overwhelms no pattern (%#)', async (line, read) => {
  expect(await read(line.split('\n')).catch((error) => error instanceof text.UnreadableInputError)).toBe(true);
});

test.each(['unigram', 'bpe-bytes'])('a SentencePiece %s model is refused when cut, and stores when altered', (name) => {
  const whole = fixture(`sentencepiece/${name}.model`);
  // The first pieces end within these bytes, and a cut between two pieces is valid protobuf.
  for (const end of [...Array(400).keys(), whole.length - 1]) {
    expect(() => text.readSentencePiece(whole.subarray(0, end))).toThrow('not a SentencePiece model');
  }
  const place = fc.noBias(fc.oneof(fc.nat(Math.min(whole.length - 1, 9000)), fc.nat(whole.length - 1)));
  const property = fc.property(place, fc.nat(255), (at, byte) => {
    let subwords;
    try {
      subwords = text.readSentencePiece(Uint8Array.from(whole).with(at, byte));
    } catch (error) {
      return error.constructor === Error;
    }
    const ids = text.Subwords.fromBytes(subwords.toBytes()).encode('La fenêtre 🎈 is open…');
    return ids.length > 0 && ids.every((id) => id >= 0 && id < subwords.size);
  });
  fc.assert(property, { ...seeded, numRuns: 40 });
});

test('a SentencePiece model past a limit is refused', () => {
  expect(() => text.readSentencePiece(new Uint8Array(2 ** 25 + 1))).toThrow('limit of 32 MiB');
  const ids = { '<unk>': 0, '</s>': 1e9 };
  expect(() => text.readSentencePiece(fixture('sentencepiece/unigram.model'), { ids })).toThrow('limit is 2000000');
});
