// The Listen view: the final verb of a sentence, predicted as it is heard.

import type { Result } from '@foreword/core';
import { splitSentences } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import type { ModelUse } from '../engine/worker.ts';
import { inLanguage } from '../languages.ts';
import { type ListedModel, models } from '../models/catalogue.ts';
import { ModelSelect, useModel } from '../models/use-model.tsx';
import { Candidates } from '../results/candidates.tsx';
import { Panel } from '../results/parts.tsx';
import { useVoice } from '../speech/use-voice.ts';
import { VoiceControls } from '../speech/voice-controls.tsx';
import { Problem, Working } from '../ui/action.tsx';
import { stored } from '../ui/stored.ts';
import { useLatest } from '../ui/use-latest.ts';
import { engine } from '../workers.ts';
import { Commitment, commitmentIn, sentenceStart } from './commitment.tsx';
import { UNFINISHED } from './examples.ts';
import { CHARTED, Chart, HeatMap } from './history.tsx';
import { SpeakerField, storedTexts, useSpeaker } from './speaker.tsx';

const MOST_STEPS = 40;
/** Enough that a verb which ends up among the best is seldom missing from an earlier step. */
const TOP = 50;

const chosenKey = stored('listen.model', '');
const textIn = storedTexts('listen', UNFINISHED);

/**
 * The results for the last prefixes of `text`, and for all of its last sentence, where the commitment may lie.
 * The whole text is answered first, and the steps before it follow.
 */
function useSteps(model: ModelUse | undefined, text: string) {
  const known = useMemo(() => new Map<string, Result>(), [model]);
  return useLatest<Result[]>(model, text, async ({ signal, show, isStale }) => {
    if (!model || text.trim() === '') return show([]);
    const prefixes = await engine('prefixes', [model, text], { signal });
    const current = new Set(prefixes);
    for (const prefix of known.keys()) if (!current.has(prefix)) known.delete(prefix);
    const showKnown = () => show(prefixes.flatMap((prefix) => known.get(prefix) ?? []));
    const oldestShown = prefixes.at(-MOST_STEPS)?.length ?? 0;
    for (const prefix of [text, ...prefixes]) {
      if (known.has(prefix)) continue;
      if (prefix.length < oldestShown && prefix.length <= sentenceStart(known.get(text)!)) continue;
      known.set(prefix, await engine('update', [model, { text: prefix }, TOP], { signal }));
      showKnown();
      if (isStale()) return;
    }
    showKnown();
  });
}

function Listening({ choices, chosen }: { choices: ListedModel[]; chosen: ListedModel }) {
  const language = chosen.languages[0] ?? '';
  const { ready, status } = useModel('listen', chosen.key);
  const speaker = useSpeaker(ready, language, textIn(language));
  const { value = [], error, isBusy } = useSteps(ready, speaker.heard);
  const answered = value.filter(({ candidates }) => candidates.length > 0);
  const steps = answered.slice(-MOST_STEPS);
  const commitment = commitmentIn(answered);
  const latest = steps.at(-1);
  const sentences = useSignal<string[]>([]);
  function say(text: string): void {
    speaker.stop();
    speaker.text.value = text;
  }
  const voice = useVoice({
    language,
    begin:
      () =>
      ({ utterance }) => {
        if (!utterance?.text) return;
        // A guess may reach into the next sentence.
        say(splitSentences(utterance.text, language).at(-1)?.text ?? utterance.text);
        if (utterance.final) sentences.value = [...sentences.value, utterance.text];
      },
  });
  const choose = (key: string) => {
    chosenKey.value = key;
  };
  return (
    <>
      <div class="card stack">
        <ModelSelect choices={choices} chosen={chosen} onChoose={choose} />
        {status}
        <VoiceControls voice={voice} isReady={ready !== undefined} />
        <SpeakerField speaker={speaker} examples={sentences.value.length > 0 ? {} : UNFINISHED} />
        {sentences.value.length > 0 && (
          <section class="row transcript" aria-label="Sentences heard">
            {sentences.value.map((sentence, at) => (
              <button key={at} type="button" class="chip" onClick={() => say(sentence)} {...inLanguage(language)}>
                {sentence}
              </button>
            ))}
          </section>
        )}
      </div>
      {error && <Problem>{error.message}</Problem>}
      {ready && !latest && isBusy && <Working stage="Working on the first result" />}
      {latest && (
        <div class="listening" aria-busy={isBusy}>
          <Panel title="The final verb">
            {latest.commits !== undefined && <Commitment step={commitment} language={language} />}
            <Candidates
              result={{ ...latest, candidates: latest.candidates.slice(0, CHARTED) }}
              language={language}
              asSeries
            />
          </Panel>
          <Panel title="Word by word">
            <Chart steps={steps} language={language} />
          </Panel>
          <Panel
            title="Attention"
            hint={
              latest.attention
                ? 'The stronger the colour, the more a word counted.'
                : 'This model has no attention to show.'
            }
          >
            <HeatMap steps={steps} commitment={commitment} language={language} />
          </Panel>
        </div>
      )}
    </>
  );
}

export function Listen() {
  const choices = models.value?.filter(({ plugin }) => plugin === 'verb');
  const chosen = choices?.find(({ key }) => key === chosenKey.value) ?? choices?.[0];
  return (
    <div class="page">
      <header class="intro">
        <h1>Listen</h1>
        <p>
          German and Japanese keep the verb for last. Say or type the start of a sentence, and see which verb is coming.
        </p>
      </header>
      {choices && chosen && <Listening choices={choices} chosen={chosen} />}
      {choices && !chosen && (
        <p class="notice">
          There is no verb model here. Add one under <a href="#models">Models</a>.
        </p>
      )}
    </div>
  );
}
