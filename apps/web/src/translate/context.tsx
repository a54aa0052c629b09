// What is shown under the active segment: its flags, what to carry over, its terms, notes and matches.

import { withoutTags } from '@foreword/text';
import { useMemo } from 'preact/hooks';
import type { Match } from '../desk/memory.ts';
import { inLanguage } from '../languages.ts';
import { isBlank } from '../rows.ts';
import type { Flag } from './checks.ts';
import { endsSentence, words } from './editing.ts';
import { MarkedText } from './marked-text.tsx';
import { dismiss } from './operations.ts';
import type { Row } from './row.ts';
import type { Work } from './work.ts';

interface Props {
  work: Work;
  row: Row;
}

export function Flags({ work, row, flags }: Props & { flags: readonly Flag[] }) {
  return (
    <>
      {flags.map(({ message }, i) => (
        <button
          key={i}
          type="button"
          class="flag"
          title="Dismiss"
          aria-label={`Dismiss: ${message}`}
          onClick={() => dismiss(work, row, message)}
        >
          {message}
        </button>
      ))}
    </>
  );
}

/** A half-typed sentence lacks much, so its flags wait until it has its stop. */
export function Checks({ work, row, insert }: Props & { insert(text: string): void }) {
  const edit = row.edit.value;
  const found = useMemo(() => edit.target, []);
  if (row.segment.locked) return <p class="note">The file locks this segment.</p>;
  const faults = work.checker.faultsOf(row, edit);
  const isSettled = !isBlank(edit.target) && (edit.target === found || edit.confirmed || endsSentence(edit.target));
  const flags = isSettled ? faults : faults.filter(({ kind }) => kind === 'length');
  const missing = faults.filter((fault) => fault.missing && fault.kind !== 'term');
  const terms = work.checker.termsOf(row);
  const chip = (label: string, text: string, key: number | string) => (
    <button key={key} type="button" class="chip" aria-label={`Insert ${label} ${text}`} onClick={() => insert(text)}>
      <bdi>{text}</bdi>
    </button>
  );
  return (
    <>
      {flags.length > 0 && (
        <p class="row">
          <Flags work={work} row={row} flags={flags} />
        </p>
      )}
      {missing.length > 0 && (
        <p class="row missing">
          <span class="muted small">To carry over</span>
          {missing.map((fault, i) => chip(fault.kind, fault.missing!, i))}
        </p>
      )}
      {terms.length > 0 && (
        <p class="row terms">
          {terms.map(({ source, targets }) => (
            <span key={source} class="row">
              <bdi class="muted small">{source}</bdi>
              {targets.map((target) => chip('term', target, target))}
            </span>
          ))}
        </p>
      )}
    </>
  );
}

export function Notes({ row: { segment } }: { row: Row }) {
  const limit = segment.maxLength === undefined ? [] : [`At most ${segment.maxLength} characters.`];
  const form = segment.count === undefined ? [] : [`The plural's form for numbers such as ${segment.count}.`];
  return (
    <>
      {[...segment.notes, ...form, ...limit].map((note, i) => (
        <p key={i} class="note" dir="auto">
          {note}
        </p>
      ))}
    </>
  );
}

/** A match's source, with the words marked that this segment's lacks. */
function Departure({ match, source }: { match: Match; source: string }) {
  const own = new Set(Array.from(words.segment(source.normalize()), ({ segment }) => segment));
  const parts = Array.from(words.segment(match.source), ({ segment, index }) =>
    own.has(segment) || segment === ' ' ? segment : <mark key={index}>{segment}</mark>,
  );
  return <>{parts}</>;
}

interface MatchesProps extends Props {
  matches: { value: Match[] };
  onTake(text: string): void;
}

export function Matches({ work, row: { source, tags, segment }, matches, onTake }: MatchesProps) {
  const [sourceLanguage, targetLanguage] = work.card.languages;
  return (
    <>
      {matches.value.map((match) => (
        <button
          key={match.target}
          type="button"
          class="match"
          title={match.origin}
          disabled={segment.locked}
          onClick={() => onTake(match.target)}
        >
          <span class={match.percent === 100 ? 'badge good' : 'badge'}>
            {match.percent ? `${match.percent}%` : 'File'}
          </span>
          <span class="muted" {...inLanguage(sourceLanguage)}>
            <Departure match={match} source={withoutTags(source, tags)} />
          </span>
          <span {...inLanguage(targetLanguage)}>
            <MarkedText text={match.target} tags={tags} />
          </span>
        </button>
      ))}
    </>
  );
}
