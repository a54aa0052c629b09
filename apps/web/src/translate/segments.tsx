// The segments, side by side. They are drawn in blocks, and only the blocks near the screen or the active segment.

import { useComputed, useSignal } from '@preact/signals';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { Edit } from '../database.ts';
import type { ModelUse } from '../engine/worker.ts';
import { inLanguage } from '../languages.ts';
import { isBlank } from '../rows.ts';
import { ActiveSegment } from './active-segment.tsx';
import { Flags } from './context.tsx';
import { hitsIn } from './editing.ts';
import { MarkedText } from './marked-text.tsx';
import type { Row } from './row.ts';
import type { Work } from './work.ts';

const BLOCK_ROWS = 12;
/** A guess, for a block that has not been drawn yet. */
const ROW_PIXELS = 60;
const ORIGINS = { machine: 'Machine', memory: 'Memory', repetition: 'Repetition' };

interface Shared {
  work: Work;
  model: ModelUse | undefined;
}

/** The offset in the element's text that a click has hit. */
function clickedOffset(text: Element, { clientX, clientY }: MouseEvent): number | undefined {
  const hit = document.caretPositionFromPoint?.(clientX, clientY);
  if (!hit || !text.contains(hit.offsetNode)) return undefined;
  const before = document.createRange();
  before.setStart(text, 0);
  before.setEnd(hit.offsetNode, hit.offset);
  return before.toString().length;
}

function RestingTarget({ work, row, number }: { work: Work; row: Row; number: number }) {
  const edit = row.edit.value;
  const { target, doubts, origin } = edit;
  const text = useRef<HTMLSpanElement>(null);
  function enter(event: MouseEvent): void {
    const { top } = (event.currentTarget as Element).getBoundingClientRect();
    work.go(row, event.detail > 0 ? { caret: clickedOffset(text.current!, event), top } : {});
  }
  return (
    <div class="outcome">
      <button type="button" class="target resting" onClick={enter}>
        <span class="visually-hidden">Edit segment {number}: </span>
        <span ref={text} class="text" {...inLanguage(work.card.languages[1])}>
          <MarkedText
            text={target}
            tags={row.tags}
            doubts={doubts}
            hits={hitsIn(target, row.tags, work.listing.pattern.value)}
          />
        </span>
      </button>
      <div class="row remarks">
        {origin && <span class="badge">{ORIGINS[origin]}</span>}
        {row.segment.notes.length > 0 && (
          <span class="badge" title={row.segment.notes.join('\n')}>
            Note
          </span>
        )}
        <Flags work={work} row={row} flags={work.checker.flagsOf(row, edit)} />
      </div>
    </div>
  );
}

function stateOf({ segment }: Row, { confirmed, target }: Edit): string {
  return segment.locked ? 'locked' : confirmed ? 'confirmed' : isBlank(target) ? 'empty' : 'draft';
}

function Segment({ work, model, row, number, isActive }: Shared & { row: Row; number: number; isActive: boolean }) {
  const { source, tags, start } = row;
  const state = useComputed(() => stateOf(row, row.edit.value)).value;
  return (
    <li class={`segment ${state}`} aria-current={isActive || undefined}>
      <p class="number">
        {number}
        <span class="state" role="img" aria-label={state} title={state} />
      </p>
      <p
        class="source"
        id={`source-${start}`}
        data-start={start}
        // A command may follow, which is about the segment in which words were selected.
        onPointerUp={() => getSelection()?.isCollapsed || work.show(row)}
        {...inLanguage(work.card.languages[0])}
      >
        <MarkedText
          text={source}
          tags={tags}
          terms={work.checker.termsIn(source)}
          hits={hitsIn(source, tags, work.listing.pattern.value)}
        />
      </p>
      {isActive ? (
        <ActiveSegment work={work} row={row} number={number} model={model} />
      ) : (
        <RestingTarget work={work} row={row} number={number} />
      )}
    </li>
  );
}

interface BlockProps extends Shared {
  rows: Row[];
  active: Row | undefined;
  /** It is drawn wherever the screen is, so that nothing shifts around the active segment once that is in view. */
  isBesideActive: boolean;
}

function Block({ work, model, rows, active, isBesideActive }: BlockProps) {
  const box = useRef<HTMLOListElement>(null);
  const height = useRef(rows.length * ROW_PIXELS);
  const isNear = useSignal(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        height.current = entries.at(-1)!.boundingClientRect.height;
        isNear.value = entries.at(-1)!.isIntersecting;
      },
      // With no root, the margin would be ignored inside a frame.
      { root: document, rootMargin: '600px 0px' },
    );
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);
  const isDrawn = isNear.value || isBesideActive;
  return (
    <ol
      ref={box}
      class={isDrawn ? undefined : 'undrawn'}
      style={{ height: isDrawn ? undefined : `${height.current}px` }}
    >
      {isDrawn &&
        rows.map((row) => (
          <Segment
            key={`${row.start} ${row.end}`}
            work={work}
            model={model}
            row={row}
            number={work.indexAt(row.start) + 1}
            isActive={row === active}
          />
        ))}
    </ol>
  );
}

/** Entering a segment may move others. The rest of a double click must not press what has come under the pointer. */
function useClickGuard() {
  const hasEntered = useRef(false);
  function guard(event: MouseEvent): void {
    const target = event.target as Element;
    if (event.detail <= 1) hasEntered.current = target.closest('.resting') !== null;
    else if (hasEntered.current && !target.matches('textarea')) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  return { onMouseDownCapture: guard, onClickCapture: guard };
}

export function Segments({ work, model }: Shared) {
  const listed = work.listing.rows.value;
  const { active } = work;
  const blocks = useMemo(
    () =>
      Array.from({ length: Math.ceil(listed.length / BLOCK_ROWS) }, (_, i) =>
        listed.slice(i * BLOCK_ROWS, (i + 1) * BLOCK_ROWS),
      ),
    [listed],
  );
  const activeBlock = Math.floor(listed.indexOf(active) / BLOCK_ROWS);
  return (
    <section class="segments" aria-label="Segments" {...useClickGuard()}>
      {blocks.map((rows, i) => (
        <Block
          key={i}
          work={work}
          model={model}
          rows={rows}
          active={i === activeBlock ? active : undefined}
          isBesideActive={Math.abs(i - activeBlock) <= 1}
        />
      ))}
      {listed.length === 0 && <p class="muted nothing">No segment fits.</p>}
    </section>
  );
}
