import { expect, test } from 'vitest';
import { testGpu } from '../../packages/core/test/gpu.ts';
import { corpusOf } from '../../packages/plugins/verb/test/corpus.ts';
import { germanSentences as sentences, toyContext } from '../../packages/plugins/verb/test/toy-model.ts';
import { htmlReport, textReport } from '../src/verbs/report.ts';
import { study } from './study.ts';

const gpu = await testGpu();

test('one command trains and scores every variant', async () => {
  const given = { language: 'de', test: sentences, dev: sentences, synonyms: corpusOf(['singen;lesen']) };
  const options = { ...given, verbs: [3, 2], size: 8, epochs: 1, format: 'json' };
  const [line] = await study('compare-verbs', options, toyContext(gpu, { corpora: [sentences] }));
  const { figures } = JSON.parse(line);
  expect(figures.map(({ series }) => series.length)).toEqual([4, 2, 2, 4, 4]);
  const [floor, regression] = figures[0].series;
  expect([floor.top1, regression.top1.at(-1), floor.count]).toEqual([[50, 50, 50, 50, 50], 100, 12]);
});

test('a figure is a table and a plot', () => {
  const figure = { title: 'T', series: [{ name: '<x>', top1: [0, 5, undefined, 10, 20], count: 7 }] };
  const text = textReport(figure);
  expect(text[3].split(/ +/)).toEqual(['a', '<x>', '0.0', '5.0', '-', '10.0', '20.0', '7']);
  expect(text[5]).toBe(`  20 |${'a'.padStart(35)}`);
  expect(htmlReport([figure]).join('')).toMatch(/<td>&#60;x&#62;.*points="60,260 180,200 420,140 480,20"/);
});
