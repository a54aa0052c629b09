// Edits a translation in place, where its numbers are wrong or something that must be copied is missing.

import { writesSpaces } from '@foreword/text';
import type { Fault } from '../checks/faults.ts';
import type { Draft } from '../draft.ts';
import type { Languages } from '../languages/index.ts';
import { wordLinkedTo } from '../links.ts';
import { haveSameDigits, type Mismatch } from '../numbers/compare.ts';
import { findQuantities } from '../numbers/quantities.ts';
import { isCurrency, unitsAgree } from '../numbers/units.ts';
import { writeNumber, writeQuantity } from '../numbers/write.ts';
import { type Edit, inOrder } from '../rewrite.ts';

export const FINAL_STOPS = /(?<![\s.!?…।。！？])[\s.!?…।。！？]*$/u;

/** After a digit, `"` means inches. */
const QUOTE = /(?<!\d)"|[“”„«»「」]/g;

/** What the user typed stays, so an edit that reaches into it has to agree with it. */
function afterTyped(edits: readonly Edit[], text: string, typed: number): Edit[] {
  return inOrder(
    edits.filter(
      (edit) => edit.start >= typed || (edit.end >= typed && edit.text.startsWith(text.slice(edit.start, typed))),
    ),
  );
}

/** The edits that are certain: the number is in its place, and only its separators, sign or currency sign are wrong. */
export function sureEdits({ text, faults }: Draft, typed: number, languages: Languages): Edit[] {
  const edits = faults.flatMap(({ mismatch: { source, target, what } = {} as Partial<Mismatch> }): Edit | [] => {
    if (!source || !target || target.inWords) return [];
    if (what === 'form') return { ...target.number, text: writeNumber(target, [languages[1], languages[1]]) };
    if (what === 'sign') {
      // The model may have taken the sign for a dash or a hyphen.
      const dash = (source.sign && /[-–—] ?$/.exec(text.slice(Math.max(0, target.start - 2), target.start))?.[0]) || '';
      const start = target.start - dash.length;
      const space = source.sign && /[\p{LC}\p{N},]/u.test(text[start - 1] ?? '') ? ' ' : '';
      const rest = text.slice(target.start, target.number.start).replace(/[-−–+]/, '');
      return { start, end: target.number.start, text: space + (source.sign ?? '') + rest };
    }
    if (what === 'unit') {
      const areSigns = [source.unit, target.unit].every((unit) => unit?.isSymbol && isCurrency(unit));
      return areSigns ? { ...target.unit!, text: source.unit!.text } : [];
    }
    const isAlike = haveSameDigits(source, target) && source.power === undefined && target.power === undefined;
    return isAlike ? { ...target.number, text: writeNumber(source, languages) } : [];
  });
  return afterTyped(edits, text, typed);
}

/** A quotation that runs over several sentences leaves a single mark in two of them, which models tend to drop. */
export function quoteEdits(source: string, draft: Draft, typed: number): Edit[] {
  const [mark, other] = source.matchAll(QUOTE);
  if (!mark || other || draft.text.search(QUOTE) >= 0) return [];
  const [before, after] = [source.slice(0, mark.index), source.slice(mark.index + 1)];
  const opens = /(?:^|\s)$/.test(before) && /[\p{L}\p{N}]/u.test(after);
  const end = /[\p{L}\p{N}]/u.test(after) ? placeFor(draft, mark.index, 0) : draft.text.length;
  const at = before === '' ? 0 : opens && draft.text[end] === ' ' ? end + 1 : end;
  return afterTyped([{ start: at, end: at, text: mark[0] }], draft.text, typed);
}

/** The last resort. `doubts` are the faults whose edits may have left the sentence broken. */
export function forcedEdits(source: string, draft: Draft, typed: number, languages: Languages) {
  const { text, faults } = draft;
  const doubts = new Map<Edit, Fault>();
  const doubtful = (edit: Edit, kind: Fault['kind'], message: string) => {
    doubts.set(edit, { kind, message, isDoubt: true });
    return edit;
  };
  const isOver =
    typed > 0 &&
    FINAL_STOPS.exec(text)!.index < typed &&
    /[.!?…।。！？]/.test(text.slice(0, typed).trimEnd().at(-1) ?? '');
  const edits = faults.flatMap((fault): Edit | [] => {
    const { source: own, target } = fault.mismatch ?? {};
    if (own && target) {
      const unitsMatch =
        own.unit && target.unit ? unitsAgree(own.unit, target.unit) : !own.unit && fault.mismatch!.what === 'value';
      const isPlain = unitsMatch && own.sign === target.sign && own.power === undefined && target.power === undefined;
      if (isPlain) return { ...target.number, text: writeNumber(own, languages) };
      return { ...target, text: writeQuantity(own, languages) };
    }
    // Number words are read less surely than digits, so a number that they may account for is left alone.
    if (target && !target.inWords && !hasNumberWords(source, languages[0])) {
      const start = text[target.start - 1] === ' ' && target.start > typed ? target.start - 1 : target.start;
      return doubtful(
        { start, end: target.end, text: '' },
        'number',
        `The model added the number ${target.text}, which was taken out`,
      );
    }
    if (fault.missing === undefined || !fault.source || own?.inWords || (own && isOver)) return [];
    const at = placeFor(draft, fault.source.start, typed);
    const gap = writesSpaces(languages[1]) ? ' ' : '';
    const [before, after] = [/\S/.test(text[at - 1] ?? '') ? gap : '', /[\p{L}\p{N}]/u.test(text[at] ?? '') ? gap : ''];
    const message = `The model left out ${fault.source.text}, which was put back and may be out of place`;
    return doubtful({ start: at, end: at, text: before + fault.missing + after }, fault.kind, message);
  });
  const possible = afterTyped(edits, text, typed);
  return { edits: possible, doubts: possible.flatMap((edit) => doubts.get(edit) ?? []) };
}

function hasNumberWords(text: string, language: string): boolean {
  return findQuantities(text, language).some(({ inWords, figures }) => inWords && Number(figures[0]!.values[0]) > 1);
}

/** After the translation of the source word before `offset`, and at the latest before the final stop. */
function placeFor(draft: Draft, offset: number, typed: number): number {
  const last = Math.max(typed, FINAL_STOPS.exec(draft.text)!.index);
  const before = draft.sourceWords.findLastIndex(({ end }) => end <= offset);
  const place = before < 0 ? 0 : (wordLinkedTo(draft, before)?.end ?? last);
  return place < typed || /^['’-]\p{L}/u.test(draft.text.slice(place, place + 2)) ? last : Math.min(place, last);
}
