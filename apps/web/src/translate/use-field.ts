// The translation's text field. The browser keeps its text, so that input methods, spelling and undo work as anywhere.

import type { InlineTag } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { changed, findChange, spanAround, sparingTags, tagSpans } from './editing.ts';
import type { Work } from './work.ts';

export function useField(work: Work, index: number, tags: readonly InlineTag[]) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const edit = work.edits[index]!;
  const isComposing = useSignal(false);
  const isAtEnd = useSignal(true);
  const lastCaret = useRef(0);
  const isReplacing = useRef(false);

  /** Unlike setting the value, this can be undone. It has no successor in any standard. */
  function replace(start: number, end: number, text: string): void {
    const field = ref.current!;
    field.focus();
    field.setSelectionRange(start, end);
    isReplacing.current = true;
    document.execCommand(text === '' ? 'delete' : 'insertText', false, text);
    isReplacing.current = false;
    record();
  }

  function record(): void {
    const { value, selectionEnd } = ref.current!;
    const before = edit.peek();
    if (value !== before.target) {
      work.set(index, changed(before, findChange(before.target, value, selectionEnd), isComposing.peek()));
    }
    followCaret();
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
    followCaret();
    const { value, selectionStart, selectionEnd } = ref.current!;
    if (isComposing.peek() || selectionStart !== selectionEnd) return;
    const side = ({ deleteContentBackward: 'end', deleteContentForward: 'start' } as const)[event.inputType as string];
    const span = side && tagSpans(value, tags).find((own) => own[side] === selectionStart);
    if (!span) return;
    event.preventDefault();
    replace(span.start, span.end, '');
  }

  /** Deleting a word or dropping text can still cut a tag, and is then mended. */
  function onInput(event: Event): void {
    if (isReplacing.current) return;
    const { value, selectionEnd } = ref.current!;
    const { target } = edit.peek();
    const change = findChange(target, value, selectionEnd);
    const spared = sparingTags(change, tagSpans(target, tags));
    const isUndo = (event as InputEvent).inputType?.startsWith('history');
    if (isComposing.peek() || isUndo || (spared.start === change.start && spared.end === change.end)) record();
    else {
      const mend = findChange(value, target.slice(0, spared.start) + spared.text + target.slice(spared.end));
      replace(mend.start, mend.end, mend.text);
    }
  }

  // The text changes from outside when the field is new, and when another tab edits the segment.
  const { target } = edit.value;
  useLayoutEffect(() => {
    if (ref.current!.value !== edit.peek().target && !isComposing.peek()) ref.current!.value = edit.peek().target;
  }, [target]);

  useLayoutEffect(() => {
    const field = ref.current!;
    const compose = ({ type }: Event) => {
      isComposing.value = type === 'compositionstart';
      followCaret();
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
