// The segment being translated: its field with the ghost text, and all that is on offer beneath.

import { type InlineTag, tagFault, withoutTags } from '@foreword/text';
import { useLayoutEffect } from 'preact/hooks';
import type { Match } from '../desk/memory.ts';
import type { ModelUse } from '../engine/worker.ts';
import { directionOf, inLanguage } from '../languages.ts';
import { Problem } from '../ui/action.tsx';
import { findMissing } from './checks.ts';
import { wordEnd, words } from './editing.ts';
import { MarkedText } from './marked-text.tsx';
import type { Suggestion } from './suggester.ts';
import { useAssistance } from './use-assistance.ts';
import { WordTags } from './word-tags.tsx';
import type { Work } from './work.ts';

/** Keeps the focus, and a phone's keyboard, with the field. */
const keepFocus = { onMouseDown: (event: Event) => event.preventDefault() };

/** The start of what a suggestion would add, from the beginning of the word being typed. */
function gist({ text }: Suggestion, typed: string, tags: readonly InlineTag[]): string {
  const begun = /^\s/.test(text.slice(typed.length)) ? '' : /\p{sc=Latin}*$/u.exec(typed.slice(-30))![0];
  const end = wordEnd(text, wordEnd(text, typed.length, tags), tags);
  return `${(begun + text.slice(typed.length, end)).trim()}${end < text.length ? '…' : ''}`;
}

/** A match's source, with the words marked that this segment's lacks. */
function Departure({ match, source }: { match: Match; source: string }) {
  const own = new Set(Array.from(words.segment(source.normalize()), ({ segment }) => segment));
  const parts = Array.from(words.segment(match.source), ({ segment, index }) =>
    own.has(segment) || segment === ' ' ? segment : <mark key={index}>{segment}</mark>,
  );
  return <>{parts}</>;
}

export function ActiveSegment({ work, index, model }: { work: Work; index: number; model: ModelUse | undefined }) {
  const { source, tags, notes, locked } = work.content.segments[index]!;
  const { target, doubts } = work.edits[index]!.value;
  const [sourceLanguage, targetLanguage] = work.card.languages;
  const { field, suggester, options, shown, take, insert, replaceAll, onKeyDown } = useAssistance(work, index, model);
  const missing = findMissing({ source, tags }, target, work.card.languages);
  const fault = missing.some(({ kind }) => kind === 'tag') ? undefined : tagFault(target, tags);
  const inTarget = inLanguage(targetLanguage);

  const wantsFocus = work.wantsFocus.value;
  useLayoutEffect(() => {
    if (!wantsFocus) return;
    work.wantsFocus.value = false;
    field.ref.current!.focus({ preventScroll: true });
    field.ref.current!.closest('li')!.scrollIntoView({ block: 'nearest' });
  }, [wantsFocus]);

  return (
    <>
      <div class="target layers" aria-busy={suggester.isBusy.value}>
        <div class="mirror" aria-hidden="true" {...inTarget}>
          <MarkedText text={target} tags={tags} doubts={doubts} />
          {/* The ghost may wrap here, so that it never pulls the typed word away from the field's own. */}
          <wbr />
          <span class="ghost">{shown && <MarkedText {...shown} tags={tags} from={target.length} />}</span>
          {'\u200b'}
        </div>
        <textarea
          rows={1}
          readOnly={locked}
          aria-label={`Translation of segment ${index + 1}`}
          aria-describedby={`source-${index} field-help`}
          autocomplete="off"
          enterkeyhint="next"
          onKeyDown={(event) => onKeyDown(event, directionOf(targetLanguage))}
          {...field.props}
          {...inTarget}
        />
        <p class="visually-hidden" role="status" lang={inTarget.lang}>
          {shown?.text.slice(target.length)}
        </p>
      </div>

      <div class="assistance" {...keepFocus}>
        <div class="row alternatives">
          {options.length > 1 &&
            options.map((option) => (
              <button
                key={option.text}
                type="button"
                class="chip"
                tabIndex={-1}
                aria-pressed={option === shown}
                onClick={() => suggester.pin(option)}
              >
                {option.percent && <b>{option.percent}%</b>}
                <span {...inTarget}>{gist(option, target, tags)}</span>
              </button>
            ))}
        </div>
        <div class="row commands">
          <button type="button" class="quiet" disabled={!shown} onClick={() => take('word')}>
            Word <kbd>Tab</kbd>
          </button>
          <button type="button" class="quiet" disabled={!shown} onClick={() => take('all')}>
            All <kbd>{inTarget.dir === 'rtl' ? '←' : '→'}</kbd>
          </button>
          <button type="button" class="primary" onClick={() => work.confirm()}>
            Confirm <kbd>Enter</kbd>
          </button>
        </div>
      </div>

      <div class="context" {...keepFocus}>
        {fault && <p class="flag">{fault}</p>}
        {missing.length > 0 && (
          <p class="row missing">
            <span class="muted small">To carry over</span>
            {missing.map(({ kind, text }, i) => (
              <button
                key={i}
                type="button"
                class="chip"
                aria-label={`Insert ${kind} ${text}`}
                onClick={() => insert(text)}
              >
                {text}
              </button>
            ))}
          </p>
        )}
        {shown?.tagged && <WordTags words={shown.tagged} language={targetLanguage} />}
        {notes.map((note, i) => (
          <p key={i} class="note">
            {note}
          </p>
        ))}
        {suggester.matches.value.map((match) => (
          <button
            key={match.target}
            type="button"
            class="match"
            title={match.origin}
            onClick={() => replaceAll(match.target)}
          >
            <span class={match.percent === 100 ? 'badge good' : 'badge'}>{match.percent}%</span>
            <span class="muted" {...inLanguage(sourceLanguage)}>
              <Departure match={match} source={withoutTags(source, tags)} />
            </span>
            <span {...inTarget}>
              <MarkedText text={match.target} tags={tags} />
            </span>
          </button>
        ))}
        {suggester.error.value && <Problem>No suggestion: {suggester.error.value.message}</Problem>}
      </div>
    </>
  );
}
