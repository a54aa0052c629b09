import { ForewordError } from '@foreword/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linkOneToOne, phiSquared } from '../src/align/cooccurrence.ts';
import { Grid } from '../src/align/grid.ts';
import { Hmm } from '../src/align/hmm.ts';
import { ascending, formatPharaoh, link, readPharaoh } from '../src/align/links.ts';
import { symmetrise } from '../src/align/symmetrise.ts';
import { range, rowsOf } from '../src/data/rows.ts';
import { corpusOf, filesOf, pairs, runCommand } from './toy.ts';

const tokenised = pairs.map((pair) => pair.map((text) => text.replace(/\.$/, ' .')));
const align = (rows, options = {}, fields = {}) =>
  runCommand('align', filesOf(rows), { stemLength: 9, ...options }, fields);

test('the HMM gives the posteriors of a sum over every alignment', () => {
  const start = [0.01, 0.02, 0.03, 0.05, 0.1, 0.5, 0.1, 0.04, 0.02];
  const near = (jump) => start[4 + Math.max(-4, Math.min(4, jump))];
  const weight = (jump) => near(jump) * 0.8 ** Math.max(0, Math.abs(jump) - 4);
  const hmm = new Hmm(8);
  const probabilities = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 36, maxLength: 36 });
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 8 }),
      fc.integer({ min: 1, max: 4 }),
      probabilities,
      (emitters, emitted, values) => {
        const grid = new Grid();
        grid.resize(emitters, emitted);
        grid.cells.set(values.slice(0, emitters * emitted));
        grid.nulls.set(values.slice(32, 32 + emitted));
        const sums = new Float64Array(emitters * emitted);
        function sum(j, position, before) {
          if (j === emitted) return before * near(emitters + 1 - position);
          const all = range(emitters, 1).reduce((total, i) => total + weight(i - position), 0);
          return range(emitters, 1).reduce(
            (total, i) => {
              const through = sum(j + 1, i, (before * 0.8 * weight(i - position) * values[j * emitters + i - 1]) / all);
              sums[j * emitters + i - 1] += through;
              return total + through;
            },
            sum(j + 1, position, before * 0.2 * values[32 + j]),
          );
        }
        const total = sum(0, 0, 1);
        hmm.posteriors(grid, true);
        expect([...grid.cells.subarray(0, sums.length)]).toEqual(
          [...sums].map((own) => expect.closeTo(own / total, 9)),
        );
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ['intersection', '0-0 1-1'],
  ['union', '0-0 0-4 1-1 1-2 4-6'],
  // 1-2 touches a kept link, 4-6 joins two free words, and 0-4 does neither.
  ['grow-diag-final-and', '0-0 1-1 1-2 4-6'],
])('%s', (method, expected) => {
  const forward = [link(0, 0), link(1, 1), link(1, 2), link(0, 4)];
  expect(formatPharaoh(symmetrise(forward, [link(0, 0), link(1, 1), link(4, 6)], method))).toBe(expected);
});

test.each(['stems', 'words', 'lemmas', 'reduced', 'verbs', 'verbs+stems'])(
  'crossing links are found over %s',
  async (alignOver) => {
    const lines = await align(tokenised, { alignOver, language: 'es-en' });
    expect(tokenised[1]).toEqual(['Veo el perro rojo .', 'I see the red dog .']);
    expect(lines[1]).toMatch(alignOver.startsWith('verbs') ? /^0-0 0-1 1-2 2-4 3-3 4-5$/ : /0-. 1-2 2-4 3-3 4-5$/);
  },
);

test('φ² is the squared correlation of two words that attract each other', () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(1), fc.nat(1)), { minLength: 1 }), (sentences) => {
    const sum = (value) => sentences.reduce((total, [x, y]) => total + value(x, y), 0);
    const [meanX, meanY] = [sum((x) => x) / sentences.length, sum((_, y) => y) / sentences.length];
    const covariance = sum((x, y) => (x - meanX) * (y - meanY));
    const variances = sum((x) => (x - meanX) ** 2) * sum((_, y) => (y - meanY) ** 2);
    const found = phiSquared(
      sum((x, y) => x * y),
      sum((x) => x),
      sum((_, y) => y),
      sentences.length,
    );
    expect(found).toBeCloseTo(covariance > 1e-9 ? covariance ** 2 / variances : 0, 9);
  });
  fc.assert(property, { seed: 1 });
});

test('competitive linking gives each word to its best free partner, if that is good enough', () => {
  expect(formatPharaoh(linkOneToOne([9, 8, 0, 7, 2, 0, 0, 0, 1], 3, 2))).toBe('0-0 1-1');
});

