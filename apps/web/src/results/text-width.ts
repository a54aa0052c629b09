// Lets a drawing be laid out in one pass, with no reading back from the page.

let context: CanvasRenderingContext2D | undefined;

/** In pixels, in the serif font that sentences are set in. */
export function textWidth(text: string, size: number): number {
  context ??= document.createElement('canvas').getContext('2d')!;
  context.font = `${size}px "Source Serif 4 Variable", Georgia, serif`;
  return context.measureText(text).width;
}

/** The centres of boxes of these widths in a row, and where the row ends. */
export function inRow(widths: readonly number[], gap: number): { centres: number[]; width: number } {
  let width = gap / 2;
  const centres = widths.map((own) => {
    width += own + gap;
    return width - gap - own / 2;
  });
  return { centres, width };
}
