// Turns a plugin's own WGSL into an op that works like the built-in ones.

import { byItem, type Kernel, type Scalar, template, type Variant } from '@foreword/kernels';
import type { Gpu } from '../runtime/gpu.ts';
import type { Grid } from '../runtime/recorder.ts';
import { withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { eachRange, requireShape } from './spread.ts';

/**
 * WGSL that fills one buffer. A string is the statements to run for each `index` of its elements.
 * The other form is for kernels with workgroups of their own: `code` has an entry point called `main`.
 */
export type KernelPass =
  | string
  | {
      code(variant: Variant): string;
      /** The workgroups to dispatch, from the values in `params`. */
      groups(params: Readonly<Record<string, number>>, variant: Variant): number | Grid;
    };

/**
 * Every pass reads the inputs as `array<f32>` under their names, and has these in `params`: the uniforms, `count`
 * (the elements that it is to write), and for each buffer `x` its `xRows` and `xColumns`.
 */
export interface KernelDefinition<Input extends string, Uniform extends string> {
  name: string;
  inputs: readonly Input[];
  uniforms?: Readonly<Record<Uniform, Scalar>>;
  /** The output's shape, and the place to refuse inputs. Without it, all inputs and the output have one shape. */
  shape?(inputs: Record<Input, Tensor>, uniforms: Record<Uniform, number>): readonly number[];
  /**
   * Declares that a row of the output depends only on the same row of each input. Tensors may then be larger than
   * a binding: the passes run once for each range of rows, and `index` counts from the start of the range.
   */
  rowwise?: boolean;
  /** Functions and constants for all passes. */
  declarations?: string;
  /** Writes all of `output`. */
  forward: KernelPass;
  /** For an input `x`, writes all of `xGradient`, from the inputs, `output` and `outputGradient`. */
  backward?: Partial<Record<NoInfer<Input>, KernelPass>>;
}

export type KernelOp<Input extends string, Uniform extends string> = (
  inputs: Record<Input, Tensor>,
  ...uniforms: [Uniform] extends [never] ? [] : [Record<Uniform, number>]
) => Tensor;

/** WebGPU promises eight storage buffers, and a backward pass binds three besides the inputs. */
const MAX_INPUTS = { forwardOnly: 7, withBackward: 5 };

export function defineKernel<Input extends string, Uniform extends string = never>(
  definition: KernelDefinition<Input, Uniform>,
): KernelOp<Input, Uniform> {
  const { name, inputs: names } = definition;
  const most = definition.backward ? MAX_INPUTS.withBackward : MAX_INPUTS.forwardOnly;
  if (names.length < 1 || names.length > most)
    throw new RangeError(`${name}: a kernel like this takes 1 to ${most} inputs`);
  const forward = definePass(definition, definition.forward, names, 'output');
  const backward = names.map((input) => {
    const pass = definition.backward?.[input];
    if (pass === undefined) return undefined;
    return definePass(definition, pass, [...names, 'output', 'outputGradient'], `${input}Gradient`);
  });

  return (inputs, ...[uniforms = {} as Record<Uniform, number>]) => {
    const tensors = names.map((input) => inputs[input]);
    const { gpu, shape } = tensors[0]!;
    const output = gpu.empty(definition.shape?.(inputs, uniforms) ?? shape);
    for (const input of names) {
      const tensor = inputs[input];
      if (!definition.shape) requireShape(`${name}: "${input}"`, tensor, shape);
      if (definition.rowwise) requireShape(`${name}: "${input}"`, tensor, tensor.shape.with(0, output.rows));
    }
    forward(gpu, { ...inputs, output }, uniforms);
    return withBackward(output, tensors, (outputGradient, needed) =>
      names.map((input, place) => {
        if (!needed[place]) return undefined;
        const pass = backward[place];
        if (!pass) throw new Error(`${name} has no backward pass for "${input}"`);
        const gradient = gpu.empty(inputs[input].shape);
        pass(gpu, { ...inputs, output, outputGradient, [`${input}Gradient`]: gradient }, uniforms);
        return gradient;
      }),
    );
  };
}

function definePass<Input extends string, Uniform extends string>(
  definition: KernelDefinition<Input, Uniform>,
  pass: KernelPass,
  sources: readonly string[],
  target: string,
): (gpu: Gpu, tensors: Record<string, Tensor>, uniforms: Record<string, number>) => void {
  const { declarations = '', rowwise } = definition;
  const name = `${definition.name} (${target})`;
  const buffers: Record<string, Kernel['buffers'][string]> = {};
  const uniforms: Record<string, Scalar> = { ...definition.uniforms, count: 'u32' };
  for (const buffer of [...sources, target]) {
    buffers[buffer] = buffer === target ? 'write f32' : 'read f32';
    uniforms[`${buffer}Rows`] = uniforms[`${buffer}Columns`] = 'u32';
  }
  const build = template((variant: Variant): { kernel: Kernel; groups: Exclude<KernelPass, string>['groups'] } => {
    if (typeof pass !== 'string') {
      return {
        kernel: { name, buffers, uniforms, code: `${declarations}\n${pass.code(variant)}` },
        groups: pass.groups,
      };
    }
    const kernel = byItem({ variant, cellSize: 1 }, { name, buffers, uniforms, declarations, body: pass });
    return { kernel, groups: ({ count }) => Math.ceil(count! / kernel.countPerGroup) };
  });

  return (gpu, tensors, values) => {
    const { kernel, groups } = build(gpu.variant);
    const run = (bindings: Parameters<Gpu['run']>[1], rowsInRange?: number) => {
      const params = { ...values };
      for (const [buffer, tensor] of Object.entries(tensors)) {
        const rows = rowsInRange ?? tensor.rows;
        params[`${buffer}Rows`] = rows;
        params[`${buffer}Columns`] = tensor.columns;
        if (buffer === target) params.count = rows * tensor.columns;
      }
      gpu.run(kernel, bindings, params, groups(params, gpu.variant));
    };
    if (rowwise) eachRange(tensors, (bindings, { count }) => run(bindings, count));
    else run(tensors);
  };
}
