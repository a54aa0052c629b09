// Chunks in a row, with an arc from each to its head. Chunks still to come follow, dashed, with their candidates.

import type { Result } from '@foreword/core';
import { validTag } from '../languages.ts';
import { formatProbability } from '../ui/format.ts';
import { Scroller } from './parts.tsx';
import { inRow, textWidth } from './text-width.ts';

const [FONT, BOX, LEVEL, LINE, GUESSES] = [18, 38, 22, 22, 5];

/** How high each arc has to be to clear those beneath it. */
function levelsOf(spans: readonly { from: number; to: number }[]): number[] {
  const highestAt: number[] = [];
  const levels: number[] = [];
  const shortestFirst = [...spans.entries()].sort(([, a], [, b]) => a.to - a.from - (b.to - b.from));
  for (const [i, { from, to }] of shortestFirst) {
    let level = 1;
    for (let gap = from; gap < to; gap++) level = Math.max(level, (highestAt[gap] ?? 0) + 1);
    for (let gap = from; gap < to; gap++) highestAt[gap] = level;
    levels[i] = level;
  }
  return levels;
}

export function Arcs({ result: { chunks = [], anticipated = [] }, language }: { result: Result; language?: string }) {
  const nodes = [
    ...chunks.map(({ text }) => ({ text: text.trim(), guesses: [] as string[] })),
    ...anticipated.map(({ candidates }) => ({
      text: candidates[0]?.text ?? '…',
      guesses: candidates.slice(0, GUESSES).map(({ text, score }) => `${text} ${formatProbability(Math.exp(score))}`),
    })),
  ];
  const widths = nodes.map(({ text, guesses }) =>
    Math.max(textWidth(text, FONT) + 24, ...guesses.map((guess) => textWidth(guess, 14))),
  );
  const { centres, width } = inRow(widths, 14);
  const links = chunks.flatMap(({ head }, own) =>
    nodes[head] ? { own, head, from: Math.min(own, head), to: Math.max(own, head) } : [],
  );
  const levels = levelsOf(links);
  const top = LEVEL * (Math.max(1, ...levels) + 0.5);
  const height = top + BOX + 8 + LINE * Math.max(0, ...nodes.map(({ guesses }) => guesses.length));
  const description = links.map(({ own, head }) => `${nodes[own]!.text} depends on ${nodes[head]!.text}`).join('; ');

  return (
    <Scroller label="Dependency arcs">
      <svg
        class="arcs"
        width={width}
        height={height}
        role="img"
        aria-label={description || 'No arcs'}
        lang={validTag(language)}
      >
        {links.map(({ own, head }, i) => {
          const way = Math.sign(head - own);
          const [start, end, peak] = [centres[own]! + 6 * way, centres[head]! - 6 * way, top - LEVEL * levels[i]!];
          const bend = 12 * way;
          return (
            <g key={own} class={head < chunks.length ? 'arc' : 'arc anticipated'}>
              <path
                d={`M${start} ${top}V${peak + 12}q0 -12 ${bend} -12H${end - bend}q${bend} 0 ${bend} 12V${top - 6}`}
              />
              <polygon points={`${end - 4},${top - 8} ${end + 4},${top - 8} ${end},${top}`} />
            </g>
          );
        })}
        {nodes.map(({ text, guesses }, i) => (
          <g
            key={i}
            class={i < chunks.length ? 'node' : 'node anticipated'}
            transform={`translate(${centres[i]} ${top})`}
          >
            <rect x={-widths[i]! / 2} width={widths[i]} height={BOX} rx={8} />
            <text y={BOX / 2 + 6}>{text}</text>
            {chunks[i]?.head === -1 && (
              <text class="note" x={22} y={-6}>
                root
              </text>
            )}
            {guesses.map((guess, rank) => (
              <text key={rank} class="note" y={BOX + LINE * (rank + 1)}>
                {guess}
              </text>
            ))}
          </g>
        ))}
      </svg>
    </Scroller>
  );
}
