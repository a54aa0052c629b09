// Random WGSL expressions whose values WGSL defines exactly. Floats stay small multiples of 1/8, which round nowhere.
import type { Random } from '../../src/index.ts';

export type Scalar = 'f32' | 'i32' | 'u32' | 'bool';
export const SCALARS: Scalar[] = ['f32', 'i32', 'u32', 'bool'];
export const INPUT_WORDS = 16;

export const typeName = (scalar: Scalar, size: number) => (size === 1 ? scalar : `vec${size}<${scalar}>`);

export function expressionMaker(random: Random) {
  const pick = <T>(items: readonly T[]) => items[random.integer(items.length)];
  const word = () => `input[${INPUT_WORDS}u * index + ${random.integer(INPUT_WORDS)}u]`;

  function leaf(scalar: Scalar, size: number): string {
    if (size > 1) return `vec${size}(${Array.from({ length: size }, () => leaf(scalar, 1))})`;
    if (scalar === 'f32') return `(f32(i32(${word()} % 129u) - 64) / 8)`;
    return scalar === 'bool' ? `((${word()} & 4) == 0)` : `${scalar}(${word()})`;
  }

  return function make(scalar: Scalar, size: number, depth: number): string {
    if (depth === 0) return leaf(scalar, size);
    const type = typeName(scalar, size);
    const of = (kind = scalar, lanes = size) => make(kind, lanes, random.integer(depth));
    const wide = 2 + random.integer(3);
    const swizzle = () => Array.from({ length: size }, () => 'xyzw'[random.integer(wide)]).join('');
    const number = () => pick(['f32', 'i32', 'u32'] as const);
    const compare = (kind = number()) => `${of(kind)} ${pick(['<', '<=', '>', '>=', '==', '!='])} ${of(kind)}`;
    const tame = (float: string) => `(floor(clamp(${float}, ${type}(-60), ${type}(60)) * 8) / 8)`;
    const positive = (float: string) => (scalar === 'u32' ? `abs(${float})` : float);

    const always = [
      () => `select(${of()}, ${of()}, ${of('bool', pick([1, size]))})`,
      () => `${of(scalar, wide)}.${swizzle()}`,
      () => `array(${of()}, ${of()}, ${of()})[${of('u32', 1)} % 3]`,
      () => (size > 1 ? `${type}(${of(scalar, 1)})` : `${of(scalar, wide)}[${of('u32', 1)} % ${wide}]`),
      () => (size > 1 ? `vec${size}(${of(scalar, size - 1)}, ${of(scalar, 1)})` : of()),
    ];
    const numeric = [
      () => `${pick(['min', 'max'])}(${of()}, ${of()})`,
      () => `clamp(${of()}, ${type}(1), ${type}(5))`,
      () => `abs(${of()})`,
      () => `${type}(${of('bool')})`,
    ];
    const floats = [
      () => tame(`${of()} ${pick(['+', '-', '*'])} ${of(scalar, pick([1, size]))}`),
      () => tame(`${of()} - ${of()} * 0.5 + 2`),
      () => tame(`fma(${of()}, ${of()}, ${of()})`),
      () => tame(`mix(${of()}, ${of()}, 0.25)`),
      () => `${pick(['floor', 'ceil', 'trunc', 'round', 'fract', 'sign', 'saturate', '-'])}(${of()})`,
      () => `step(${of()}, ${of()})`,
      () => `(${of()} % 4)`,
      () => `${type}(${of(pick(['i32', 'u32']))} % 32)`,
      () => (size === 1 ? tame(`dot(${of(scalar, wide)}, ${of(scalar, wide)})`) : `modf(${of()}).whole`),
      () => (size > 1 ? tame(`mat2x${size}(${of()}, ${of()}) * ${of(scalar, 2)}`) : of()),
      () => (size > 1 ? tame(`${of(scalar, 2)} * transpose(mat2x${size}(${of()}, ${of()}))`) : of()),
    ];
    const integers = [
      () => `(${of()} ${pick(['+', '-', '*', '/', '%'])} ${of(scalar, pick([1, size]))})`,
      () => `(${of()} ${pick(['&', '|', '^'])} ${of()})`,
      () => `(${of()} ${pick(['<<', '>>'])} ${pick([of('u32'), `${typeName('u32', size)}(${random.integer(32)})`])})`,
      () => `(${of()} - ${of()} * 3 + ${of()} / 7 % 5)`,
      () => `(~${of()})`,
      () => `${pick(['countOneBits', 'countLeadingZeros', 'countTrailingZeros', 'reverseBits'])}(${of()})`,
      () => `${pick(['firstLeadingBit', 'firstTrailingBit'])}(${of()})`,
      () => `extractBits(${of()}, ${of('u32', 1)} % 40, ${of('u32', 1)} % 40)`,
      () => `insertBits(${of()}, ${of()}, ${of('u32', 1)} % 40, ${of('u32', 1)} % 40)`,
      () => `${pick([type, `bitcast<${type}>`])}(${of(pick(['i32', 'u32']))})`,
      () => `${type}(${positive(of('f32'))})`,
      () => (size === 1 ? `dot(${of(scalar, wide)}, ${of(scalar, wide)})` : of()),
    ];
    const booleans = [
      () => `(${compare()})`,
      () => `(${of('i32')} < ${of('i32')} * 2 + ${of('i32')})`,
      () => `(!${of()})`,
      () => `(${of()} ${pick(['&', '|', '==', '!='])} ${of()})`,
      () => `${type}(${of(number())})`,
      () => (size === 1 ? `(${compare()} ${pick(['&&', '||'])} ${of()})` : of()),
      () => (size === 1 ? `${pick(['all', 'any'])}(${of(scalar, wide)})` : of()),
    ];
    const own = { f32: [numeric, floats], i32: [numeric, integers], u32: [numeric, integers], bool: [booleans] };
    return pick([...always, ...own[scalar].flat()])();
  };
}
