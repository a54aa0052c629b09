// Who takes part, and the command that starts each.
import { fileURLToPath } from 'node:url';
import { FROM_SOURCE } from '../../scripts/lib/steps.js';
import type { Contender } from './contender.ts';
import { PEERS_NODE } from './install.ts';

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** The names of the peers that share Foreword's adapter end in `-webgpu`. */
export function contenders(python: string): { foreword: Contender; peers: Contender[] } {
  const script = (file: string): Contender['command'] => [PEERS_NODE, '--conditions=foreword-source', path(file)];
  const inference: Contender['kinds'] = ['matmul', 'bigru'];
  const all: Contender['kinds'] = [...inference, 'train'];
  return {
    foreword: { name: 'foreword', command: [process.execPath, ...FROM_SOURCE, path('./foreword.ts')], kinds: all },
    peers: [
      { name: 'jax-js-webgpu', command: script('../peers/jax.ts'), kinds: inference },
      { name: 'onnxruntime-webgpu', command: script('../peers/onnxruntime.ts'), kinds: inference },
      { name: 'tfjs-webgpu', command: script('../peers/tfjs.ts'), kinds: inference },
      ...['cpu', 'cuda'].map(
        (device): Contender => ({
          name: `pytorch-${device}`,
          command: [python, path('../peers/pytorch.py'), device],
          kinds: all,
        }),
      ),
    ],
  };
}
