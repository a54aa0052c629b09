// A stretch of a text that keeps its place in it.

/** `text === input.slice(start, end)`, in UTF-16 offsets. */
export interface Span {
  text: string;
  start: number;
  end: number;
}

export function spanOf(input: string, start: number, end: number): Span {
  return { text: input.slice(start, end), start, end };
}

/** Each match of a global pattern. */
export function matchSpans(input: string, pattern: RegExp): Span[] {
  return Array.from(input.matchAll(pattern), ({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
  }));
}
