// What the compilation of one shader keeps track of. Every call is inlined, so a shader becomes a single function.

import type { DeclIdent, FnElem, Type } from 'wesl/core';
import { Builder, type Instruction, type Value, type Variable } from '../wasm/builder.ts';
import type { MemoryPlace, Place } from './places.ts';
import type { Shader } from './shader.ts';
import { type Data, layoutOf, roundUp } from './types.ts';

export interface Options {
  /** Whether the module's memory is shared between threads. */
  sharedMemory: boolean;
  /** Whether the engine has relaxed SIMD, which `fma` then uses. */
  fusedMultiplyAdd: boolean;
  /** Stops at an index out of range, instead of clamping it. For tests. */
  trapOutOfBounds?: boolean;
}

export interface Pointer {
  readonly kind: 'pointer';
  readonly place: Place;
}

/** What an expression or a name stands for. */
export type Operand = (Data & { readonly kind?: undefined }) | Place | Pointer;

/** Memory that is handed out as a shader is compiled, and never reused. */
class Region {
  bytes = 0;

  take(type: Type, address: Value): MemoryPlace {
    const offset = this.bytes;
    this.bytes += roundUp(layoutOf(type).size, 16);
    return { kind: 'memory', type, address, offset };
  }
}

export class Context {
  readonly b = new Builder();
  readonly options: Options;
  /** The one whose function is being inlined. */
  shader: Shader;
  readonly names = new Map<DeclIdent, Operand>();
  readonly calls: FnElem[] = [];

  /** Runs once for a range of workgroups, once for each workgroup, and once for each invocation. */
  readonly setUp = { dispatch: [] as Instruction[], workgroup: [] as Instruction[], invocation: [] as Instruction[] };
  /** A thread's scratch memory holds what its workgroup shares, and then the invocations' frames. */
  readonly scratch: Variable = { type: 'i32' };
  readonly shared = new Region();
  readonly frame: Variable = { type: 'i32' };
  readonly own = new Region();
  readonly dispatch: Variable = { type: 'i32' };
  /** For each binding that the shader uses, the bytes that it must have. */
  readonly leastBytes = new Map<number, number>();

  constructor(shader: Shader, options: Options) {
    this.shader = shader;
    this.options = options;
  }

  /** Builds something in one of the set-up blocks. */
  during<T>(stage: keyof Context['setUp'], build: () => T): T {
    let built: T;
    this.b.into(this.setUp[stage], () => {
      built = build();
    });
    return built!;
  }
}
