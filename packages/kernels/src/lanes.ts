// How the invocations of a workgroup, its lanes, combine their values. The order is fixed, so sums are the same on
// every run. All lanes must make each call together.

import type { Capabilities } from './capabilities.ts';
import { unroll } from './kernel.ts';

/** The most values that a lane reads from workgroup memory and combines by itself. */
const MOST_PARTS = 32;
const SECOND_ROUND = 16;

/** WGSL for `main`'s further parameters, and for the number of its lane. Neighbouring lanes share a subgroup. */
export function laneNumbering({ subgroupSize }: Capabilities): { parameters: string; lane: string } {
  if (subgroupSize === 1) return { parameters: '', lane: 'invocation' };
  return {
    parameters: `
  @builtin(subgroup_id) subgroup: u32,
  @builtin(subgroup_size) subgroupSize: u32,
  @builtin(subgroup_invocation_id) inSubgroup: u32,`,
    lane: 'subgroup * subgroupSize + inSubgroup',
  };
}

/**
 * WGSL for `name(value)`, which gives each lane the combination of the values in its cluster of `lanes` neighbours.
 * `combined` is an expression in `a` and `b`, which it must treat alike.
 */
export function laneReduction(
  capabilities: Capabilities,
  name: string,
  type: string,
  combined: string,
  lanes = capabilities.groupSize,
): string {
  if (!capabilities.parallelLanes) return `fn ${name}(value: ${type}) -> ${type} { return value; }`;
  const shuffled = Math.min(lanes, capabilities.subgroupSize);
  const parts = lanes / shuffled;
  const combineAll = (count: number, part: (at: number) => string, first = 0): string =>
    count === 1
      ? part(first)
      : `${name}Of(${combineAll(count / 2, part, first)}, ${combineAll(count / 2, part, first + count / 2)})`;
  const inOneRound = `
  workgroupBarrier(); // The slots of an earlier call may still be being read.
  if (lane % ${shuffled}u == 0u) { ${name}Slots[lane / ${shuffled}u] = value; }
  workgroupBarrier();
  return ${combineAll(parts, (at) => `${name}Slots[lane / ${lanes}u * ${parts}u + ${at}u]`)};`;
  // Neighbouring lanes read neighbouring slots, which lie in different banks.
  const inTwoRounds = () => `
  ${name}Slots[lane] = value;
  workgroupBarrier();
  if (lane < ${SECOND_ROUND}u) {
    ${name}Slots[LANES + lane] = ${combineAll(lanes / SECOND_ROUND, (at) => `${name}Slots[lane + ${at * SECOND_ROUND}u]`)};
  }
  workgroupBarrier();
  return ${combineAll(SECOND_ROUND, (at) => `${name}Slots[LANES + ${at}u]`)};`;
  return `${shuffled > 1 ? '\nenable subgroups;' : ''}
var<workgroup> ${name}Slots: array<${type}, ${capabilities.groupSize / shuffled + (parts > MOST_PARTS ? SECOND_ROUND : 0)}>;
fn ${name}Of(a: ${type}, b: ${type}) -> ${type} { return ${combined}; }
fn ${name}(own: ${type}) -> ${type} {
  var value = own;
  ${unroll(Math.log2(shuffled), (bit) => `value = ${name}Of(value, subgroupShuffleXor(value, ${2 ** bit}u));`)}
  ${parts === 1 ? 'return value;' : parts <= MOST_PARTS ? inOneRound : inTwoRounds()}
}`;
}
