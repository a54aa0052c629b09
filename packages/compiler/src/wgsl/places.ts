// What WGSL calls references: parts of variables and buffers that can be read and written.
// Every index is clamped here, so no access leaves its array.

import { elemScalar, type Type } from 'wesl/core';
import { type Builder, constant, integer, type Value, type Variable, wordOf } from '../wasm/builder.ts';
import { Fault } from './shader.ts';
import {
  type Data,
  elementsOf,
  lanesOf,
  laneType,
  leavesOf,
  memberParts,
  membersOf,
  scalarOf,
  single,
  valueType,
} from './types.ts';

export interface MemoryPlace {
  readonly kind: 'memory';
  readonly type: Type;
  readonly address: Value;
  readonly offset: number;
  readonly readOnly?: boolean;
  /** The length of an array whose binding decides it, less 1. */
  readonly last?: Value;
  /** Makes a load once for the whole dispatch. For uniforms, while the address does not vary. */
  readonly once?: (key: string, load: () => Value) => Value;
}

export type Place =
  | MemoryPlace
  | { readonly kind: 'locals'; readonly type: Type; readonly variables: readonly Variable[] }
  | { readonly kind: 'lane'; readonly type: Type; readonly vector: Place; readonly lane: Value };

const VECTOR_LOADS = ['', '', 'v128.load64_zero', 'v128.load', 'v128.load'];

export function load(b: Builder, place: Place): Data {
  const { type } = place;
  if (place.kind === 'locals') return { type, parts: place.variables.map((variable) => b.get(variable)) };
  if (place.kind === 'lane') return laneOf(b, load(b, place.vector), place.lane);
  const parts = leavesOf(type, place.offset).map((leaf) => {
    // A vector of three is followed by padding, so all four lanes may be read.
    const op = VECTOR_LOADS[lanesOf(leaf.type)] || `${laneType(leaf.type)}.load`;
    const make = () => b.opWith(op, [leaf.offset], place.address);
    return place.once ? place.once(`${op} ${leaf.offset}`, make) : make();
  });
  return { type, parts };
}

export function store(b: Builder, place: Place, parts: readonly Value[]): void {
  if (place.kind === 'locals') for (const [at, variable] of place.variables.entries()) b.set(variable, parts[at]!);
  else if (place.kind === 'lane') store(b, place.vector, [withLane(b, load(b, place.vector), place.lane, parts[0]!)]);
  else if (place.readOnly) throw new Fault('This buffer can only be read');
  else {
    for (const [at, { type, offset }] of leavesOf(place.type, place.offset).entries()) {
      const [operands, lanes] = [[place.address, parts[at]!], lanesOf(type)];
      if (lanes === 1 || lanes === 4) b.opWith(`${valueType(type)}.store`, [offset], ...operands);
      else b.opWith('v128.store64_lane', [offset, 0], ...operands);
      if (lanes === 3) b.opWith('v128.store32_lane', [offset + 8, 2], ...operands);
    }
  }
}

export function memberPlace(place: Place, index: number): Place {
  if (place.kind === 'memory') {
    const { type, offset } = membersOf(place.type)[index]!;
    return { ...place, type, offset: place.offset + offset };
  }
  const { type, start, end } = memberParts(place.type, index);
  return { kind: 'locals', type, variables: place.kind === 'locals' ? place.variables.slice(start, end) : [] };
}

function clamped(b: Builder, index: Value, last: Value): Value {
  const [fixed, limit] = [wordOf(index), wordOf(last)];
  if (fixed !== undefined && limit !== undefined) return integer(Math.min(fixed, limit));
  return b.op('select', index, last, b.op('i32.lt_u', index, last));
}

/** With `trap`, an index out of range stops the dispatch instead. */
export function elementPlace(b: Builder, place: Place, index: Value, trap: boolean): Place {
  const { element: type, count, stride } = elementsOf(place.type);
  const last = count === undefined ? (place as MemoryPlace).last! : integer(count - 1);
  if (trap) b.when(b.op('i32.gt_u', index, last), () => b.op('unreachable'));
  const inside = clamped(b, index, last);
  const isMask = place.type.kind === 'vector' && elemScalar(place.type)?.scalar === 'bool';
  if (place.kind !== 'memory' || isMask) return { kind: 'lane', type, vector: place, lane: inside };
  if (inside.op === 'const') return { ...place, type, offset: place.offset + wordOf(inside)! * stride };
  const address = b.op('i32.add', place.address, b.op('i32.mul', inside, integer(stride)));
  address.element = { base: place.address, index, last, stride };
  return { kind: 'memory', type, address, offset: place.offset, readOnly: place.readOnly };
}

/** All ones in the lane of that number. */
const laneMask = (b: Builder, lane: Value) => b.op('i32x4.eq', b.splat(lane), constant('v128', 0, 1, 2, 3));

export function laneOf(b: Builder, { type, parts: [vector] }: Data, lane: Value): Data {
  const fixed = wordOf(lane);
  const pick = (best: Value, at: number) =>
    b.op('select', b.lane('i32', vector!, at), best, b.op('i32.eq', lane, integer(at)));
  const bits = () => [1, 2, 3].slice(0, lanesOf(type) - 1).reduce(pick, b.lane('i32', vector!, 0));
  const reinterpret = (value: Value) => (laneType(type) === 'f32' ? b.op('f32.reinterpret_i32', value) : value);
  const value = fixed === undefined ? reinterpret(bits()) : b.lane(laneType(type), vector!, fixed);
  return single(elemScalar(type)!, scalarOf(type) === 'bool' ? b.op('i32.and', value, integer(1)) : value);
}

/** A scalar as a vector's lane holds it. */
export function asLane(b: Builder, type: Type, scalar: Value): Value {
  return scalarOf(type) === 'bool' ? b.op('i32.sub', integer(0), scalar) : scalar;
}

function withLane(b: Builder, { type, parts: [vector] }: Data, lane: Value, scalar: Value): Value {
  const [fixed, value] = [wordOf(lane), asLane(b, type, scalar)];
  if (fixed !== undefined) return b.opWith(`${laneType(type)}x4.replace_lane`, [fixed], vector!, value);
  return b.op('v128.bitselect', b.splat(value), vector!, laneMask(b, lane));
}
