// The compiler's intermediate form: WebAssembly's instructions and structured control flow, with each result a value
// that never changes. The builder appends to the current block, and folds what is known already.

import { OPCODES, type Opcode, type ValueType } from './opcodes.ts';

export interface Variable {
  readonly type: ValueType;
}

/** An array element's address: `base + min(index, last) * stride`. */
export interface Element {
  readonly base: Value;
  readonly index: Value;
  readonly last: Value;
  readonly stride: number;
}

export interface Instruction {
  /** A name in `OPCODES`, or one of: const, get, set, block, loop, if, br, br_if, barrier. */
  readonly op: string;
  readonly type: ValueType | undefined;
  readonly args: readonly Value[];
  readonly effect: Opcode['effect'];
  /** A constant's 32-bit words; or a memory offset and then any lane; or lanes. */
  readonly immediates: readonly number[];
  variable?: Variable;
  /** The block that a branch leaves, or the loop that it repeats. */
  target?: Instruction;
  /** One for a block or a loop, and two for an `if`. */
  blocks?: Instruction[][];
  element?: Element;
}

export type Value = Instruction & { readonly type: ValueType };

const NONE: readonly never[] = [];

export function instruction(
  op: string,
  type: ValueType | undefined,
  effect: Opcode['effect'],
  args: readonly Value[] = NONE,
  immediates: readonly number[] = NONE,
): Instruction {
  const absent = undefined;
  return { op, type, args, effect, immediates, variable: absent, target: absent, blocks: absent, element: absent };
}

/** A constant is part of no block. */
export function constant(type: ValueType, ...words: number[]): Value {
  const unsigned = words.map((word) => word >>> 0);
  return instruction('const', type, 'pure', NONE, unsigned) as Value;
}

export const integer = (value: number): Value => constant('i32', value);
export const zero = (type: ValueType): Value => (type === 'v128' ? constant(type, 0, 0, 0, 0) : constant(type, 0));

/** The word of a scalar constant, or the one that fills a vector constant. */
export function wordOf({ op, immediates }: Value): number | undefined {
  return op === 'const' && immediates.every((word) => word === immediates[0]) ? immediates[0] : undefined;
}

/** Calls `visit` for each instruction, and then for those inside it. */
export function walk(block: readonly Instruction[], visit: (instruction: Instruction) => void): void {
  for (const each of block) {
    visit(each);
    if (each.blocks) for (const inner of each.blocks) walk(inner, visit);
  }
}

const FOLDS: Record<string, (a: number, b: number) => number> = {
  'i32.add': (a, b) => a + b,
  'i32.sub': (a, b) => a - b,
  'i32.mul': Math.imul,
  'i32.and': (a, b) => a & b,
  'i32.eq': (a, b) => Number(a === b),
};
/** The second operand with which each leaves its first unchanged. */
const IDENTITIES: Record<string, number> = {
  'i32.add': 0,
  'i32.mul': 1,
  'i32.div_u': 1,
  'i32x4.shl': 0,
};

export class Builder {
  #block: Instruction[] = [];
  /** What variables are known to hold here. */
  #held = new Map<Variable, Value>();
  /** The loads since which nothing can have been written, by address. */
  #fresh = new Map<Value, Value[]>();

  op(name: string, ...args: Value[]): Value {
    const [first, second] = args;
    if (second?.op === 'const') {
      if (IDENTITIES[name] === second.immediates[0]) return first!;
      const fold = first!.op === 'const' && FOLDS[name];
      if (fold) return integer(fold(first!.immediates[0]!, second.immediates[0]!));
    }
    return this.opWith(name, NONE, ...args);
  }

