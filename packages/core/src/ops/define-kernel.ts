// Turns a plugin's own WGSL into an op that works like the built-in ones.

import { byItem, CAPABILITIES, type Kernel, type Scalar, template, type Variant } from '@foreword/kernels';
import type { Grid } from '../runtime/backend.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { withBackward } from '../runtime/tape.ts';
import type { DataType, Tensor } from '../runtime/tensor.ts';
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

/** The elements of each input. Integers, signed or not, are in tensors of type `u32`. */
type Elements = Readonly<Record<string, Scalar>>;
type TensorOf<Element extends Scalar> = Tensor<Element extends 'f32' ? 'f32' : 'u32'>;
/** A list of names stands for buffers of floats. */
type Tensors<Inputs> = Inputs extends readonly (infer Name extends string)[]
  ? Record<Name, Tensor>
  : { -readonly [Name in keyof Inputs]: TensorOf<Extract<Inputs[Name], Scalar>> };

/**
 * Every pass reads the inputs as arrays under their names, and has these in `params`: the uniforms, `count` (the
 * elements or rows that it is to write), and for each buffer `x` its `xRows` and `xColumns`.
 */
export interface KernelDefinition<
  Inputs extends readonly string[] | Elements = readonly string[],
  Uniform extends string = never,
  Output extends Scalar = 'f32',
> {
  name: string;
  inputs: Inputs;
  /** The output's elements; `f32` if left out. Integers have no gradients. */
  output?: Output;
  uniforms?: Readonly<Record<Uniform, Scalar>>;
  /** The output's shape, and the place to refuse inputs. Without it, all inputs and the output have one shape. */
  shape?(inputs: Tensors<Inputs>, uniforms: Record<Uniform, number>): readonly number[];
  /** What `index` counts in the buffer that a pass writes; `element` if left out. */
  each?: 'element' | 'row';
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
  backward?: Partial<Record<keyof Tensors<NoInfer<Inputs>>, KernelPass>>;
}

export type KernelOp<
  Inputs extends readonly string[] | Elements = readonly string[],
  Uniform extends string = never,
  Output extends Scalar = 'f32',
> = (
  inputs: Tensors<Inputs>,
  ...uniforms: [Uniform] extends [never] ? [] : [Record<Uniform, number>]
) => TensorOf<Output>;

type AnyDefinition = KernelDefinition<Elements, string, Scalar>;
type AnyTensors = Record<string, Tensor<DataType>>;

/** WebGPU promises eight storage buffers, and a backward pass binds three besides the inputs. */
const MAX_INPUTS = { forwardOnly: 7, withBackward: 5 };

const typeOf = (element: Scalar): DataType => (element === 'f32' ? 'f32' : 'u32');
const isFloat = (tensor: Tensor<DataType>): tensor is Tensor => tensor.type === 'f32';

export function defineKernel<
  const Inputs extends readonly string[] | Elements,
  Uniform extends string = never,
  Output extends Scalar = 'f32',
>(definition: KernelDefinition<Inputs, Uniform, Output>): KernelOp<Inputs, Uniform, Output> {
  const { inputs } = definition;
  const elements = Array.isArray(inputs) ? Object.fromEntries(inputs.map((name) => [name, 'f32'])) : inputs;
  return defineOp({ ...definition, inputs: elements } as AnyDefinition) as unknown as KernelOp<Inputs, Uniform, Output>;
}

