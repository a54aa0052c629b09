// Which adapter runs the models, or why none does and what to do about it.

import type { AdapterDescription } from '@foreword/core';
import { signal } from '@preact/signals';
import { engine } from '../workers.ts';

/** `undefined` while looking. */
export const adapter = signal<AdapterDescription>();
const adapterProblem = signal<string>();

export async function findAdapter(): Promise<void> {
  try {
    adapter.value = await engine('adapter', []);
    adapterProblem.value = undefined;
  } catch (error) {
    adapterProblem.value = (error as Error).message;
  }
}

export function AdapterBadge() {
  const found = adapter.value;
  const [state, label] = adapterProblem.value
    ? ['off', 'No models']
    : !found
      ? ['', 'Looking for a GPU']
      : found.software
        ? ['slow', 'On your CPU']
        : ['on', 'On your GPU'];
  return (
    <a class={`adapter-badge ${state}`} href="#models" title={found?.name}>
      {label}
    </a>
  );
}

export function NoDevice() {
  if (!adapterProblem.value) return null;
  return (
    <section class="notice problem banner" role="alert" aria-label="Models cannot run">
      <p>
        <strong>Models cannot run here.</strong> {adapterProblem.value} You can still translate by hand, with matches
        and checks.
      </p>
      <button type="button" onClick={findAdapter}>
        Try again
      </button>
    </section>
  );
}
