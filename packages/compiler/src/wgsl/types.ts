// How WGSL's types are held. A scalar is one WebAssembly value, and so is a vector of any size. A boolean is 0 or 1,
// but in a vector it is a lane of equal bits. Matrices, arrays and structures are lists of those parts.

import { type ConstValue, concretize, convertValue, elemScalar, sameType, type Type, typeToString } from 'wesl/core';
import { constant, type Value, zero } from '../wasm/builder.ts';
import type { ValueType } from '../wasm/opcodes.ts';
import { Fault } from './shader.ts';

export interface Data {
  readonly type: Type;
  readonly parts: readonly Value[];
}

export type Scalar = 'f32' | 'i32' | 'u32' | 'bool';

/** An engine allows a function 50,000 locals. */
const MAX_PARTS = 8192;

export const roundUp = (bytes: number, multiple: number) => Math.ceil(bytes / multiple) * multiple;
export const single = (type: Type, part: Value): Data => ({ type, parts: [part] });
const isLeaf = ({ kind }: Type) => kind === 'scalar' || kind === 'vector' || kind === 'atomic';
export const lanesOf = (type: Type) => (type.kind === 'vector' ? type.size : 1);

function unsupported(type: Type): Fault {
  if (type.kind === 'unknown') return new Fault('The types do not fit, or are not supported');
  return new Fault(`The type ${typeToString(type)} is not supported here`);
}

export function scalarOf(type: Type): Scalar {
  const scalar = (type.kind === 'atomic' ? type.elem : elemScalar(type))?.scalar;
  if (scalar === 'f32' || scalar === 'i32' || scalar === 'u32' || scalar === 'bool') return scalar;
  throw unsupported(type);
}

export const laneType = (type: Type) => (scalarOf(type) === 'f32' ? 'f32' : 'i32');
export const valueType = (leaf: Type): ValueType =>
  laneType(leaf) && leaf.kind === 'vector' ? 'v128' : laneType(leaf);

export function requireType(found: Type, wanted: Type): void {
  if (!sameType(found, wanted)) throw new Fault(`Expected ${typeToString(wanted)}, not ${typeToString(found)}`);
}

/** What can be indexed. An array has no `count` if its binding decides that. */
export function elementsOf(type: Type): { element: Type; count: number | undefined; stride: number } {
  if (type.kind === 'vector') return { element: type.elem, count: type.size, stride: 4 };
  if (type.kind !== 'array' && type.kind !== 'matrix') throw new Fault(`${typeToString(type)} has no elements`);
  const element: Type = type.kind === 'array' ? type.elem : { kind: 'vector', size: type.rows, elem: type.elem };
  const { size, alignment } = layoutOf(element);
  return { element, count: type.kind === 'array' ? type.count : type.cols, stride: roundUp(size, alignment) };
}

/** The members of a structure, or the elements of an array or a matrix, with their offsets in memory. */
export function membersOf(type: Type): { type: Type; offset: number }[] {
  if (type.kind === 'struct') {
    let end = 0;
    return type.members.map((member) => {
      const { size, alignment } = layoutOf(member.type);
      end = roundUp(end, alignment) + size;
      return { type: member.type, offset: end - size };
    });
  }
  const { element, count, stride } = elementsOf(type);
  if (count === undefined || count > MAX_PARTS) throw new Fault(`${typeToString(type)} is too large to copy whole`);
  return Array.from({ length: count }, (_, at) => ({ type: element, offset: at * stride }));
}

export function layoutOf(type: Type): { size: number; alignment: number } {
  if (isLeaf(type) && scalarOf(type))
    return { size: 4 * lanesOf(type), alignment: 4 * 2 ** Math.ceil(Math.log2(lanesOf(type))) };
  if (type.kind === 'struct') {
    const alignment = Math.max(...type.members.map((member) => layoutOf(member.type).alignment));
    const last = membersOf(type).at(-1)!;
    return { size: roundUp(last.offset + layoutOf(last.type).size, alignment), alignment };
  }
  if (type.kind !== 'array' && type.kind !== 'matrix') throw unsupported(type);
  const { element, count, stride } = elementsOf(type);
  if (count === undefined) throw new Fault('The length of this array must be a constant');
  return { size: count * stride, alignment: layoutOf(element).alignment };
}

/** The scalars and vectors that make up a type, in order. */
export function leavesOf(type: Type, offset = 0): { type: Type; offset: number }[] {
  if (isLeaf(type)) return [{ type, offset }];
  if (type.kind === 'ptr' || type.kind === 'unknown') throw unsupported(type);
  const leaves = membersOf(type).flatMap((member) => leavesOf(member.type, offset + member.offset));
  if (leaves.length > MAX_PARTS) throw new Fault(`${typeToString(type)} is too large to copy whole`);
  return leaves;
}

/** A member's type, and where its parts lie among those of the whole. */
export function memberParts(type: Type, index: number): { type: Type; start: number; end: number } {
  const members = membersOf(type);
  const counts = members.slice(0, index + 1).map((member) => leavesOf(member.type).length);
  const end = counts.reduce((sum, count) => sum + count);
  return { type: members[index]!.type, start: end - counts[index]!, end };
}

/** Variables of such a type live in memory, since locals cannot be picked by number. */
export function isIndexable(type: Type): boolean {
  return type.kind === 'struct' ? type.members.some((member) => isIndexable(member.type)) : !isLeaf(type);
}

export function zeroOf(type: Type): Data {
  return { type, parts: leavesOf(type).map((leaf) => zero(valueType(leaf.type))) };
}

const floatBits = (value: number) => new Uint32Array(Float32Array.of(value).buffer)[0]!;

function partsOf(value: ConstValue): Value[] {
  const { type } = value;
  if (value.kind === 'scalar') {
    return [constant(valueType(type), scalarOf(type) === 'f32' ? floatBits(Number(value.value)) : Number(value.value))];
  }
  const parts = value.elements.flatMap(partsOf);
  if (type.kind !== 'vector') return parts;
  const words = [0, 1, 2, 3].map((lane) => (parts[lane] ?? parts[0]!).immediates[0]!);
  return [constant('v128', ...words.map((word) => (scalarOf(type) === 'bool' ? -word : word)))];
}

/** A literal with no suffix takes the wanted type if it can, and otherwise `i32` or `f32`. */
export function constantData(value: ConstValue, wanted?: Type): Data {
  const converted = (wanted && convertValue(value, wanted)) ?? convertValue(value, concretize(value.type));
  if (!converted) throw new Fault('This constant does not fit its type');
  return { type: converted.type, parts: partsOf(converted) };
}
