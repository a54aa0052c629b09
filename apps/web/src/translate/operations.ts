// What a translator does to whole rows. Each is one step to undo.

import type { Span } from '@foreword/text';
import type { Edit } from '../database.ts';
import { spacesSentences } from '../languages.ts';
import { BLANK, cutTest, hasText, isBlank, isFillable, JOINED, MAX_ROW_LENGTH, trimmed } from '../rows.ts';
import { counted } from '../ui/format.ts';
import { changed, hitsIn, tagSpans, words } from './editing.ts';
import { isDone, type Row, repetitionKey } from './row.ts';
import type { Work } from './work.ts';

/** Those that nobody has worked on. */
function repetitionsOf(work: Work, row: Row): Row[] {
  const isSame = (other: Row) => other.source === row.source && repetitionKey(other) === repetitionKey(row);
  return work.rows
    .peek()
    .filter((other) => other !== row && isSame(other) && !isDone(other) && isFillable(other.edit.peek()));
}

/** Confirms the active row unless it is blank. Then goes to the next that is not confirmed, or the next under a filter. */
export function confirm(work: Work): void {
  const row = work.active;
  const { target, taken, spent, dismissed } = row.edit.peek();
  if (!isDone(row) && !isBlank(target)) {
    const confirmed = { target, taken, spent, dismissed, doubts: [], confirmed: true, confirmedAt: Date.now() };
    const draft: Edit = { ...BLANK, target, dismissed, origin: 'repetition' };
    const repetitions = repetitionsOf(work, row);
    work.change([[row.start, confirmed], ...repetitions.map(({ start }) => [start, draft] as const)]);
    if (repetitions.length > 0) work.notice.value = `Also filled in ${counted(repetitions.length, 'repetition')}.`;
  }
  const listed = work.listing.rows.peek();
  const isDue = (other: Row) => work.listing.isNarrowed || !isDone(other);
  work.go(listed.find((other) => other.start > row.start && isDue(other)) ?? listed.find((other) => !isDone(other)));
}

export function dismiss(work: Work, { start, edit }: Row, message: string): void {
  work.change([[start, { ...edit.peek(), dismissed: [...(edit.peek().dismissed ?? []), message] }]]);
}

export function copySource(work: Work): void {
  const row = work.active;
  const edit = row.edit.peek();
  work.change([[row.start, changed(edit, { start: 0, end: edit.target.length, text: row.source })]]);
  work.go(row);
}

function whyNotJoined(work: Work, row: Row, next: Row | undefined): string | undefined {
  if (!next) return 'This is the last segment.';
  if (next.index !== row.index && work.document.content.format !== 'text')
    return 'The file keeps these two apart, so they cannot be joined.';
  return next.end - row.start > MAX_ROW_LENGTH ? 'Together they would be too long.' : undefined;
}

/** The active row with the next. */
export function join(work: Work): void {
  const row = work.active;
  const next = work.rows.peek()[work.indexAt(row.start) + 1];
  work.notice.value = whyNotJoined(work, row, next);
  if (!next || work.notice.peek()) return;
  const [first, second] = [row.edit.peek(), next.edit.peek()];
  const parts = [first.target, second.target].filter((text) => !isBlank(text)).map(trimmed);
  const both: Edit = {
    ...BLANK,
    target: parts.join(spacesSentences(work.card.languages[1]) ? ' ' : ''),
    taken: first.taken + second.taken,
    spent: first.spent + second.spent,
  };
  work.change([
    [row.start, both],
    [next.start, JOINED],
  ]);
  work.go(work.active);
}

/** The row's source in pieces, by position. A new row could start with any but the first. */
export function piecesOf({ layout }: Work, { start, end, segment, tags }: Row): Span[] {
  const source = layout.text.slice(start, end);
  const canCut = cutTest({ ...segment, source, tags });
  const tagStarts = tagSpans(source, tags).map((span) => span.start);
  const leavesText = (index: number) => hasText(source.slice(0, index), tags) && hasText(source.slice(index), tags);
  const starts = Array.from(words.segment(source)).flatMap(({ index, segment: word, isWordLike }) => {
    const before = source.slice(Math.max(0, index - 2), index);
    const followsSpace = /\s$/.test(before) && !/^\s|^[.,;:!?»)]/.test(word);
    const isUnspaced = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}。、！？]$/u.test(before);
    const startsWord = followsSpace || (isUnspaced && (isWordLike || tagStarts.includes(index)));
    return startsWord && canCut(index) && leavesText(index) ? index : [];
  });
  return [0, ...starts].map((from, i) => {
    const to = starts[i] ?? source.length;
    return { start: start + from, end: start + to, text: source.slice(from, to) };
  });
}

/** The translation stays with the first part. */
export function split(work: Work, row: Row, position: number): void {
  work.change([
    [row.start, { ...row.edit.peek(), confirmed: false, origin: undefined }],
    [position, BLANK],
  ]);
  work.listing.include(work.rows.peek()[work.indexAt(position)]!);
  work.go(work.active);
}

export const replaceableIn = (work: Work, row: Row) =>
  row.segment.locked ? [] : hitsIn(row.edit.peek().target, row.tags, work.listing.pattern.peek());

/** Replaces what the search finds in these rows' translations. */
export function replace(work: Work, rows: readonly Row[], text: string): void {
  let count = 0;
  const edits = rows.flatMap((row) => {
    const hits = replaceableIn(work, row).filter((hit) => hit.text !== text);
    const edit = hits.reduceRight((own, hit) => changed(own, { ...hit, text }), row.edit.peek());
    count += hits.length;
    return hits.length > 0 ? [[row.start, edit] as const] : [];
  });
  work.change(edits);
  work.notice.value =
    count > 0
      ? `Replaced ${counted(count, 'place')} in ${counted(edits.length, 'segment')}, to be confirmed again.`
      : 'No translation that can be changed has it.';
}
