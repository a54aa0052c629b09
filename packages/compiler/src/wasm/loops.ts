// Takes bounds checks out of inner loops. If an index moves by a fixed step, one test before the loop can show that
// it stays in bounds throughout. A copy of the loop then follows a pointer instead; the original runs if the test fails.

import {
  Builder,
  type Element,
  type Instruction,
  instruction,
  integer,
  type Value,
  type Variable,
  walk,
  wordOf,
} from './builder.ts';

/** The elements at small fixed distances from one moving index. */
interface Stream extends Element {
  /** What the index gains when the counter gains 1. */
  readonly slope: Value;
  readonly distances: Map<Instruction, number>;
}

const MAX_DISTANCE = 4096;

/** Computes before a loop what its values are in its first turn. */
class Preheader {
  readonly builder = new Builder();
  readonly #inside = new Set<Instruction>();
  readonly #writes = new Map<Variable, number>();
  readonly #slopes = new Map<Value, Value | undefined>();
  readonly #firsts = new Map<Value, Value>();
  /** Equal expressions become one value, so that their streams can be told to be the same. */
  readonly #made = new Map<string, Value>();
  readonly #ids = new Map<object, number>();
  counter: Variable | undefined;

  constructor(body: Instruction[]) {
    walk(body, (each) => {
      this.#inside.add(each);
      if (each.op === 'set') this.#writes.set(each.variable!, this.writes(each.variable!) + 1);
    });
  }

  writes(variable: Variable): number {
    return this.#writes.get(variable) ?? 0;
  }

  isFixed(value: Value): boolean {
    const slope = this.slope(value);
    return slope !== undefined && wordOf(slope) === 0;
  }

