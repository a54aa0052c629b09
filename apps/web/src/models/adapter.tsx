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
    ? ['off', 'No WebGPU']
    : !found
      ? ['', 'Looking for a GPU']
      : found.software
        ? ['slow', 'Software adapter']
        : ['on', 'On your GPU'];
  return (
    <a class={`adapter-badge ${state}`} href="#models" title={found?.name}>
      {label}
    </a>
  );
}

export function NoWebGpu() {
  if (!adapterProblem.value) return null;
  return (
    <section class="notice problem banner" role="alert" aria-label="No WebGPU">
      <p>
        <strong>Models cannot run here.</strong> {adapterProblem.value} You can still translate by hand, with matches
        and checks.
      </p>
      {isSecureContext ? (
        <ul>
          <li>Use a current Chrome, Edge, Firefox or Safari, with graphics acceleration turned on in its settings.</li>
          <li>
            In Chrome on Linux, turn on <code>chrome://flags/#enable-unsafe-webgpu</code> and{' '}
            <code>#enable-vulkan</code>. In Firefox, set <code>dom.webgpu.enabled</code> in <code>about:config</code>.
          </li>
          <li>
            Or use the <code>foreword</code> command, which needs no GPU.
          </li>
        </ul>
      ) : (
        <p>Browsers offer WebGPU only to secure pages. Open this one by HTTPS, or on localhost.</p>
      )}
      <button type="button" onClick={findAdapter}>
        Try again
      </button>
    </section>
  );
}
