// The Explore view: any model's result, live. It knows the contract and no plugin.

import type { Input, Result } from '@foreword/core';
import { closestPair, firstPair } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { inLanguage, type LanguagePair } from '../languages.ts';
import { EXAMPLES } from '../listen/examples.ts';
import { SpeakerField, storedTexts, useSpeaker } from '../listen/speaker.tsx';
import { type ListedModel, models } from '../models/catalogue.ts';
import { ModelSelect, useModel } from '../models/use-model.tsx';
import { ResultView } from '../results/result-view.tsx';
import { Problem, Working } from '../ui/action.tsx';
import { PairSelect } from '../ui/pair-select.tsx';
import { stored } from '../ui/stored.ts';
import { useLatest } from '../ui/use-latest.ts';
import { engine } from '../workers.ts';

const TOP = 5;

export const exploredModel = stored('explore.model', '');
const pair = stored<LanguagePair>('explore.pair', ['', '']);
const textIn = storedTexts('explore', EXAMPLES);

function Exploring({ choices, chosen }: { choices: ListedModel[]; chosen: ListedModel }) {
  const { pairs } = chosen;
  const first = firstPair(chosen) as LanguagePair;
  const languages = pairs
    ? (closestPair(chosen, pair.value) ?? closestPair(chosen, first) ?? firstPair({ pairs, languages: [] }))
    : first;
  const [language = '', targetLanguage] = languages;
  const { ready, status } = useModel('explore', chosen.key, { language: pairs && languages.join('-') });
  const speaker = useSpeaker(ready, language, textIn(language));
  const prefix = useSignal('');
  const complete = useSignal(false);
  const input: Input = {
    text: speaker.heard,
    ...(targetLanguage && prefix.value && { prefix: prefix.value }),
    ...(complete.value && speaker.heard === speaker.text.value && { complete: true }),
  };
  const { value, error, isBusy } = useLatest<Result>(ready, JSON.stringify(input), async ({ signal, show }) => {
    if (ready) show(await engine('update', [ready, input, TOP], { signal }));
  });
  const choose = (key: string) => {
    exploredModel.value = key;
    prefix.value = '';
  };
  const choosePair = (own: LanguagePair) => {
    pair.value = own;
    prefix.value = '';
  };

  return (
    <>
      <div class="card stack">
        <ModelSelect choices={choices} chosen={chosen} onChoose={choose} />
        {pairs && <PairSelect pair={languages as LanguagePair} {...pairs} onChoose={choosePair} />}
        {status}
        <SpeakerField speaker={speaker} examples={EXAMPLES} />
        {targetLanguage && (
          <label class="field">
            The translation so far
            <input
              value={prefix.value}
              spellcheck={false}
              onInput={(event) => {
                prefix.value = event.currentTarget.value;
              }}
              {...inLanguage(targetLanguage)}
            />
          </label>
        )}
        <label class="check">
          <input
            type="checkbox"
            checked={complete.value}
            onChange={(event) => {
              complete.value = event.currentTarget.checked;
            }}
          />
          The sentence has ended, even with no full stop
        </label>
      </div>
      {error && <Problem>{error.message}</Problem>}
      {ready && !value?.text.trim() && isBusy && <Working stage="Working on the first result" />}
      {value && value.text.trim() !== '' && (
        <div class="results" aria-busy={isBusy}>
          <ResultView result={value} languages={[...languages]} />
        </div>
      )}
    </>
  );
}

export function Explore() {
  const choices = models.value?.filter(({ input }) => !input);
  const chosen = choices?.find(({ key }) => key === exploredModel.value) ?? choices?.[0];
  return (
    <div class="page">
      <header class="intro">
        <h1>Explore</h1>
        <p>All that a model makes of a sentence, as you type it.</p>
      </header>
      {choices && chosen && <Exploring choices={choices} chosen={chosen} />}
      {choices && !chosen && (
        <p class="notice">
          There is no model here. Add one under <a href="#models">Models</a>.
        </p>
      )}
    </div>
  );
}
