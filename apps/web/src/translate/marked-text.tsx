// A segment's text with its tags, terms, search hits and doubtful words marked. It adds no width, so it can lie under a text field.

import type { FoundTerm } from '@foreword/core';
import type { InlineTag, Span } from '@foreword/text';
import { tagSpans } from './editing.ts';

interface Props {
  text: string;
  tags: readonly InlineTag[];
  doubts?: readonly Span[];
  terms?: readonly FoundTerm[];
  hits?: readonly Span[];
  /** Leaves out the text before this. */
  from?: number;
}

export function MarkedText({ text, tags, doubts = [], terms = [], hits = [], from = 0 }: Props) {
  const marks: (Span & { kind: string; title?: string; words?: string | undefined })[] = [
    ...tagSpans(text, tags).map((span) => ({ ...span, kind: 'tag', title: span.tag.xml, words: span.tag.text })),
    ...hits.map((span) => ({ ...span, kind: 'hit' })),
    ...terms.map((span) => ({ ...span, kind: 'term', title: span.targets.join(', ') })),
    ...doubts.map((span) => ({ ...span, kind: 'doubt', title: 'The model is unsure of this word' })),
  ].sort((a, b) => a.start - b.start);
  let drawn = from;
  const parts = marks.flatMap(({ start, end, kind, title, words }) => {
    if (end <= drawn) return [];
    const plain = text.slice(drawn, Math.max(drawn, start));
    const marked = text.slice(Math.max(drawn, start), end);
    drawn = end;
    return [
      plain,
      <span key={end} class={kind} title={title} data-words={words || undefined}>
        {marked}
      </span>,
    ];
  });
  return <>{[...parts, text.slice(drawn)]}</>;
}
