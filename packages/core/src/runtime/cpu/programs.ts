// Compiles each kernel once for all devices of the process.

import { type CompiledShader, compileShader, type Options } from '@foreword/compiler';
import { type Kernel, shaderSource } from '@foreword/kernels';
import type { CpuHost } from './host.ts';

export interface Program extends Omit<CompiledShader, 'bytes'> {
  readonly id: number;
  readonly module: WebAssembly.Module;
}

const programs = new WeakMap<Kernel, Map<string, Program>>();
let count = 0;
/** Until the engine refuses it. */
let fusedMultiplyAdd = true;

export function programOf(kernel: Kernel, options: Omit<Options, 'fusedMultiplyAdd'>, host: CpuHost): Program {
  const forms = programs.get(kernel) ?? new Map<string, Program>();
  const key = JSON.stringify(options);
  programs.set(kernel, forms);
  if (forms.has(key)) return forms.get(key)!;
  const translate = host.cachingCompiler ?? compileShader;
  const { bytes, ...needs } = translate(kernel.name, shaderSource(kernel), { ...options, fusedMultiplyAdd });
  const compile = (kernel.paired && host.compilePaired) || host.compile;
  try {
    forms.set(key, { ...needs, id: count++, module: compile(bytes) });
  } catch (error) {
    if (!fusedMultiplyAdd) throw error;
    fusedMultiplyAdd = false;
  }
  return programOf(kernel, options, host);
}
