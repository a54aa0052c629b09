// Loads the model that a view has chosen.

import { useSignal } from '@preact/signals';
import { useEffect, useMemo } from 'preact/hooks';
import type { Choice } from '../engine/channel.ts';
import type { ModelUse } from '../engine/worker.ts';
import { modelLanguagesLabel } from '../languages.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { engine } from '../workers.ts';
import { adapter } from './adapter.tsx';
import { type ListedModel, storing } from './catalogue.ts';

/** `ready` is set once the model can answer, and `status` shows what happens until then. */
export function useModel(
  channel: ModelUse['channel'],
  key: string | undefined,
  { options, language, interprets }: Omit<Choice, 'key'> = {},
) {
  const action = useAction();
  const loaded = useSignal<ModelUse>();
  const hasAdapter = adapter.value !== undefined;
  const use = useMemo(
    () => (key && hasAdapter ? { channel, key, options, language, interprets } : undefined),
    [key, JSON.stringify(options), language, hasAdapter],
  );

  async function load(): Promise<void> {
    if (!use) return;
    loaded.value = await action.run('Loading', (call) => storing(engine('load', [use], call)).then(() => use));
  }
  useEffect(() => {
    void load();
    return () => {
      action.cancel();
      // A translator comes back to the editor, whose model may take long to load, and a speech goes on.
      if (use && channel !== 'translate' && channel !== 'captions') engine('release', [channel]).catch(() => {});
    };
  }, [use]);

  const status = (
    <ActionStatus action={action}>
      <button type="button" onClick={load}>
        Try again
      </button>
    </ActionStatus>
  );
  return { ready: loaded.value === use ? use : undefined, status };
}

interface SelectProps {
  choices: ListedModel[];
  chosen: ListedModel;
  onChoose(key: string): void;
}

export function ModelSelect({ choices, chosen, onChoose }: SelectProps) {
  return (
    <label class="field model-select">
      Model
      <select value={chosen.key} onChange={(event) => onChoose(event.currentTarget.value)}>
        {choices.map((model) => (
          <option key={model.key} value={model.key}>
            {modelLanguagesLabel(model)} · {model.name}
          </option>
        ))}
      </select>
    </label>
  );
}
