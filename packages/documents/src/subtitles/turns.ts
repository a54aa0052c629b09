// Finds what each speaker says in the cues of SRT and WebVTT.

import { UnreadableInputError } from '@foreword/text';
import type { Range } from '../passages.ts';
import { joinLines } from '../wrapping.ts';
import { untagged } from './styles.ts';

/** A cue's text, or one speaker's lines of it, without the dash or the position before it. */
export interface Turn extends Range {
  /** On one line, with its tags. */
  text: string;
  lineCount: number;
  cue: { number: number; from: number; until: number; turnCount: number };
  /** A dash or a name marks it as another speaker's. */
  isNew: boolean;
}

const LONGEST_CUE = 2000;
const TIME = String.raw`(?:(\d+):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?`;
const TIMING = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}`);
const LEAD = /^(?:\s|\{\\[^{}]*\}|<v[ .][^<>]*>)*(?:(?:<[^<>]*>)*(?:[-–—](?![\d-])|>>|&gt;&gt;)\s*)?/;
/** Before the dash of a speaker who answers on the same line. */
const NEXT_SPEAKER = /(?= +(?:<[^<>]*>)*(?:[-–—](?![\d-])|>>|&gt;&gt;))(?<=(?:[.!?…。！？♪\])]["”»]?|--)(?:<[^<>]*>)*)/;
const SPEAKER = /^\p{Lu}[\p{Lu}\d .]{1,20}: /u;

const secondsOf = ([hours = '0', minutes, seconds, fraction = '0']: (string | undefined)[]) =>
  Number(hours) * 3600 + Number(minutes) * 60 + Number(`${seconds}.${fraction}`);

export function readTurns(text: string, name: string, isVtt: boolean): Turn[] {
  const lines = Array.from(text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g), ({ 1: line = '', index }) => ({ line, index }));
  const turns: Turn[] = [];
  let cue: Turn['cue'] | undefined;
  let [count, size, voice] = [0, 0, ''];

  /** What one speaker says on one line. */
  function add(line: string, index: number, cue: Turn['cue']): void {
    const lead = LEAD.exec(line)![0];
    const words = line
      .slice(lead.length)
      .replace(/<\/v>\s*$/, '')
      .trimEnd();
    const ownVoice = /<v[ .][^<>]*>/.exec(lead)?.[0];
    const isNew = untagged(lead).trim() !== '' || SPEAKER.test(untagged(words)) || (ownVoice ?? voice) !== voice;
    voice = ownVoice ?? voice;
    const last = turns.at(-1);
    const end = index + lead.length + words.length;
    const isSound = /^[[(♪].*[\])♪]$/;
    const goesOn = last?.cue === cue && /^\s*$/.test(lead) && /^[ \t]*(?:\r\n?|\n)$/.test(text.slice(last.end, index));
    if (goesOn && !isNew && !isSound.test(untagged(last.text))) {
      Object.assign(last, { end, text: joinLines([last.text, words]), lineCount: last.lineCount + 1 });
    } else {
      cue.turnCount++;
      turns.push({ start: end - words.length, end, text: words, lineCount: 1, cue, isNew });
    }
  }

  for (const [i, { line, index }] of lines.entries()) {
    const times = TIMING.exec(line);
    if (times)
      cue = { number: ++count, from: secondsOf(times.slice(1, 5)), until: secondsOf(times.slice(5)), turnCount: 0 };
    else if (/^\s*\d[\d:.,]*\s*-+>/.test(line))
      throw new UnreadableInputError(
        `${name}, line ${i + 1}: a cue's times are not like 00:01:02,500 --> 00:01:04,000.`,
      );
    // Players show what follows a blank line in SRT. In WebVTT it is a note, a style or the next cue's name.
    else if (isVtt && line === '') cue = undefined;
    if (times) size = 0;
    const isNumber = /^\s*\d+\s*$/.test(line) && TIMING.test(lines[i + 1]?.line ?? '');
    if (times || !cue || isNumber || line.trim() === '') continue;

    size += line.length;
    if (size > LONGEST_CUE)
      throw new UnreadableInputError(`${name}, line ${i + 1}: a cue has more than ${LONGEST_CUE} characters.`);
    let start = index;
    for (const own of line.split(NEXT_SPEAKER)) {
      add(own, start, cue);
      start += own.length;
    }
  }
  if (count === 0 && text.trim() !== '' && !(isVtt && text.startsWith('WEBVTT'))) {
    throw new UnreadableInputError(`${name} has no cues. One starts with times such as 00:01:02,500 --> 00:01:04,000.`);
  }
  return turns;
}
