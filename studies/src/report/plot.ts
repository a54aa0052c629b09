// Line plots as SVG.

import { escapeMarkup, svgDocument, svgText } from '@foreword/text';

export interface Axis {
  title?: string;
  /** In rising order. The first and the last are the axis's ends. */
  ticks: readonly { value: number; label: string }[];
}

export interface Dot {
  x: number;
  y: number;
  /** Shown under the pointer. */
  title?: string;
}

export interface Curve {
  name: string;
  dots: readonly Dot[];
  /** The dots that are joined; all by default. */
  line?: readonly Dot[];
}

/** Okabe and Ito's, which people with colour blindness can tell apart. */
const COLOURS = ['#000000', '#e69f00', '#0072b2', '#d55e00', '#009e73', '#cc79a7', '#56b4e9'];
const FRAME = { left: 60, top: 20, width: 420, height: 240, legend: 340, bottom: 50 };
const MOST_STEPS = 8;

/** Spans the values in round steps. */
export function axisOver(title: string, values: readonly number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = [0.5, 1, 2, 5, 10, 20].find((size) => (most - least) / size <= MOST_STEPS) ?? 50;
  const [low, high] = [Math.floor(least / step), Math.floor(most / step) + 1];
  const steps = Array.from({ length: high - low + 1 }, (_, at) => (low + at) * step);
  return { title, ticks: steps.map((value) => ({ value, label: `${value}` })) };
}

/** The least multiple of ten that no value is above, for the top of an axis. */
export function percentageCeiling(values: readonly (number | undefined)[]): number {
  return 10 * Math.ceil(Math.max(1, ...values.map((value) => value ?? 0)) / 10);
}

/** From 0 to 1 along the axis. */
function shareOf({ ticks }: Axis, value: number): number {
  const [first, last] = [ticks[0]?.value ?? 0, ticks.at(-1)?.value ?? 0];
  return last > first ? (value - first) / (last - first) : 0.5;
}

export function linePlot(across: Axis, up: Axis, curves: readonly Curve[]): string {
  const { left, top, width, height } = FRAME;
  const x = (value: number) => Math.round(left + width * shareOf(across, value));
  const y = (value: number) => Math.round(top + height * (1 - shareOf(up, value)));
  const centred = 'text-anchor="middle"';
  const axes = [
    ...up.ticks.flatMap(({ value, label }) => [
      `<path d="M${left} ${y(value)}h${width}" stroke="#ddd"/>`,
      svgText(left - 8, y(value) + 5, label, 'text-anchor="end"'),
    ]),
    ...across.ticks.map(({ value, label }) => svgText(x(value), top + height + 20, label, centred)),
    across.title ? svgText(left + width / 2, top + height + 42, across.title, centred) : '',
    up.title ? svgText(-top - height / 2, 14, up.title, `${centred} transform="rotate(-90)"`) : '',
  ];
  const drawn = curves.flatMap(({ name, dots, line = dots }, index) => {
    const colour = COLOURS[index % COLOURS.length];
    const points = line.map((dot) => `${x(dot.x)},${y(dot.y)}`).join(' ');
    const circle = ({ title, ...dot }: Dot) =>
      `<circle cx="${x(dot.x)}" cy="${y(dot.y)}" r="3">${title ? `<title>${escapeMarkup(title)}</title>` : ''}</circle>`;
    return [
      `<g fill="${colour}"><polyline points="${points}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...dots.map(circle),
      `${svgText(left + width + 24, top + 10 + 20 * index, `━ ${name}`)}</g>`,
    ];
  });
  return svgDocument(left + width + FRAME.legend, top + height + FRAME.bottom, [...axes, ...drawn]);
}

/** Each series has a percentage for each tick, or `undefined` where there is none. */
export function percentagePlot(
  across: Axis,
  series: readonly { name: string; values: readonly (number | undefined)[] }[],
): string {
  const length = percentageCeiling(series.flatMap(({ values }) => values)) / 10 + 1;
  const ticks = Array.from({ length }, (_, tens) => ({ value: 10 * tens, label: `${10 * tens}%` }));
  const curves = series.map(({ name, values }) => ({
    name,
    dots: values.flatMap((y, tick) => (y === undefined ? [] : { x: across.ticks[tick]!.value, y })),
  }));
  return linePlot(across, { ticks }, curves);
}
