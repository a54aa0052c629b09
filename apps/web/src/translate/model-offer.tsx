// The choice of model for a language pair, with that pair's OPUS-MT model one click away.

import { closestPair, opusIds, servingPair } from '@foreword/text';
import { useSignal } from '@preact/signals';
import { starterNames } from 'foreword/embed';
import { useEffect } from 'preact/hooks';
import type { Choice } from '../engine/channel.ts';
import type { HubOffer } from '../engine/hub.ts';
import { type LanguagePair, languagesLabel, pairKey, pairOption } from '../languages.ts';
import { hubImport, importFromHub, type ListedModel, models } from '../models/catalogue.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { formatBytes } from '../ui/format.ts';
import { stored } from '../ui/stored.ts';
import { downloader } from '../workers.ts';

const NO_MODEL = 'none';
const choices = stored<Record<string, string>>('translate.models', {});

const isStarter = ({ isOwn, name }: ListedModel) => !isOwn && starterNames.includes(name);

function about(model: ListedModel): string {
  const size = `${formatBytes(model.bytes)}${isStarter(model) ? ', a starter for trying it offline' : ''}`;
  return model.description ? `${size}. ${model.description}` : size;
}

/** Any model with this pair will do, whatever its plugin. Starters come last. */
export function modelsFor(languages: LanguagePair): ListedModel[] {
  const fitting = servingPair(models.value ?? [], languages);
  return fitting.sort((a, b) => Number(isStarter(a)) - Number(isStarter(b)));
}

function chosenModel(languages: LanguagePair): ListedModel | undefined {
  const key = choices.value[pairKey(languages)];
  const fitting = modelsFor(languages);
  return key === NO_MODEL ? undefined : (fitting.find((model) => model.key === key) ?? fitting[0]);
}

/** As the engine is told of it. */
export function modelChoice(languages: LanguagePair): Choice | undefined {
  const model = chosenModel(languages);
  return model && { key: model.key, language: model.pairs && closestPair(model, languages)?.join('-') };
}

/** Takes back a choice of no model. */
export function chooseSomeModel(languages: LanguagePair): void {
  if (!chosenModel(languages)) choose(languages, '');
}

function choose(languages: LanguagePair, key: string): void {
  choices.value = { ...choices.value, [pairKey(languages)]: key };
}

function OpusOffer({ languages, asksAtOnce }: { languages: LanguagePair; asksAtOnce: boolean }) {
  const lookup = useAction();
  const found = useSignal<{ offer: HubOffer | undefined }>();
  async function ask(): Promise<void> {
    found.value = await lookup.run('Looking for OPUS-MT on the Hugging Face hub', async ({ signal }) => ({
      offer: await downloader('findOnHub', [opusIds(languages), pairOption(languages)], { signal }),
    }));
  }
  useEffect(() => {
    if (asksAtOnce) void ask();
    return () => lookup.cancel();
  }, []);
  async function download({ id }: HubOffer): Promise<void> {
    const card = await importFromHub(id, pairOption(languages));
    if (card) choose(languages, card.key);
  }

  if (hubImport.isRunning) return <ActionStatus action={hubImport} cancellable />;
  const offer = found.value?.offer;
  if (offer) {
    return (
      <div class="offer">
        <p>
          <strong>OPUS-MT, {languagesLabel(languages)}</strong>
          <span class="muted small">For real work.{offer.licence && ` Licence: ${offer.licence}`}</span>
          <span class="muted small">{offer.id}</span>
        </p>
        <button type="button" class="primary" onClick={() => download(offer)}>
          Download {formatBytes(offer.bytes)}
        </button>
        <ActionStatus action={hubImport} />
      </div>
    );
  }
  if (found.value) {
    return (
      <p class="notice">
        No OPUS-MT model was found for this pair. One for a wider group of languages may cover it: import it under{' '}
        <a href="#models">Models</a>.
      </p>
    );
  }
  if (lookup.isRunning) return <ActionStatus action={lookup} />;
  return (
    <div class="row">
      {lookup.error.value && <p class="muted small">{lookup.error.value.message}</p>}
      <button type="button" onClick={ask}>
        Look for OPUS-MT
      </button>
    </div>
  );
}

/** Asking the hub tells it the pair, so that is done at once only if the user has just named one. */
export function ModelOffer({ languages, asksAtOnce }: { languages: LanguagePair; asksAtOnce: boolean }) {
  if (!models.value) return null;
  const fitting = modelsFor(languages);
  const chosen = chosenModel(languages)?.key ?? NO_MODEL;
  const hasOpus = fitting.some(({ name }) => opusIds(languages).some((id) => id.endsWith(`/${name}`)));
  const option = (key: string, name: string, note: string) => (
    <label key={key} class="option">
      <input type="radio" name="model" checked={key === chosen} onChange={() => choose(languages, key)} />
      <span>
        {name}
        <span class="muted small">{note}</span>
      </span>
    </label>
  );
  return (
    <>
      {!hasOpus && <OpusOffer key={pairOption(languages)} languages={languages} asksAtOnce={asksAtOnce} />}
      <fieldset class="options">
        <legend class="visually-hidden">Model</legend>
        {fitting.map((model) => option(model.key, model.name, about(model)))}
        {option(NO_MODEL, 'No model', 'Matches and checks only')}
      </fieldset>
    </>
  );
}
