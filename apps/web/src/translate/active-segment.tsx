// The segment being translated: its field with the ghost text, and all that is on offer beneath.

import type { InlineTag } from '@foreword/text';
import { useCallback, useRef } from 'preact/hooks';
import type { ModelUse } from '../engine/worker.ts';
import { directionOf, inLanguage } from '../languages.ts';
import { Problem } from '../ui/action.tsx';
import { CommandButtons } from './commands.tsx';
import { Checks, Matches, Notes } from './context.tsx';
import { hitsIn, wordEnd } from './editing.ts';
import { MarkedText } from './marked-text.tsx';
import { confirm } from './operations.ts';
import type { Row } from './row.ts';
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

const LEARNED = { exact: 'From your memory', similar: 'Learned from your memory' };

interface Props {
  work: Work;
  row: Row;
  number: number;
  model: ModelUse | undefined;
}

export function ActiveSegment({ work, row, number, model }: Props) {
  const { tags, start, segment } = row;
  const { target, doubts } = row.edit.value;
  const [, targetLanguage] = work.card.languages;
  const { field, suggester, options, shown, hasMatch, isBusy, take, insert, replaceAll, onKeyDown } = useAssistance(
    work,
    row,
    model,
  );
  const inTarget = inLanguage(targetLanguage);
  const typed = useRef<HTMLSpanElement>(null);
  const isOneLine = () =>
    !target.includes('\n') &&
    [...typed.current!.getClientRects()].every((line, _, [first]) => line.top < first!.bottom - 4);
  const takeMatch = useCallback(replaceAll, []);
  // A large memory steers nearly every sentence a little, so that is told only where it has one much like this.
  const memory = shown?.percent ? 'exact' : (shown?.memory === 'exact' || hasMatch) && shown?.memory;

  return (
    <>
      <div class="target layers" aria-busy={isBusy}>
        <div class="mirror" aria-hidden="true" {...inTarget}>
          <span ref={typed}>
            <MarkedText
              text={target}
              tags={tags}
              doubts={doubts}
              hits={hitsIn(target, tags, work.listing.pattern.value)}
            />
          </span>
          {/* The ghost may wrap here, so that it never pulls the typed word away from the field's own. */}
          <wbr />
          <span class="ghost">{shown && <MarkedText {...shown} tags={tags} from={target.length} />}</span>
          {'\u200b'}
        </div>
        <textarea
          rows={1}
          readOnly={segment.locked}
          aria-label={`Translation of segment ${number}`}
          aria-describedby={`source-${start} field-help`}
          autocomplete="off"
          enterkeyhint="next"
          onKeyDown={(event) => onKeyDown(event, directionOf(targetLanguage), isOneLine)}
          {...field.props}
          {...inTarget}
        />
        <p class="visually-hidden" role="status" lang={inTarget.lang}>
          {shown?.text.slice(target.length)}
        </p>
      </div>

      <div class="assistance" {...keepFocus}>
        <div class="row alternatives">
          {memory && <span class="badge good learned">{LEARNED[memory]}</span>}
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
                {option.percent ? <b>{option.percent}%</b> : null}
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
          <button type="button" class="primary" onClick={() => confirm(work)}>
            Confirm <kbd>Enter</kbd>
          </button>
        </div>
      </div>

      <div class="context" {...keepFocus}>
        <Checks work={work} row={row} insert={insert} />
        {shown?.tagged && <WordTags words={shown.tagged} language={targetLanguage} />}
        <Notes row={row} />
        <Matches work={work} row={row} matches={suggester.matches} onTake={takeMatch} />
        {suggester.error.value && <Problem>No suggestion: {suggester.error.value.message}</Problem>}
        <CommandButtons work={work} />
      </div>
    </>
  );
}
