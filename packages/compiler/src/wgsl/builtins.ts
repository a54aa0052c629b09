// The built-in functions that come down to a few instructions. library.ts has the others.

import { boolType, type Type, u32Type } from 'wesl/core';
import { type Builder, instruction, integer, type Value } from '../wasm/builder.ts';
import { asVectors, binary, dot, familyOf, perLane, signOf } from './operators.ts';
import { load, type MemoryPlace, type Place } from './places.ts';
import { Fault } from './shader.ts';
import { type Data, lanesOf, requireType, scalarOf, single } from './types.ts';

type Builtin = (b: Builder, ...args: Data[]) => Data;

const onFloats =
  (name: string): Builtin =>
  (b, { type, parts }) =>
    single(type, b.op(`${familyOf(type)}.${name}`, ...parts));

const onBits =
  (name: string): Builtin =>
  (b, { type, parts }) =>
    single(
      type,
      perLane(b, type, [...parts], (lane) => b.op(`i32.${name}`, lane)),
    );

/** Engines compile a choice between floats to a branch, which data mispredicts. Integers and masks need none. */
function choose(b: Builder, no: Data, yes: Data, condition: Data): Data {
  const { type } = no;
  const [otherwise, then, test] = [no, yes, condition].map(({ parts }) => parts[0]!) as [Value, Value, Value];
  if (type.kind === 'vector') {
    const mask = condition.type.kind === 'vector' ? test : b.splat(b.op('i32.sub', integer(0), test));
    return single(type, b.op('v128.bitselect', then, otherwise, mask));
  }
  if (scalarOf(type) !== 'f32') return single(type, b.op('select', then, otherwise, test));
  const bits = [then, otherwise].map((value) => b.op('i32.reinterpret_f32', value));
  return single(type, b.op('f32.reinterpret_i32', b.op('select', ...bits, test)));
}

const extreme =
  (name: 'min' | 'max'): Builtin =>
  (b, x, y) => {
    const { type } = x;
    const operands = [...x.parts, ...y.parts];
    if (scalarOf(type) === 'f32') return single(type, asVectors(b, type, operands, `f32x4.p${name}`));
    if (type.kind === 'vector') return single(type, b.op(`i32x4.${name}${signOf(type)}`, ...operands));
    const [first, second] = operands.map(({ op, immediates: [word] }) => (op === 'const' ? word! : 2 ** 31));
    if (first! < 2 ** 31 && second! < 2 ** 31) return single(type, integer(Math[name](first!, second!)));
    return choose(b, x, y, binary(b, name === 'min' ? '<' : '>', y, x));
  };

const ofAllLanes =
  (name: 'all' | 'any'): Builtin =>
  (b, { type, parts: [value] }) => {
    if (type.kind !== 'vector') return single(boolType, value!);
    const every = integer(2 ** lanesOf(type) - 1);
    const lanes = b.op('i32.and', b.op('i32x4.bitmask', value!), every);
    return single(boolType, name === 'all' ? b.op('i32.eq', lanes, every) : b.op('i32.ne', lanes, integer(0)));
  };

export const BUILTINS: Record<string, Builtin> = {
  abs(b, x) {
    const scalar = scalarOf(x.type);
    if (scalar === 'i32') return single(x.type, asVectors(b, x.type, [...x.parts], 'i32x4.abs'));
    return scalar === 'f32' ? onFloats('abs')(b, x) : x;
  },
  sqrt: onFloats('sqrt'),
  floor: onFloats('floor'),
  ceil: onFloats('ceil'),
  trunc: onFloats('trunc'),
  round: onFloats('nearest'),
  min: extreme('min'),
  max: extreme('max'),
  select: choose,
  all: ofAllLanes('all'),
  any: ofAllLanes('any'),
  dot,
  fma: (b, x, y, z) => binary(b, '+', binary(b, '*', x, y), z),
  countOneBits: onBits('popcnt'),
  countLeadingZeros: onBits('clz'),
  countTrailingZeros: onBits('ctz'),
};

export function barrier(b: Builder): void {
  b.append(instruction('barrier', undefined, 'writes'));
}

const READ_MODIFY_WRITE: Record<string, string> = {
  atomicAdd: 'add',
  atomicSub: 'sub',
  atomicAnd: 'and',
  atomicOr: 'or',
  atomicXor: 'xor',
  atomicExchange: 'xchg',
};

function atomic(b: Builder, name: string, place: MemoryPlace, type: Type, args: Data[]): Value[] {
  const access = (op: string, ...operands: Value[]) =>
    b.opWith(`i32.atomic.${op}`, [place.offset], place.address, ...operands);
  for (const arg of args) requireType(arg.type, type);
  const operands = args.map(({ parts }) => parts[0]!);
  if (name === 'atomicLoad') return [access('load')];
  if (place.readOnly) throw new Fault('This buffer can only be read');
  if (name === 'atomicStore') return [access('store', ...operands)];
  if (name in READ_MODIFY_WRITE) return [access(`rmw.${READ_MODIFY_WRITE[name]}`, ...operands)];
  if (name === 'atomicCompareExchangeWeak') {
    const old = access('rmw.cmpxchg', ...operands);
    return [old, b.op('i32.eq', old, operands[0]!)];
  }
  if (name !== 'atomicMin' && name !== 'atomicMax') throw new Fault(`${name} is not supported`);
  const old = b.variable(access('load'));
  b.nest('loop', (retry) => {
    const expected = b.get(old);
    const wanted = extreme(name === 'atomicMin' ? 'min' : 'max')(b, single(type, expected), args[0]!);
    b.set(old, access('rmw.cmpxchg', expected, ...wanted.parts));
    b.branch(retry, b.op('i32.ne', b.get(old), expected));
  });
  return [b.get(old)];
}

/** The built-in functions whose first argument is a pointer. */
export function onPointer(b: Builder, name: string, place: Place, args: Data[]): readonly Value[] {
  if (name === 'workgroupUniformLoad') {
    barrier(b);
    const { parts } = load(b, place);
    barrier(b);
    return parts;
  }
  if (place.kind === 'memory' && place.type.kind === 'atomic') return atomic(b, name, place, place.type.elem, args);
  if (name !== 'arrayLength' || place.kind !== 'memory' || !place.last)
    throw new Fault(`${name} cannot take this pointer`);
  return binary(b, '+', single(u32Type, place.last), single(u32Type, integer(1))).parts;
}
