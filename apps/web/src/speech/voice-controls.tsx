// The microphone button and the choice of a recording. Without a speech model, they offer one.

import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { HubOffer } from '../engine/hub.ts';
import { hubImport, importFromHub } from '../models/catalogue.ts';
import { ActionStatus, Problem, useAction } from '../ui/action.tsx';
import { FileButton } from '../ui/files.tsx';
import { formatBytes, formatDuration } from '../ui/format.ts';
import { downloader } from '../workers.ts';
import type { Voice } from './use-voice.ts';

const OFFERED = 'openai/whisper-base';
const RECORDINGS = '.wav,.mp3,.flac,.ogg,.oga,.opus';
/** Live words are meant to come within this many seconds. */
const NOTABLY_BEHIND = 2;

function SpeechOffer() {
  const lookup = useAction();
  const found = useSignal<{ offer: HubOffer | undefined }>();
  async function ask(): Promise<void> {
    found.value = await lookup.run('Looking for Whisper on the Hugging Face hub', async ({ signal }) => ({
      offer: await downloader('findOnHub', [[OFFERED]], { signal }),
    }));
  }
  useEffect(() => {
    void ask();
    return () => lookup.cancel();
  }, []);

  if (hubImport.isRunning) return <ActionStatus action={hubImport} cancellable />;
  if (!found.value) {
    return (
      <ActionStatus action={lookup}>
        <button type="button" onClick={ask}>
          Try again
        </button>
      </ActionStatus>
    );
  }
  const { offer } = found.value;
  if (!offer) {
    return (
      <Problem>
        The hub does not offer {OFFERED}. Add a speech model under <a href="#models">Models</a>.
      </Problem>
    );
  }
  return (
    <div class="offer">
      <p>
        <strong>Listening needs a speech model</strong>
        <span class="muted small">It is downloaded once and runs in this page. No audio leaves it.</span>
        <span class="muted small">
          {offer.id}
          {offer.licence && `. Licence: ${offer.licence}`}
        </span>
      </p>
      <button type="button" class="primary" onClick={() => importFromHub(offer.id)}>
        Download {formatBytes(offer.bytes)}
      </button>
      <ActionStatus action={hubImport} />
    </div>
  );
}

/** On its own, so that ten levels a second redraw nothing else. */
function Level({ voice: { level, behind } }: { voice: Voice }) {
  return (
    <>
      <meter aria-label="Level of the microphone" value={level.value ?? 0} />
      <span role="status" class="muted small">
        {behind.value >= NOTABLY_BEHIND ? `${formatDuration(behind.value)} behind. No words are lost.` : 'Listening'}
      </span>
    </>
  );
}

export function VoiceControls({ voice, isReady }: { voice: Voice; isReady: boolean }) {
  const { action, choices, chosen } = voice;
  const isWanted = useSignal(false);
  const isOn = action.progress.value?.stage === 'Listening';
  function start(recording?: File): void {
    isWanted.value = !chosen;
    if (chosen) void voice.listen(recording);
  }
  return (
    <>
      <fieldset class="row voice" aria-label="Speech" disabled={!isReady}>
        <button
          type="button"
          class={isOn ? 'primary' : ''}
          onClick={() => (isOn ? voice.stop() : action.isRunning || start())}
        >
          {isOn ? 'Stop listening' : 'Use the microphone'}
        </button>
        {isOn && <Level voice={voice} />}
        {!action.isRunning && (
          <FileButton label="Open a recording" accept={RECORDINGS} onFiles={([file]) => start(file)} />
        )}
        {!action.isRunning && choices.length > 1 && (
          <select
            aria-label="Speech model"
            value={chosen?.key}
            onChange={(event) => voice.choose(event.currentTarget.value)}
          >
            {choices.map(({ key, name }) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </select>
        )}
        {chosen && !chosen.isStored && !action.isRunning && (
          <span class="muted small">The first use downloads {formatBytes(chosen.bytes)}.</span>
        )}
      </fieldset>
      {isWanted.value && !chosen && <SpeechOffer />}
      {isWanted.value && chosen && !hubImport.isRunning && (
        <p class="notice" role="status">
          {chosen.name} is ready. Use the microphone, or open a recording.
        </p>
      )}
      {!isOn && <ActionStatus action={action} cancellable />}
      {voice.heardNothing.value && (
        <p class="notice" role="status">
          No speech was heard.
        </p>
      )}
    </>
  );
}
