// WGSL has no 8-bit or 16-bit integers, and so no names for WebAssembly's instructions on them. Kernels take such
// integers out of 32-bit lanes by shifts. This finds two such spellings, and gives instructions with the same result.

import { type Builder, type Value, wordOf } from './builder.ts';

/** A vector whose lanes are each a signed integer of `size` bytes from `source`, starting at `starts[lane]`. */
interface Fields {
  readonly source: Value;
  readonly size: number;
  readonly starts: readonly number[];
}

const LANES = [0, 1, 2, 3];
const isSplat = ({ op }: Value) => op === 'i32x4.splat' || op === 'v128.load32_splat';

/** The operand of a left shift by constants, which may differ between lanes, and those constants. */
function leftShift(value: Value): [Value, number[]] {
  const [operand, by] = value.args;
  if (by?.op === 'const' && value.op === 'i32x4.shl') return [operand!, LANES.map(() => wordOf(by)! % 32)];
  if (by?.op === 'const' && value.op === 'i32x4.mul') return [operand!, by.immediates.map(Math.log2)];
  return [value, [0, 0, 0, 0]];
}

/** The fields that shifting `value` right by `count`, with its sign, would give. */
function fieldsOf(value: Value, count: Value): Fields | undefined {
  const right = wordOf(count);
  const [lanes, lefts] = leftShift(value);
  if ((right !== 16 && right !== 24) || lefts.some((left) => left % 8 !== 0 || left > right)) return undefined;
  const isSwizzle = lanes.op === 'i8x16.shuffle' && lanes.args[0] === lanes.args[1];
  const laneStart = (lane: number) => (isSwizzle ? lanes.immediates[4 * lane]! % 16 : isSplat(lanes) ? 0 : 4 * lane);
  const starts = LANES.map((lane) => laneStart(lane) + (right - lefts[lane]!) / 8);
  return { source: isSwizzle ? lanes.args[0]! : lanes, size: 4 - right / 8, starts };
}

/** The first eight bytes as 16-bit integers. */
function widenBytes(b: Builder, source: Value): Value {
  const isLoad = source.op === 'v128.load64_zero' && b.isFresh(source);
  if (isLoad) return b.opWith('v128.load8x8_s', source.immediates, ...source.args);
  return b.op('i16x8.extend_low_i8x16_s', source);
}

/** `value >> count`, if it gives the first or the second four bytes of a vector as signed integers. */
export function asWidening(b: Builder, value: Value, count: Value): Value | undefined {
  const fields = fieldsOf(value, count);
  const first = fields?.starts[0] === 4 ? 4 : 0;
  if (fields?.size !== 1 || fields.starts.some((start, lane) => start !== first + lane)) return undefined;
  return b.op(`i32x4.extend_${first ? 'high' : 'low'}_i16x8_s`, widenBytes(b, fields.source));
}

/** `even + odd`, if they are the products of the even and of the odd members of two sets of eight small integers. */
export function asDotProduct(b: Builder, even: Value, odd: Value): Value | undefined {
  if (even.op !== 'i32x4.mul' || odd.op !== 'i32x4.mul') return undefined;
  const sets = [0, 1].map((factor) => {
    const [first, second] = [even, odd].map(({ args }, parity) => {
      const { op, args: shifted } = args[factor]!;
      const fields = op === 'i32x4.shr_s' ? fieldsOf(shifted[0]!, shifted[1]!) : undefined;
      return fields?.starts.every((start, lane) => start === (2 * lane + parity) * fields.size) ? fields : undefined;
    });
    return first && first.source === second?.source && first.size === second.size ? first : undefined;
  });
  if (sets.includes(undefined)) return undefined;
  return b.op('i32x4.dot_i16x8_s', ...sets.map((set) => (set!.size === 2 ? set!.source : widenBytes(b, set!.source))));
}
