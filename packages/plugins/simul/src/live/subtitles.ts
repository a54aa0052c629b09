// Cuts finished sentences into cues, and writes those as WebVTT or SRT.

import type { TargetLanguage } from '../target.ts';

export interface Cue {
  /** Counts from 1. */
  number: number;
  /** In seconds. Cues never overlap. */
  start: number;
  end: number;
  lines: string[];
}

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

/** Gives a function from each finished sentence, in order, to its cues. */
export function cueMaker(
  target: TargetLanguage,
): (sentence: { committed: string; start: number; end: number }) => Cue[] {
  let [number, lastEnd] = [0, 0];
  return ({ committed, start, end }) => {
    const all = wrap(committed.replace(/\p{Cc}/gu, ' '), target);
    const cues: Cue[] = [];
    lastEnd = Math.max(lastEnd, Math.round(1000 * start));
    const msPerCharacter = (1000 * end - lastEnd) / all.join('').length;
    while (all.length > 0) {
      const [lines, from] = [all.splice(0, LINES_IN_CUE), lastEnd];
      lastEnd += Math.max(SHORTEST_MS, Math.round(msPerCharacter * lines.join('').length));
      cues.push({ number: ++number, start: from / 1000, end: lastEnd / 1000, lines });
    }
    return cues;
  };
}

/** As it stands in a file, ending in a newline. A WebVTT file also starts with the line `WEBVTT` and an empty one. */
export function formatCue({ number, start, end, lines }: Cue, format: 'vtt' | 'srt'): string {
  const times = [start, end].map((seconds) => timestamp(Math.round(1000 * seconds), format === 'vtt' ? '.' : ','));
  return [number, times.join(' --> '), ...lines.map(ESCAPES[format]), ''].join('\n');
}