  /** Undefined unless the value is a linear function of the counter, modulo 2³². */
  slope(value: Value): Value | undefined {
    if (!this.#inside.has(value)) return integer(0);
    if (!this.#slopes.has(value)) this.#slopes.set(value, this.#findSlope(value));
    return this.#slopes.get(value);
  }

  /** For a value that has a slope. */
  first(value: Value): Value {
    if (!this.#inside.has(value)) return value;
    if (value.variable) return this.builder.get(value.variable);
    const args = () => value.args.map((arg) => this.first(arg));
    const first = this.#firsts.get(value) ?? this.op(value.op, args(), value.immediates);
    this.#firsts.set(value, first);
    return first;
  }

  op(name: string, args: Value[], immediates: readonly number[] = []): Value {
    const key = `${name} ${immediates} ${this.key(args)}`;
    const { builder } = this;
    if (!this.#made.has(key)) {
      this.#made.set(key, immediates.length ? builder.opWith(name, immediates, ...args) : builder.op(name, ...args));
    }
    return this.#made.get(key)!;
  }

  key(values: Value[]): string {
    for (const value of values) if (!this.#ids.has(value)) this.#ids.set(value, this.#ids.size);
    return values.map((value) => (value.op === 'const' ? `=${value.immediates}` : this.#ids.get(value))).join(' ');
  }

  #findSlope({ op, args, variable, effect }: Value): Value | undefined {
    if (variable) return variable === this.counter ? integer(1) : this.writes(variable) === 0 ? integer(0) : undefined;
    if (effect !== 'pure' || args.some((arg) => !this.slope(arg))) return undefined;
    if (args.every((arg) => this.isFixed(arg))) return integer(0);
    const [a, b] = args as [Value, Value];
    if (op === 'i32.add' && this.isFixed(a)) return this.slope(b);
    if (op === 'i32.add' || op === 'i32.sub') return this.op(op, [this.slope(a)!, this.slope(b)!]);
    if (op === 'i32.mul' && this.isFixed(a)) return this.op(op, [this.first(a), this.slope(b)!]);
    if (op === 'i32.mul' && this.isFixed(b)) return this.op(op, [this.first(b), this.slope(a)!]);
    return undefined;
  }
}

/** The parts of a loop that ends with `counter += step; if (counter < end) repeat`. */
function counting(loop: Instruction, before: Preheader) {
  const body = loop.blocks![0]!;
  const repeat = body.at(-1);
  const [next, end] = repeat?.target === loop && repeat.args[0]?.op === 'i32.lt_u' ? repeat.args[0].args : [];
  const counter = next?.op === 'i32.add' ? next.args[0]!.variable : undefined;
  const step = counter && wordOf(next!.args[1]!);
  const advance = body.findIndex(({ op, variable, args }) => op === 'set' && variable === counter && args[0] === next);
  if (!step || advance < 0 || before.writes(counter) > 1) return undefined;
  if (body.slice(advance + 1, -1).some(({ effect, variable }) => effect === 'writes' || variable === counter)) {
    return undefined;
  }
  before.counter = counter;
  return before.isFixed(end!) ? { counter, step, end: before.first(end!) } : undefined;
}

function findStreams(body: Instruction[], before: Preheader): Stream[] {
  const streams = new Map<string, Stream>();
  walk(body, (address) => {
    if (!address.element) return;
    const { base, last, stride } = address.element;
    let { index } = address.element;
    let distance = 0;
    for (; index.op === 'i32.add' && (wordOf(index.args[1]!) ?? Infinity) < MAX_DISTANCE; index = index.args[0]!) {
      distance += wordOf(index.args[1]!)!;
    }
    const slope = before.slope(index);
    if (!slope || wordOf(slope) === 0 || !before.isFixed(base) || !before.isFixed(last)) return;
    const parts = { base: before.first(base), index: before.first(index), last: before.first(last), slope };
    const key = `${stride} ${before.key(Object.values(parts))}`;
    if (!streams.has(key)) streams.set(key, { ...parts, stride, distances: new Map() });
    streams.get(key)!.distances.set(address, distance);
  });
  return [...streams.values()];
}

/** A copy of the loop in which each stream's elements are found from its pointer. */
function followingPointers(loop: Instruction, streams: Stream[], step: number, b: Builder): void {
  const pointers = streams.map(({ base, index, slope, stride }) => ({
    variable: b.variable(b.op('i32.add', base, b.op('i32.mul', index, integer(stride)))),
    step: b.op('i32.mul', slope, integer(Math.imul(step, stride))),
  }));
  const copies = new Map<Instruction, Instruction>();
  const copyOf = <Kind extends Instruction>(original: Kind) => (copies.get(original) ?? original) as Kind;
  const addresses = new Map<Instruction, { pointer: Value; offset: number }>();

  function copy(original: Instruction): void {
    const { op, type, effect, args, immediates, variable, target, blocks } = original;
    const own = addresses.get(original);
    if (own) return void copies.set(original, b.op('i32.add', own.pointer, integer(own.offset)));
    const accessed = effect !== 'pure' && /load|store/.test(op) ? addresses.get(args[0]!) : undefined;
    const made = accessed
      ? instruction(op, type, effect, args.map(copyOf).with(0, accessed.pointer), [
          immediates[0]! + accessed.offset,
          ...immediates.slice(1),
        ])
      : instruction(op, type, effect, args.map(copyOf), immediates);
    copies.set(original, made);
    made.variable = variable;
    made.target = target && copyOf(target);
    made.blocks = blocks?.map((block) => b.into([], () => block.forEach(copy)));
    b.append(made);
  }

  b.nest('loop', (top) => {
    const body = loop.blocks![0]!;
    copies.set(loop, top);
    const current = pointers.map(({ variable }) => b.get(variable));
    for (const [at, { distances, stride }] of streams.entries()) {
      for (const [address, distance] of distances) {
        addresses.set(address, { pointer: current[at]!, offset: distance * stride });
      }
    }
    body.slice(0, -1).forEach(copy);
    for (const [at, { variable, step }] of pointers.entries()) b.set(variable, b.op('i32.add', current[at]!, step));
    copy(body.at(-1)!);
  });
}

/** What replaces an innermost loop. */
function versionsOf(loop: Instruction): Instruction[] {
  const body = loop.blocks![0]!;
  const before = new Preheader(body);
  const b = before.builder;
  return b.into([], () => {
    const count = counting(loop, before);
    const streams = count ? findStreams(body, before) : [];
    if (!count || streams.length === 0) return void b.append(loop);
    const { counter, step, end } = count;
    const start = b.get(counter);
    const wide = (value: Value) => b.op('i64.extend_i32_u', value);
    const span = b.op('i32.sub', b.op('i32.sub', end, start), integer(1));
    const travel = wide(b.op('i32.mul', b.op('i32.div_u', span, integer(step)), integer(step)));
    const staysInside = ({ index, last, slope, distances }: Stream) => {
      const reach = b.op('i64.add', wide(index), wide(integer(Math.max(...distances.values()))));
      return b.op('i64.le_u', b.op('i64.add', reach, b.op('i64.mul', travel, wide(slope))), wide(last));
    };
    const neverWraps = b.op('i32.le_u', end, integer(-step));
    const tests = [b.op('i32.lt_u', start, end), neverWraps, ...streams.map(staysInside)];
    b.when(
      tests.reduce((all, test) => b.op('i32.and', all, test)),
      () => followingPointers(loop, streams, step, b),
      () => b.append(loop),
    );
  });
}

/** Rewrites the block in place, and says whether it holds a loop or a barrier. */
export function hoistBoundsChecks(block: Instruction[]): boolean {
  let found = false;
  for (let at = block.length - 1; at >= 0; at--) {
    const each = block[at]!;
    const isOuter = each.blocks?.map(hoistBoundsChecks).includes(true) ?? false;
    if (each.op === 'loop' && !isOuter) block.splice(at, 1, ...versionsOf(each));
    found ||= isOuter || each.op === 'loop' || each.op === 'barrier';
  }
  return found;
}
