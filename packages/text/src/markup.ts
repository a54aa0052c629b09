// HTML and SVG for reports, in which the user's text stays text.

/** Controls and lone surrogates cannot be written in XML at all. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** In terminal columns, where East Asian characters and emoji take two. */
export function displayWidth(text: string): number {
  const visible = text.replace(/(?<=\u200d)\p{Extended_Pictographic}|[\p{M}\p{Cf}\p{Emoji_Modifier}]/gu, '');
  const wide = visible.match(/[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/gu);
  return [...visible].length + (wide?.length ?? 0);
}

export function svgDocument(width: number, height: number, parts: readonly string[]): string {
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const background = '<rect width="100%" height="100%" fill="white"/>';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="monospace" font-size="14">${background}${parts.join('')}</svg>`;
}

/** The width of one column of that font, in pixels. */
export const COLUMN_PIXELS = 8.5;

export function svgText(x: number, y: number, text: string, attributes = ''): string {
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${escapeMarkup(text)}</text>`;
}

/** The first row is the headings. */
export function htmlTable(rows: readonly string[][]): string {
  const row = (cells: string[], i: number) => {
    const tag = i === 0 ? 'th' : 'td';
    return `<tr>${cells.map((cell) => `<${tag}>${escapeMarkup(cell)}</${tag}>`).join('')}</tr>`;
  };
  return `<table>${rows.map(row).join('')}</table>`;
}

/** The lines of a page. `body` is markup. */
export function htmlPage(title: string, body: readonly string[]): string[] {
  return [
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>${escapeMarkup(title)}</title>`,
    '<style>body{font-family:sans-serif;margin:2em}td,th{padding:.2em .8em;text-align:right}tr>:first-child{text-align:left}</style>',
    ...body,
    '</html>',
  ];
}

export interface Plot {
  /** In rising order. */
  ticks: readonly { x: number; label: string }[];
  caption: string;
  /** A percentage for each tick, or `undefined` where there is none. */
  series: readonly { name: string; values: readonly (number | undefined)[] }[];
}

/** Okabe and Ito's, which people with colour blindness can tell apart. */
const COLOURS = ['#000000', '#e69f00', '#0072b2', '#d55e00', '#009e73', '#cc79a7', '#56b4e9'];
const FRAME = { left: 60, top: 20, width: 420, height: 240, legend: 340, bottom: 50 };

/** An SVG line plot, from 0 up to a multiple of ten. */
export function percentagePlot({ ticks, caption, series }: Plot): string {
  const { left, top, width, height } = FRAME;
  const tens = Math.ceil(Math.max(1, ...series.flatMap(({ values }) => values.map((value) => value ?? 0))) / 10);
  const [first, last] = [ticks[0]?.x ?? 0, ticks.at(-1)?.x ?? 0];
  const x = (tick: number) =>
    Math.round(left + width * (last > first ? (ticks[tick]!.x - first) / (last - first) : 0.5));
  const y = (value: number) => Math.round(top + height * (1 - value / (10 * tens)));
  const grid = Array.from({ length: tens + 1 }, (_, ten) => {
    const label = svgText(left - 8, y(10 * ten) + 5, `${10 * ten}%`, 'text-anchor="end"');
    return `<path d="M${left} ${y(10 * ten)}h${width}" stroke="#ddd"/>${label}`;
  });
  const labels = ticks.map(({ label }, tick) => svgText(x(tick), top + height + 20, label, 'text-anchor="middle"'));
  const lines = series.map(({ name, values }, index) => {
    const colour = COLOURS[index % COLOURS.length];
    const points = values.flatMap((value, tick) => (value === undefined ? [] : `${x(tick)},${y(value)}`));
    const dots = points.map((point) => `M${point}h0`).join('');
    const legend = svgText(left + width + 24, top + 10 + 20 * index, `━ ${name}`, `fill="${colour}"`);
    return `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/><path d="${dots}" stroke="${colour}" stroke-width="5" stroke-linecap="round"/>${legend}`;
  });
  const below = svgText(left + width / 2, top + height + 42, caption, 'text-anchor="middle"');
  return svgDocument(left + width + FRAME.legend, top + height + FRAME.bottom, [...grid, ...labels, below, ...lines]);
}
