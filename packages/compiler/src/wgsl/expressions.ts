// Expressions, in WGSL's order of evaluation: from left to right.

import {
  type BinaryExpression,
  boolType,
  commonType,
  concretize,
  type ExpressionElem,
  elemScalar,
  type FunctionCallExpression,
  isAbstract,
  isIntegerScalar,
  type ScalarType,
  type Type,
  typeToString,
  u32Type,
  vecType,
} from 'wesl/core';
import { integer, wordOf } from '../wasm/builder.ts';
import { BUILTINS, barrier, onPointer } from './builtins.ts';
import type { Context, Operand } from './context.ts';
import { libraryFunction } from './library.ts';
import { binary, bitcast, construct, unary } from './operators.ts';
import { elementPlace, laneOf, load, memberPlace, type Place } from './places.ts';
import { Fault } from './shader.ts';
import { inline } from './statements.ts';
import { constantData, type Data, elementsOf, memberParts, membersOf, requireType, single } from './types.ts';
import { inMemory, lookUp } from './variables.ts';

const TYPE_NAME = /^(bool|[iuf]32|f16|array|vec[234][iufh]?|mat[234]x[234][fh]?)$/;
/** The arguments of built-in functions whose type does not follow from the others'. */
const UNRELATED: Record<string, [first: number, type?: ScalarType]> = {
  select: [2],
  ldexp: [1],
  extractBits: [1, u32Type],
  insertBits: [2, u32Type],
};

/** `wanted` is the type that a literal takes, or with `'elements'` that of its elements. */
type Wanted = Type | { kind: 'elements'; scalar: ScalarType | undefined };
const elements = (scalar: ScalarType | undefined): Wanted => ({ kind: 'elements', scalar });

function resolve(wanted: Wanted | undefined, own: Type): Type | undefined {
  if (wanted?.kind !== 'elements') return wanted;
  const { scalar } = wanted;
  return scalar && (own.kind === 'vector' || own.kind === 'matrix' ? { ...own, elem: scalar } : scalar);
}

export function operandOf(context: Context, expression: ExpressionElem, wanted?: Wanted): Operand {
  const { shader } = context;
  return shader.at(expression, () => {
    const constant = shader.constantOf(expression);
    return constant ? constantData(constant, resolve(wanted, constant.type)) : compute(context, expression, wanted);
  });
}

function dataOf({ b }: Context, operand: Operand): Data {
  if (operand.kind === 'pointer') throw new Fault('Expected a value, not a pointer');
  return operand.kind ? load(b, operand) : operand;
}

export function evaluate(context: Context, expression: ExpressionElem, wanted?: Wanted): Data {
  return dataOf(context, operandOf(context, expression, wanted));
}

export function evaluateAs(context: Context, expression: ExpressionElem, type: Type): Data {
  const data = evaluate(context, expression, type);
  requireType(data.type, type);
  return data;
}

/** A value or a pointer, as `let` and parameters hold. */
export function bindable(context: Context, expression: ExpressionElem, type?: Type): Operand {
  if (type && type.kind !== 'ptr') return evaluateAs(context, expression, type);
  const operand = operandOf(context, expression);
  return operand.kind === 'pointer' ? operand : dataOf(context, operand);
}

export function placeOf(context: Context, expression: ExpressionElem): Place {
  const operand = operandOf(context, expression);
  if (!operand.kind || operand.kind === 'pointer') throw new Fault('Expected a variable');
  return operand;
}

function compute(context: Context, expression: ExpressionElem, wanted?: Wanted): Operand {
  switch (expression.kind) {
    case 'ref': {
      const name = context.shader.declarationOf(expression.ident);
      if (!name) throw new Fault(`"${expression.ident.originalName}" is not a value`);
      return lookUp(context, name);
    }
    case 'parenthesized-expression':
      return operandOf(context, expression.expression, wanted);
    case 'unary-expression': {
      const { value: operator } = expression.operator;
      if (operator === '&') return { kind: 'pointer', place: placeOf(context, expression.expression) };
      if (operator !== '*') return unary(context.b, operator, evaluate(context, expression.expression, wanted));
      const pointer = operandOf(context, expression.expression);
      if (pointer.kind !== 'pointer') throw new Fault('Expected a pointer');
      return pointer.place;
    }
    case 'binary-expression':
      return computeBinary(context, expression);
    case 'component-expression':
      return element(context, baseOf(context, expression.base), evaluate(context, expression.access));
    case 'component-member-expression':
      return member(context, baseOf(context, expression.base), expression.access.name);
    case 'call-expression':
      return call(context, expression);
    default:
      throw new Fault('Expected a value that fits its type');
  }
}

/** The type that a literal takes on the right of an operator. */
export function rightOf(operator: string, left: Type): Wanted {
  return elements(operator === '<<' || operator === '>>' ? u32Type : elemScalar(left));
}

function computeBinary(context: Context, { operator: { value: operator }, left, right }: BinaryExpression): Data {
  const { b, shader } = context;
  if (operator === '&&' || operator === '||') {
    const result = b.variable(evaluateAs(context, left, boolType).parts[0]!);
    const undecided = operator === '&&' ? b.get(result) : b.op('i32.eqz', b.get(result));
    b.when(undecided, () => b.set(result, evaluateAs(context, right, boolType).parts[0]!));
    return single(boolType, b.get(result));
  }
  const isShift = operator === '<<' || operator === '>>';
  const follows = !isShift && shader.constantOf(left) !== undefined;
  const first = evaluate(context, left, follows ? elements(elemScalar(concretize(shader.typeOf(right)))) : undefined);
  return binary(b, operator, first, evaluate(context, right, rightOf(operator, first.type)));
}

