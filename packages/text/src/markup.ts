// SVG in which the user's text stays text.

/** Controls and lone surrogates cannot be written in XML at all. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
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
