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
