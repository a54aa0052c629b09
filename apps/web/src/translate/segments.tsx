// The segments, side by side. They are drawn in blocks, and only the blocks near the screen.

import { useComputed, useSignal } from '@preact/signals';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { ModelUse } from '../engine/worker.ts';
import { inLanguage } from '../languages.ts';
import { ActiveSegment } from './active-segment.tsx';
import { findFlags } from './checks.ts';
import { MarkedText } from './marked-text.tsx';
import type { Work } from './work.ts';

const BLOCK_ROWS = 20;
/** A guess, for a block that has not been drawn yet. */
const ROW_PIXELS = 60;

interface Shared {
  work: Work;
  model: ModelUse | undefined;
}

function RestingTarget({ work, index }: { work: Work; index: number }) {
  const { source, tags } = work.content.segments[index]!;
  const { target, doubts } = work.edits[index]!.value;
  return (
    <button type="button" class="target resting" onClick={() => work.go(index)}>
      <span class="visually-hidden">Edit segment {index + 1}: </span>
      <span class="text" {...inLanguage(work.card.languages[1])}>
        <MarkedText text={target} tags={tags} doubts={doubts} />
      </span>
      {findFlags({ source, tags }, target, work.card.languages).map((flag, i) => (
        <span key={i} class="flag">
          {flag}
        </span>
      ))}
    </button>
  );
}

function Row({ work, model, index, isActive }: Shared & { index: number; isActive: boolean }) {
  const { source, tags } = work.content.segments[index]!;
  const edit = work.edits[index]!;
  const state = useComputed(() => (edit.value.confirmed ? 'confirmed' : edit.value.target ? 'draft' : 'empty')).value;
  return (
    <li class={`segment ${state}`} aria-current={isActive || undefined}>
      <p class="number">
        {index + 1}
        <span class="state" role="img" aria-label={state} title={state} />
      </p>
      <p class="source" id={`source-${index}`} {...inLanguage(work.card.languages[0])}>
        <MarkedText text={source} tags={tags} />
      </p>
      {isActive ? (
        <ActiveSegment work={work} index={index} model={model} />
      ) : (
        <RestingTarget work={work} index={index} />
      )}
    </li>
  );
}

function Block({ work, model, indices, active }: Shared & { indices: number[]; active: number | undefined }) {
  const box = useRef<HTMLOListElement>(null);
  const height = useRef(indices.length * ROW_PIXELS);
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
  const isDrawn = isNear.value || active !== undefined;
  return (
    <ol ref={box} style={{ height: isDrawn ? undefined : `${height.current}px` }}>
      {isDrawn &&
        indices.map((index) => <Row key={index} work={work} model={model} index={index} isActive={index === active} />)}
    </ol>
  );
}

export function Segments({ work, model }: Shared) {
  const listed = work.listed.value;
  const active = work.active.value;
  const blocks = useMemo(
    () =>
      Array.from({ length: Math.ceil(listed.length / BLOCK_ROWS) }, (_, i) =>
        listed.slice(i * BLOCK_ROWS, (i + 1) * BLOCK_ROWS),
      ),
    [listed],
  );
  return (
    <section class="segments" aria-label="Segments">
      {blocks.map((indices, i) => (
        <Block
          key={i}
          work={work}
          model={model}
          indices={indices}
          active={indices.includes(active) ? active : undefined}
        />
      ))}
      {listed.length === 0 && <p class="muted nothing">No segment fits.</p>}
    </section>
  );
}
