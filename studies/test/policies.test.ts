import simul from '@foreword/simul';
import { expect, test } from 'vitest';
import { fakeHost, filesOf, output, PAIRS, phrasebook } from '../../packages/plugins/simul/test/fakes.ts';
import { gapClosed, lagAt, wordsSooner } from '../src/policies/gap.ts';
import { study } from './study.ts';

const contextFor = (options) =>
  fakeHost().context(simul.options.evaluate, options, { model: phrasebook, corpora: filesOf(PAIRS) });
const evaluate = (options) => simul.evaluate(contextFor(options));

test('the gap is measured between curves at one quality', () => {
  const curve = (series, ...points) => points.map(([laal, bleu]) => ({ series, laal, bleu }));
  const points = [
    ...curve('wait-k', [2, 10], [6, 30]),
    ...curve('agreement', [3, 10], [4, 5], [5, 30]),
    ...curve('ceiling', [1, 10], [3, 30]),
  ];
  expect([5, 20, 31].map((bleu) => lagAt(points.slice(2, 5), bleu))).toEqual([3, 4, undefined]);
  expect([20, 40].map((bleu) => wordsSooner({ laal: 3.5, bleu }, points))).toEqual([0.5, 1.5]);
  expect(gapClosed({ laal: 3.5, bleu: 20 }, points, 0)).toBe(25);
  expect(gapClosed({ laal: 4, bleu: 20 }, points, 10)).toBe(50);
  expect(gapClosed({ laal: 4, bleu: 31 }, points, 0)).toBeUndefined();
});

test('compare-policies gives for each setting what eval gives, and plots all', async () => {
  const plot = output();
  const rows = (await study('compare-policies', { json: true, plot }, contextFor({}))).map((line) => JSON.parse(line));
  const {
    sentences: _,
    whole_bleu,
    ...scores
  } = await evaluate({ policy: 'agreement', agree: 2, holdBack: 1, verbFinal: true });
  expect(rows).toContainEqual(
    expect.objectContaining({ policy: 'agreement', flags: '--agree 2 --hold-back 1', ...scores }),
  );
  expect(rows.at(-1).bleu).toBe(whole_bleu);
  for (const { bleu, bleu_low, bleu_high } of rows) expect(bleu_low <= bleu && bleu <= bleu_high).toBe(true);
  expect(plot.lines.join('').match(/<circle/g)).toHaveLength(rows.length);
  expect(plot.lines.join('')).not.toContain('NaN');
});
