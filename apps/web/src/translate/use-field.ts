// The translation's text field. The browser keeps its text, so that input methods and spelling work as anywhere. Undo is
// the document's, since the browser's would end with the field.

import { useSignal } from '@preact/signals';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Edit } from '../database.ts';
import { type Change, changed, findChange, spanAround, sparingTags, tagSpans } from './editing.ts';
import type { Row } from './row.ts';
import type { Work } from './work.ts';

export function useField(work: Work, { start: position, edit, tags, segment }: Row) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const isComposing = useSignal(false);
  const isAtEnd = useSignal(true);
  const lastCaret = useRef(0);
  /** The stretch of typing or deleting that is going on, and where it has got to. */
  const run = useRef<{ deletes: boolean; caret: number }>(null);

  /** What the next input takes the place of. */
  const selected = useRef({ start: 0, end: 0 });

  function put(text: string, caret: number): void {
    const field = ref.current!;
    if (field.value !== text) field.value = text;
    field.setSelectionRange(caret, caret);
    followCaret();
  }

  /** One step of its own. `finish` may add to what is recorded. */
  function replace(change: Change, finish = (after: Edit) => after): void {
    if (segment.locked) return;
    const after = finish(changed(edit.peek(), change));
    if (after.target !== edit.peek().target) work.change([[position, after]]);
    ref.current!.focus();
    put(after.target, change.start + change.text.length);
  }

  function record(change: Change, inputType = ''): void {
    const { start, end, text } = change;
    const deletes = text === '';
    const last = run.current;
    const isTyped = isComposing.peek() || /^insert(?:Text|LineBreak)|^deleteContent/.test(inputType);
    const adjoins = last && last.deletes === deletes && start <= last.caret && last.caret <= end;
    const overwrites = !deletes && end > start;
    const goesOn = last && (isComposing.peek() ? start <= last.caret : isTyped && adjoins && !overwrites);
    run.current = isTyped ? Object.assign(goesOn ? last : { deletes }, { caret: start + text.length }) : null;
    work.change([[position, changed(edit.peek(), change, isComposing.peek())]], run.current ?? undefined);
  }

  /** A caret steps over a tag, and a selection takes all of one. */
  function followCaret(): void {
    const field = ref.current;
    if (!field || isComposing.peek()) return;
    const { value, selectionStart: start, selectionEnd: end, selectionDirection } = field;
    const spans = tagSpans(value, tags);
    const [first, last] = [spanAround(spans, start), spanAround(spans, end)];
    const caret = selectionDirection === 'backward' ? start : end;
    const onward = (span: typeof first, at: number) => (caret < lastCaret.current ? span?.start : span?.end) ?? at;
    if (first || last) {
      const from = caret === start ? onward(first, start) : (first?.start ?? start);
      const to = caret === end ? onward(last, end) : (last?.end ?? end);
      field.setSelectionRange(from, to, selectionDirection);
    }
    lastCaret.current = selectionDirection === 'backward' ? field.selectionStart : field.selectionEnd;
    isAtEnd.value = field.selectionStart === value.length;
  }

  function onBeforeInput(event: InputEvent): void {
    const direction = ({ historyUndo: 'undo', historyRedo: 'redo' } as const)[event.inputType as string];
    if (direction) {
      event.preventDefault();
      work.revert(direction);
      return;
    }
    followCaret();
    const { value, selectionStart, selectionEnd } = ref.current!;
    selected.current = { start: selectionStart, end: selectionEnd };
    if (isComposing.peek() || selectionStart !== selectionEnd) return;
    const side = ({ deleteContentBackward: 'end', deleteContentForward: 'start' } as const)[event.inputType as string];
    const span = side && tagSpans(value, tags).find((own) => own[side] === selectionStart);
    if (!span) return;
    event.preventDefault();
    replace({ start: span.start, end: span.end, text: '' });
  }

  /** Deleting a word or dropping text can still cut a tag, and is then mended. */
  function onInput(event: Event): void {
    const { value, selectionEnd } = ref.current!;
    const { target } = edit.peek();
    if (value !== target) {
      const { start, end } = selected.current;
      // A key that happens to be the selection's first letter still starts a new text.
      const text = (event as InputEvent).data ?? '';
      const overwrites = start < end && value === target.slice(0, start) + text + target.slice(end);
      const change = overwrites ? { start, end, text } : findChange(target, value, selectionEnd);
      const spared = sparingTags(change, tagSpans(target, tags));
      if (isComposing.peek() || (spared.start === change.start && spared.end === change.end))
        record(change, (event as InputEvent).inputType);
      else replace(spared);
    }
    followCaret();
  }

  // The text changes from outside when the field is new, by a command, and when another tab edits the segment.
  const { target } = edit.value;
  useLayoutEffect(() => {
    const text = edit.peek().target;
    if (ref.current!.value !== text && !isComposing.peek()) put(text, text.length);
  }, [target]);

  const wanted = work.focusWanted.value;
  useLayoutEffect(() => {
    const field = ref.current!;
    if (wanted) {
      work.focusWanted.value = undefined;
      field.focus({ preventScroll: true });
      put(edit.peek().target, wanted.caret ?? edit.peek().target.length);
    }
  }, [wanted]);

  const isNew = useRef(true);
  useLayoutEffect(() => {
    if (!wanted && !isNew.current) return;
    isNew.current = false;
    const item = ref.current!.closest('li')!;
    const { top, bottom } = item.getBoundingClientRect();
    if (wanted?.top !== undefined) scrollBy(0, ref.current!.getBoundingClientRect().top - wanted.top);
    else if (bottom < 0 || top > innerHeight) item.scrollIntoView({ block: 'center' });
    else if (wanted) item.scrollIntoView({ block: 'nearest' });
  }, [wanted]);

  useLayoutEffect(() => {
    const field = ref.current!;
    const compose = ({ type }: Event) => {
      isComposing.value = type === 'compositionstart';
      followCaret();
      // A composition joins the run only as more typing. One that overwrites must leave a step to go back to.
      const { deletes, caret } = run.current ?? {};
      const goesOn = !deletes && field.selectionStart === caret && field.selectionEnd === caret;
      if (isComposing.peek() && !goesOn) run.current = null;
    };
    field.addEventListener('compositionstart', compose);
    field.addEventListener('compositionend', compose);
  }, []);

  useEffect(() => {
    document.addEventListener('selectionchange', followCaret);
    return () => document.removeEventListener('selectionchange', followCaret);
  }, []);

  return { ref, isComposing, isAtEnd, replace, followCaret, props: { ref, onBeforeInput, onInput } };
}
