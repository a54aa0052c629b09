// The WebAssembly instructions that the compiler emits, under their names in the text format.

export type ValueType = 'i32' | 'i64' | 'f32' | 'v128';

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

export function signed(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)];
}

const [PLAIN, MISCELLANEOUS, SIMD, ATOMIC] = [0, 0xfc, 0xfd, 0xfe];
const COMPARISONS = 'eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_COMPARISONS = 'eq ne lt gt le ge';

/** Each row is a run of consecutive opcodes: prefix, first code, family, members, and the result's type if any. */
const RUNS: [number, number, string, string, ValueType?][] = [
  [PLAIN, 0x00, '', 'unreachable'],
  [PLAIN, 0x1b, '', 'select', 'i32'],
  [PLAIN, 0x28, 'i32.', 'load', 'i32'],
  [PLAIN, 0x2a, 'f32.', 'load', 'f32'],
  [PLAIN, 0x36, 'i32.', 'store'],
  [PLAIN, 0x38, 'f32.', 'store'],
  [PLAIN, 0x45, 'i32.', `eqz ${COMPARISONS}`, 'i32'],
  [PLAIN, 0x58, 'i64.', 'le_u', 'i32'],
  [PLAIN, 0x5b, 'f32.', FLOAT_COMPARISONS, 'i32'],
  [PLAIN, 0x67, 'i32.', 'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u', 'i32'],
  [PLAIN, 0x7c, 'i64.', 'add sub mul', 'i64'],
  [PLAIN, 0x8b, 'f32.', 'abs neg ceil floor trunc nearest sqrt add sub mul div', 'f32'],
  [PLAIN, 0xad, 'i64.', 'extend_i32_u', 'i64'],
  [PLAIN, 0xb2, 'f32.', 'convert_i32_s convert_i32_u', 'f32'],
  [PLAIN, 0xbc, 'i32.', 'reinterpret_f32', 'i32'],
  [PLAIN, 0xbe, 'f32.', 'reinterpret_i32', 'f32'],
  [MISCELLANEOUS, 0, 'i32.', 'trunc_sat_f32_s trunc_sat_f32_u', 'i32'],
  [MISCELLANEOUS, 11, 'memory.', 'fill'],
  [SIMD, 0, 'v128.', 'load load8x8_s', 'v128'],
  [SIMD, 9, 'v128.', 'load32_splat', 'v128'],
  [SIMD, 11, 'v128.', 'store'],
  [SIMD, 13, 'i8x16.', 'shuffle', 'v128'],
  [SIMD, 17, 'i32x4.', 'splat', 'v128'],
  [SIMD, 19, 'f32x4.', 'splat', 'v128'],
  [SIMD, 27, 'i32x4.', 'extract_lane', 'i32'],
  [SIMD, 28, 'i32x4.', 'replace_lane', 'v128'],
  [SIMD, 31, 'f32x4.', 'extract_lane', 'f32'],
  [SIMD, 32, 'f32x4.', 'replace_lane', 'v128'],
  [SIMD, 55, 'i32x4.', COMPARISONS, 'v128'],
  [SIMD, 65, 'f32x4.', FLOAT_COMPARISONS, 'v128'],
  [SIMD, 77, 'v128.', 'not and andnot or xor bitselect', 'v128'],
  [SIMD, 90, 'v128.', 'store32_lane store64_lane'],
  [SIMD, 93, 'v128.', 'load64_zero', 'v128'],
  [SIMD, 103, 'f32x4.', 'ceil floor trunc nearest', 'v128'],
  [SIMD, 135, 'i16x8.', 'extend_low_i8x16_s', 'v128'],
  [SIMD, 160, 'i32x4.', 'abs neg', 'v128'],
  [SIMD, 164, 'i32x4.', 'bitmask', 'i32'],
  [SIMD, 167, 'i32x4.', 'extend_low_i16x8_s extend_high_i16x8_s', 'v128'],
  [SIMD, 171, 'i32x4.', 'shl shr_s shr_u add', 'v128'],
  [SIMD, 177, 'i32x4.', 'sub', 'v128'],
  [SIMD, 181, 'i32x4.', 'mul min_s min_u max_s max_u dot_i16x8_s', 'v128'],
  [SIMD, 224, 'f32x4.', 'abs neg', 'v128'],
  [SIMD, 227, 'f32x4.', 'sqrt add sub mul div', 'v128'],
  [SIMD, 234, 'f32x4.', 'pmin pmax', 'v128'],
  [SIMD, 248, 'i32x4.', 'trunc_sat_f32x4_s trunc_sat_f32x4_u', 'v128'],
  [SIMD, 250, 'f32x4.', 'convert_i32x4_s convert_i32x4_u', 'v128'],
  [SIMD, 261, 'f32x4.', 'relaxed_madd', 'v128'],
  [ATOMIC, 0x10, 'i32.atomic.', 'load', 'i32'],
  [ATOMIC, 0x17, 'i32.atomic.', 'store'],
  ...['add', 'sub', 'and', 'or', 'xor', 'xchg', 'cmpxchg'].map((name, at): (typeof RUNS)[number] => [
    ATOMIC,
    0x1e + 7 * at,
    'i32.atomic.rmw.',
    name,
    'i32',
  ]),
];

export interface Opcode {
  readonly bytes: readonly number[];
  readonly result: ValueType | undefined;
  /** A `pure` result depends on the operands alone. One that `reads` memory may be dropped, but not moved. */
  readonly effect: 'pure' | 'reads' | 'writes';
  /** Whether an alignment and an offset follow. */
  readonly addressed: boolean;
}

export const OPCODES = new Map<string, Opcode>(
  RUNS.flatMap(([prefix, first, family, members, result]) =>
    members.split(' ').map((member, at): [string, Opcode] => {
      const addressed = prefix === ATOMIC || /load|store/.test(member);
      const effect = !result || prefix === ATOMIC ? 'writes' : addressed ? 'reads' : 'pure';
      const bytes = prefix === PLAIN ? [first + at] : [prefix, ...unsigned(first + at)];
      return [family + member, { bytes, result, effect, addressed }];
    }),
  ),
);
