// Parallel data through `train` and `eval`, in the forms that people have, and what training shows on the way.

import { beforeAll, expect, test } from 'vitest';
import { foreword, save } from './command.ts';

const PAIRS = [
  ['Tom tiene un gato muy grande.', 'Tom has a very big cat.'],
  ['Mañana no voy a la escuela, porque estoy enfermo.', "I am not going to school tomorrow, because I'm sick."],
  ['¿Dónde está la estación?', 'Where is the station?'],
];
const TRAIN = 'train smt --language es-en --out small --tuning-rounds 2 --train';

beforeAll(() => {
  for (const [side, name] of ['t.es', 't.en'].entries()) save(name, PAIRS.map((pair) => `${pair[side]}\n`).join(''));
  const variant = (language, text) => `<tuv xml:lang="${language}"><seg>${text}</seg></tuv>`;
  const units = PAIRS.map(([es, en]) => `<tu>${variant('es', es)}${variant('en', en)}</tu>`).join('');
  // All on one line, which is longer than a line of any other file may be.
  const body = `<tmx version="1.4"><body>${units}${`<tu>${' '.repeat(1e6)}</tu>`.repeat(5)}</body></tmx>`;
  save('wide.tmx', Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>${body}`, 'utf16le'));
  save('t.tsv', PAIRS.map((pair) => `${pair.join('\t')}\r`).join(''));
});

test('eval gives the same scores for two files, a table with CR line ends, and TMX in UTF-16', async () => {
  const [clean, ...others] = await Promise.all(
    ['t.es t.en', 't.tsv', 'wide.tmx'].map((files) => foreword(`eval smt-es-en --json ${files}`)),
  );
  expect(JSON.parse(clean.stdout).metrics.bleu).toBeGreaterThan(10);
  expect(others.map(({ stdout }) => stdout)).toEqual([clean.stdout, clean.stdout]);
});

test.each([`${TRAIN} t.en t.es`, `${TRAIN} t.es t.en --dev t.en t.es`, 'eval smt-es-en t.en t.es'])(
  '%s is refused, naming the order',
  async (command) => {
    expect(await foreword(command)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('the source (es) first'),
    });
  },
);

test('training names its stages, and counts as many rounds of tuning as were asked for', async () => {
  const { code, stderr } = await foreword(`${TRAIN} wide.tmx --dev t.tsv`);
  expect(stderr).toMatch(/^Reading pairs\n(.*\n)*Before tuning: dev score \d(.*\n)*After round 2 of 2: dev score \d/m);
  expect(stderr).not.toMatch(/: 0\n| of 3\b/);
  expect(code).toBe(0);
});
