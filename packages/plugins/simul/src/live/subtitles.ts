// Writes finished sentences as WebVTT or SRT cues.

import type { TargetLanguage } from '../target.ts';
import type { Caption } from './session.ts';

/** The usual limits of subtitles, in characters. */
const LINE_LENGTH = { spaced: 42, unspaced: 16 };
const LINES_IN_CUE = 2;
/** For a sentence whose times say that it took none. */
const SHORTEST_MS = 200;

const WORD_JOINER = '\u2060';
const ESCAPES = {
  vtt: (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
  // SRT has no escapes. An invisible character keeps players from reading tags, style codes or a timing line.
  srt: (text: string) => text.replace(/[<{\\]|--(?=>)/g, `$&${WORD_JOINER}`),
};

function timestamp(ms: number, separator: string): string {
  const clock = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60, Math.floor(ms / 1000) % 60];
  return `${clock.map((part) => `${part}`.padStart(2, '0')).join(':')}${separator}${`${ms % 1000}`.padStart(3, '0')}`;
}

/** As few lines as will do, of about one length, so that no cue is left with a single word. */
function wrap(text: string, { spaced }: TargetLanguage): string[] {
  const words = text.match(spaced ? /[^ ]+ ?/g : /(?:[a-z\d]+|\S)[\p{M}\p{P}]* ?/giu) ?? [];
  const fill = (width: number) => {
    const lines = [''];
    for (const word of words) {
      if (lines.at(-1) && (lines.at(-1) + word).trimEnd().length > width) lines.push('');
      lines[lines.length - 1] += word;
    }
    return lines.flatMap((line) => line.trim() || []);
  };
  let width = LINE_LENGTH[spaced ? 'spaced' : 'unspaced'];
  const { length } = fill(width);
  while (width > 1 && length > 1 && fill(width - 1).length === length) width--;
  return fill(width);
}

/** Gives a function from each caption to its cues, which end in a newline. An unfinished sentence has none. */
export function cueWriter(format: 'vtt' | 'srt', target: TargetLanguage): (caption: Caption) => string[] {
  const separator = format === 'vtt' ? '.' : ',';
  let [number, lastEnd] = [0, 0];
  return ({ final, committed, start, end }) => {
    if (!final) return [];
    const lines = wrap(committed.replace(/\p{Cc}/gu, ' '), target);
    const cues: string[] = [];
    const total = lines.join('').length;
    lastEnd = Math.max(lastEnd, Math.round(1000 * start));
    const msPerCharacter = (1000 * end - lastEnd) / total;
    while (lines.length > 0) {
      const own = lines.splice(0, LINES_IN_CUE);
      const from = lastEnd;
      lastEnd += Math.max(SHORTEST_MS, Math.round(msPerCharacter * own.join('').length));
      const timing = `${timestamp(from, separator)} --> ${timestamp(lastEnd, separator)}`;
      cues.push([++number, timing, ...own.map(ESCAPES[format]), ''].join('\n'));
    }
    return cues;
  };
}
