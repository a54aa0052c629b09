// Remembered pairs as the model would have seen them: plain sentences, with stand-ins for what is copied.

import { type SentencePair, splitSentences } from '@foreword/text';
import { findPieces, isMark } from './markup/pieces.ts';
import { Rewrite } from './rewrite.ts';
import type { Setting } from './setting.ts';
import { CODE_STAND_INS } from './stages/disguise.ts';
import { NUMBER_STAND_INS } from './stages/hide.ts';

/** More sentences hardly help, and each costs a pass through the model. */
const EXAMPLES = 16;
/** As in `&Open`. A document's is taken out before its text comes here. */
const ACCESS_KEY = /&(?=\p{L})(?!\w+;)/u;

/** The text without its marks. `standIn` gives what takes the place of something that is copied. */
export function plainText(
  text: string,
  language: string,
  standIn: (piece: string, isCount: boolean) => string,
): string {
  const edits = findPieces(text, language).map((piece) => ({
    ...piece,
    text:
      piece.means ?? (isMark(piece) ? '' : piece.role === 'wall' ? ' ' : standIn(piece.text, piece.role === 'count')),
  }));
  return new Rewrite(text, edits).text.replace(/[^\S\u00a0\u202f]+/g, ' ').trim();
}

export function examplesFor(
  sentence: string,
  { memory, languages, standIns = CODE_STAND_INS }: Setting,
): SentencePair[] {
  const words = new Set(sentence.toLowerCase().split(' '));
  const overlap = ([source]: SentencePair) =>
    source
      .toLowerCase()
      .split(' ')
      .filter((word) => words.has(word)).length;
  return (memory?.similar(sentence, EXAMPLES) ?? []).map((own): SentencePair => {
    const hasKey = own.every((side) => ACCESS_KEY.test(side)) && !ACCESS_KEY.test(sentence);
    const pair = own.map((side) => (hasKey ? side.replace(ACCESS_KEY, '') : side));
    const given = new Map<string, string[]>();
    const used = { codes: 0, counts: 0 };
    const source = plainText(pair[0]!, languages[0], (piece, isCount) => {
      const standIn = (isCount && NUMBER_STAND_INS[used.counts++]) || standIns[used.codes++ % standIns.length]!;
      given.set(piece, [...(given.get(piece) ?? []), standIn]);
      return standIn;
    });
    const target = plainText(pair[1]!, languages[1], (piece) => given.get(piece)?.shift() ?? piece);
    // Of a passage, the one sentence that is most alike.
    const [sources, targets] = [splitSentences(source, languages[0]), splitSentences(target, languages[1])];
    if (sources.length < 2 || sources.length !== targets.length) return [source, target];
    const sentences = sources.map(({ text }, i): SentencePair => [text, targets[i]!.text]);
    return sentences.reduce((best, own) => (overlap(own) > overlap(best) ? own : best));
  });
}
