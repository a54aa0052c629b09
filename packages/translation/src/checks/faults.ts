// All that can be found wrong with a translation by setting it beside its source.

import type { Warning } from '@foreword/core';
import { findVerbatim, type Span, spanOf } from '@foreword/text';
import { folded, type Languages, lexiconOf } from '../languages/index.ts';
import { anyWord } from '../languages/lexicon.ts';
import { compareQuantities, type Mismatch } from '../numbers/compare.ts';
import { writeQuantity } from '../numbers/write.ts';
import { inOrder } from '../rewrite.ts';
import { SLOT } from '../slots.ts';
import { negationChange } from './negation.ts';
import { shapeFault } from './shape.ts';

export type FaultKind =
  'number' | 'placeholder' | 'tag' | 'term' | 'negation' | 'omission' | 'repetition' | 'untranslated';

export interface Fault extends Warning {
  kind: FaultKind;
  /** What the translation lacks, as it would be written there. */
  missing?: string;
  /** Where that is in the source. */
  source?: Span;
  mismatch?: Mismatch;
  /** No check can find it again: it tells of a doubtful repair. */
  isDoubt?: boolean;
}

/** Paths, identifiers, flags, handles and signs that stand alone. They may be shown to a model, but must come back. */
const LITERAL =
  /(?<![^\s("'«“„])(?:[A-Za-z]:\\\S{0,200}[\w\\]|(?:~|\.\.?)?(?:\/[\w.-]{0,60}\w){2,20}|--[a-z][\w-]{1,40}|[@#][A-Za-z]\w{1,40}|[A-Za-z][A-Za-z\d]{0,40}(?:_+[A-Za-z\d]{1,40}){1,9}|[&@#*+=|<>~^\\©®™§]{1,4}(?!\S))/g;

export const isOfForm = ({ mismatch }: Fault): boolean => mismatch?.what === 'form';

export function findFaults(source: string, target: string, languages: Languages): Fault[] {
  return findFaultsAndForms(source, target, languages).filter((fault) => !isOfForm(fault));
}

/** Also the numbers that have the right value, but another language's separators. */
export function findFaultsAndForms(source: string, target: string, languages: Languages): Fault[] {
  const [wanted, given] = [copiedSpans(source), copiedSpans(target)];
  const [plainSource, plainTarget] = [blanked(source, wanted), blanked(target, given)];
  const negation = negationChange(plainSource, plainTarget, languages);
  return [
    ...copyFaults(wanted, given),
    ...literalFaults(plainSource, target, languages[1]),
    ...compareQuantities(plainSource, plainTarget, languages).map((mismatch) => numberFault(mismatch, languages)),
    ...(negation
      ? [{ kind: 'negation' as const, message: `${negation === 'lost' ? 'Missing' : 'Added'} negation` }]
      : []),
    ...shapeFault(plainSource, plainTarget, languages),
  ];
}

type Copied = Span & { kind: 'tag' | 'placeholder' | 'address' };

function copiedSpans(text: string): Copied[] {
  const slots = Array.from(text.matchAll(SLOT), ({ 0: slot, index }) => ({
    ...spanOf(text, index, index + slot.length),
    kind: 'placeholder' as const,
  }));
  const found = findVerbatim(text).flatMap(({ kind, ...span }): Copied | [] => {
    // An entity is a character, which a translation is free to drop.
    if (kind === 'number' || span.text.startsWith('&')) return [];
    return { ...span, kind: kind === 'url' || kind === 'email' ? 'address' : kind };
  });
  return inOrder([...slots, ...found]);
}

/** A tag leaves its neighbours together, as in `<b>5</b> €`. Anything else keeps them apart. */
function blanked(text: string, spans: readonly Copied[]): string {
  let [plain, from] = ['', 0];
  for (const { start, end, kind } of spans) {
    plain += text.slice(from, start) + (kind === 'tag' ? '' : '\ufffc'.repeat(end - start));
    from = end;
  }
  return plain + text.slice(from);
}

function copyFaults(wanted: readonly Copied[], given: readonly Copied[]): Fault[] {
  const lacking = (own: readonly Copied[], other: readonly Copied[]) => {
    const counts = new Map<string, number>();
    for (const { text } of other) counts.set(text, (counts.get(text) ?? 0) + 1);
    return own.filter(({ text }) => counts.set(text, (counts.get(text) ?? 0) - 1).get(text)! < 0);
  };
  const kindOf = ({ kind }: Copied): FaultKind => (kind === 'tag' ? 'tag' : 'placeholder');
  const inSource = new Set(wanted.map(({ text }) => text));
  return [
    ...lacking(wanted, given).map((span) => ({ ...missing(kindOf(span), span.kind, span.text), source: span })),
    // A translation may name a thing once more than its source does, as each branch of a plural must.
    ...lacking(given, wanted)
      .filter(({ text, kind }) => kind === 'tag' || !inSource.has(text))
      .map((span) => ({ kind: kindOf(span), message: `Added ${span.kind} ${span.text}` })),
  ];
}

export function missing(kind: FaultKind, what: string, text: string): Fault {
  return { kind, message: `Missing ${what} ${text}`, missing: text };
}

function literalFaults(source: string, target: string, language: string): Fault[] {
  const { and } = lexiconOf(language);
  return [...source.matchAll(LITERAL)].flatMap(({ 0: text, index }) => {
    const isSpeltOut = text === '&' && (!and || anyWord(and.replaceAll('/', ' ')).test(folded(target)));
    if (isSpeltOut || target.toLowerCase().includes(text.toLowerCase())) return [];
    const what = /\w/.test(text) ? 'name' : 'sign';
    return { ...missing('placeholder', what, text), source: spanOf(source, index, index + text.length) };
  });
}

function numberFault(mismatch: Mismatch, languages: Languages): Fault {
  const { source, target } = mismatch;
  if (!source) return { kind: 'number', message: `Added number ${target!.text}`, mismatch };
  const message = target ? `The number ${source.text} became ${target.text}` : `Missing number ${source.text}`;
  return { kind: 'number', message, missing: writeQuantity(source, languages), source, mismatch };
}
