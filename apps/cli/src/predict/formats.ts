// How an answer of `predict` is written: `text` for people, `jsonl` for programs, or a plugin's own.

import { type Candidate, ForewordError, type Format } from '@foreword/core';
import { jsonLine } from '@foreword/text';
import type { LoadedModel } from 'foreword';
import type { Outcome } from '../outcomes.ts';

export type Answer = { line: number } & Outcome;

interface TextStyle {
  /** Start with the input, to tell the prefixes of a line apart. */
  showInput: boolean;
  showProbabilities: boolean;
}

export function chooseFormat(
  { plugin, defaultTop }: LoadedModel,
  { format, incremental = false }: { format: string; incremental?: boolean },
): Format | 'jsonl' {
  if (format === 'jsonl') return 'jsonl';
  const own = plugin.formats?.[format];
  if (!own && format !== 'text') throw new ForewordError(`The plugin "${plugin.name}" has no format "${format}".`);
  // A model that gives one answer by default is a translator, whose text output is the translation alone.
  return own ?? textFormat({ showInput: incremental, showProbabilities: defaultTop !== 1 });
}

/** An answer's text, with no final newline. A failed line still takes a line, to keep the count. */
export function formatAnswer(answer: Answer, format: Format | 'jsonl'): string {
  if (format === 'jsonl') {
    return jsonLine('error' in answer ? answer : { line: answer.line, ...answer.result });
  }
  return 'error' in answer ? '' : format.format(answer.result, answer.line);
}

/** The candidates, best first, between tabs. */
function textFormat({ showInput, showProbabilities }: TextStyle): Format {
  const show = ({ text, score }: Candidate) =>
    showProbabilities ? `${text} ${(100 * Math.exp(score)).toFixed(1)}%` : text;
  return {
    description: 'candidates between tabs',
    format: ({ text, candidates }) =>
      [...(showInput ? [text] : []), ...candidates.map(show)].join('\t').replace(/\r?\n/g, ' '),
  };
}
