// Operators, conversions and constructors, on operands that have been evaluated.

import { boolType, elemScalar, sameType, type Type, typeToString, u32Type, vecType } from 'wesl/core';
import { type Builder, constant, integer, type Value, wordOf, zero } from '../wasm/builder.ts';
import { asDotProduct, asWidening } from '../wasm/idioms.ts';
import { asLane, laneOf } from './places.ts';
import { Fault } from './shader.ts';
import {
  type Data,
  elementsOf,
  lanesOf,
  laneType,
  membersOf,
  requireType,
  scalarOf,
  single,
  valueType,
  zeroOf,
} from './types.ts';

const ARITHMETIC: Record<string, string> = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '%': 'rem' };
const BITWISE: Record<string, string> = { '&': 'and', '|': 'or', '^': 'xor' };
const COMPARISONS: Record<string, string> = { '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' };
const FLOAT_ONE = 0x3f800000;
/** The largest floats that fit each integer type, as bits. */
const LARGEST = { i32: 0x4effffff, u32: 0x4f7fffff };

/** The prefix of the instructions on a scalar or a vector, such as `f32x4`. */
export const familyOf = (type: Type) => `${laneType(type)}${type.kind === 'vector' ? 'x4' : ''}`;
export const signOf = (type: Type) => ({ f32: '', i32: '_s', u32: '_u', bool: '_u' })[scalarOf(type)];

/** A scalar or a vector that has this word in every lane. */
export function filled(b: Builder, type: Type, word: number): Value {
  const scalar = constant(laneType(type), word);
  return type.kind === 'vector' ? b.splat(scalar) : scalar;
}

/** Does a scalar operation on each lane of vectors, or once on scalars. */
export function perLane(b: Builder, type: Type, operands: Value[], work: (...lanes: Value[]) => Value): Value {
  if (type.kind !== 'vector') return work(...operands);
  const lanesAt = (lane: number) => operands.map((operand) => b.lane(laneType(type), operand, lane));
  return b.vector(Array.from({ length: type.size }, (_, lane) => work(...lanesAt(lane))));
}

/** Does a vector operation on vectors, or on scalars by way of vectors. */
export function asVectors(b: Builder, type: Type, operands: Value[], op: string): Value {
  if (type.kind === 'vector') return b.op(op, ...operands);
  return b.lane(laneType(type), b.op(op, ...operands.map((operand) => b.splat(operand))), 0);
}

export function splat(b: Builder, { type, parts }: Data, size: 2 | 3 | 4): Data {
  return single(vecType(size, elemScalar(type)!), b.splat(asLane(b, type, parts[0]!)));
}

/** WGSL gives the dividend where the quotient is undefined, and WebAssembly would trap. */
function divide(b: Builder, op: string, dividend: Value, divisor: Value): Value {
  const fixed = wordOf(divisor);
  if (fixed !== undefined && fixed > 0 && fixed < 2 ** 31) return b.op(op, dividend, divisor);
  const overflows = () =>
    b.op('i32.and', b.op('i32.eq', dividend, integer(2 ** 31)), b.op('i32.eq', divisor, integer(-1)));
  const byZero = b.op('i32.eqz', divisor);
  const isUndefined = op.endsWith('_s') ? b.op('i32.or', byZero, overflows()) : byZero;
  return b.op(op, dividend, b.op('select', integer(1), divisor, isUndefined));
}

function shift(b: Builder, operator: string, { type, parts: [value] }: Data, { parts: [count] }: Data): Value {
  const name = operator === '<<' ? 'shl' : `shr${signOf(type)}`;
  const byScalar = (lane: Value, by: Value) => b.op(`i32.${name}`, lane, by);
  if (type.kind === 'vector' && (count!.op.endsWith('splat') || wordOf(count!) !== undefined)) {
    const shared = b.lane('i32', count!, 0);
    return (name === 'shr_s' && asWidening(b, value!, shared)) || b.op(`i32x4.${name}`, value!, shared);
  }
  if (type.kind === 'vector' && count!.op === 'const' && name === 'shl') {
    return b.op('i32x4.mul', value!, constant('v128', ...count!.immediates.map((bits) => 1 << bits)));
  }
  return perLane(b, type, [value!, count!], byScalar);
}

