// The sentence field of the live views, which can replay its text as if it were being spoken.

import { baseLanguage } from '@foreword/text';
import { type Signal, useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { ModelUse } from '../engine/worker.ts';
import { inLanguage, spacesSentences } from '../languages.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { stored } from '../ui/stored.ts';
import { engine } from '../workers.ts';

/** Ordinary speech, in characters of writing a second. */
const SPACED_RATE = 15;
const UNSPACED_RATE = 6;
const SPEEDS = [0.25, 0.5, 1, 2];

const speed = stored('speed', 1);

/** `heard` is the part of the text that a listener has by now: all of it, unless a replay is on. */
export function useSpeaker(model: ModelUse | undefined, language: string, text: Signal<string>) {
  const replay = useSignal<{ prefixes: string[]; at: number; isPlaying: boolean }>();
  const preparing = useAction();
  const state = replay.value;

  useEffect(() => {
    if (!state?.isPlaying) return;
    const { prefixes, at } = state;
    const next = prefixes[at + 1];
    const rate = speed.value * (spacesSentences(language) ? SPACED_RATE : UNSPACED_RATE);
    const advance = () => {
      replay.value = next === undefined ? undefined : { ...state, at: at + 1 };
    };
    const timer = setTimeout(advance, (1000 * ((next?.length ?? 0) - prefixes[at]!.length)) / rate);
    return () => clearTimeout(timer);
  }, [state]);

  function stop(): void {
    preparing.cancel();
    replay.value = undefined;
  }
  useEffect(() => stop, [model]);

  async function toggle(): Promise<void> {
    if (state) replay.value = { ...state, isPlaying: !state.isPlaying };
    else {
      const prefixes = await preparing.run('Starting', ({ signal }) =>
        engine('prefixes', [model!, text.value], { signal }),
      );
      if (prefixes) replay.value = { prefixes, at: 0, isPlaying: true };
    }
  }
  const heard = state ? (state.prefixes[state.at] ?? '') : text.value;
  return { text, language, heard, state, preparing, stop, toggle, canPlay: !!model && text.value.trim() !== '' };
}

export function SpeakerField({
  speaker,
  examples = {},
}: {
  speaker: ReturnType<typeof useSpeaker>;
  examples?: Record<string, string[]>;
}) {
  const { text, language, heard, state, preparing, stop, toggle, canPlay } = speaker;
  function say(sentence: string): void {
    stop();
    text.value = sentence;
  }
  return (
    <>
      <div class="field">
        <label for="sentence">Sentence</label>
        <div class="layers spoken">
          <textarea
            id="sentence"
            class={state && 'replaying'}
            rows={1}
            spellcheck={false}
            value={text.value}
            onInput={(event) => say(event.currentTarget.value)}
            {...inLanguage(language)}
          />
          <div class="mirror" aria-hidden="true" {...inLanguage(language)}>
            <span class={state && 'heard'}>{heard}</span>
            <span class={state && 'ghost'}>{text.value.slice(heard.length)}</span>
            {'\u200b'}
          </div>
        </div>
      </div>
      <div class="row">
        <button type="button" class="primary replay" disabled={!canPlay} onClick={toggle}>
          {!state ? 'Replay' : state.isPlaying ? 'Pause' : 'Resume'}
        </button>
        <select
          aria-label="Speed of the replay"
          value={speed.value}
          onChange={(event) => {
            speed.value = Number(event.currentTarget.value);
          }}
        >
          {SPEEDS.map((factor) => (
            <option key={factor} value={factor}>
              {factor === 1 ? 'Speaking speed' : `${factor}× speed`}
            </option>
          ))}
        </select>
        {state && (
          <button type="button" class="quiet" onClick={stop}>
            Skip to the end
          </button>
        )}
      </div>
      {preparing.error.value && <ActionStatus action={preparing} />}
      <div class="row examples">
        {Object.entries(examples)
          .flatMap(([tag, sentences]) => (tag === baseLanguage(language) ? sentences : []))
          .map((sentence) => (
            <button key={sentence} type="button" class="chip" onClick={() => say(sentence)} {...inLanguage(language)}>
              {sentence}
            </button>
          ))}
      </div>
    </>
  );
}

/** The text that a view last had in a language, so that changing the model loses nothing. */
export function storedTexts(view: string, examples: Record<string, string[]>): (language: string) => Signal<string> {
  const texts = new Map<string, Signal<string>>();
  return (language) => {
    const base = baseLanguage(language);
    if (!texts.has(base)) texts.set(base, stored(`${view}.${base}`, examples[base]?.[0] ?? ''));
    return texts.get(base)!;
  };
}
