// Gives each variable its place: locals, an invocation's frame, its workgroup's memory, or a binding.

import type { DeclIdent, ElemWithAttributes, ExpressionElem, GlobalVarElem, Type } from 'wesl/core';
import { DISPATCH } from '../dispatch.ts';
import { integer, type Value, wordOf } from '../wasm/builder.ts';
import type { Context, Operand } from './context.ts';
import { evaluate, evaluateAs } from './expressions.ts';
import { type MemoryPlace, type Place, store } from './places.ts';
import { Fault } from './shader.ts';
import { type Data, elementsOf, isIndexable, layoutOf, roundUp, zeroOf } from './types.ts';

/** Up to this size, a few stores clear memory sooner than a call to the engine does. */
const SMALL_BYTES = 512;

function clear({ b }: Context, { type, address, offset }: MemoryPlace): void {
  const { size } = layoutOf(type);
  if (size <= SMALL_BYTES) store(b, { kind: 'memory', type, address, offset }, zeroOf(type).parts);
  else b.opWith('memory.fill', [0], b.op('i32.add', address, integer(offset)), integer(0), integer(size));
}

/** A variable of one invocation. */
export function declareVariable(context: Context, type: Type, initial?: Data): Place {
  const { b } = context;
  if (!isIndexable(type)) {
    return { kind: 'locals', type, variables: (initial ?? zeroOf(type)).parts.map((part) => b.variable(part)) };
  }
  const place = context.own.take(type, b.get(context.frame));
  if (initial) store(b, place, initial.parts);
  else clear(context, place);
  return place;
}

/** Puts an array or a matrix in memory, so that it can be indexed. A table of constants is put there once. */
export function inMemory(context: Context, data: Data): Place {
  if (data.parts.some(({ op }) => op !== 'const')) return declareVariable(context, data.type, data);
  return context.during('dispatch', () => {
    const place = context.shared.take(data.type, context.b.get(context.scratch));
    store(context.b, place, data.parts);
    return place;
  });
}

/** The whole numbers that an attribute such as `@binding` is given. */
export function attributeOf(context: Context, { attributes = [] }: ElemWithAttributes, name: string): number[] {
  const number = ({ expression }: { expression: ExpressionElem }) => {
    const word = wordOf(evaluate(context, expression).parts[0]!);
    if (word === undefined) throw new Fault(`@${name} needs constants`);
    return word;
  };
  return attributes.flatMap(({ attribute }) =>
    attribute.kind === '@attribute' && attribute.name === name ? (attribute.params ?? []).map(number) : [],
  );
}

function bind(context: Context, declaration: GlobalVarElem, type: Type): MemoryPlace {
  const { b } = context;
  const [space, access] = declaration.template!.map(({ name }) => name);
  const [binding = DISPATCH.maxBindings] = attributeOf(context, declaration, 'binding');
  if (binding >= DISPATCH.maxBindings || attributeOf(context, declaration, 'group')[0] !== 0) {
    throw new Fault(`A buffer must be in group 0, at a binding below ${DISPATCH.maxBindings}`);
  }
  const word = (at: number) =>
    b.opWith('i32.load', [4 * (DISPATCH.bindings + 2 * binding + at)], b.get(context.dispatch));
  const stride = type.kind === 'array' && type.count === undefined ? elementsOf(type).stride : undefined;
  context.leastBytes.set(binding, stride ?? roundUp(layoutOf(type).size, 16));
  const last = stride && b.op('i32.sub', b.op('i32.div_u', word(1), integer(stride)), integer(1));
  const loads = new Map<string, Value>();
  const once = (key: string, load: () => Value) => {
    if (!loads.has(key)) loads.set(key, context.during('dispatch', load));
    return loads.get(key)!;
  };
  const place = { kind: 'memory', type, address: word(0), offset: 0, readOnly: access !== 'read_write' } as const;
  return { ...place, last: last || undefined, once: space === 'uniform' ? once : undefined };
}

function declareGlobal(context: Context, declaration: GlobalVarElem, type: Type): Place {
  const space = declaration.template?.[0]?.name;
  if (space === 'storage' || space === 'uniform')
    return context.during('dispatch', () => bind(context, declaration, type));
  if (space === 'workgroup') {
    return context.during('workgroup', () => {
      const place = context.shared.take(type, context.b.get(context.scratch));
      clear(context, place);
      return place;
    });
  }
  if (space !== 'private') throw new Fault('Textures and samplers are not supported');
  const { init } = declaration;
  return context.during('invocation', () => declareVariable(context, type, init && evaluateAs(context, init, type)));
}

/** What a name stands for. Variables of the module are made when they are first used. */
export function lookUp(context: Context, name: DeclIdent): Operand {
  const { shader, names } = context;
  const declaration = name.declElem;
  if (declaration?.kind === 'const' || declaration?.kind === 'override') {
    if (!declaration.init) throw new Fault(`"${name.originalName}" needs a value`);
    return evaluate(context, declaration.init, shader.typeOf(name));
  }
  if (declaration?.kind === 'gvar' && !names.has(name)) {
    names.set(
      name,
      shader.at(declaration, () => declareGlobal(context, declaration, shader.typeOf(name))),
    );
  }
  const found = names.get(name);
  if (!found) throw new Fault(`"${name.originalName}" is not a value`);
  return found;
}
