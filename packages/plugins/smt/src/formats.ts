// The plugin's own output formats.

import type { Format } from '@foreword/core';
import type { FeatureScores } from './features.ts';
import type { SmtResult, Translation } from './results.ts';

/** Moses's own escapes, which keep `|||` in a text from ending its field. */
const mosesEscaped = (text: string) =>
  text
    .replaceAll('&', '&amp;')
    .replaceAll('|', '&#124;')
    .replace(/[\r\n]/g, (end) => `&#${end.charCodeAt(0)};`);
const short = (value: number) => `${Number(value.toFixed(4))}`;
const listed = (features: FeatureScores, joint: string) =>
  Object.entries(features)
    .map(([name, value]) => `${name}${joint}${short(value)}`)
    .join(' ');

function trace({ text, score, features, tuples }: Translation): string {
  const row = (...cells: string[]) => `${cells.map((cell) => cell.replace(/\s/g, ' ')).join('\t')}\n`;
  const steps = tuples.map((tuple) => {
    const sides = tuple.positions.length > 0 ? [tuple.source, tuple.target || 'NULL'] : ['</s>', '</s>'];
    return row('', ...sides, short(tuple.score), listed(tuple.features, '='));
  });
  return row(text, short(score), listed(features, '=')) + steps.join('');
}

export const formats: Record<string, Format> = {
  moses: {
    description: "Moses's n-best list: line from 0 ||| translation ||| features ||| score",
    format(result, line) {
      const { candidates } = result as SmtResult;
      const rows = candidates.length > 0 ? candidates : [{ text: '', features: {}, score: 0 }];
      return rows
        .map(({ text, features, score }) =>
          [line - 1, mosesEscaped(text), listed(features, '= '), short(score)].join(' ||| '),
        )
        .join('\n');
    },
  },
  trace: {
    description: 'each translation, then its tuples with their scores and features, then a blank line',
    format: (result) => (result as SmtResult).candidates.map(trace).join(''),
  },
};
