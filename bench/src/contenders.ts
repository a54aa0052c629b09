// Who takes part, and the command that starts each.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DeviceChoice } from '@foreword/core';
import { FROM_SOURCE } from '../../scripts/lib/steps.js';
import type { Contender } from './contender.ts';
import { PEERS_NODE } from './install.ts';

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** CTranslate2's own kernels, and then those of oneDNN and of MKL, one of which makes its products. */
const ONLY_AVX2 = { CT2_FORCE_CPU_ISA: 'AVX2', ONEDNN_MAX_CPU_ISA: 'AVX2', MKL_ENABLE_INSTRUCTIONS: 'AVX2' };

export interface Field extends Pick<DeviceChoice, 'backend' | 'threads'> {
  python: string;
  /** Another clone of Foreword. */
  baseline?: string;
}

/** The names of the peers that run on WebGPU end in `-webgpu`, and those that run as WebAssembly in `-wasm`. */
export function contenders({ python, baseline, backend, threads }: Field): { foreword: Contender; peers: Contender[] } {
  const inference: Contender['kinds'] = ['matmul', 'bigru'];
  const networks: Contender['kinds'] = [...inference, 'train', 'trainTransformer', 'stream'];
  const translating: Contender['kinds'] = ['translation', 'news'];
  const own = (name: string, file: string, kinds: Contender['kinds'], ...args: string[]): Contender => ({
    name,
    command: [process.execPath, ...FROM_SOURCE, file, ...args],
    environment: { FOREWORD_BENCH_DEVICE: JSON.stringify({ backend, threads }) },
    kinds,
  });
  const script = (name: string, kinds: Contender['kinds'], file: string, ...args: string[]): Contender => ({
    name,
    command: file.endsWith('.py')
      ? [python, path(`../peers/${file}`), ...args]
      : [PEERS_NODE, '--conditions=foreword-source', path(`../peers/${file}`), ...args],
    kinds,
  });
  const all = [...networks, ...translating];
  return {
    foreword: own('foreword', path('./foreword.ts'), all),
    peers: [
      ...(baseline ? [own('foreword-baseline', join(baseline, 'bench/src/foreword.ts'), all)] : []),
      own('foreword-f32', path('./foreword.ts'), ['translation'], 'f32'),
      script('jax-js-webgpu', inference, 'jax.ts'),
      script('onnxruntime-webgpu', [...inference, 'translation'], 'onnxruntime.ts'),
      script('onnxruntime-int8-webgpu', ['translation'], 'onnxruntime.ts', 'int8'),
      script('onnxruntime-unrolled-webgpu', ['bigru'], 'onnxruntime.ts', 'unrolled'),
      script('tfjs-webgpu', inference, 'tfjs.ts'),
      script('onnxruntime-wasm', [...inference, 'news'], 'onnxruntime-cpu.ts', 'wasm'),
      script('onnxruntime-unrolled-wasm', ['bigru'], 'onnxruntime-cpu.ts', 'wasm', 'unrolled'),
      script('onnxruntime-node', [...inference, 'news'], 'onnxruntime-cpu.ts', 'node'),
      script('ctranslate2-float32', ['translation'], 'ct2.py', 'float32', 'cpu'),
      script('ctranslate2-int8', translating, 'ct2.py', 'int8', 'cpu'),
      { ...script('ctranslate2-int8-avx2', translating, 'ct2.py', 'int8', 'cpu'), environment: ONLY_AVX2 },
      script('ctranslate2-cuda', translating, 'ct2.py', 'float16', 'cuda'),
      script('pytorch-cpu', networks, 'pytorch.py', 'cpu'),
      script('pytorch-cuda', networks, 'pytorch.py', 'cuda'),
    ],
  };
}
