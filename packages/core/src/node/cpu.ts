// Node's threads and event loop, for the CPU back end.
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { fusesMultiplyAdd } from '@foreword/compiler';
import { cachingCompiler } from '@foreword/compiler/node';
import { MAX_THREADS } from '../runtime/choice.ts';
import { briefWait, type CpuHost } from '../runtime/cpu/host.ts';
import { cacheFolder } from './adapter/places.ts';
import { grantedCores } from './cores.ts';

const NODE_MAJOR = Number.parseInt(process.versions.node, 10);
/** V8 calls its pairing of vectors experimental, so it is used only where it has been tested to change no bit. */
const PAIRING_MAJORS = [24, 26];

/** Turns V8's flags away from their defaults only for the moment, since its caches of code depend on them. */
function compileWith(flags: Record<string, boolean>): CpuHost['compile'] {
  const set = (asGiven: boolean) => {
    for (const [name, on] of Object.entries(flags)) setFlagsFromString(`--${on === asGiven ? '' : 'no-'}${name}`);
  };
  return (bytes) => {
    set(true);
    try {
      return new WebAssembly.Module(bytes);
    } finally {
      set(false);
    }
  };
}

const compile = compileWith(NODE_MAJOR === 20 ? { 'experimental-wasm-relaxed-simd': true } : {});
/** Only the optimising compiler pairs, so it has to run at once. */
const compilePaired = compileWith({
  'experimental-wasm-revectorize': true,
  liftoff: false,
  'wasm-lazy-compilation': false,
});

/** Node does not say whether the processor has AVX2, but x86 gained fused multiplication with it. */
const canPair = () =>
  process.arch === 'x64' && PAIRING_MAJORS.includes(NODE_MAJOR) && !hasOwnFlags() && fusesMultiplyAdd();
/** A program that has set these flags, or frozen all, keeps them as they are. */
const hasOwnFlags = () => process.execArgv.some((flag) => /liftoff|wasm.lazy|revectorize|freeze.flags/.test(flag));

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
    compilePaired: canPair() ? compilePaired : undefined,
    cachingCompiler: cachingCompiler(join(cacheFolder(), 'kernels')),
  };
}
