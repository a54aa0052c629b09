// `foreword compare-policies`: quality against lag for the three policies and the ceiling.

import { defineCommand, outputOption } from '@foreword/core';
import {
  bleuOf,
  frontier,
  loadOptions,
  modelOption,
  openParts,
  type Point,
  readSentences,
  SERIES,
  scoreRuns,
  selectionOptions,
  settingsOf,
  wholeSentence,
} from '@foreword/simul/evaluate';
import { tableLines } from '@foreword/text/table';
import { z } from 'zod';
import { axisOver, linePlot } from '../report/plot.ts';
import { interval, resampled } from './bootstrap.ts';
import { gapClosed, PLAIN, wordsSooner } from './gap.ts';

const TOLERANCE = 0.5;
const COLUMNS = [
  'bleu',
  'bleu_low',
  'bleu_high',
  'al',
  'laal',
  'dal',
  'ap',
  'flicker',
  'corrected',
  'sooner',
  'sooner_low',
  'sooner_high',
  'closed',
  'closed_0.5',
] as const;

type Row = { policy: string; flags: string } & Partial<Record<(typeof COLUMNS)[number], number>>;

function plot(points: readonly Point[]): string {
  const dotOf = ({ laal, bleu, flags }: Point) => ({ x: laal, y: bleu, title: flags });
  const curves = ['whole sentence', ...SERIES]
    .filter((name) => points.some(({ series }) => series === name))
    .map((name) => {
      const own = points.filter(({ series }) => series === name);
      return { name, dots: own.map(dotOf), line: frontier(own).map(dotOf) };
    });
  const [lags, scores] = [points.map(({ laal }) => laal), points.map(({ bleu }) => bleu)];
  return linePlot(axisOver('Lag in source words (LAAL)', lags), axisOver('BLEU', scores), curves);
}

export const comparePolicies = defineCommand({
  description: 'Score each simul policy, and a ceiling that knows the verb, on the verb-final sentences of a test set',
  options: z.object({
    model: modelOption,
    ...loadOptions.omit({ policy: true, k: true, agree: true, holdBack: true }).shape,
    ...selectionOptions.omit({ verbFinal: true }).shape,
    json: z.boolean().optional().describe('Write JSON Lines, not a table'),
    plot: outputOption('Draw BLEU against LAAL in this SVG file'),
  }),
  async *run(context) {
    const { options } = context;
    const parts = await openParts(
      { ...context, options: { ...options, policy: 'anticipate' } },
      await context.readModel(options.model),
    );
    try {
      const sentences = await readSentences(parts, context.corpora, { ...options, verbFinal: true });
      const settings = [...SERIES.flatMap((series) => settingsOf(series, parts)), wholeSentence(parts.policy)];
      const runs = settings.map((setting) => ({ ...setting, neverCorrects: !options.corrections }));
      const bleu = bleuOf(parts.target, options.ignoreCase);
      const points = await scoreRuns(context, parts, sentences, runs, bleu);
      const samples = resampled(points, bleu);
      context.log({ event: 'compared', message: `${sentences.length} verb-final sentences.` });
      const rows = points.map((point, at) => {
        const { series, flags, bleu, al, laal, dal, ap, flicker, corrected } = point;
        const [bleu_low, bleu_high] = interval(samples.map((sample) => sample[at]!.bleu));
        const scores = { policy: series, flags, bleu, bleu_low, bleu_high, al, laal, dal, ap, flicker, corrected };
        if (PLAIN.includes(series)) return scores;
        const [sooner_low, sooner_high] = interval(samples.map((sample) => wordsSooner(sample[at]!, sample)));
        const closed = (tolerance: number) => (series === 'ceiling' ? undefined : gapClosed(point, points, tolerance));
        const gaps = { sooner: wordsSooner(point, points), sooner_low, sooner_high, closed: closed(0) };
        return { ...scores, ...gaps, 'closed_0.5': closed(TOLERANCE) };
      }) as Row[];
      const cells = rows.map((row) => [row.policy, row.flags, ...COLUMNS.map((name) => row[name]?.toFixed(2) ?? '')]);
      if (options.json) yield* rows.map((row) => JSON.stringify(row));
      else yield* tableLines([['policy', 'flags', ...COLUMNS], ...cells], { rightFrom: 2 });
      await options.plot?.write([plot(points)]);
    } finally {
      parts.dispose();
    }
  },
});
