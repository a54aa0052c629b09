// Search, the filter, and replacing what is found.

import { signal } from '@preact/signals';
import { useRef } from 'preact/hooks';
import { counted } from '../ui/format.ts';
import { FILTERS, type Filter } from './listing.ts';
import { replace, replaceableIn } from './operations.ts';
import type { Work } from './work.ts';

const isReplacing = signal(false);
const replacement = signal('');

/** Puts the focus into the search field, and shows the means to replace. */
export function startReplacing({ listing }: Work, selected: string): void {
  isReplacing.value = true;
  if (selected) void listing.narrow({ query: selected });
  document.querySelector<HTMLInputElement>('.filter input')?.focus();
}

export function Find({ work }: { work: Work }) {
  const { listing } = work;
  const { query, filter } = listing.search.value;
  const narrowing = useRef<Promise<void>>(null);
  async function goToFirst(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await narrowing.current;
    work.go(listing.rows.peek()[0]);
  }
  return (
    <form class="row filter" onSubmit={goToFirst}>
      <input
        type="search"
        aria-label="Find in the segments"
        placeholder="Find"
        dir="auto"
        value={query}
        onInput={(event) => {
          narrowing.current = listing.narrow({ query: event.currentTarget.value });
        }}
      />
      <select
        aria-label="Show"
        value={filter}
        onChange={(event) => listing.narrow({ filter: event.currentTarget.value as Filter })}
      >
        {Object.entries(FILTERS).map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
      <button
        type="button"
        aria-expanded={isReplacing.value}
        onClick={() => {
          isReplacing.value = !isReplacing.value;
        }}
      >
        Replace…
      </button>
    </form>
  );
}

export function Replace({ work }: { work: Work }) {
  if (!isReplacing.value) return null;
  const { listing } = work;
  const search = listing.search.value;

  /** It first shows a segment, so that nothing changes unseen. */
  function replaceNext(event: SubmitEvent): void {
    event.preventDefault();
    const due = listing.rows.peek().filter((row) => replaceableIn(work, row).length > 0);
    const row = work.active;
    if (due.includes(row) || due.length === 0) replace(work, due.length > 0 ? [row] : [], replacement.value);
    const next = due.find(({ start }) => start > row.start) ?? due[0];
    if (next) work.show(next);
  }
  const option = (name: 'matchCase' | 'wholeWords', label: string) => (
    <label class="check">
      <input type="checkbox" checked={search[name]} onChange={() => listing.narrow({ [name]: !search[name] })} />
      {label}
    </label>
  );
  return (
    <form class="row replace" onSubmit={replaceNext}>
      <span class="muted small" role="status">
        {search.query && `Found in ${counted(listing.rows.value.length, 'segment')}`}
      </span>
      {option('matchCase', 'Match case')}
      {option('wholeWords', 'Whole words')}
      <input
        aria-label="Replace with"
        placeholder="Replace with"
        dir="auto"
        value={replacement.value}
        onInput={(event) => {
          replacement.value = event.currentTarget.value;
        }}
      />
      <button type="submit" disabled={!search.query}>
        Replace in this segment
      </button>
      <button
        type="button"
        disabled={!search.query}
        onClick={() => replace(work, listing.rows.peek(), replacement.value)}
      >
        Replace all
      </button>
      <button type="button" class="quiet" disabled={!work.history.canUndo.value} onClick={() => work.revert('undo')}>
        Undo
      </button>
    </form>
  );
}
