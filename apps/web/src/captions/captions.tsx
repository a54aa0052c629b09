// The Captions view: a translation that is committed while its source is still being spoken.

import type { Candidate, Result } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { useMemo } from 'preact/hooks';
import type { ModelUse } from '../engine/worker.ts';
import { inLanguage } from '../languages.ts';
import { SpeakerField, storedTexts, useSpeaker } from '../listen/speaker.tsx';
import { type ListedModel, models } from '../models/catalogue.ts';
import { ModelSelect, useModel } from '../models/use-model.tsx';
import { Panel, Scroller } from '../results/parts.tsx';
import { Problem } from '../ui/action.tsx';
import { formatProbability } from '../ui/format.ts';
import { stored } from '../ui/stored.ts';
import { useLatest } from '../ui/use-latest.ts';
import { engine } from '../workers.ts';

/** What the simul plugin adds to a result. */
interface Step extends Result {
  committed: string;
  tentative: string;
  futures: Candidate[];
}

const SPEECHES: Record<string, string[]> = {
  de: [
    'Ich habe gestern ein neues Auto gekauft.',
    'Wir müssen heute noch eine Entscheidung treffen.',
    'Es regnet. Ich weiß nicht, ob er morgen nach Hause kommt.',
  ],
  ja: ['母は毎朝台所で新聞を読みます。'],
};
const POLICIES = { '': 'Default', anticipate: 'Anticipate', agreement: 'Agreement', 'wait-k': 'Wait-k' };
const STEPS_SHOWN = 20;
/** Typed text that ends otherwise may have half a word. */
const ENDS_WORD = /[\s\p{P}]$/u;

const chosenKey = stored('captions.model', '');
const policy = stored('captions.policy', '');
const textIn = storedTexts('captions', SPEECHES);

const sourceOf = ({ languages: [source = ''] }: ListedModel) => baseLanguage(source);

/** A plain translator takes the place of a simul model's own, with the site's verb model for its language. */
function loadingOf(chosen: ListedModel, simul: ListedModel) {
  if (chosen.plugin === 'simul') return { key: chosen.key, options: {}, anticipates: true };
  const anticipator = models.value?.find(({ key }) => key === `site:verb-${sourceOf(chosen)}`)?.name;
  return { key: simul.key, options: { translator: chosen.key, anticipator }, anticipates: anticipator !== undefined };
}

/** The result after each whole word. They are asked for in order, since the stream builds on what it has committed. */
function useSteps(model: ModelUse | undefined, text: string, endsWord: boolean) {
  const known = useMemo(() => new Map<string, Step>(), [model]);
  return useLatest<Step[]>(model, `${endsWord} ${text}`, async ({ signal, show, isStale }) => {
    if (!model || text.trim() === '') return show([]);
    const prefixes = (await engine('prefixes', [model, text.trim()], { signal })).slice(0, endsWord ? undefined : -1);
    const current = new Set(prefixes);
    for (const prefix of known.keys()) if (!current.has(prefix)) known.delete(prefix);
    const showKnown = () => show(prefixes.flatMap((prefix) => known.get(prefix) ?? []));
    showKnown();
    for (const prefix of prefixes.filter((prefix) => !known.has(prefix))) {
      known.set(prefix, (await engine('update', [model, { text: prefix }], { signal })) as Step);
      showKnown();
      if (isStale()) return;
    }
  });
}

function Timeline({ steps, languages: [source, target] }: { steps: Step[]; languages: string[] }) {
  const rows = steps.map(({ text, committed, tentative, futures: [verb] }, at) => (
    <tr key={text.length}>
      <th scope="row" {...inLanguage(source)}>
        {text.slice(steps[at - 1]?.text.length)}
      </th>
      <td {...inLanguage(source)}>{verb && `${verb.text} ${formatProbability(Math.exp(verb.score))}`}</td>
      <td {...inLanguage(target)}>
        <b>{committed.slice(steps[at - 1]?.committed.length)}</b>
        <i class="tail">{tentative}</i>
      </td>
    </tr>
  ));
  return (
    <table class="timeline">
      <thead>
        <tr>
          <th scope="col">Heard</th>
          <th scope="col">Expected verb</th>
          <th scope="col">Committed, and the tail</th>
        </tr>
      </thead>
      <tbody>{rows.slice(-STEPS_SHOWN)}</tbody>
    </table>
  );
}

function Captioning({ choices, chosen }: { choices: ListedModel[]; chosen: ListedModel }) {
  const [language = '', targetLanguage] = chosen.languages;
  const { key, options, anticipates } = loadingOf(chosen, choices[0]!);
  const policies = Object.entries(POLICIES).filter(([name]) => anticipates || name !== 'anticipate');
  const chosenPolicy = policies.some(([name]) => name === policy.value) ? policy.value : '';
  const { ready, status } = useModel('captions', key, { options: { ...options, policy: chosenPolicy || undefined } });
  const speaker = useSpeaker(ready, language, textIn(language));
  const endsWord = speaker.state !== undefined || ENDS_WORD.test(speaker.heard);
  const { value: steps = [], error, isBusy } = useSteps(ready, speaker.heard, endsWord);
  const choose = (key: string) => {
    chosenKey.value = key;
  };
  return (
    <>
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
        <SpeakerField speaker={speaker} examples={SPEECHES} />
      </div>
      {error && <Problem>{error.message}</Problem>}
      <div class="results captions" aria-busy={isBusy || !ready}>
        <Panel title="Caption" hint="Upright words are final. Those in italics may still change.">
          <p class="caption" {...inLanguage(targetLanguage)}>
            <span role="log">{steps.at(-1)?.committed}</span>
            <i class="tail">{steps.at(-1)?.tentative}</i>
          </p>
        </Panel>
        {steps.length > 0 && (
          <Panel title="Word by word">
            <Scroller label="The last words">
              <Timeline steps={steps} languages={chosen.languages} />
            </Scroller>
          </Panel>
        )}
      </div>
    </>
  );
}

export function Captions() {
  const simul = models.value?.filter(({ plugin }) => plugin === 'simul');
  const translators = models.value?.filter(({ plugin, languages }) => plugin !== 'simul' && languages.length === 2);
  const choices = simul?.length ? [...simul, ...translators!] : simul;
  const chosen = choices?.find(({ key }) => key === chosenKey.value) ?? choices?.[0];
  return (
    <div class="page">
      <header class="intro">
        <h1>Captions</h1>
        <p>
          Type, dictate or replay a speech, and watch it translated before its sentences end. The starters know only
          short sentences: for real speech, import a translator under <a href="#models">Models</a>.
        </p>
      </header>
      {choices && chosen && <Captioning choices={choices} chosen={chosen} />}
      {choices && !chosen && (
        <p class="notice">
          There is no simul model here. Add one under <a href="#models">Models</a>.
        </p>
      )}
    </div>
  );
}
