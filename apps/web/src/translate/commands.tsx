// The commands that work anywhere in the editor: their keys, their buttons, and the dialogs that they open.

import { withoutTags } from '@foreword/text';
import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { inLanguage } from '../languages.ts';
import { Dialog } from '../ui/dialog.tsx';
import { startReplacing } from './find.tsx';
import { AddTerm } from './glossaries.tsx';
import { chordOf } from './keys.ts';
import { Concordance } from './memories.tsx';
import { copySource, join, piecesOf, split } from './operations.ts';
import type { Work } from './work.ts';

interface Command {
  label: string;
  /** The first is the one that is shown. */
  chords: string[];
  run(work: Work): void;
  isOff?(work: Work): boolean;
  /** A search field has a meaning of its own for these keys. */
  yieldsToInputs?: boolean;
  /** It has its button elsewhere. */
  isUnlisted?: boolean;
}

const dialog = signal<ComponentChildren>();
const close = () => {
  dialog.value = undefined;
};

/** It is kept when the user goes on to select in the translation, which ends the page's own selection. */
let inSource: { text: string; start: number } | undefined;

function selectedIn({ active }: Work): [source: string, target: string] {
  const field = document.querySelector<HTMLTextAreaElement>('.segment textarea');
  const texts = [
    inSource?.start === active.start ? inSource.text : '',
    field?.value.slice(field.selectionStart, field.selectionEnd) ?? '',
  ];
  return texts.map((text) => withoutTags(text, active.tags).replace(/\s+/g, ' ').trim()) as [string, string];
}

function askWhereToSplit(work: Work): void {
  const row = work.active;
  const [first, ...pieces] = piecesOf(work, row);
  work.notice.value = pieces.length === 0 ? 'This segment has no place at which it could be split.' : undefined;
  if (pieces.length === 0) return;
  function choose(position: number): void {
    close();
    if (work.active === row) split(work, row, position);
  }
  dialog.value = (
    <Dialog title="Split the segment" onClose={close}>
      <p class="muted small">Choose the word with which the second part starts.</p>
      <p class="pieces" {...inLanguage(work.card.languages[0])}>
        <span>{first!.text}</span>
        {pieces.map(({ start, text }) => (
          <button key={start} type="button" onClick={() => choose(start)}>
            {text}
          </button>
        ))}
      </p>
    </Dialog>
  );
}

const isLocked = ({ active }: Work) => active.segment.locked;

export const COMMANDS: Command[] = [
  {
    label: 'Undo',
    chords: ['Ctrl+Z', 'Meta+Z'],
    run: (work) => work.revert('undo'),
    isOff: ({ history }) => !history.canUndo.value,
    yieldsToInputs: true,
  },
  {
    label: 'Redo',
    chords: ['Ctrl+Y', 'Ctrl+Shift+Z', 'Shift+Meta+Z'],
    run: (work) => work.revert('redo'),
    isOff: ({ history }) => !history.canRedo.value,
    yieldsToInputs: true,
  },
  { label: 'Copy source', chords: ['Ctrl+Shift+S'], run: copySource, isOff: isLocked },
  { label: 'Join with next', chords: ['Ctrl+J'], run: join, isOff: isLocked },
  { label: 'Split', chords: ['Ctrl+D'], run: askWhereToSplit, isOff: isLocked },
  {
    label: 'Add term',
    chords: ['Ctrl+E'],
    run(work) {
      dialog.value = <AddTerm languages={work.card.languages} selected={selectedIn(work)} onClose={close} />;
      inSource = undefined;
    },
  },
  {
    label: 'Search memory',
    chords: ['Ctrl+K'],
    run(work) {
      const [source, target] = selectedIn(work);
      dialog.value = <Concordance card={work.card} phrase={source || target} onClose={close} />;
      inSource = undefined;
    },
  },
  { label: 'Replace', chords: ['Ctrl+H'], run: (work) => startReplacing(work, selectedIn(work)[1]), isUnlisted: true },
];

export function CommandButtons({ work }: { work: Work }) {
  return (
    <div class="row more">
      {COMMANDS.filter(({ isUnlisted }) => !isUnlisted).map(({ label, chords, run, isOff }) => (
        <button
          key={label}
          type="button"
          class="quiet"
          title={chords[0]}
          disabled={isOff?.(work)}
          onClick={() => run(work)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

/** Listens for the commands' keys, and draws their dialogs. */
export function Commands({ work }: { work: Work }) {
  // The keys work from the moment that the editor shows.
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      const command = COMMANDS.find(({ chords }) => chords.includes(chordOf(event)));
      if (!command || event.isComposing || target.closest('dialog')) return;
      if (command.yieldsToInputs && target.matches('input:not([type=radio], [type=checkbox])')) return;
      event.preventDefault();
      noteSelection();
      if (!command.isOff?.(work)) command.run(work);
    }
    function noteSelection(): void {
      const selection = getSelection();
      const source = selection?.anchorNode?.parentElement?.closest<HTMLElement>('.segment .source');
      if (!source?.contains(selection!.focusNode)) return;
      inSource = { text: selection!.toString(), start: Number(source.dataset.start) };
    }
    addEventListener('keydown', onKeyDown, { signal });
    document.addEventListener('selectionchange', noteSelection, { signal });
    // That event comes late, when the click may have had the segment drawn anew.
    addEventListener('pointerup', noteSelection, { signal, capture: true });
    return () => {
      controller.abort();
      close();
    };
  }, []);
  return <>{dialog.value}</>;
}
