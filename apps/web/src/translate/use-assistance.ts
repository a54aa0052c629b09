// Keeps the active segment's suggestions up with its text, and takes them into the field.

import { type SentencePair, splitSentences } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Match } from '../desk/memory.ts';
import type { ModelUse } from '../engine/worker.ts';
import { desk, engine } from '../workers.ts';
import { type Change, endsSentence, wordEnd } from './editing.ts';
import { chordOf } from './keys.ts';
import { confirm } from './operations.ts';
import { memoryVersion } from './resources.ts';
import { isDone, queryOf, type Row, segmentOf } from './row.ts';
import { type Complete, Suggester } from './suggester.ts';
import { useField } from './use-field.ts';
import type { Work } from './work.ts';

/** How long the model waits for the memory's examples. A large memory takes longer the first time. */
const PATIENCE_MS = 300;

/** With the translations that the file itself offers for the segment. */
function withOffered(matches: Match[], { source, segment }: Row): Match[] {
  const offered = (source === segment.source.trim() ? (segment.suggestions ?? []) : [])
    .filter(({ target }) => !matches.some((match) => match.target === target))
    .map((own) => ({ ...own, percent: Math.min(99, Math.round(own.percent ?? 0)), origin: own.origin ?? 'The file' }));
  return [...matches, ...offered].sort((a, b) => b.percent - a.percent);
}

/** Finds the row's matches, and gives the remembered pairs that steer the model. */
function useMemory(work: Work, row: Row, suggester: Suggester) {
  const examples = useSignal<SentencePair[]>();
  const hasMatch = useSignal(false);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const timer = setTimeout(() => (examples.value ??= []), PATIENCE_MS);
    desk('lookUp', [work.card, [queryOf(row)], true], { signal: controller.signal }).then(
      ([found]) => {
        hasMatch.value = found!.matches.length > 0;
        suggester.matches.value = withOffered(found!.matches, row);
        if (JSON.stringify(found!.examples) !== JSON.stringify(examples.peek())) examples.value = found!.examples;
      },
      (error) => {
        if (!controller.signal.aborted) suggester.error.value = error;
      },
    );
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [memoryVersion.value]);
  return { examples: examples.value, hasMatch: hasMatch.value };
}

export function useAssistance(work: Work, row: Row, model: ModelUse | undefined) {
  const { source, tags, edit } = row;
  const [sourceLanguage, targetLanguage] = work.card.languages;
  const field = useField(work, row);
  const suggester = useMemo(() => {
    const sentences = splitSentences(source, sourceLanguage).length;
    // The word after it tells a sentence's end from an abbreviation's.
    return new Suggester(
      (typed) => endsSentence(typed) && splitSentences(`${typed} Next`, targetLanguage).length > sentences,
    );
  }, []);
  /** The text for which the user has put the suggestion away. */
  const dismissedAt = useSignal<string>();
  /** Keys spent on choosing, which the next taking has to pay for. */
  const spent = useRef(0);
  const { target } = edit.value;
  const { examples, hasMatch } = useMemory(work, row, suggester);
  const terms = work.checker.termsOf(row);
  const termsKey = JSON.stringify(terms);
  // What an input method shows is not yet text: Latin letters may stand for kana or Devanagari.
  const isAsking = model !== undefined && !field.isComposing.value && !isDone(row);

  useLayoutEffect(() => () => suggester.reset(), [model, termsKey]);
  useLayoutEffect(() => {
    if (!isAsking || !examples) return;
    const complete: Complete = (prefix, top, options) =>
      engine('complete', [model, { segment: segmentOf(row), hints: { terms, examples }, prefix, top }], options);
    void suggester.ask(complete, target);
  }, [model, target, isAsking, examples, termsKey]);

  const isOffering = () => field.isAtEnd.value && dismissedAt.value !== edit.value.target;
  const offer = () =>
    isOffering() && !isDone(row) ? suggester.offer(edit.value.target) : { options: [], shown: undefined };

  function put(change: Change, doubts = edit.peek().doubts): void {
    const keys = spent.current + 1;
    spent.current = 0;
    field.replace(change, (after) => ({
      ...after,
      taken: Math.min(after.target.length, after.taken + change.text.length),
      spent: after.spent + keys,
      doubts: doubts.filter((doubt) => after.target.startsWith(doubt.text, doubt.start)),
    }));
  }

  function take(amount: 'word' | 'all'): void {
    const { shown } = offer();
    if (!shown) return;
    const { length } = edit.peek().target;
    const end = amount === 'all' ? shown.text.length : wordEnd(shown.text, length, tags);
    const taken = shown.doubts.filter((doubt) => doubt.end > length && doubt.end <= end);
    suggester.pin(shown);
    put({ start: length, end: length, text: shown.text.slice(length, end) }, [...edit.peek().doubts, ...taken]);
  }

  function cycle(by: 1 | -1): void {
    const { options, shown } = offer();
    spent.current++;
    if (shown) suggester.pin(options.at((options.indexOf(shown) + by) % options.length));
  }

  const insert = (text: string) =>
    put({ start: field.ref.current!.selectionStart, end: field.ref.current!.selectionEnd, text });
  function replaceAll(text: string): void {
    suggester.pin({ text, doubts: [] });
    put({ start: 0, end: edit.peek().target.length, text }, []);
  }

  /** `isOneLine` tells whether the typed text has no line above the caret's. */
  function onKeyDown(event: KeyboardEvent, direction: 'ltr' | 'rtl', isOneLine: () => boolean): void {
    // Safari ends the composition before the key that ends it, and tells that key only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    field.followCaret();
    const chord = chordOf(event);
    const { options, shown } = offer();
    const [match] = suggester.matches.peek();
    const missing = work.checker.faultsOf(row, edit.peek()).find((fault) => fault.missing)?.missing;
    const actions: Record<string, false | undefined | (() => void)> = {
      Enter: () => confirm(work),
      'Ctrl+Enter': () => confirm(work),
      'Alt+ArrowDown': () => work.step(1),
      'Alt+ArrowUp': () => work.step(-1),
      // One Tab too many, or before the model is there, must not put the next keys on a button.
      Tab: dismissedAt.peek() !== edit.peek().target && (() => take('word')),
      [direction === 'rtl' ? 'ArrowLeft' : 'ArrowRight']: shown && (() => take('all')),
      ArrowDown: options.length > 1 && (() => cycle(1)),
      ArrowUp: chord === 'ArrowUp' && options.length > 1 && isOneLine() && (() => cycle(-1)),
      Escape() {
        dismissedAt.value = dismissedAt.peek() === edit.peek().target ? undefined : edit.peek().target;
      },
      'Ctrl+M': match && (() => replaceAll(match.target)),
      'Ctrl+,': missing !== undefined && (() => insert(missing)),
    };
    const action = actions[chord];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const isBusy = isAsking && (!examples || suggester.isBusy.value);
  return { field, suggester, ...offer(), hasMatch, isBusy, take, insert, replaceAll, onKeyDown };
}
