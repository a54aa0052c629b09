// The Models view: what runs them, what there is, and how to get more.

import { exploredModel } from '../explore/explore.tsx';
import { modelLanguagesLabel } from '../languages.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { formatBytes } from '../ui/format.ts';
import { RemoveButton } from '../ui/remove-button.tsx';
import { engine } from '../workers.ts';
import { adapter } from './adapter.tsx';
import { AddModel } from './add-model.tsx';
import { type ListedModel, listingProblem, models, removeModel, storing } from './catalogue.ts';

function ModelCard({ model }: { model: ListedModel }) {
  const { key, name, description, plugin, bytes, storage, licence, credit, isStored, isOffline, isOwn } = model;
  const scores = Object.entries(model.scores ?? {});
  const action = useAction();
  const keep = () => action.run('Fetching', (options) => storing(engine('keepOffline', [key], options)));
  const explore = () => {
    exploredModel.value = key;
    location.hash = 'explore';
  };
  return (
    <li class="card stack model">
      <div class="row spread">
        <h3 translate={false}>{name}</h3>
        {isOffline && <span class="badge good">Offline</span>}
      </div>
      {description && <p>{description}</p>}
      <dl class="facts">
        <dt>Language</dt>
        <dd>{modelLanguagesLabel(model)}</dd>
        <dt>Plugin</dt>
        <dd>{plugin}</dd>
        <dt>Size</dt>
        <dd>
          {formatBytes(bytes)}, {storage}
        </dd>
        <dt>Licence</dt>
        <dd>{licence ?? 'Not stated'}</dd>
        <dt>Scores</dt>
        <dd>
          {scores.length === 0 && 'None recorded'}
          {scores.map(([metric, score]) => (
            <span key={metric} class="score">
              {metric.replaceAll('_', ' ')} <b>{score.toLocaleString('en', { maximumFractionDigits: 2 })}</b>
            </span>
          ))}
        </dd>
      </dl>
      {credit && <p class="muted small">{credit}</p>}
      <ActionStatus action={action} cancellable />
      <div class="row actions">
        <button type="button" aria-label={`Try ${name}`} onClick={explore}>
          Try
        </button>
        {!isOffline && (
          <button
            type="button"
            class="quiet"
            aria-label={`Keep offline: ${name}`}
            disabled={!adapter.value}
            onClick={keep}
          >
            Keep offline
          </button>
        )}
        {isStored && (
          <RemoveButton
            name={name}
            warning={isOwn ? 'You would have to add it again.' : undefined}
            onRemove={() => action.run('Removing', () => removeModel(key))}
          />
        )}
      </div>
    </li>
  );
}

export function Models() {
  const found = adapter.value;
  const listed = models.value?.toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn));
  return (
    <div class="page">
      <header class="intro">
        <h1>Models</h1>
        <p>Each is fetched once, checked, and kept in this browser for use offline.</p>
      </header>
      {found && (
        <p class="notice">
          The adapter is <strong>{found.name}</strong>.{' '}
          {found.software
            ? 'This browser offers no GPU, so models run on the processor. Turning on graphics acceleration in its settings may give one.'
            : 'Models run on this GPU.'}
        </p>
      )}
      <AddModel />
      <section class="stack" aria-labelledby="all-models">
        <h2 id="all-models">Available here</h2>
        {listingProblem.value && <p class="notice">{listingProblem.value}</p>}
        <ul class="cards">
          {listed?.map((model) => (
            <ModelCard key={model.key} model={model} />
          ))}
        </ul>
      </section>
    </div>
  );
}
