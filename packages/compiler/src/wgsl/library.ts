// The built-in functions that WebAssembly has no instruction for, written in WGSL.
// A body's parameters are `a`, `b`, `c` and `d`. `T` is the type of `a`, and `I` and `U` are integers of its shape.

import { type FnElem, i32Type, type ScalarType, type Type, typeToString, u32Type, vecType } from 'wesl/core';
import { Shader } from './shader.ts';

/** c₀ + c₁x + c₂x² + …, by Horner's rule. */
function polynomial(x: string, ...coefficients: number[]): string {
  return coefficients.map((each) => `T(${each})`).reduceRight((rest, each) => `fma(${rest}, ${x}, ${each})`);
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const series = (terms: number, term: (n: number) => number) => Array.from({ length: terms }, (_, n) => term(n));
/** Adding this rounds a float to a whole number, which its low bits then hold. */
const ROUNDER = 1.5 * 2 ** 23;
/** Each constant is in parts, of which the first have so few bits that their multiples are exact. */
const LN_2 = [0.693359375, Math.LN2 - 0.693359375];
const HALF_PI = [1.5703125, 4.837512969970703e-4, Math.PI / 2 - 1.5703125 - 4.837512969970703e-4];
const lessMultiple = (x: string, n: string, parts: number[]) =>
  parts.reduce((rest, part) => `fma(${n}, T(${-part}), ${rest})`, x);

/** The sine of `a` plus so many quarter turns. */
const sine = (quarters: number) => `
  let n = round(a * ${2 / Math.PI});
  let r = ${lessMultiple('a', 'n', HALF_PI)};
  let square = r * r;
  let quarter = I(n) + ${quarters};
  let odd = r * ${polynomial('square', ...series(5, (n) => (-1) ** n / factorial(2 * n + 1)))};
  let even = ${polynomial('square', ...series(5, (n) => (-1) ** n / factorial(2 * n)))};
  let size = select(odd, even, (quarter & I(1)) != I(0));
  return select(size, -size, (quarter & I(2)) != I(0));`;

/** Joins the low bits of each lane of an integer vector, and takes them apart again. */
const pack = (lanes: number, vector: string) => `
  let fields = (vec${lanes}u(${vector}) & vec${lanes}u(${2 ** (32 / lanes) - 1})) << ${fieldStarts(lanes)};
  return ${series(lanes, (lane) => lane)
    .map((lane) => `fields[${lane}]`)
    .join(' | ')};`;
const fieldStarts = (lanes: number) => `vec${lanes}u(${series(lanes, (lane) => (32 / lanes) * lane)})`;
const unpack = (lanes: number, sign: 'i' | 'u') =>
  `((vec${lanes}${sign}(vec${lanes}u(a)) << (${32 - 32 / lanes} - ${fieldStarts(lanes)})) >> vec${lanes}u(${32 - 32 / lanes}))`;

/** Expands a determinant along the first of these rows. */
function minor(rows: number[], columns: number[]): string {
  const [row, ...others] = rows;
  const term = (column: number, at: number) =>
    `${at % 2 ? '-' : at ? '+' : ''} a[${column}][${row}] * ${minor(others, columns.toSpliced(at, 1))}`;
  return rows.length === 0 ? '1.0' : `(${columns.map(term).join(' ')})`;
}

const FUNCTIONS: Record<string, string | ((type: Type) => string)> = {
  clamp: 'return min(max(a, b), c);',
  saturate: 'return clamp(a, T(0), T(1));',
  mix: 'return a * (1.0 - c) + b * c;',
  step: 'return T(a <= b);',
  smoothstep: 'let t = saturate((c - a) / (b - a)); return t * t * (3.0 - 2.0 * t);',
  sign: 'return T(a > T(0)) - T(a < T(0));',
  fract: 'return a - floor(a);',
  inverseSqrt: 'return 1.0 / sqrt(a);',
  degrees: `return a * ${180 / Math.PI};`,
  radians: `return a * ${Math.PI / 180};`,

  // 2ⁿ⁻¹ times 2eʳ. At the two ends the first factor is 0 and infinity, so no result is subnormal, which is slow.
  exp: `
  let x = clamp(a, T(-87.4), T(89.5));
  let rounded = fma(x, T(${Math.LOG2E}), T(${ROUNDER + 126}));
  let n = rounded - ${ROUNDER + 126};
  let r = ${lessMultiple('x', 'n', LN_2)};
  return bitcast<T>(bitcast<U>(rounded) << U(23)) * ${polynomial('r', ...series(7, (n) => 2 / factorial(n)))};`,
  exp2: `let n = clamp(round(a), T(-160), T(160)); return ldexp(exp((a - n) * ${Math.LN2}), I(n));`,
  // The mantissa is taken between √½ and √2. The last line gives infinities and NaN where they are due.
  log: `
  let exponent = (bitcast<I>(a) - 0x3f3504f3) >> U(23);
  let mantissa = bitcast<T>(bitcast<I>(a) - (exponent << U(23)));
  let s = (mantissa - 1.0) / (mantissa + 1.0);
  let square = s * s;
  let usual = fma(T(exponent), T(${Math.LN2}), s * ${polynomial('square', ...series(5, (n) => 2 / (2 * n + 1)))});
  return select(sqrt(a) - inverseSqrt(a), usual, (a > T(0)) & (a <= T(0x1.fffffep127)));`,
  log2: `return log(a) * ${Math.LOG2E};`,
  // WGSL leaves a negative base open, and most drivers take its size. A whole power of one can simply be right.
  pow: `
  let size = select(exp(b * log(abs(a))), T(1), b == T(0));
  return select(size, -size, (a < T(0)) & (abs(b % 2.0) == T(1)));`,
  ldexp: `
  let power = clamp(b, I(-252), I(254));
  let half = power >> U(1);
  return a * bitcast<T>((half + 127) << U(23)) * bitcast<T>((power - half + 127) << U(23));`,
  frexp: `
  let exponent = select(I((bitcast<U>(a) >> U(23)) & U(255)) - 126, I(0), a == T(0));
  return Result(bitcast<T>(bitcast<I>(a) - (exponent << U(23))), exponent);`,
  modf: 'return Result(a - trunc(a), trunc(a));',

  sin: sine(0),
  cos: sine(1),
  tan: 'return sin(a) / cos(a);',
  // Halving the angle twice brings any tangent down to 0.42.
  atan: `
  let x = clamp(a, T(-1e18), T(1e18));
  let half = x / (1.0 + sqrt(1.0 + x * x));
  let quarter = half / (1.0 + sqrt(1.0 + half * half));
  let square = quarter * quarter;
  return quarter * ${polynomial('square', ...series(9, (n) => (4 * (-1) ** n) / (2 * n + 1)))};`,
  atan2: `return atan(a / b) + select(T(0), select(T(${Math.PI}), T(${-Math.PI}), a < T(0)), b < T(0));`,
  asin: 'return atan(a / sqrt((1.0 - a) * (1.0 + a)));',
  acos: 'return 2.0 * atan(sqrt((1.0 - a) / (1.0 + a)));',
  sinh: 'return 0.5 * (exp(a) - exp(-a));',
  cosh: 'return 0.5 * (exp(a) + exp(-a));',
  tanh: `
  let square = a * a;
  return select(1.0 - 2.0 / (exp(2.0 * a) + 1.0), a * ${polynomial('square', 1, -1 / 3, 2 / 15)}, square < T(0.01));`,
  asinh: 'return sign(a) * log(abs(a) + sqrt(a * a + 1.0));',
  acosh: 'return log(a + sqrt((a - 1.0) * (a + 1.0)));',
  atanh: 'return 0.5 * log((1.0 + a) / (1.0 - a));',

  length: ({ kind }) => (kind === 'vector' ? 'return sqrt(dot(a, a));' : 'return abs(a);'),
  distance: 'return length(a - b);',
  normalize: 'return a / length(a);',
  cross: 'return a.yzx * b.zxy - a.zxy * b.yzx;',
  reflect: 'return a - 2.0 * dot(b, a) * b;',
  refract: `
  let cosine = dot(b, a);
  let k = 1.0 - c * c * (1.0 - cosine * cosine);
  return select(c * a - (c * cosine + sqrt(k)) * b, T(), k < 0.0);`,
  faceForward: 'return select(-a, a, dot(b, c) < 0.0);',
  determinant(type) {
    const all = series(type.kind === 'matrix' ? type.cols : 0, (at) => at);
    return `return ${minor(all, all)};`;
  },
  transpose(type) {
    const { cols, rows } = type as Extract<Type, { kind: 'matrix' }>;
    const entries = series(rows * cols, (at) => at).map((at) => `a[${at % cols}][${Math.floor(at / cols)}]`);
    return `return Result(${entries});`;
  },

  extractBits: `
  let start = min(b, 32u);
  let count = min(c, 32u - start);
  return select((a << U(32u - start - count)) >> U(32u - count), T(), count == 0u);`,
  insertBits: `
  let start = min(c, 32u);
  let count = min(d, 32u - start);
  let mask = T(U(select((0xffffffffu >> (32u - count)) << start, 0u, count == 0u)));
  return ((b << U(start)) & mask) | (a & ~mask);`,
  reverseBits: `
  var bits = U(a);
  ${[0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff]
    .map((mask, at) => `bits = ((bits >> U(${2 ** at})) & U(${mask})) | ((bits & U(${mask})) << U(${2 ** at}));`)
    .join('\n')}
  return T(bits);`,
  firstLeadingBit: 'return T(31) - countLeadingZeros(select(a, ~a, a < T(0)));',
  firstTrailingBit: 'return select(countTrailingZeros(a), ~T(0), a == T(0));',
  dot4I8Packed: 'return dot(unpack4xI8(a), unpack4xI8(b));',
  dot4U8Packed: 'return dot(unpack4xU8(a), unpack4xU8(b));',

  pack4xI8: pack(4, 'a'),
  pack4xU8: pack(4, 'a'),
  pack4xI8Clamp: pack(4, 'clamp(a, T(-128), T(127))'),
  pack4xU8Clamp: pack(4, 'min(a, T(255))'),
  pack4x8snorm: pack(4, 'I(floor(0.5 + 127.0 * clamp(a, T(-1), T(1))))'),
  pack4x8unorm: pack(4, '0.5 + 255.0 * saturate(a)'),
  pack2x16snorm: pack(2, 'I(floor(0.5 + 32767.0 * clamp(a, T(-1), T(1))))'),
  pack2x16unorm: pack(2, '0.5 + 65535.0 * saturate(a)'),
  unpack4xI8: `return ${unpack(4, 'i')};`,
  unpack4xU8: `return ${unpack(4, 'u')};`,
  unpack4x8snorm: `return max(vec4f(${unpack(4, 'i')}) / 127.0, vec4f(-1));`,
  unpack4x8unorm: `return vec4f(${unpack(4, 'u')}) / 255.0;`,
  unpack2x16snorm: `return max(vec2f(${unpack(2, 'i')}) / 32767.0, vec2f(-1));`,
  unpack2x16unorm: `return vec2f(${unpack(2, 'u')}) / 65535.0;`,
  // Adding and taking away a large power of two rounds to the bits that a half has.
  quantizeToF16: `
  let large = 8192.0 * max(bitcast<T>(bitcast<U>(a) & U(0x7f800000)), T(0x1p-14));
  return bitcast<T>(bitcast<U>((abs(a) + large) - large) | (bitcast<U>(a) & U(0x80000000)));`,
  pack2x16float: `
  let size = min(bitcast<U>(abs(quantizeToF16(a)) * 0x1p-112) >> U(13), U(0x7c00));
  ${pack(2, 'size | ((bitcast<U>(a) >> U(16)) & U(0x8000))')}`,
  unpack2x16float: `
  let halves = ${unpack(2, 'u')};
  let size = halves & vec2u(0x7fff);
  let finite = bitcast<vec2u>(bitcast<vec2f>(size << vec2u(13)) * 0x1p112);
  let bits = select(finite, finite | vec2u(0x7f800000), size >= vec2u(0x7c00));
  return bitcast<vec2f>(bits | ((halves ^ size) << vec2u(16)));`,
};

const parsed = new Map<string, { shader: Shader; declaration: FnElem }>();

/** The function for arguments of these types, if the library has one. */
export function libraryFunction(name: string, parameters: readonly Type[], result: Type) {
  const body = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
  const [first] = parameters;
  if (!body || !first) return undefined;
  const signature = parameters.map((type, at) => `${'abcd'[at]}: ${typeToString(type)}`).join(', ');
  const key = `${name}(${signature})`;
  if (!parsed.has(key)) {
    const shaped = (scalar: ScalarType) => typeToString(first.kind === 'vector' ? vecType(first.size, scalar) : scalar);
    const members =
      result.kind === 'struct' && result.members.map(({ name, type }) => `${name}: ${typeToString(type)}`);
    const shader = new Shader(`
      alias T = ${typeToString(first)}; alias I = ${shaped(i32Type)}; alias U = ${shaped(u32Type)};
      ${members ? `struct Result { ${members} }` : `alias Result = ${typeToString(result)};`}
      fn main(${signature}) -> Result { ${typeof body === 'string' ? body : body(first)} }`);
    parsed.set(key, { shader, declaration: shader.function('main')! });
  }
  return parsed.get(key);
}