test('the co-occurrence aligner links one to one, and with verb classes links whole verb forms', async () => {
  const lines = await align([...tokenised, ['a', ' '], ['a '.repeat(1001), 'a']], { aligner: 'cooccurrence' });
  expect(lines.slice(-2)).toEqual(['', '']);
  expect(lines[1]).toMatch(/^0-[01] 1-2 2-4 3-3 4-5$/);
  for (const side of [/\d+-/g, /-\d+/g]) {
    for (const words of lines.map((line) => line.match(side) ?? [])) expect([...new Set(words)]).toEqual(words);
  }
  const withVerbs = await align(tokenised, { aligner: 'cooccurrence', alignOver: 'verbs', language: 'es-en' });
  expect(withVerbs[1]).toBe('0-0 0-1 1-2 2-4 3-3 4-5');
});

test('an empty or overlong side gives an empty line, and is counted', async () => {
  const entries = [];
  const lines = await align(
    [
      ['a', 'b'],
      ['a', ' '],
      ['a '.repeat(1001), 'b'],
      ['a\u3000', 'b'],
    ],
    {},
    { log: (entry) => entries.push(entry) },
  );
  expect(lines).toEqual(['0-0', '', '', '0-0']);
  expect(entries).toMatchObject([{ empty: 1, overlong: 1 }]);
});

test('raw text comes back as the words that the links count', async () => {
  expect((await align(pairs, { raw: true, language: 'es-en' }))[130]).toBe(
    'Gracias , Ana .\tThanks , Ana .\t0-0 1-1 2-2 3-3',
  );
});

test('precision counts possible links, and recall sure ones', async () => {
  const rows = [
    ['a b c', 'x y z'],
    ['a', 'x'],
  ];
  const options = {
    links: corpusOf(['0-0 1-1 2-0 2-1', '0-0']),
    reference: corpusOf(['1-1 2p2 3-3']),
    referenceBase: 1,
  };
  expect(JSON.parse(await align(rows, options))).toEqual({ metrics: { precision: 50, recall: 50, aer: 50 } });
});

test('blank lines after a reference say nothing about the next pairs', async () => {
  const options = { links: corpusOf(['0-0', '0-0', '', ' ']), reference: corpusOf(['0-0', '']) };
  const { metrics } = JSON.parse(await align(Array(2).fill(['a', 'x']), options));
  expect(metrics).toEqual({ precision: 100, recall: 100, aer: 0 });
});

test("another tool's two directions are symmetrised", async () => {
  const options = { links: corpusOf(['0-0 1-1 1-2 0-4']), backwardLinks: corpusOf(['0-0 1-1 4-5']) };
  expect(await align([['a b c d e', 'u v w x y z']], options)).toEqual(['0-0 1-1 1-2 4-5']);
});

test('Pharaoh lines come back as they were written, and any other line is read or refused', async () => {
  const place = fc.nat({ max: 2 ** 15 - 1 });
  const side = (rows) => ({ starts: Int32Array.from(range(rows + 1), (row) => 40_000 * row) });
  const read = (lines) => readPharaoh(corpusOf(lines), [side(lines.length), side(lines.length)]);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(fc.tuple(place, place)), { minLength: 1 }), async (rows) => {
      const links = rows.map((row) => ascending(row.map(([i, j]) => link(i, j))));
      expect((await read(links.map(formatPharaoh))).sure).toEqual(rowsOf(links));
    }),
    { seed: 2 },
  );
  const piece = fc.constantFrom('0-1', '7', '32768', '-', 'p', ' ', '\t', '.', '1e3', '\u00a0', '\uff11');
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: piece, maxLength: 5 }), (line) =>
      read([line]).then(
        ({ possible }) =>
          void expect(new Set(formatPharaoh(possible.ids).match(/\S+/g))).toEqual(
            new Set(line.match(/\S+/g)?.map((own) => own.split(/[-p]/).map(Number).join('-'))),
          ),
        (error) => error instanceof ForewordError,
      ),
    ),
    { seed: 3, numRuns: 1000, examples: [['7-32768']] },
  );
});

test.each([
  [['0-0', '0-1'], 'line 2: the link 0-1 lies outside a pair of 1 and 1 words'],
  [['0:0', ''], 'line 1: "0:0" is not a link'],
  [['0-0\r0-0'], 'line 1: it holds a carriage return'],
  [['0-0'], '1 lines of links, but the text has 2 pairs'],
])('faulty links are refused: %j', async (lines, message) => {
  await expect(
    align(
      [
        ['a', 'x'],
        ['b', 'y'],
      ],
      { links: corpusOf(lines) },
    ),
  ).rejects.toThrow(message);
});
