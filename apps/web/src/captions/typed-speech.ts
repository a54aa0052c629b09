// Gives the text of a field to the interpreter as a recogniser would: word by word, with each line as an utterance.

import type { Candidate } from '@foreword/core';
import { splitSentences } from '@foreword/text';
import type { Caption } from 'foreword/embed';
import type { Heard } from '../engine/channel.ts';
import type { ModelUse } from '../engine/worker.ts';
import { spacesSentences } from '../languages.ts';
import { type Run, useLatest } from '../ui/use-latest.ts';
import { engine } from '../workers.ts';

/** What one word changed. */
export interface Step {
  word: string;
  verb?: Candidate;
  committed: string;
  tentative: string;
}

interface Line {
  /** What the interpreter has been given of it. */
  heard: string;
  isFinal: boolean;
  captions: Caption[];
  steps: Step[];
}

interface Speech {
  /** The model's choice, as JSON. */
  id: string;
  lines: Line[];
  /** The line that the worker's session is about. */
  open?: Line;
}

const STEPS_SHOWN = 20;
/** An edit of so many of the last words is a revision, and an earlier one starts its line again. */
const REVISED_WORDS = 3;
/** Typing has its own pauses, which end no sentence. */
const UNTIMED = { pause: 0, idle: 0, maxLag: 0 };
const ENDS_IN_STOP = /[.!?…。！？]["'”’“»«」』)]*$/u;
/** How long a stop must stand to end its sentence. `150.` and `z.` often go on. */
const STOP_MS = { plain: 600, doubtful: 3000, checked: 50 };
const DOUBTFUL_STOP = /(?:\d|(?<!\p{L})\p{L})\.$/u;

/** It outlives the view, as the worker's session does. */
let speech: Speech = { id: '', lines: [] };

function wordEnds(text: string, language: string): number[] {
  if (spacesSentences(language)) return Array.from(text.matchAll(/\S+/g), (word) => word.index + word[0].length);
  const words = [...new Intl.Segmenter(language, { granularity: 'word' }).segment(text)].filter(
    (own) => own.isWordLike,
  );
  return [...words.slice(1).map(({ index }) => index), text.length].map((end) => text.slice(0, end).trimEnd().length);
}

function goesOn({ heard }: Line, text: string, language: string): boolean {
  if (text.startsWith(heard)) return true;
  const kept = wordEnds(heard, language).at(-1 - REVISED_WORDS);
  return kept !== undefined && text.length > heard.length / 2 && text.startsWith(heard.slice(0, kept));
}

/** What was added, or else all from the first word that was revised. */
function changedWords(before: string, text: string): string {
  if (text.startsWith(before)) return text.slice(before.length);
  const same = text.split('').findIndex((unit, at) => unit !== before[at]);
  return same < 0 ? '' : text.slice(text.lastIndexOf(' ', same) + 1 || same);
}

/** No signal is passed on: an answer that was dropped would leave the page behind the session. */
async function tell(model: ModelUse, own: Speech, line: Line, heard: Heard): Promise<void> {
  const before = line.captions.at(-1);
  const { captions } = await engine('hear', [model, heard, own.open === line ? undefined : UNTIMED]);
  own.open = line;
  for (const caption of captions) line.captions[caption.sentence - 1] = caption;
  // A sentence that was joined to the one before it comes back empty.
  while (line.captions.length > 1 && line.captions.at(-1)!.source + line.captions.at(-1)!.committed === '')
    line.captions.pop();
  const last = heard === 'flush' ? line.steps.pop() : undefined;
  const added = captions.map(({ sentence, committed, correction }) => {
    const isContinued = sentence === before?.sentence && correction?.said === before.correction?.said;
    return isContinued ? committed.slice(before.committed.length) : ` ${committed}`;
  });
  const { tentative = '', futures } = line.captions.at(-1) ?? {};
  const word = heard === 'flush' ? (last?.word ?? '') : changedWords(line.heard, heard.text);
  const step = { word, verb: futures?.[0], committed: (last?.committed ?? '') + added.join(''), tentative };
  if (word !== '') line.steps = [...line.steps, step].slice(-STEPS_SHOWN);
  if (heard !== 'flush') Object.assign(line, { heard: heard.text, isFinal: heard.final });
}

/** Whether nothing was typed for so long. */
async function stands({ signal, isStale }: Run<unknown>, ms: number): Promise<boolean> {
  for (let waited = 0; waited < ms && !isStale() && !signal.aborted; waited += STOP_MS.checked) {
    await new Promise((resolve) => setTimeout(resolve, STOP_MS.checked));
  }
  return !isStale() && !signal.aborted;
}

const shown = ({ lines }: Speech) => ({
  captions: lines.flatMap(({ captions }) => captions),
  steps: lines.flatMap(({ steps }) => steps).slice(-STEPS_SHOWN),
});

/** A typed word counts once a space or a stop follows it. While `isReplayed`, the text has only whole words. */
export function useTypedSpeech(model: ModelUse | undefined, language: string, text: string, isReplayed: boolean) {
  const { value, error, isBusy } = useLatest<ReturnType<typeof shown>>(model, `${isReplayed} ${text}`, async (run) => {
    if (!model) return;
    if (speech.id !== JSON.stringify(model)) speech = { id: JSON.stringify(model), lines: [] };
    const own = speech;
    const typed = text.split(/\r?\n/);
    const old = own.lines;
    own.lines = typed.map((whole, at) => {
      const line = old[at];
      if (line && !line.isFinal && line === own.open && whole.trim() !== '' && goesOn(line, whole, language))
        return line;
      const same = at < typed.length - 1 && old.find(({ heard, isFinal }) => isFinal && heard === whole.trimEnd());
      return same || { heard: '', isFinal: false, captions: [], steps: [] };
    });
    run.show(shown(own));

    for (const [at, line] of own.lines.entries()) {
      const [whole, final] = [typed[at]!, at < typed.length - 1];
      if (line.isFinal || whole.trim() === '') continue;
      const ends = wordEnds(whole, language);
      if (!final && !isReplayed && !/\s$/.test(whole) && !ENDS_IN_STOP.test(whole)) ends.pop();
      const known = whole.slice(0, ends.at(-1) ?? 0);
      const fresh = ends.filter((end) => end > line.heard.length && end < known.length);
      for (const end of [...fresh, ...(final || (known !== line.heard && known !== '') ? [known.length] : [])]) {
        await tell(model, own, line, { text: whole.slice(0, end), final: final && end === known.length });
        run.show(shown(own));
        if (run.isStale() || run.signal.aborted) return;
      }
      if (final || line.captions.at(-1)?.final !== false || !ENDS_IN_STOP.test(whole.trimEnd())) continue;
      // The rules look at what follows a stop, so they are shown the start of another sentence.
      if (splitSentences(`${known.slice(-200)} A`, language).at(-1)?.text !== 'A') continue;
      const ms = isReplayed || known !== whole ? 0 : STOP_MS[DOUBTFUL_STOP.test(known) ? 'doubtful' : 'plain'];
      if (await stands(run, ms)) await tell(model, own, line, 'flush');
      run.show(shown(own));
    }
  });
  // A refused line takes nothing from the screen.
  return { ...(value ?? shown(model && error ? speech : { id: '', lines: [] })), error, isBusy };
}
