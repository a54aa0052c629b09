// The Captions view: a translation that is committed while its source is still being spoken.

import { baseLanguage } from '@foreword/text';
import { useEffect } from 'preact/hooks';
import { inLanguage } from '../languages.ts';
import { SpeakerField, storedTexts, useSpeaker } from '../listen/speaker.tsx';
import { type ListedModel, models } from '../models/catalogue.ts';
import { ModelSelect, useModel } from '../models/use-model.tsx';
import { Panel, Scroller } from '../results/parts.tsx';
import { useVoice } from '../speech/use-voice.ts';
import { VoiceControls } from '../speech/voice-controls.tsx';
import { Problem } from '../ui/action.tsx';
import { formatProbability } from '../ui/format.ts';
import { stored } from '../ui/stored.ts';
import { CaptionScreen } from './screen.tsx';
import { beginTake, Subtitles, shownTake } from './spoken.tsx';
import { type Step, useTypedSpeech } from './typed-speech.ts';

const SPEECHES: Record<string, string[]> = {
  de: [
    'Ich habe gestern ein neues Auto gekauft.',
    'Wir müssen heute noch eine Entscheidung treffen.',
    'Es regnet. Ich weiß nicht, ob er morgen nach Hause kommt.',
  ],
  ja: ['母は毎朝台所で新聞を読みます。'],
};
const POLICIES = { '': 'Default', anticipate: 'Anticipate', agreement: 'Agreement', 'wait-k': 'Wait-k' };

const chosenKey = stored('captions.model', '');
const policy = stored('captions.policy', '');
const textIn = storedTexts('captions', SPEECHES);

const anticipates = ({ plugin, languages: [source = ''] }: ListedModel) =>
  plugin === 'simul' || models.value?.some(({ key }) => key === `site:verb-${baseLanguage(source)}`);

function Timeline({ steps, languages: [source, target] }: { steps: Step[]; languages: string[] }) {
  const rows = steps.map(({ word, committed, tentative, verb }, at) => (
    <tr key={at}>
      <th scope="row" {...inLanguage(source)}>
        {word}
      </th>
      <td {...inLanguage(source)}>{verb && `${verb.text} ${formatProbability(Math.exp(verb.score))}`}</td>
      <td {...inLanguage(target)}>
        <b>{committed}</b>
        <i class="tail">{tentative}</i>
      </td>
    </tr>
  ));
  return (
    <table class="timeline">
      <thead>
        <tr>
          <th scope="col">Heard</th>
          <th scope="col">Ending tried</th>
          <th scope="col">Committed, and the tail</th>
        </tr>
      </thead>
      <tbody>{rows}</tbody>
    </table>
  );
}

function Captioning({ choices, chosen }: { choices: ListedModel[]; chosen: ListedModel }) {
  const [language = '', targetLanguage] = chosen.languages;
  const policies = Object.entries(POLICIES).filter(([name]) => anticipates(chosen) || name !== 'anticipate');
  const chosenPolicy = policies.some(([name]) => name === policy.value) ? policy.value : '';
  const options = { policy: chosenPolicy || undefined };
  const { ready, status } = useModel('captions', chosen.key, { options, interprets: true });
  const speaker = useSpeaker(ready, language, textIn(language));
  const { captions, steps, error, isBusy } = useTypedSpeech(
    ready,
    language,
    speaker.heard,
    speaker.state !== undefined,
  );
  const voice = useVoice({ language, interpreter: ready, begin: (name) => beginTake(chosen.languages, name) });
  useEffect(() => {
    shownTake.value = undefined;
  }, [speaker.heard]);
  const take = shownTake.value;
  const choose = (key: string) => {
    shownTake.value = undefined;
    chosenKey.value = key;
  };
  return (
    <div class="results captions" aria-busy={isBusy || !ready}>
      <CaptionScreen captions={take?.captions ?? captions} language={take?.languages[1] ?? targetLanguage} />
      <div class="card stack">
        <div class="row">
          <ModelSelect choices={choices} chosen={chosen} onChoose={choose} />
          <label class="field">
            Policy
            <select
              value={chosenPolicy}
              onChange={(event) => {
                policy.value = event.currentTarget.value;
              }}
            >
              {policies.map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          </label>
        </div>
        {status}
        <VoiceControls voice={voice} isReady={ready !== undefined} />
        {take?.heard && (
          <p class="recognised" {...inLanguage(take.languages[0])}>
            {take.heard}
          </p>
        )}
        {!voice.action.isRunning && <SpeakerField speaker={speaker} examples={SPEECHES} />}
      </div>
      {error && <Problem>{error.message}</Problem>}
      <Subtitles />
      {!take && steps.length > 0 && (
        <Panel title="Word by word">
          <Scroller label="The last words">
            <Timeline steps={steps} languages={chosen.languages} />
          </Scroller>
        </Panel>
      )}
    </div>
  );
}

export function Captions() {
  const translators = models.value?.filter(({ languages, input }) => languages.length === 2 && !input);
  const choices = translators?.toSorted((a, b) => Number(b.plugin === 'simul') - Number(a.plugin === 'simul'));
  const chosen = choices?.find(({ key }) => key === chosenKey.value) ?? choices?.[0];
  return (
    <div class="page">
      <header class="intro">
        <h1>Captions</h1>
        <p>
          Speak, type or replay a speech, and watch it translated before its sentences end. The starters know only short
          sentences: for real speech, import a translator under <a href="#models">Models</a>.
        </p>
      </header>
      {choices && chosen && <Captioning choices={choices} chosen={chosen} />}
      {choices && !chosen && (
        <p class="notice">
          There is no translator here. Add one under <a href="#models">Models</a>.
        </p>
      )}
    </div>
  );
}
