// Sums, products, copies and dropout. Each serves as its own backward pass.

import type { Capabilities } from './capabilities.ts';
import { template } from './kernel.ts';
import { byItem } from './spread.ts';

/** An item is four elements. */
export const binaryKernel = template((capabilities: Capabilities, operator: '+' | '*') =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: operator === '+' ? 'add' : 'multiply',
      buffers: { a: 'read vec4f', b: 'read vec4f', output: 'write vec4f' },
      uniforms: {},
      body: `output[index] = a[index] ${operator} b[index];`,
    },
  ),
);

/** Copies runs of `length` elements, which are a stride apart on each side. An item is one element. */
export const copyRunsKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'copyRuns',
      buffers: { source: 'read u32', copy: 'write u32' },
      uniforms: { length: 'u32', sourceStart: 'u32', sourceStride: 'u32', copyStart: 'u32', copyStride: 'u32' },
      body: `
  let run = index / params.length;
  let at = index - run * params.length;
  copy[params.copyStart + run * params.copyStride + at] = source[params.sourceStart + run * params.sourceStride + at];`,
    },
  ),
);

/**
 * An item is four elements, and `start` counts the elements before the binding.
 * Whether one is dropped depends only on the seed and its place, so no mask is stored.
 */
export const dropoutKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'dropout',
      buffers: { input: 'read vec4f', output: 'write vec4f' },
      uniforms: { start: 'u32', seedLow: 'u32', seedHigh: 'u32', threshold: 'u32', scale: 'f32' },
      declarations: `
// The finaliser of MurmurHash3: each input bit flips about half of the output bits.
fn scramble(bits: vec4u) -> vec4u {
  let once = (bits ^ (bits >> vec4u(16u))) * 0x85ebca6bu;
  let twice = (once ^ (once >> vec4u(13u))) * 0xc2b2ae35u;
  return twice ^ (twice >> vec4u(16u));
}`,
      body: `
  let key = scramble(scramble(vec4u(params.seedHigh + 0x9e3779b9u)) + params.seedLow);
  let places = params.start + 4u * index + vec4u(0u, 1u, 2u, 3u);
  let kept = scramble(scramble(places) + key) >= vec4u(params.threshold);
  output[index] = select(vec4f(), input[index] * params.scale, kept);`,
    },
  ),
);

/** Finishes a two-stage reduction: parts [outer, terms, inner] -> sums [outer, inner]. An item is one sum. */
export const sumPartsKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'sumParts',
      buffers: { parts: 'read f32', sums: 'write f32' },
      uniforms: { terms: 'u32', inner: 'u32', accumulate: 'u32' },
      body: `
  let first = index / params.inner * params.terms * params.inner + index % params.inner;
  var sum = select(0.0, sums[index], params.accumulate != 0u);
  for (var term = 0u; term < params.terms; term++) { sum += parts[first + term * params.inner]; }
  sums[index] = sum;`,
    },
  ),
);
