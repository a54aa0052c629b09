// `foreword compare-policies`: quality against lag for the three policies and the ceiling.

import { defineCommand, outputOption } from '@foreword/core';
import { z } from 'zod';
import { loadOptions, modelOption, openParts } from '../parts.ts';
import { gapClosed, SERIES, settingsOf, wholeSentence } from './curves.ts';
import { plot } from './plot.ts';
import { scoreRuns } from './simulate.ts';
import { readSentences, selectionOptions } from './test-set.ts';

const TOLERANCE = 0.5;
const COLUMNS = ['bleu', 'al', 'laal', 'dal', 'ap', 'flicker', 'closed', 'closed_0.5'] as const;

const tableRow = (series: string, flags: string, cells: readonly string[]) =>
  (series.padEnd(16) + flags.padEnd(24) + cells.map((cell) => cell.padStart(11)).join('')).trimEnd();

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
      if (!options.json) yield tableRow('policy', 'flags', COLUMNS);
      for (const { policy: _policy, ceiling: _ceiling, series, flags, ...scores } of points) {
        const closed = (tolerance: number) =>
          series === 'anticipate' ? gapClosed(scores, points, tolerance) : undefined;
        const row = { ...scores, closed: closed(0), 'closed_0.5': closed(TOLERANCE) };
        const cells = COLUMNS.map((name) => row[name]?.toFixed(2) ?? '');
        yield options.json ? JSON.stringify({ policy: series, flags, ...row }) : tableRow(series, flags, cells);
      }
      await options.plot?.write(plot(points));
    } finally {
      parts.dispose();
    }
  },
});
