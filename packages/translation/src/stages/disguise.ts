// The last stage: it asks the model, with some spans hidden behind stand-ins that the model copies, and puts them back.

import { type Span, writesSpaces } from '@foreword/text';
import type { Fault } from '../checks/faults.ts';
import { copied, type Draft, edited, type Request, type Stage, withSource } from '../draft.ts';
import type { Task } from '../engine.ts';
import { draftOf } from '../links.ts';
import { take } from '../numbers/compare.ts';
import { findQuantities } from '../numbers/quantities.ts';
import { type Edit, inOrder, type Range, Rewrite } from '../rewrite.ts';
import type { Setting } from '../setting.ts';
import { finishBegun, patternOf } from './typed.ts';

export interface Hidden extends Span {
  /** What the model sees. A code if left out. */
  standIn?: string;
  /** What the translation gets. The source's own text if left out. */
  restored?: string;
  /** What the model is expected to turn the stand-in into. It need not. */
  becomes?: RegExp;
}

type Settled = Hidden & { standIn: string; restored: string };

/** Pretrained models were taught no stand-ins, but copy short codes such as these. */
export const CODE_STAND_INS = Array.from({ length: 9 }, (_, i) => `X${i + 1}`);

const NO_ANSWER: Fault = { kind: 'untranslated', message: 'The model gave no translation', isDoubt: true };

export class Disguise implements Stage {
  readonly #text: string;
  readonly #setting: Setting;
  readonly #hidden: Settled[];
  readonly #source: Rewrite;
  /** Any code in the model's words is a stand-in, since the source's own are hidden too. */
  readonly #codes: readonly string[];

  /** If there are more spans than codes, the codes are used again and told apart by their order. */
  constructor(text: string, spans: readonly Hidden[], setting: Setting) {
    const codes = setting.verbatim || spans.length > 0 ? (setting.standIns ?? CODE_STAND_INS) : [];
    const spelt = Array.from(text.matchAll(patternOf(codes)), ({ 0: code, index }) => ({
      text: code,
      start: index,
      end: index + code.length,
    }));
    let used = 0;
    this.#text = text;
    this.#setting = setting;
    this.#codes = codes;
    this.#hidden = inOrder<Hidden>([...spans, ...spelt]).map((span) => ({
      ...span,
      standIn: span.standIn ?? codes[used++ % codes.length]!,
      restored: span.restored ?? span.text,
    }));
    this.#source = new Rewrite(
      text,
      this.#hidden.map((span) => ({ ...span, text: span.standIn })),
    );
  }

  *translate(request: Request): Task<Draft[]> {
    const { typed = '', count: top, upTo, complete, draft, force } = request;
    const pending = [...this.#hidden];
    const hiddenInTyped = [...typed.matchAll(patternOf(pending.map(({ restored }) => restored)))].flatMap(
      ({ 0: text, index: start }) => {
        const span = take(pending, ({ restored }) => restored === text);
        return span && !span.becomes ? { start, end: start + text.length, text: span.standIn } : [];
      },
    );
    const names = pending.map(({ restored }) => restored);
    const begun = force ? undefined : yield* finishBegun(this, request, names, hiddenInTyped.at(-1)?.end ?? 0);
    if (begun) return begun;

    const prefix = new Rewrite(typed, hiddenInTyped);
    const { text } = this.#source;
    const { examples } = this.#setting;
    const [answers = []] = yield [
      { text, prefix: request.typed && prefix.text, complete, draft, top, upTo, force, examples },
    ];
    const drafts = answers.flatMap((answer) =>
      answer.candidate.text.startsWith(prefix.text) ? draftOf(text, answer) : [],
    );
    if (drafts.length === 0) drafts.push({ ...copied(text, prefix.text || text), faults: [NO_ANSWER] });
    const back = this.#source.inverse();
    return drafts.map((whole) => {
      const surplus = { start: prefix.text.length, end: whole.text.length, text: '' };
      const draft = upTo === 'prefix' ? edited(whole, [surplus]) : whole;
      const edits = this.#restore(draft.text, prefix.text.length, [...pending]);
      const faults = [...draft.faults, ...edits.flatMap((edit) => this.#gluedFault(edit, draft.text))];
      const restored = edited({ ...draft, faults }, [...prefix.undo, ...edits]);
      return withSource(examples?.length ? { ...restored, memory: 'similar' } : restored, back);
    });
  }

  /** A weak model may write a number's stand-in into a word, where the checks would be content with it. */
  #gluedFault(edit: Edit, target: string): Fault[] {
    const touchesLetter = (text: string, { start, end }: Range) =>
      /\p{L}/u.test(text[start - 1] ?? '') || /\p{L}/u.test(text[end] ?? '');
    const span = this.#hidden.find(({ restored }) => restored === edit.text);
    const isGlued = span && /\d/.test(span.text) && touchesLetter(target, edit) && !touchesLetter(this.#text, span);
    if (!isGlued || !writesSpaces(this.#setting.languages[1])) return [];
    return [{ kind: 'number', message: `The number ${span.text} was written into a word`, isDoubt: true }];
  }

  /** The edits for the model's own words, which start at `from`. What they restore is taken out of `pending`. */
  #restore(text: string, from: number, pending: Settled[]): Edit[] {
    const edits: Edit[] = [];
    const standIns = [...this.#codes, ...this.#hidden.flatMap(({ standIn, becomes }) => (becomes ? [] : standIn))];
    for (const { 0: standIn, index } of text.slice(from).matchAll(patternOf(standIns))) {
      const span = take(pending, (own) => own.standIn === standIn);
      const start = from + index;
      // One that the model made up goes, with its space.
      const spaceGoesToo = !span && index > 0 && text[start - 1] === ' ';
      edits.push({ start: spaceGoesToo ? start - 1 : start, end: start + standIn.length, text: span?.restored ?? '' });
    }
    // The model may spell a number out.
    const quantities = pending.some(({ standIn }) => /^\d/.test(standIn))
      ? findQuantities(text, this.#setting.languages[1])
      : [];
    for (const { number, figures, inWords } of quantities) {
      const value = inWords && figures.length === 1 && number.start >= from ? figures[0]!.values[0] : undefined;
      const span = take(pending, ({ standIn }) => standIn === value);
      if (span) edits.push({ ...number, text: span.restored });
    }
    for (const { becomes, restored } of pending) {
      const [only, other] = becomes ? text.slice(from).matchAll(becomes) : [];
      if (only && !other)
        edits.push({ start: from + only.index, end: from + only.index + only[0].length, text: restored });
    }
    return inOrder(edits);
  }
}
