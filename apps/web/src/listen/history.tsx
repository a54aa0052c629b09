// How the prediction changed as the sentence went on: as a chart, and as a heat map of attention.

import type { Result } from '@foreword/core';
import { inLanguage } from '../languages.ts';
import { Heat, Scroller } from '../results/parts.tsx';
import { textWidth } from '../results/text-width.ts';
import { formatProbability } from '../ui/format.ts';

/** One result for each prefix, the shortest first. */
interface Props {
  steps: Result[];
  language: string;
}

export const CHARTED = 5;
const [TOP, PLOT, LEFT, BELOW] = [12, 170, 44, 30];

const probabilityOf = ({ candidates }: Result, verb: string) =>
  Math.exp(candidates.find(({ text }) => text === verb)?.score ?? Number.NEGATIVE_INFINITY);

/** Follows the verbs that are best now. The list of candidates beside it is its legend. */
export function Chart({ steps, language }: Props) {
  const verbs = steps
    .at(-1)!
    .candidates.slice(0, CHARTED)
    .map(({ text }) => text);
  const highest = Math.max(...steps.flatMap((step) => verbs.map((verb) => probabilityOf(step, verb))), 0.01);
  const ceiling = [0.1, 0.2, 0.4, 0.6, 0.8].find((round) => round >= highest) ?? 1;
  const words = steps.map(({ text, tokens }) => tokens?.at(-1)?.text ?? text.slice(-8));
  const widths = words.map((word) => textWidth(word, 14) + 12);
  const stretch = Math.max(1, 560 / widths.reduce((sum, width) => sum + width));
  let width = LEFT;
  const xs = widths.map((own) => {
    width += own * stretch;
    return width - (own * stretch) / 2;
  });
  const yOf = (probability: number) => TOP + PLOT * (1 - probability / ceiling);
  const height = TOP + PLOT + BELOW;

  return (
    <Scroller label="Chart" follow={steps.length}>
      <svg
        class="chart"
        viewBox={`0 0 ${width} ${height}`}
        style={{ minWidth: `${0.8 * width}px` }}
        role="img"
        aria-label={`The probabilities of ${verbs.join(', ')} after each word`}
      >
        {[0, ceiling / 2, ceiling].map((level) => (
          <g key={level} class="grid">
            <line x1={LEFT} x2={width} y1={yOf(level)} y2={yOf(level)} />
            <text x={LEFT - 8} y={yOf(level) + 4}>
              {Math.round(100 * level)}%
            </text>
          </g>
        ))}
        {words.map((word, i) => (
          <text key={i} class="word" x={xs[i]} y={height - 8} lang={inLanguage(language).lang}>
            {word}
          </text>
        ))}
        {verbs
          .map((verb, rank) => (
            <g key={verb} class={`line series-${rank}`}>
              <polyline points={steps.map((step, i) => `${xs[i]},${yOf(probabilityOf(step, verb))}`).join(' ')} />
              {steps.map((step, i) => (
                <circle key={i} cx={xs[i]} cy={yOf(probabilityOf(step, verb))} r={rank === 0 ? 3.5 : 2.5}>
                  <title>{`${verb}: ${formatProbability(probabilityOf(step, verb))}`}</title>
                </circle>
              ))}
            </g>
          ))
          .reverse()}
      </svg>
    </Scroller>
  );
}

export function HeatMap({ steps, language, commitment }: Props & { commitment: Result | undefined }) {
  return (
    <Scroller label="Heat map">
      <table class="heat-map">
        <thead>
          <tr>
            <th scope="col">Best verb</th>
            <th scope="col">Probability</th>
            <th scope="col">Heard so far</th>
          </tr>
        </thead>
        <tbody>
          {steps.map(({ text, candidates: [best], tokens, attention }, i) => (
            <tr key={text.length} class={best?.text === steps[i - 1]?.candidates[0]?.text ? 'same' : undefined}>
              <th scope="row" {...inLanguage(language)}>
                {best?.text}
              </th>
              <td class="figure">
                {best && formatProbability(Math.exp(best.score))}
                {steps[i] === commitment && <strong>, committed</strong>}
              </td>
              <td {...inLanguage(language)}>
                {tokens && attention?.[0] ? <Heat tokens={tokens} weights={attention[0]} /> : text}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