function arithmetic(b: Builder, name: string, type: Type, x: Value, y: Value): Value {
  const family = familyOf(type);
  if (scalarOf(type) === 'f32') {
    if (name !== 'rem') return b.op(`${family}.${name}`, x, y);
    return b.op(`${family}.sub`, x, b.op(`${family}.mul`, y, b.op(`${family}.trunc`, b.op(`${family}.div`, x, y))));
  }
  if (name === 'div' || name === 'rem') {
    return perLane(b, type, [x, y], (dividend, divisor) => divide(b, `i32.${name}${signOf(type)}`, dividend, divisor));
  }
  return (name === 'add' && asDotProduct(b, x, y)) || b.op(`${family}.${name}`, x, y);
}

export function dot(b: Builder, left: Data, right: Data): Data {
  const products = binary(b, '*', left, right);
  const lanes = Array.from({ length: lanesOf(left.type) }, (_, lane) => laneOf(b, products, integer(lane)));
  return lanes.reduce((sum, lane) => binary(b, '+', sum, lane));
}

export function columnsOf({ type, parts }: Data): Data[] {
  return parts.map((part) => single(elementsOf(type).element, part));
}

function matrixOf(columns: Data[]): Data {
  const { type } = columns[0]!;
  const shape = { cols: columns.length as 2, rows: lanesOf(type) as 2, elem: elemScalar(type)! };
  return { type: { kind: 'matrix', ...shape }, parts: columns.map(({ parts }) => parts[0]!) };
}

function withMatrix(b: Builder, operator: string, left: Data, right: Data): Data {
  const kinds = `${left.type.kind} ${operator} ${right.type.kind}`;
  if (kinds === 'scalar * matrix' || kinds === 'matrix * matrix') {
    return matrixOf(columnsOf(right).map((column) => binary(b, '*', left, column)));
  }
  if (kinds === 'matrix * scalar') return withMatrix(b, '*', right, left);
  if (kinds === 'vector * matrix') {
    const lanes = columnsOf(right).map((column) => dot(b, left, column).parts[0]!);
    return single(vecType(lanes.length as 2, elemScalar(left.type)!), b.vector(lanes));
  }
  if (kinds === 'matrix * vector') {
    requireType(right.type, vecType(left.parts.length as 2, elemScalar(left.type)!));
    const terms = columnsOf(left).map((column, at) => binary(b, '*', column, laneOf(b, right, integer(at))));
    return terms.reduce((sum, term) => binary(b, '+', sum, term));
  }
  if (!sameType(left.type, right.type) || !'+-'.includes(operator)) throw misfit(operator, left, right);
  const others = columnsOf(right);
  return matrixOf(columnsOf(left).map((column, at) => binary(b, operator, column, others[at]!)));
}

function misfit(operator: string, ...operands: Data[]): Fault {
  return new Fault(`${operator} cannot take ${operands.map(({ type }) => typeToString(type)).join(' and ')}`);
}

/** Every binary operator but `&&` and `||`. */
export function binary(b: Builder, operator: string, left: Data, right: Data): Data {
  if (left.type.kind === 'matrix' || right.type.kind === 'matrix') return withMatrix(b, operator, left, right);
  const { type } = left;
  const scalar = scalarOf(type);
  const isInteger = scalar === 'i32' || scalar === 'u32';
  if (isInteger && (operator === '<<' || operator === '>>')) {
    requireType(right.type, type.kind === 'vector' ? vecType(type.size, u32Type) : u32Type);
    return single(type, shift(b, operator, left, right));
  }
  if (operator in ARITHMETIC && type.kind !== right.type.kind) {
    if (type.kind === 'vector' && right.type.kind === 'scalar')
      return binary(b, operator, left, splat(b, right, type.size));
    if (right.type.kind === 'vector') return binary(b, operator, splat(b, left, right.type.size), right);
  }
  if (!sameType(type, right.type) || type.kind === 'atomic') throw misfit(operator, left, right);
  const [x, y] = [left.parts[0]!, right.parts[0]!];
  if (operator in ARITHMETIC && scalar !== 'bool')
    return single(type, arithmetic(b, ARITHMETIC[operator]!, type, x, y));
  if (operator in BITWISE && scalar !== 'f32')
    return single(type, b.op(`${valueType(type)}.${BITWISE[operator]}`, x, y));
  const comparison = COMPARISONS[operator];
  if (!comparison) throw misfit(operator, left, right);
  const sign = comparison === 'eq' || comparison === 'ne' ? '' : signOf(type);
  const result = type.kind === 'vector' ? vecType(type.size, boolType) : boolType;
  return single(result, b.op(`${familyOf(type)}.${comparison}${sign}`, x, y));
}

