// Who takes part, and the command that starts each.
import { fileURLToPath } from 'node:url';
import { FROM_SOURCE } from '../../scripts/lib/steps.js';
import type { Contender } from './contender.ts';
import { PEERS_NODE } from './install.ts';

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

const CTRANSLATE2 = { float32: ['float32', 'cpu'], int8: ['int8', 'cpu'], cuda: ['float16', 'cuda'] };

/** The names of the peers that share Foreword's adapter end in `-webgpu`. */
export function contenders(python: string): { foreword: Contender; peers: Contender[] } {
  const script = (file: string): Contender['command'] => [PEERS_NODE, '--conditions=foreword-source', path(file)];
  const inference: Contender['kinds'] = ['matmul', 'bigru'];
  const all: Contender['kinds'] = [...inference, 'train', 'stream'];
  const own: Contender['command'] = [process.execPath, ...FROM_SOURCE, path('./foreword.ts')];
  return {
    foreword: { name: 'foreword', command: own, kinds: [...all, 'translation'] },
    peers: [
      { name: 'foreword-f32', command: [...own, 'f32'], kinds: ['translation'] },
      { name: 'jax-js-webgpu', command: script('../peers/jax.ts'), kinds: inference },
      { name: 'onnxruntime-webgpu', command: script('../peers/onnxruntime.ts'), kinds: [...inference, 'translation'] },
      {
        name: 'onnxruntime-int8-webgpu',
        command: [...script('../peers/onnxruntime.ts'), 'int8'],
        kinds: ['translation'],
      },
      {
        name: 'onnxruntime-unrolled-webgpu',
        command: [...script('../peers/onnxruntime.ts'), 'unrolled'],
        kinds: ['bigru'],
      },
      { name: 'tfjs-webgpu', command: script('../peers/tfjs.ts'), kinds: inference },
      ...Object.entries(CTRANSLATE2).map(
        ([name, args]): Contender => ({
          name: `ctranslate2-${name}`,
          command: [python, path('../peers/ct2.py'), ...args],
          kinds: ['translation'],
        }),
      ),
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
