// SRT and WebVTT. A segment is a sentence, which may run over several cues. Its translation is shared out among them.

import { type Code, splitSentences } from '@foreword/text';
import { applySplices } from '@foreword/text/xml';
import { decodeHTMLStrict } from 'entities/decode';
import { lineEndOf, type TextFormat } from '../format.ts';
import { hasLetters, markedSegment, newText } from '../passages.ts';
import { balanced, divided, joined, nameOf, TAG, untagged } from '../subtitles/styles.ts';
import { readTurns, type Turn } from '../subtitles/turns.ts';
import { columnsOf, ENDS_SENTENCE } from '../wrapping.ts';

/** After a longer pause, a new sentence starts. */
const LONGEST_PAUSE_SECONDS = 3;
/** Captions with no punctuation would be one sentence. */
const LONGEST_SENTENCE = { punctuated: 600, bare: 160 };
/** Broadcasters' usual limit. */
const LINE_LENGTH = 42;
const ELLIPSIS = { ending: /\s*(?:\.{3}|…)(?=(?:<[^<>]*>)*$)/, starting: /(?<=^(?:<[^<>]*>)*)(?:\.{3}|…)\s*/ };
/** In WebVTT's header, which ends at the first blank line. */
const LANGUAGE = /^(WEBVTT.*(?:\r?\n.+){0,20}?\r?\nLanguage: *)([\w-]+)/;

/** What one turn has of one sentence. */
interface Piece {
  turn: Turn;
  text: string;
}

function piecesOf(turn: Turn, language: string): Piece[] {
  const blanked = turn.text.replace(TAG, (tag) => ' '.repeat(tag.length));
  const ends = splitSentences(blanked, language).map(
    ({ end }) => end + /^(?:<\/[^<>]*>)*/.exec(turn.text.slice(end))![0].length,
  );
  const texts = [0, ...ends.slice(0, -1)].map((start, i, starts) => turn.text.slice(start, starts[i + 1]).trim());
  return balanced(texts).map((text) => ({ turn, text }));
}

function sentencesOf(turns: readonly Turn[], language: string): Piece[][] {
  const isPunctuated = turns.filter(({ text }) => ENDS_SENTENCE.test(untagged(text))).length * 10 >= turns.length;
  const isCapitals = (text: string) => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text);
  function goesOn(sentence: readonly Piece[], next: Piece): boolean {
    const last = sentence.at(-1)!;
    const [before, after] = [untagged(last.text), untagged(next.text)];
    const pause = next.turn.cue.from - last.turn.cue.until;
    const length = sentence.reduce((sum, { text }) => sum + text.length, 0);
    if (
      last.turn.cue === next.turn.cue ||
      next.turn.isNew ||
      length > LONGEST_SENTENCE[isPunctuated ? 'punctuated' : 'bare']
    )
      return false;
    if (/[\])♪]$/.test(before) || /^[[(♪]/.test(after) || !hasLetters(before)) return false;
    // A sign on screen is in capitals, and what is said next does not go on with it.
    const isSign = sentence.length === 1 && isCapitals(before) && /\p{Lu}{3}/u.test(before) && !before.endsWith(',');
    if (isSign && !isCapitals(after)) return false;
    const isLower = /^(?:\.{3}|…)?\s*\p{Ll}/u.test(after);
    if (pause > LONGEST_PAUSE_SECONDS * (isLower && isPunctuated ? 3 : 1)) return false;
    if (ELLIPSIS.ending.test(before)) return isLower;
    // The stop may be an abbreviation's.
    if (ENDS_SENTENCE.test(before)) return before.endsWith('.') && splitSentences(`${before} A`, language).length === 1;
    return isLower || before.endsWith(',') || (isPunctuated && isCapitals(before) === isCapitals(after));
  }
  const sentences: Piece[][] = [];
  for (const piece of turns.flatMap((turn) => piecesOf(turn, language))) {
    if (sentences.length > 0 && goesOn(sentences.at(-1)!, piece)) sentences.at(-1)!.push(piece);
    else sentences.push([piece]);
  }
  return sentences;
}

