// Listens to the microphone or to a recording, with the speech model that the user has chosen.

import { closestLanguage } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import type { Spoken } from '../engine/speech.ts';
import type { ModelUse } from '../engine/worker.ts';
import { models, storing } from '../models/catalogue.ts';
import { useAction } from '../ui/action.tsx';
import { stored } from '../ui/stored.ts';
import { engine } from '../workers.ts';
import { levelOf, type Microphone, openMicrophone } from './microphone.ts';

export interface VoiceOptions {
  /** What is spoken. */
  language: string;
  /** Makes captions of it too. Listening ends if this changes. */
  interpreter?: ModelUse;
  /** Called as listening begins, with a recording's name. Gives what takes the results. */
  begin(name?: string): (spoken: Spoken) => void;
}

const chosenKey = stored('speech.model', '');
let lastFeed = 0;

export function useVoice({ language, interpreter, begin }: VoiceOptions) {
  const action = useAction();
  const microphone = useRef<Microphone | undefined>(undefined);
  /** Only while the microphone is on. */
  const level = useSignal<number>();
  const behind = useSignal(0);
  const heardNothing = useSignal(false);
  const choices = (models.value ?? []).filter(
    ({ input, languages }) => input === 'audio' && closestLanguage(language, languages),
  );
  const chosen = choices.find(({ key }) => key === chosenKey.value) ?? choices[0];
  useEffect(() => () => action.cancel(), [language, interpreter]);

  async function listen(recording?: File): Promise<void> {
    const use: ModelUse = { channel: 'speech', key: chosen!.key };
    [behind.value, heardNothing.value] = [0, false];
    await action.run(recording ? 'Loading' : 'Waiting for the microphone', async (call) => {
      const { signal, onNews: tell } = call;
      const ended = new AbortController();
      signal.addEventListener('abort', () => ended.abort());
      try {
        microphone.current = recording ? undefined : await openMicrophone(ended.signal);
        // What is said meanwhile is kept.
        await storing(engine('load', [use], call));
        const [take, feed] = [begin(recording?.name), ++lastFeed];
        let isSilent = true;
        function onNews(spoken: Spoken): void {
          if (spoken.read !== undefined) tell({ stage: 'Transcribing', done: spoken.read, total: recording?.size });
          if (spoken.utterance?.text) isSilent = false;
          behind.value = spoken.utterance?.behind ?? 0;
          take(spoken);
        }
        const listening = engine('listen', [use, recording ?? feed, language, interpreter], { signal, onNews });
        tell({ stage: recording ? 'Transcribing' : 'Listening', done: 0 });
        void microphone.current
          ?.record((piece) => {
            level.value = levelOf(piece);
            engine('feed', [feed, piece]).catch(() => {});
          })
          .then(() => {
            level.value = undefined;
            tell({ stage: 'Finishing', done: 0 });
            engine('feed', [feed]).catch(() => {});
          });
        await listening;
        heardNothing.value = isSilent;
      } finally {
        ended.abort();
        level.value = undefined;
      }
    });
  }

  function choose(key: string): void {
    chosenKey.value = key;
  }
  const stop = () => microphone.current?.stop();
  return { action, choices, chosen, choose, listen, stop, level, behind, heardNothing };
}

export type Voice = ReturnType<typeof useVoice>;
