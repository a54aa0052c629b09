// The input's tokens above the best candidate's, with a line for each aligned pair.

import type { Result } from '@foreword/core';
import { validTag } from '../languages.ts';
import { Scroller } from './parts.tsx';
import { inRow, textWidth } from './text-width.ts';

const [FONT, UPPER, LOWER] = [18, 30, 100];

export function Alignments({ result, languages }: { result: Result; languages: readonly string[] }) {
  const sides = [result.tokens, result.candidates[0]?.tokens].map((tokens = []) => tokens.map(({ text }) => text));
  const rows = sides.map((words) =>
    inRow(
      words.map((word) => textWidth(word, FONT)),
      18,
    ),
  );
  const width = Math.max(...rows.map((row) => row.width));
  const xOf = (side: number, i: number) => (rows[side]!.centres[i]! * width) / rows[side]!.width;
  const pairs = (result.alignments ?? []).filter((pair) => pair.every((i, side) => i in sides[side]!));
  const description = pairs.map(([i, j]) => `${sides[0]![i]} with ${sides[1]![j]}`).join('; ');
  const middle = (UPPER + LOWER) / 2;

  return (
    <Scroller label="Aligned words">
      <svg class="alignments" width={width} height={LOWER + 30} role="img" aria-label={description || 'No links'}>
        {pairs.map(([i, j], pair) => (
          <path
            key={pair}
            d={`M${xOf(0, i)} ${UPPER}C${xOf(0, i)} ${middle} ${xOf(1, j)} ${middle} ${xOf(1, j)} ${LOWER}`}
          />
        ))}
        {sides.map((words, side) => (
          <g key={side} lang={validTag(languages[side])}>
            {words.map((word, i) => (
              <text
                key={i}
                class={pairs.some((pair) => pair[side] === i) ? undefined : 'unaligned'}
                x={xOf(side, i)}
                y={side === 0 ? UPPER - 10 : LOWER + 20}
              >
                {word}
              </text>
            ))}
          </g>
        ))}
      </svg>
    </Scroller>
  );
}
