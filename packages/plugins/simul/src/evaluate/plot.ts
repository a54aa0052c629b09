// BLEU against LAAL as an SVG image. All its text is our own, so nothing needs escaping.

import { frontier, type Point, SERIES } from './curves.ts';

/** Okabe and Ito's, which people with colour blindness can tell apart. */
const COLOURS = {
  'wait-k': '#e69f00',
  agreement: '#0072b2',
  anticipate: '#d55e00',
  ceiling: '#009e73',
  'whole sentence': '#000',
};
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [680, 380, 60, 520, 20, 330];
const MOST_TICKS = 8;

function axis(values: readonly number[], from: number, to: number) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = [0.5, 1, 2, 5, 10, 20].find((size) => (most - least) / size <= MOST_TICKS) ?? 50;
  const [low, high] = [Math.floor(least / step), Math.floor(most / step) + 1];
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, at) => (low + at) * step),
    place: (value: number) => Math.round(from + ((to - from) * (value / step - low)) / (high - low)),
  };
}

const label = (x: number, y: number, text: string | number, attributes: string) =>
  `<text x="${x}" y="${y}" ${attributes}>${text}</text>`;

export function plot(points: readonly Point[]): string[] {
  const x = axis(
    points.map(({ laal }) => laal),
    LEFT,
    RIGHT,
  );
  const y = axis(
    points.map(({ bleu }) => bleu),
    BOTTOM,
    TOP,
  );
  const curves = [...SERIES, 'whole sentence' as const].flatMap((name, row) => {
    const own = points.filter(({ series }) => series === name);
    const line = frontier(own).map(({ laal, bleu }) => `${x.place(laal)},${y.place(bleu)}`);
    return [
      `<g fill="${COLOURS[name]}">${label(RIGHT + 16, TOP + 14 + 22 * row, `● ${name}`, 'text-anchor="start"')}`,
      `<polyline points="${line.join(' ')}" fill="none" stroke="${COLOURS[name]}" stroke-width="2"/>`,
      ...own.map(
        ({ laal, bleu, flags }) =>
          `<circle cx="${x.place(laal)}" cy="${y.place(bleu)}" r="4"><title>${flags}</title></circle>`,
      ),
      '</g>',
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" font-family="sans-serif" font-size="14" text-anchor="middle">`,
    '<title>Quality against lag</title><rect width="100%" height="100%" fill="white"/>',
    ...x.ticks.map(
      (tick) =>
        `<path d="M${x.place(tick)} ${TOP}V${BOTTOM}" stroke="#ddd"/>${label(x.place(tick), BOTTOM + 18, tick, '')}`,
    ),
    ...y.ticks.map(
      (tick) =>
        `<path d="M${LEFT} ${y.place(tick)}H${RIGHT}" stroke="#ddd"/>${label(LEFT - 8, y.place(tick) + 5, tick, 'text-anchor="end"')}`,
    ),
    label((LEFT + RIGHT) / 2, BOTTOM + 40, 'Lag in source words (LAAL)', ''),
    label(-(TOP + BOTTOM) / 2, 20, 'BLEU', 'transform="rotate(-90)"'),
    ...curves,
    '</svg>',
  ];
}