function baseOf(context: Context, expression: ExpressionElem): Exclude<Operand, { kind: 'pointer' }> {
  const operand = operandOf(context, expression);
  return operand.kind === 'pointer' ? operand.place : operand;
}

function partOf({ type, parts }: Data, index: number): Data {
  const found = memberParts(type, index);
  return { type: found.type, parts: parts.slice(found.start, found.end) };
}

function element(context: Context, base: ReturnType<typeof baseOf>, { type, parts }: Data): Operand {
  if (!isIntegerScalar(type)) throw new Fault(`An index cannot be ${typeToString(type)}`);
  const { b, options } = context;
  const index = parts[0]!;
  if (base.kind) return elementPlace(b, base, index, options.trapOutOfBounds === true);
  if (base.type.kind === 'vector')
    return laneOf(b, base, wordOf(index) === undefined ? index : integer(Math.min(wordOf(index)!, base.type.size - 1)));
  const fixed = wordOf(index);
  if (fixed !== undefined && fixed < elementsOf(base.type).count!) return partOf(base, fixed);
  return dataOf(context, element(context, inMemory(context, base), { type, parts }));
}

function member(context: Context, base: ReturnType<typeof baseOf>, name: string): Operand {
  const { type } = base;
  const index = type.kind === 'struct' ? type.members.findIndex((each) => each.name === name) : -1;
  if (index >= 0) return base.kind ? memberPlace(base, index) : partOf(base, index);
  const lanes = [...name].map((letter) => Math.max('xyzw'.indexOf(letter), 'rgba'.indexOf(letter)));
  if (type.kind !== 'vector' || lanes.length > 4 || lanes.some((lane) => lane < 0 || lane >= type.size)) {
    throw new Fault(`${typeToString(type)} has no member "${name}"`);
  }
  if (lanes.length === 1) return element(context, base, single(u32Type, integer(lanes[0]!)));
  const four = [0, 1, 2, 3].map((lane) => lanes[lane] ?? lanes[0]!);
  return single(vecType(lanes.length as 2, type.elem), context.b.shuffle(dataOf(context, base).parts[0]!, four));
}

function call(context: Context, expression: FunctionCallExpression): Data {
  const { b, shader } = context;
  const callee = expression.function.kind === 'type' ? expression.function.name : expression.function.ident;
  const declaration = shader.declarationOf(callee)?.declElem;
  const { originalName: name } = callee;
  const args = expression.arguments;
  if (declaration?.kind === 'fn') {
    const { params } = declaration;
    if (args.length !== params.length) throw new Fault(`${name} takes ${params.length} arguments`);
    const operands = args.map((arg, at) => bindable(context, arg, shader.typeOf(params[at]!.name.decl.ident)));
    return inline(context, shader, declaration, operands);
  }
  const type = concretize(shader.typeOf(expression));
  if (type.kind === 'unknown') throw new Fault(`${name} cannot take these arguments, or is not supported`);
  if (declaration || TYPE_NAME.test(name)) {
    const members = type.kind === 'struct' || type.kind === 'array' ? membersOf(type) : [];
    const given = args.map((arg, at) => evaluate(context, arg, members[at]?.type ?? elements(elemScalar(type))));
    return construct(b, type, given);
  }
  if (name === 'bitcast')
    return bitcast(b, evaluate(context, args[0]!, elements(bitcastSource(shader.typeOf(args[0]!)))), type);
  return callBuiltin(context, name, args, type);
}

/** A literal too large for `i32` may still be reinterpreted. */
function bitcastSource(type: Type): ScalarType | undefined {
  return elemScalar(type)?.scalar === 'abstract-int' ? u32Type : undefined;
}

function callBuiltin(context: Context, name: string, args: ExpressionElem[], type: Type): Data {
  const { b, shader } = context;
  if (name === 'workgroupBarrier' || name === 'storageBarrier') {
    barrier(b);
    return { type, parts: [] };
  }
  const types = args.map((arg) => shader.typeOf(arg));
  if (types[0]?.kind === 'ptr') {
    const { place } = operandOf(context, args[0]!) as Extract<Operand, { kind: 'pointer' }>;
    const wanted = place.type.kind === 'atomic' ? place.type.elem : undefined;
    return {
      type,
      parts: onPointer(
        b,
        name,
        place,
        args.slice(1).map((arg) => evaluate(context, arg, wanted)),
      ),
    };
  }

  const [related = args.length, other] = UNRELATED[name] ?? [];
  const scalars = types.slice(0, related).flatMap((each) => elemScalar(each) ?? []);
  const common = scalars.reduce<Type | undefined>((all, each) => all && commonType(all, each), scalars[0]);
  const scalar =
    common && isAbstract(common)
      ? /pack/i.test(name)
        ? packedScalar(name)
        : elemScalar(type)
      : (common as ScalarType);
  const given = args.map((arg, at) => evaluate(context, arg, elements(at < related ? scalar : other)));
  for (const { type } of given.slice(1, related)) requireType(elemScalar(type)!, elemScalar(given[0]!.type)!);

  if (name === 'fma' && type.kind === 'vector' && context.options.fusedMultiplyAdd) {
    return single(type, b.op('f32x4.relaxed_madd', ...given.map(({ parts }) => parts[0]!)));
  }
  if (Object.hasOwn(BUILTINS, name)) return BUILTINS[name]!(b, ...given);
  const found = libraryFunction(
    name,
    given.map((each) => each.type),
    type,
  );
  if (!found) throw new Fault(`${name} is not supported`);
  return { type, parts: inline(context, found.shader, found.declaration, given).parts };
}

/** What the functions that pack and unpack take. */
function packedScalar(name: string): ScalarType {
  return { kind: 'scalar', scalar: /^pack4xI/.test(name) ? 'i32' : /^pack.*(norm|float)/.test(name) ? 'f32' : 'u32' };
}
