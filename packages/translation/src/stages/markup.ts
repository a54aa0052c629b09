// Shows the next stage a line as plain text with slots, and puts its markup back into the translation.

import { InputError } from '@foreword/core';
import { type Fault, missing } from '../checks/faults.ts';
import { type Draft, edited, type Request, type Stage, withSource } from '../draft.ts';
import { type Task, together } from '../engine.ts';
import type { Languages } from '../languages/index.ts';
import { isAligned } from '../links.ts';
import type { Piece } from '../markup/piece.ts';
import { findPieces, isMark } from '../markup/pieces.ts';
import { type Placing, placeMarks } from '../markup/place.ts';
import { type Edit, editsOf, Rewrite } from '../rewrite.ts';
import { MOST_SLOTS, SLOT, type SlotKind, type Slots, slotCharacter } from '../slots.ts';
import { finishBegun, patternOf } from './typed.ts';

/** Placing marks recurses as deep as they nest. */
const DEEPEST = 512;
/** These are escaped in a translation as they were in its source. An accented letter needs no escape. */
const SPECIAL = /^[&<>*_`[\]]$/;
const XML_ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
/** Of a word, as much as its other forms are taken to share. */
const STEM = 4;

/** The number that each count of a plural's branch stands for. */
type Samples = ReadonlyMap<string, number>;
type PlainStage = (plain: string, slots?: Slots) => Stage;

export class Markup implements Stage {
  readonly #languages: Languages;
  readonly #pieces: Piece[];
  readonly #plain: Rewrite;
  readonly #back: Rewrite;
  readonly #marks = new Map<Piece, number>();
  readonly #slotOf = new Map<Piece, string>();
  readonly #slots = new Map<string, string>();
  readonly #escapes = new Map<string, string>();
  readonly #stageFor: (plain: string) => Stage;
  readonly #inner: Stage;

  constructor(line: string, languages: Languages, pieces: Piece[], samples: Samples | undefined, stageFor: PlainStage) {
    const counts = { word: 0, count: 0, wall: 0 };
    let depth = 0;
    for (const piece of pieces) {
      depth += Number(piece.role === 'open') - Number(piece.role === 'close');
      if (depth > DEEPEST) throw new InputError(`The line has tags more than ${DEEPEST} deep.`);
      if (piece.role === 'escape' && SPECIAL.test(piece.means!)) this.#escapes.set(piece.means!, piece.text);
      if (isMark(piece) || piece.role === 'escape') continue;
      const kind = samples?.has(piece.text) ? 'count' : (piece.role as SlotKind);
      if (counts[kind] === MOST_SLOTS)
        throw new InputError(`The line has more than ${MOST_SLOTS} placeholders or tags.`);
      this.#slotOf.set(piece, slotCharacter(kind, counts[kind]++));
      this.#slots.set(this.#slotOf.get(piece)!, piece.text);
    }
    this.#languages = languages;
    this.#pieces = pieces;
    this.#plain = new Rewrite(
      line,
      this.#editsFor(
        line,
        pieces.map((piece) => [piece, piece.start]),
        true,
      ),
    );
    this.#back = this.#plain.inverse();
    for (const [i, piece] of pieces.entries())
      if (isMark(piece)) this.#marks.set(piece, this.#plain.undo[i]![piece.role === 'open' ? 'end' : 'start']);
    // In well-formed XML or HTML, so is the translation, whatever signs the model writes.
    const isXml = pieces.some(({ text }) => /^<\/?[A-Za-z][^:]*>$|^&/.test(text));
    for (const [sign, entity] of Object.entries(XML_ESCAPES)) {
      if (isXml && !this.#plain.text.includes(sign) && !this.#escapes.has(sign)) this.#escapes.set(sign, entity);
    }
    const slots = new Map([...this.#slots].map(([slot, text]) => [slot, { text, sample: samples?.get(text) }]));
    this.#stageFor = (plain) => stageFor(plain, slots);
    this.#inner = this.#stageFor(this.#plain.text);
  }

  static of(line: string, languages: Languages, samples: Samples | undefined, stageFor: PlainStage): Stage {
    const pieces = findPieces(line, languages[0]);
    return pieces.length > 0 ? new Markup(line, languages, pieces, samples, stageFor) : stageFor(line);
  }

  /** One edit for each piece, which lies at the given offset of `text`. */
  #editsFor(text: string, found: readonly (readonly [Piece, number])[], isSource = false): Edit[] {
    let [previous, previousEnd] = ['', 0];
    return found.map(([piece, start], i) => {
      let end = start + piece.text.length;
      if (start > previousEnd) previous = text[start - 1]!;
      let replacement = piece.means ?? this.#slotOf.get(piece) ?? '';
      const next = found[i + 1]?.[1] === end ? '' : (text[end] ?? '');
      if (piece.role === 'alone' && previous === ' ' && start > previousEnd && /^[ ,.;:!?]/.test(next) && next !== '') {
        // The mark stands as a word does, so one of its spaces goes with it.
        if (isSource) piece.isSpaced = true;
        if (next === ' ') end++;
        else start--;
      } else if (isMark(piece)) {
        // Tags may be all that parts two words.
        const parts = piece.role === 'alone' ? /^\p{L}\p{L}$/u : /^\p{Ll}\p{Lu}$/u;
        if (parts.test(previous + next) && /\p{LC}/u.test(next) && /^<(?!wbr)/.test(piece.text)) replacement = ' ';
      }
      [previous, previousEnd] = [replacement.at(-1) ?? previous, end];
      return { start, end, text: replacement };
    });
  }

  *translate(request: Request): Task<Draft[]> {
    const { typed = '' } = request;
    if (typed !== '' && request.count === 1) {
      const [suggestion] = yield* this.translate({ count: 1, complete: request.complete });
      if (request.upTo === 'prefix' ? suggestion!.text === typed : suggestion!.text.startsWith(typed))
        return [suggestion!];
    }
    const { found, used, open } = this.#read(typed);
    const pending = this.#pieces.filter(
      (piece) => !used.has(piece) && (piece.role !== 'close' || open.at(-1) === piece.partner),
    );
    const free = found.length > 0 ? found.at(-1)![1] + found.at(-1)![0].text.length : 0;
    const begun = yield* finishBegun(
      this,
      request,
      pending.map(({ text }) => text),
      free,
    );
    if (begun) return begun;

    const prefix = new Rewrite(typed, this.#editsFor(typed, found));
    // Where a mark goes shows only in the whole translation.
    const upTo = request.upTo === 'word' && pending.some(isMark) ? undefined : request.upTo;
    const drafts = yield* this.#inner.translate({ ...request, upTo, typed: request.typed && prefix.text });
    const expected = drafts.every(isAligned) ? undefined : yield* this.#expectedWords(request);
    const state = { length: prefix.text.length, used, open };
    return drafts.map((draft) => {
      const placing = {
        source: this.#plain.text,
        languages: this.#languages,
        marks: this.#marks,
        draft,
        typed: state,
        expected,
      };
      return this.#restored(placing, prefix.undo, request.upTo === 'prefix' || draft.unfinished === true);
    });
  }

  /** The source's pieces that the user has typed. A closing mark counts only for the innermost open pair. */
  #read(typed: string) {
    const found: [Piece, number][] = [];
    const used = new Set<Piece>();
    const open: Piece[] = [];
    if (typed === '') return { found, used, open };
    const unused = new Map<string, Piece[]>(this.#pieces.map(({ text }) => [text, []]));
    for (const piece of this.#pieces.toReversed()) if (piece.role !== 'close') unused.get(piece.text)!.push(piece);
    const pattern = patternOf(unused.keys());
    for (let match = pattern.exec(typed); match; match = pattern.exec(typed)) {
      const { 0: text, index } = match;
      const closer = open.at(-1)?.partner;
      const closes =
        closer && typed.startsWith(closer.text, index) && !(closer.isEmphasis && /\s/.test(typed[index - 1]!));
      const own = unused.get(text);
      const piece = closes ? closer : own?.at(-1)?.role === 'escape' ? own.at(-1) : own?.pop();
      if (!piece) continue;
      if (closes) open.pop();
      if (piece.role === 'open') open.push(piece);
      pattern.lastIndex = index + piece.text.length;
      found.push([piece, index]);
      used.add(piece);
    }
    return { found, used, open };
  }

  /** With no links to go by, each pair's text is translated alone, to be looked for in the sentence. */
  *#expectedWords({ complete }: Request): Task<Map<Piece, string[]>> {
    const pairs = [...this.#marks].flatMap(([mark, start]) => {
      const text = mark.role === 'open' ? this.#plain.text.slice(start, this.#marks.get(mark.partner!)) : '';
      return text.trim() === '' || text === this.#plain.text || text.length > 200 ? [] : { mark, text };
    });
    const drafts = yield* together(pairs.map(({ text }) => this.#stageFor(text).translate({ count: 1, complete })));
    const stemsOf = ({ text }: Draft) =>
      (text.toLowerCase().match(/[\p{L}\p{N}]+|\p{Co}/gu) ?? []).map((word) => word.slice(0, STEM));
    return new Map(pairs.map(({ mark }, i) => [mark, stemsOf(drafts[i]![0]!)]));
  }

  readonly #revealed = (fault: Fault): Fault => ({
    ...fault,
    message: fault.message.replace(SLOT, (slot) => this.#slots.get(slot) ?? slot),
  });

  #restored(placing: Placing, typedEdits: readonly Edit[], stopsEarly: boolean): Draft {
    const { draft, typed } = placing;
    if (draft.text === this.#plain.text && typed.length === 0 && !stopsEarly) {
      // Where no word changed, no mark moves.
      return withSource(edited({ ...draft, faults: draft.faults.map(this.#revealed) }, this.#plain.undo), this.#back);
    }
    const { edits: marks, empty } = stopsEarly ? { edits: [], empty: [] } : placeMarks(placing);
    // The user may have typed one sentence's placeholder in another.
    const typedSlots = new Set(draft.text.slice(0, typed.length).match(SLOT));
    const own = editsOf(draft.text, /[&<>*_`[\]]|\p{Co}/gu, (found, at) => {
      if (at < typed.length) return found;
      return typedSlots.has(found) ? '' : (this.#slots.get(found) ?? this.#escapes.get(found) ?? found);
    });
    const restored = edited(draft, [...typedEdits, ...[...marks, ...own].sort((a, b) => a.start - b.start)]);
    // The user may have typed past a tag that lies between sentences.
    const walls =
      draft.unfinished || typed.length === 0
        ? []
        : [...this.#slotOf].filter(([{ role }, slot]) => role === 'wall' && !draft.text.includes(slot));
    const faults: Fault[] = [
      ...draft.faults.map(this.#revealed),
      ...walls.map(([{ text }]) => missing('tag', 'tag', text)),
      ...empty.map(
        ({ text, partner }): Fault => ({ kind: 'tag', message: `No word was found for ${text}…${partner!.text}` }),
      ),
    ];
    return withSource({ ...restored, faults }, this.#back);
  }
}