export function unary(b: Builder, operator: string, operand: Data): Data {
  const { type } = operand;
  const [scalar, value] = [scalarOf(type), operand.parts[0]!];
  const takes = { '-': ['f32', 'i32'], '!': ['bool'], '~': ['i32', 'u32'] }[operator];
  if (!takes?.includes(scalar) || type.kind === 'matrix') throw misfit(operator, operand);
  if (type.kind === 'vector') return single(type, b.op(operator === '-' ? `${familyOf(type)}.neg` : 'v128.not', value));
  if (operator !== '-') return single(type, b.op('i32.xor', value, integer(operator === '!' ? 1 : -1)));
  return single(type, scalar === 'f32' ? b.op('f32.neg', value) : b.op('i32.sub', integer(0), value));
}

export function bitcast(b: Builder, { type: from, parts: [value] }: Data, to: Type): Data {
  if (lanesOf(from) !== lanesOf(to)) throw new Fault(`${typeToString(from)} is not the size of ${typeToString(to)}`);
  if (valueType(from) === valueType(to)) return single(to, value!);
  return single(to, b.op(`${laneType(to)}.reinterpret_${laneType(from)}`, value!));
}

/** Between scalars, or between vectors of one size. */
function convert(b: Builder, data: Data, type: Type): Value {
  const [from, to, value] = [scalarOf(data.type), scalarOf(type), data.parts[0]!];
  const isVector = type.kind === 'vector';
  if (from === to) return value;
  if (to === 'bool') return b.op(`${familyOf(data.type)}.ne`, value, zero(value.type));
  if (from === 'bool' && isVector) return b.op('v128.and', value, filled(b, type, to === 'f32' ? FLOAT_ONE : 1));
  if (to === 'f32') return b.op(`${familyOf(type)}.convert_${familyOf(data.type)}${signOf(data.type)}`, value);
  if (from !== 'f32') return value;
  const fitting = asVectors(b, data.type, [value, filled(b, data.type, LARGEST[to])], 'f32x4.pmin');
  return b.op(`${familyOf(type)}.trunc_sat_${familyOf(data.type)}${signOf(type)}`, fitting);
}

export function construct(b: Builder, type: Type, args: Data[]): Data {
  const [first] = args;
  if (!first) return zeroOf(type);
  const isConversion = args.length === 1 && first.type.kind === type.kind && lanesOf(first.type) === lanesOf(type);
  if (isConversion && (type.kind === 'scalar' || type.kind === 'vector')) return single(type, convert(b, first, type));
  if (isConversion && type.kind === 'matrix' && sameType(first.type, type)) return first;
  if (type.kind === 'vector') {
    for (const arg of args) requireType(elemScalar(arg.type) ?? arg.type, type.elem);
    if (args.length === 1 && first.type.kind === 'scalar') return splat(b, first, type.size);
    const lanes = args.flatMap(({ type, parts: [part] }) =>
      Array.from({ length: lanesOf(type) }, (_, lane) =>
        type.kind === 'vector' ? b.lane(laneType(type), part!, lane) : asLane(b, type, part!),
      ),
    );
    if (lanes.length !== type.size) throw misfit(typeToString(type), ...args);
    return single(type, b.vector(lanes));
  }
  const members = membersOf(type);
  if (type.kind === 'matrix' && args.length === type.cols * type.rows) {
    return matrixOf(
      members.map((column, at) => construct(b, column.type, args.slice(at * type.rows, (at + 1) * type.rows))),
    );
  }
  if (args.length !== members.length) throw misfit(typeToString(type), ...args);
  for (const [at, member] of members.entries()) requireType(args[at]!.type, member.type);
  return { type, parts: args.flatMap(({ parts }) => parts) };
}
