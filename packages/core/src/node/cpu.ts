// Node's threads and event loop, for the CPU back end.
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { cachingCompiler } from '@foreword/compiler/node';
import { MAX_THREADS } from '../runtime/choice.ts';
import { briefWait, type CpuHost } from '../runtime/cpu/host.ts';
import { cacheFolder } from './adapter/places.ts';
import { grantedCores } from './cores.ts';

/** Node 20 has relaxed SIMD behind a flag. It is set only for the moment, since V8's caches of code depend on flags. */
function compile(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  if (!process.versions.node.startsWith('20.')) return new WebAssembly.Module(bytes);
  setFlagsFromString('--experimental-wasm-relaxed-simd');
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    setFlagsFromString('--no-experimental-wasm-relaxed-simd');
  }
}

export function nodeHost(threads = Math.min(grantedCores(), MAX_THREADS)): CpuHost {
  return {
    threads,
    startHelper(onError) {
      const worker = new Worker(new URL('./helper.js', import.meta.url), { execArgv: [] });
      worker.on('error', onError).unref();
      return worker;
    },
    nextTurn: () => setImmediate(),
    pause: briefWait(),
    compile,
    cachingCompiler: cachingCompiler(join(cacheFolder(), 'kernels')),
  };
}
