// Matrix products and linear layers, with their gradients.

import { ACTIVATIONS, type Activation, activationBackwardKernel, activationKernel } from '@foreword/kernels';
import { needsGradient, withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type Matrix, matrix, transpose } from './matrix.ts';
import { columnSums, product } from './product.ts';
import { eachRange, requireMatrix, requireShape, runSpread } from './spread.ts';

export type { Activation };

export interface LinearOptions {
  /** [out] */
  bias?: Tensor;
  activation?: Activation;
}

export interface MatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
}

/** a [rows, depth] x b [depth, columns] -> [rows, columns], where the shapes are those after any transposition. */
export function matmul(a: Tensor, b: Tensor, { transposeA, transposeB }: MatmulOptions = {}): Tensor {
  requireMatrix('matmul: the first tensor', a);
  requireMatrix('matmul: the second tensor', b);
  const left = transposeA ? transpose(matrix(a)) : matrix(a);
  const right = transposeB ? transpose(matrix(b)) : matrix(b);
  if (left.columns !== right.rows) {
    throw new RangeError(`matmul: cannot multiply [${left.rows},${left.columns}] by [${right.rows},${right.columns}]`);
  }
  return withBackward(product(left, right), [a, b], (gradient, needed) => [
    needed[0] ? productAsStored(left, matrix(gradient), transpose(right)) : undefined,
    needed[1] ? productAsStored(right, transpose(left), matrix(gradient)) : undefined,
  ]);
}

/** left x right, transposed if `operand` is, so that it has the shape of the operand's tensor. */
function productAsStored(operand: Matrix, left: Matrix, right: Matrix): Tensor {
  return operand.transposed ? product(transpose(right), transpose(left)) : product(left, right);
}

/** x [rows, in], weight [out, in] -> activation(x weightᵀ + bias) [rows, out]. GELU is the exact one, not tanh's. */
export function linear(x: Tensor, weight: Tensor, { bias, activation }: LinearOptions = {}): Tensor {
  requireMatrix('linear: the input', x);
  requireShape('linear: the weight', weight, [weight.rows, x.columns]);
  if (bias) requireShape('linear: the bias', bias, [weight.rows]);
  if (activation && !ACTIVATIONS.includes(activation)) {
    throw new RangeError(`linear: the activation must be one of ${ACTIVATIONS.join(', ')}, not "${activation}"`);
  }
  // The backward pass needs the values before the activation, so in training it is not fused.
  if (activation && needsGradient(x, weight, bias)) return activate(linear(x, weight, { bias }), activation);
  const output = product(matrix(x), { isWeight: true, ...transpose(matrix(weight)) }, { bias, activation });
  return withBackward(output, [x, weight, bias], (gradient, needed) => [
    needed[0] ? product(matrix(gradient), matrix(weight)) : undefined,
    needed[1] ? product(transpose(matrix(gradient)), matrix(x)) : undefined,
    needed[2] ? columnSums(gradient) : undefined,
  ]);
}

function activate(input: Tensor, activation: Activation): Tensor {
  const { gpu, columns } = input;
  const output = gpu.empty(input.shape);
  eachRange({ input, output }, (buffers, { count }) =>
    runSpread(gpu, activationKernel(gpu.capabilities, activation), buffers, {
      count: Math.ceil((count * columns) / 4),
    }),
  );
  return withBackward(output, [input], (outputGradient) => {
    const inputGradient = gpu.empty(input.shape);
    eachRange({ input, outputGradient, inputGradient }, (buffers, { count }) =>
      runSpread(gpu, activationBackwardKernel(gpu.capabilities, activation), buffers, {
        count: Math.ceil((count * columns) / 4),
      }),
    );
    return [inputGradient];
  });
}
