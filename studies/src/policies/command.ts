// `foreword compare-policies`: quality against lag for the three policies and the ceiling.

import { defineCommand, outputOption } from '@foreword/core';
import {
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
import { gapClosed } from './gap.ts';

const TOLERANCE = 0.5;
const COLUMNS = ['bleu', 'al', 'laal', 'dal', 'ap', 'flicker', 'closed', 'closed_0.5'] as const;

function plot(points: readonly Point[]): string {
  const dotOf = ({ laal, bleu, flags }: Point) => ({ x: laal, y: bleu, title: flags });
  const curves = ['whole sentence', ...SERIES].map((name) => {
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
      const settings = [...SERIES.flatMap((series) => settingsOf(series, parts.policy)), wholeSentence(parts.policy)];
      const points = await scoreRuns(context, parts, sentences, settings);
      context.log({ event: 'compared', message: `${sentences.length} verb-final sentences.` });
      const rows = points.map(({ policy: _policy, ceiling: _ceiling, series, flags, ...scores }) => {
        const closed = (tolerance: number) =>
          series === 'anticipate' ? gapClosed(scores, points, tolerance) : undefined;
        return { policy: series, flags, ...scores, closed: closed(0), 'closed_0.5': closed(TOLERANCE) };
      });
      const cells = rows.map((row) => [row.policy, row.flags, ...COLUMNS.map((name) => row[name]?.toFixed(2) ?? '')]);
      if (options.json) yield* rows.map((row) => JSON.stringify(row));
      else yield* tableLines([['policy', 'flags', ...COLUMNS], ...cells], { rightFrom: 2 });
      await options.plot?.write([plot(points)]);
    } finally {
      parts.dispose();
    }
  },
});
