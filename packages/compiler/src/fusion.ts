// Relaxed SIMD leaves it to the processor whether a product is rounded before it is added. This finds out.

import { Builder, integer } from './wasm/builder.ts';
import { encodeModule } from './wasm/encode.ts';

/** For an engine that has relaxed SIMD. */
export function fusesMultiplyAdd(): boolean {
  const b = new Builder();
  const body = b.into([], () => {
    const [factor, addend] = [0, 4].map((offset) => b.opWith('v128.load32_splat', [offset], integer(0)));
    b.opWith('v128.store', [0], integer(0), b.op('f32x4.relaxed_madd', factor!, factor!, addend!));
  });
  const memory = new WebAssembly.Memory({ initial: 1 });
  const module = new WebAssembly.Module(encodeModule({ label: 'fusion', parameters: [], body }, false));
  const floats = new Float32Array(memory.buffer);
  // The square is 1 + 2⁻¹¹ + 2⁻²⁴, and rounding it drops the last term.
  floats.set([1 + 2 ** -12, -(1 + 2 ** -11)]);
  (new WebAssembly.Instance(module, { host: { memory } }).exports.run as () => void)();
  return floats[0] !== 0;
}
