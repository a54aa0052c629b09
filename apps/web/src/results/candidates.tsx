// Ranked candidates, each with its probability as a bar.

import type { Result } from '@foreword/core';
import { inLanguage } from '../languages.ts';
import { formatProbability } from '../ui/format.ts';

interface Props {
  result: Pick<Result, 'candidates' | 'other' | 'none'>;
  language: string | undefined;
  /** Colours them as the chart does. */
  asSeries?: boolean;
  /** A whole translation's probability is tiny, and SMT's score is none, so these show the score itself. */
  asScores?: boolean;
}

function Bar({ probability }: { probability: number }) {
  return <span class="bar" style={{ '--share': Math.min(1, probability).toFixed(3) }} />;
}

export function Candidates({ result: { candidates, other, none }, language, asSeries, asScores }: Props) {
  const rest = Object.entries({ 'Something else': other, 'Nothing to come': none });
  return (
    <ol class="candidates">
      {candidates.map(({ text, score }, rank) => (
        <li key={rank} class={asSeries ? `series-${rank}` : undefined}>
          <span class="text" {...inLanguage(language)}>
            {text}
          </span>
          <span class="figure">{asScores ? score.toFixed(2) : formatProbability(Math.exp(score))}</span>
          <Bar probability={Math.exp(asScores ? score - candidates[0]!.score : score)} />
        </li>
      ))}
      {rest.map(
        ([label, probability]) =>
          probability !== undefined && (
            <li key={label} class="rest">
              <span>{label}</span>
              <span class="figure">{formatProbability(probability)}</span>
              <Bar probability={probability} />
            </li>
          ),
      )}
    </ol>
  );
}