function defineOp(definition: AnyDefinition) {
  const { name, inputs: elements, output: outputElement = 'f32' } = definition;
  const names = Object.keys(elements);
  const most = definition.backward ? MAX_INPUTS.withBackward : MAX_INPUTS.forwardOnly;
  if (names.length < 1 || names.length > most)
    throw new RangeError(`${name}: a kernel like this takes 1 to ${most} inputs`);
  const forward = definePass(definition, definition.forward, elements, ['output', outputElement]);
  const backward = names.map((input) => {
    const pass = definition.backward?.[input];
    if (pass === undefined) return undefined;
    if (elements[input] !== 'f32' || outputElement !== 'f32')
      throw new RangeError(`${name}: integers have no gradients`);
    return definePass(definition, pass, { ...elements, output: 'f32', outputGradient: 'f32' }, [
      `${input}Gradient`,
      'f32',
    ]);
  });

  return (inputs: AnyTensors, uniforms: Record<string, number> = {}) => {
    const tensors = names.map((input) => inputs[input]!);
    const { gpu, shape } = tensors[0]!;
    const output = gpu.empty(definition.shape?.(inputs as Tensors<Elements>, uniforms) ?? shape, typeOf(outputElement));
    for (const [place, tensor] of tensors.entries()) {
      const [what, type] = [`${name}: "${names[place]}"`, typeOf(elements[names[place]!]!)];
      if (type === 'u32' && isFloat(tensor)) throw new RangeError(`${what} is a tensor of floats, not of integers`);
      if (!definition.shape) requireShape(what, tensor, shape);
      if (definition.rowwise) requireShape(what, tensor, tensor.shape.with(0, output.rows));
    }
    forward(gpu, { output, ...inputs }, uniforms);
    if (!isFloat(output)) return output;
    const floats = tensors.map((tensor) => (isFloat(tensor) ? tensor : undefined));
    return withBackward(output, floats, (outputGradient, needed) =>
      names.map((input, place) => {
        if (!needed[place]) return undefined;
        const pass = backward[place];
        if (!pass) throw new Error(`${name} has no backward pass for "${input}"`);
        const gradient = gpu.empty(tensors[place]!.shape);
        pass(gpu, { ...inputs, output, outputGradient, [`${input}Gradient`]: gradient }, uniforms);
        return gradient;
      }),
    );
  };
}

function definePass(
  definition: AnyDefinition,
  pass: KernelPass,
  sources: Elements,
  [target, targetElement]: [string, Scalar],
): (gpu: Gpu, tensors: AnyTensors, uniforms: Record<string, number>) => void {
  const { declarations = '', rowwise, each } = definition;
  const name = `${definition.name} (${target})`;
  const buffers: Record<string, Kernel['buffers'][string]> = {};
  const uniforms: Record<string, Scalar> = { ...definition.uniforms, count: 'u32' };
  for (const [buffer, element] of Object.entries({ ...sources, [target]: targetElement })) {
    buffers[buffer] = `${buffer === target ? 'write' : 'read'} ${element}`;
    uniforms[`${buffer}Rows`] = uniforms[`${buffer}Columns`] = 'u32';
  }
  const build = template((variant: Variant): { kernel: Kernel; groups: Exclude<KernelPass, string>['groups'] } => {
    if (typeof pass !== 'string') {
      return {
        kernel: { name, buffers, uniforms, code: `${declarations}\n${pass.code(variant)}` },
        groups: pass.groups,
      };
    }
    const kernel = byItem(
      { capabilities: CAPABILITIES[variant], cellSize: 1 },
      { name, buffers, uniforms, declarations, body: pass },
    );
    return { kernel, groups: ({ count }) => Math.ceil(count! / kernel.countPerGroup) };
  });

  return (gpu, tensors, values) => {
    const { kernel, groups } = build(gpu.variant);
    const run = (bindings: Parameters<Gpu['run']>[1], rowsInRange?: number) => {
      const params: Record<string, number> = { count: 0, ...values };
      for (const [buffer, tensor] of Object.entries(tensors)) {
        const rows = rowsInRange ?? tensor.rows;
        params[`${buffer}Rows`] = rows;
        params[`${buffer}Columns`] = tensor.columns;
        if (buffer === target) params.count = each === 'row' ? rows : rows * tensor.columns;
      }
      gpu.run(kernel, bindings, params, groups(params, gpu.variant));
    };
    if (rowwise) eachRange(tensors, (bindings, { count }) => run(bindings, count));
    else run(tensors);
  };
}
