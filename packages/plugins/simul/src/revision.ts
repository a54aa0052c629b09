// Finished sentences, and what becomes of them when the recogniser changes their words.

import { REVISION } from './correction.ts';
import { CLOSING_STOP, type Draft, finish, type Interpreter, NEW_DRAFT, retract } from './interpreter.ts';
import { resembles, resumeAt } from './realign.ts';
import { hasWords } from './source.ts';

export interface Finished extends Draft {
  /** Its stretch of the text, with the space before it. */
  text: string;
  /** All that a listener was told for it when it ended. A later revision cannot change that. */
  spoken: string;
  isCut: boolean;
}

/** A revised sentence is looked for in this many characters more than twice its own. */
const REACH = 200;
const LAST_MARK = /\p{P}$/u;

/** As an interpreter would say it: what she took back, and after a dash the sentence again. */
export function spokenOf({ target: { gap } }: Pick<Interpreter, 'target'>, draft: Draft): string {
  return [...draft.retracted, draft.committed].filter((text) => text !== '').join(`${gap}—${gap}`);
}

export function finishedOf(interpreter: Interpreter, draft: Draft, text: string, isCut: boolean): Finished {
  return { ...draft, text, spoken: spokenOf(interpreter, draft), isCut };
}

/** Whether the revised text shows that the sentence did not end there: its last word or its stop has changed. */
function goesOn({ source: language }: Interpreter, sentence: Finished, own: string, after: string): boolean {
  if (sentence.isCut || own === '') return false;
  const added = own.startsWith(sentence.text) ? own.slice(sentence.text.length) : undefined;
  if (added !== undefined) return hasWords(added);
  const isPunctuated = language.endsSentence(sentence.source) || /[.!?。！？]/.test(after);
  return (isPunctuated || !resembles(own, sentence.text)) && hasWords(after) && !LAST_MARK.test(own);
}

/** Whether the silence that ended a sentence was only a hesitation, as the words after it show. */
async function wasHesitation({ source, findEnds }: Interpreter, { text, isCut }: Finished, after: string) {
  if (isCut || source.endsSentence(text.trim()) || !source.continuation?.test(after)) return false;
  const { ends, possibleEnds } = await findEnds({ text: text + after });
  return ![...ends, ...possibleEnds].includes(text.length);
}

const asks = ({ source }: Interpreter, text: string) => /[?？]\W*$/.test(source.ended(text.trim()));

/**
 * The finished sentences as `text` has them now, corrected where their meaning has changed, and the open one.
 * Undefined if the text has only lost its end, as partial results do for a moment.
 */
export async function revise(
  interpreter: Interpreter,
  before: { finished: readonly Finished[]; open: Draft },
  text: string,
  complete: boolean | undefined,
): Promise<{ finished: Finished[]; open: Draft } | undefined> {
  const { source: language, target } = interpreter;
  const finished: Finished[] = [];
  let offset = 0;
  for (const [at, sentence] of before.finished.entries()) {
    const near = text.slice(offset, offset + 2 * sentence.text.length + REACH);
    const own = near.slice(0, resumeAt(sentence.text, near, language.spaced));
    offset += own.length;
    const after = near.slice(own.length);
    const isResumed =
      own === sentence.text && at === before.finished.length - 1 && (await wasHesitation(interpreter, sentence, after));
    if (own === sentence.text && !isResumed) {
      finished.push(sentence);
      continue;
    }
    const wording = language.wording(own);
    const isShortened = wording !== sentence.basis && sentence.basis.startsWith(wording);
    if (!complete && isShortened && !hasWords(text.slice(offset))) return undefined;
    if (isResumed || goesOn(interpreter, sentence, own, after)) {
      const said = [...before.finished.slice(at).map(({ spoken }) => spoken), spokenOf(interpreter, before.open)];
      const retracted = said.flatMap((own) => own || []).join(target.gap);
      return { finished, open: { ...NEW_DRAFT, retracted: retracted ? [retracted] : [], reasons: [REVISION] } };
    }
    const { isCut, committed } = sentence;
    const said = committed.replace(CLOSING_STOP, '');
    const draft =
      wording === sentence.basis && asks(interpreter, own) === asks(interpreter, sentence.source)
        ? { source: own.trim() }
        : await finish(interpreter, { ...sentence, wasRevised: true }, own.trim(), { isCut, said });
    const revised = { ...sentence, ...draft, text: own };
    // What the listener was told has ended, so words that are only added correct it too.
    const hasGrown = revised.committed !== committed && revised.retracted === sentence.retracted;
    const { retracted, reasons } = hasGrown ? retract(sentence, [REVISION]) : revised;
    finished.push({ ...revised, retracted, reasons });
  }
  return { finished, open: before.open };
}