  /** An instruction with immediates. One that has no result gives nothing usable. */
  opWith(name: string, immediates: readonly number[], ...args: Value[]): Value {
    const { result, effect } = OPCODES.get(name)!;
    const loads = effect === 'reads' ? (this.#fresh.get(args[0]!) ?? []) : undefined;
    const earlier = loads?.find((load) => load.op === name && load.immediates[0] === immediates[0]);
    if (earlier) return earlier;
    const made = this.append(instruction(name, result, effect, args, immediates)) as Value;
    if (loads) this.#fresh.set(args[0]!, [...loads, made]);
    return made;
  }

  /** Whether the value is a load that would give the same if it were made here. */
  isFresh(value: Value): boolean {
    return this.#fresh.get(value.args[0]!)?.includes(value) ?? false;
  }

  append(made: Instruction): Instruction {
    if (made.op === 'set') this.#held.set(made.variable!, made.args[0]!);
    else if (made.effect === 'writes' && this.#fresh.size > 0) this.#fresh.clear();
    if (made.blocks) this.#held.clear();
    this.#block.push(made);
    return made;
  }

  /** Appends instructions that were built elsewhere. */
  appendAll(block: readonly Instruction[]): void {
    for (const each of block) this.append(each);
  }

  /** A vector with the scalar in every lane. */
  splat(scalar: Value): Value {
    const [word = 0] = scalar.immediates;
    if (scalar.op === 'const') return constant('v128', word, word, word, word);
    if (this.isFresh(scalar)) return this.opWith('v128.load32_splat', scalar.immediates, ...scalar.args);
    if (scalar.op.endsWith('extract_lane')) return this.shuffle(scalar.args[0]!, [word, word, word, word]);
    return this.op(`${scalar.type}x4.splat`, scalar);
  }

  lane(type: 'i32' | 'f32', vector: Value, lane: number): Value {
    if (vector.op === 'const') return constant(type, vector.immediates[lane]!);
    if (vector.op === 'i8x16.shuffle') {
      const byte = vector.immediates[4 * lane]!;
      return this.lane(type, vector.args[byte >> 4]!, (byte >> 2) % 4);
    }
    if (vector.op === `${type}x4.splat`) return vector.args[0]!;
    if (vector.op === `${type}x4.replace_lane`) {
      return vector.immediates[0] === lane ? vector.args[1]! : this.lane(type, vector.args[0]!, lane);
    }
    return this.opWith(`${type}x4.extract_lane`, [lane], vector);
  }

  /** A vector of up to four scalars. Any further lanes hold anything. */
  vector(scalars: readonly Value[]): Value {
    const [first] = scalars as [Value];
    const four = [0, 1, 2, 3].map((lane) => scalars[lane] ?? first);
    if (four.every(({ op }) => op === 'const')) return constant('v128', ...four.map((each) => each.immediates[0]!));
    if (four.every(({ op }) => op.endsWith('extract_lane'))) {
      const sources = [...new Set(four.map(({ args }) => args[0]!))];
      const lanes = four.map(({ args, immediates }) => 4 * sources.indexOf(args[0]!) + immediates[0]!);
      if (sources.length <= 2) return this.shuffle(sources[0]!, lanes, sources[1]);
    }
    const insert = (vector: Value, scalar: Value, lane: number) =>
      scalar === first ? vector : this.opWith(`${scalar.type}x4.replace_lane`, [lane], vector, scalar);
    return scalars.reduce(insert, this.splat(first));
  }

  /** Lanes 0 to 3 are those of `first`, and 4 to 7 those of `second`. */
  shuffle(first: Value, lanes: readonly number[], second = first): Value {
    const bytes = lanes.flatMap((lane) => [4 * lane, 4 * lane + 1, 4 * lane + 2, 4 * lane + 3]);
    return this.opWith('i8x16.shuffle', bytes, first, second);
  }

  get(variable: Variable): Value {
    const value = this.#held.get(variable) ?? (this.append(instruction('get', variable.type, 'reads')) as Value);
    if (!this.#held.has(variable)) value.variable = variable;
    this.#held.set(variable, value);
    return value;
  }

  set(variable: Variable, value: Value): void {
    const made = instruction('set', undefined, 'writes', [value]);
    made.variable = variable;
    this.append(made);
  }

  variable(initial: Value): Variable {
    const variable = { type: initial.type };
    this.set(variable, initial);
    return variable;
  }

  /** Builds instructions at the end of a block that this one does not hold, and gives that block. */
  into(block: Instruction[], build: () => void): Instruction[] {
    const outer = [this.#block, this.#held, this.#fresh] as const;
    [this.#block, this.#held, this.#fresh] = [block, new Map(), new Map()];
    build();
    [this.#block, this.#held, this.#fresh] = outer;
    return block;
  }

  /** A branch to a `block` leaves it, and a branch to a `loop` repeats it. */
  nest(op: 'block' | 'loop', build: (label: Instruction) => void): void {
    const label = instruction(op, undefined, 'writes');
    label.blocks = [this.into([], () => build(label))];
    this.append(label);
  }

  when(condition: Value, then: () => void, otherwise = () => {}): void {
    const made = instruction('if', undefined, 'writes', [condition]);
    made.blocks = [this.into([], then), this.into([], otherwise)];
    this.append(made);
  }

  branch(target: Instruction, condition?: Value): void {
    this.append(instruction(condition ? 'br_if' : 'br', undefined, 'writes', condition && [condition])).target = target;
  }

  /** Runs the body for each number from `first` up to `end`, which must be greater. */
  count(counter: Variable, first: Value, end: Value, body: (index: Value) => void): void {
    this.set(counter, first);
    this.nest('loop', (top) => {
      body(this.get(counter));
      this.set(counter, this.op('i32.add', this.get(counter), integer(1)));
      this.branch(top, this.op('i32.lt_u', this.get(counter), end));
    });
  }
}
