// Plain text. A segment is a line, or the lines that wrap one paragraph.

import { lineEndOf, lineFinder, segmentOf, type TextFormat } from '../format.ts';
import { hasLetters, inPlace } from '../passages.ts';
import { stretchesOf } from '../wrapping.ts';

export const format: TextFormat = {
  read(text, { everyLine }) {
    const [lineOf, lineEnd] = [lineFinder(text), lineEndOf(text)];
    const passages = stretchesOf(text)
      .filter((stretch) => everyLine || hasLetters(stretch.text))
      .map(({ start, end, text: source, rewrap }) => ({
        start,
        end,
        segment: segmentOf(`line ${lineOf(start)}`, source),
        write: (target: string) => target.split(/\r?\n/).map(rewrap).join(lineEnd),
      }));
    return {
      segments: passages.map(({ segment }) => segment),
      write(translations) {
        const joined = passages.map((own, i) => ({ ...own, end: passages[i + (translations[i]?.joins ?? 0)]!.end }));
        return inPlace(text, joined).write(translations);
      },
    };
  },
};