function partsOf(text: string, isVtt: boolean): (string | Code)[] {
  const open = new Map<string | undefined, string[]>();
  return text.split(TAG).map((part, i) => {
    if (i % 2 === 0) return isVtt ? decodeHTMLStrict(part) : part;
    const name = nameOf(part);
    const role = !name ? 'alone' : part.startsWith('</') ? 'closes' : 'opens';
    if (role === 'opens') open.set(name, [...(open.get(name) ?? []), `${i}`]);
    return { identity: (role === 'closes' && open.get(name)?.pop()) || `${i}`, role, nests: true, xml: part };
  });
}

/** One speaker in a cue gets two lines if one would be too long. */
function laidOut(text: string, { lineCount, cue }: Turn): string[] {
  const length = columnsOf(untagged(text));
  const most = cue.turnCount === 1 ? Math.max(2, lineCount) : lineCount;
  const count = Math.min(most, Math.max(Math.ceil(length / LINE_LENGTH), length > LINE_LENGTH / 2 ? lineCount : 1));
  return divided(text, Array(count).fill(1));
}

export const format: TextFormat = {
  read(text, { name, from, to }) {
    const sourceLanguage = LANGUAGE.exec(text)?.[2];
    const isVtt = /\.vtt$/i.test(name) || text.startsWith('WEBVTT');
    const sentences = sentencesOf(readTurns(text, name, isVtt), from ?? sourceLanguage ?? 'en');
    const worded = sentences
      .filter((pieces) => pieces.some((piece) => hasLetters(untagged(piece.text))))
      .map((pieces) => {
        // Dots that only lead from one cue to the next are no part of the sentence.
        const texts = pieces.map((piece, i) =>
          piece.text
            .replace(i > 0 ? ELLIPSIS.starting : /^/, '')
            .replace(i < pieces.length - 1 ? ELLIPSIS.ending : /$/, ''),
        );
        return { pieces, ...markedSegment(`cue ${pieces[0]!.turn.cue.number}`, partsOf(joined(texts), isVtt)) };
      });
    const escaped = (own: string) =>
      (isVtt
        ? own.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
        : own.replace(/-+>/g, '→')
      ).replace(/(?<!\s)\s*[\r\n]\s*/g, ' ');

    return {
      segments: worded.map(({ segment }) => segment),
      sourceLanguage,
      write(translations) {
        const written = new Map<Piece, string>();
        for (const [i, { pieces, segment, partsOf }] of worded.entries()) {
          const target = newText(segment, translations[i]);
          if (target === undefined) continue;
          const whole = partsOf(target)
            .map((part) => (typeof part === 'string' ? escaped(part) : part.xml))
            .join('');
          const shares = balanced(
            divided(
              whole,
              pieces.map((piece) => untagged(piece.text).length),
            ),
          );
          // A cue cannot be empty, so the last words stay on screen.
          for (const [j, piece] of pieces.entries()) written.set(piece, shares[j] ?? shares.at(-1)!);
        }
        const byTurn = new Map<Turn, Piece[]>();
        for (const piece of sentences.flat()) byTurn.get(piece.turn)?.push(piece) ?? byTurn.set(piece.turn, [piece]);
        const lineEnd = lineEndOf(text);
        const splices = Array.from(byTurn).flatMap(([turn, pieces]) => {
          if (!pieces.some((piece) => written.has(piece))) return [];
          return {
            ...turn,
            text: laidOut(joined(pieces.map((piece) => written.get(piece) ?? piece.text)), turn).join(lineEnd),
          };
        });
        const whole = applySplices(text, splices);
        return to && splices.length > 0 ? whole.replace(LANGUAGE, (_, head: string) => head + to) : whole;
      },
    };
  },
};
