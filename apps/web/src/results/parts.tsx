// Small pieces that the drawings of results share.

import type { Token } from '@foreword/core';
import type { ComponentChildren } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { formatProbability } from '../ui/format.ts';

export function Panel({ title, hint, children }: { title: string; hint?: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class="card stack" aria-labelledby={id}>
      <div class="row baseline">
        <h2 id={id}>{title}</h2>
        {hint && <p class="muted small">{hint}</p>}
      </div>
      {children}
    </section>
  );
}

/** Scrolls sideways, also by keyboard. Whenever `follow` changes, it shows its far end. */
export function Scroller({ label, follow, children }: { label: string; follow?: number; children: ComponentChildren }) {
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    if (follow) box.current!.scrollLeft = box.current!.scrollWidth;
  }, [follow]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus.
    <section ref={box} class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** Tokens, each coloured by its weight relative to the largest. */
export function Heat({ tokens, weights }: { tokens: readonly Token[]; weights: readonly number[] }) {
  const peak = Math.max(...weights, Number.MIN_VALUE);
  return (
    <span class="heat">
      {tokens.map(({ text }, i) => (
        <span
          key={i}
          style={{ '--heat': ((weights[i] ?? 0) / peak).toFixed(2) }}
          title={formatProbability(weights[i] ?? 0)}
        >
          {text}
        </span>
      ))}
    </span>
  );
}
