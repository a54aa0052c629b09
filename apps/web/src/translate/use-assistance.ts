// Keeps the active segment's suggestions up with its text, and takes them into the field.

import { useSignal } from '@preact/signals';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { ModelUse } from '../engine/worker.ts';
import { desk, engine } from '../workers.ts';
import { findMissing } from './checks.ts';
import { wordEnd } from './editing.ts';
import { memoryFiles } from './memories.tsx';
import { type Complete, Suggester } from './suggester.ts';
import { useField } from './use-field.ts';
import type { Work } from './work.ts';

export function useAssistance(work: Work, index: number, model: ModelUse | undefined) {
  const { source, tags } = work.content.segments[index]!;
  const edit = work.edits[index]!;
  const field = useField(work, index, tags);
  const suggester = useMemo(() => new Suggester(), []);
  /** The text for which the user has put the suggestion away. */
  const dismissedAt = useSignal<string>();
  /** Keys spent on choosing, which the next taking has to pay for. */
  const spent = useRef(0);
  const { target } = edit.value;
  const isComposing = field.isComposing.value;

  useLayoutEffect(() => () => suggester.reset(), [model]);
  useLayoutEffect(() => {
    // What an input method shows is not yet text: Latin letters may stand for kana or Devanagari.
    if (!model || isComposing) return;
    const complete: Complete = (prefix, top, options) =>
      engine('update', [model, { text: source, prefix, complete: true }, top, top === 1], options);
    void suggester.ask(complete, target);
  }, [model, target, isComposing]);

  useEffect(() => {
    const controller = new AbortController();
    desk('findMatches', [work.card, index, { source, tags }], { signal: controller.signal }).then(
      (matches) => {
        suggester.matches.value = matches;
      },
      (error) => {
        if (!controller.signal.aborted) suggester.error.value = error;
      },
    );
    return () => controller.abort();
  }, [memoryFiles.value]);

  const isOffering = () => field.isAtEnd.value && dismissedAt.value !== edit.value.target;
  const offer = () => (isOffering() ? suggester.offer(edit.value.target) : { options: [], shown: undefined });

  function put(start: number, end: number, text: string, doubts = edit.peek().doubts): void {
    field.replace(start, end, text);
    const after = edit.peek();
    const keys = spent.current + 1;
    spent.current = 0;
    work.set(index, {
      ...after,
      taken: Math.min(after.target.length, after.taken + text.length),
      spent: after.spent + keys,
      doubts: doubts.filter((doubt) => after.target.startsWith(doubt.text, doubt.start)),
    });
  }

  function take(amount: 'word' | 'all'): void {
    const { shown } = offer();
    if (!shown) return;
    const { length } = edit.peek().target;
    const end = amount === 'all' ? shown.text.length : wordEnd(shown.text, length, tags);
    const taken = shown.doubts.filter((doubt) => doubt.end > length && doubt.end <= end);
    suggester.pin(shown);
    put(length, length, shown.text.slice(length, end), [...edit.peek().doubts, ...taken]);
  }

  function cycle(by: 1 | -1): void {
    const { options, shown } = offer();
    spent.current++;
    if (shown) suggester.pin(options.at((options.indexOf(shown) + by) % options.length));
  }

  const insert = (text: string) => put(field.ref.current!.selectionStart, field.ref.current!.selectionEnd, text);
  const replaceAll = (text: string) => put(0, edit.peek().target.length, text, []);

  function onKeyDown(event: KeyboardEvent, direction: 'ltr' | 'rtl'): void {
    // Safari ends the composition before the key that ends it, and tells that key only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    field.followCaret();
    const { options, shown } = offer();
    const [match] = suggester.matches.peek();
    const [missing] = findMissing({ source, tags }, edit.peek().target, work.card.languages);
    const actions: Record<string, false | undefined | (() => void)> = {
      Enter: () => work.confirm(),
      'Control+Enter': () => work.confirm(),
      'Alt+ArrowDown': () => work.step(1),
      'Alt+ArrowUp': () => work.step(-1),
      // One Tab too many, or too soon, should not cost the focus.
      Tab: isOffering() && (shown || model) && (() => take('word')),
      [direction === 'rtl' ? 'ArrowLeft' : 'ArrowRight']: shown && (() => take('all')),
      ArrowDown: options.length > 1 && (() => cycle(1)),
      ArrowUp: options.length > 1 && (() => cycle(-1)),
      Escape() {
        dismissedAt.value = dismissedAt.peek() === edit.peek().target ? undefined : edit.peek().target;
      },
      'Control+m': match && (() => replaceAll(match.target)),
      'Control+,': missing && (() => insert(missing.text)),
    };
    const modifiers = ['Control', 'Alt', 'Shift', 'Meta'].filter((modifier) => event.getModifierState(modifier));
    const action = actions[[...modifiers, event.key].join('+')];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return { field, suggester, ...offer(), take, insert, replaceAll, onKeyDown };
}
