// Plain text. A segment is a line, or the lines that wrap one paragraph.

import { lineEndOf, lineFinder, segmentOf, type TextFormat } from '../format.ts';
import { hasLetters, inPlace } from '../passages.ts';
import { stretchesOf } from '../wrapping.ts';

export const format: TextFormat = {
  read(text) {
    const [lineOf, lineEnd] = [lineFinder(text), lineEndOf(text)];
    const passages = stretchesOf(text)
      .filter((stretch) => hasLetters(stretch.text))
      .map(({ start, end, text: source, rewrap }) => ({
        start,
        end,
        segment: segmentOf(`line ${lineOf(start)}`, source),
        write: (target: string) => target.split(/\r?\n/).map(rewrap).join(lineEnd),
      }));
    return inPlace(text, passages);
  },
};
