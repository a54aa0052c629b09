// Writes a module that imports `host.memory` and exports one function, `run`, whose parameters are 32-bit integers.

import { type Instruction, type Value, type Variable, wordOf } from './builder.ts';
import { OPCODES, signed, unsigned, type ValueType } from './opcodes.ts';

const TYPE_CODES: Record<ValueType, number> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, v128: 0x7b };
const CONTROL: Record<string, number> = { block: 0x02, loop: 0x03, if: 0x04, br: 0x0c, br_if: 0x0d };
const [ELSE, END, NO_RESULT, LOCAL_GET, LOCAL_SET, GLOBAL_GET] = [0x05, 0x0b, 0x40, 0x20, 0x21, 0x23];
const [I32_CONST, F32_CONST, V128_CONST] = [[0x41], [0x43], [0xfd, 12]];
/** Every access is to whole 32-bit words. */
const LOG_ALIGNMENT = 2;
/** All that a 32-bit memory can have. */
const MAX_PAGES = 65_536;

const bytesOf = (words: readonly number[]) => words.flatMap((word) => [0, 8, 16, 24].map((at) => (word >>> at) & 0xff));
const sized = (bytes: number[]) => unsigned(bytes.length).concat(bytes);
const list = (items: number[][]) => unsigned(items.length).concat(items.flat());
const name = (text: string) => sized([...new TextEncoder().encode(text)]);
const section = (id: number, bytes: number[]) => [id].concat(sized(bytes));

/** For each value that is needed, the block of its only use, or `'many'`. */
function findUses(block: Instruction[], uses = new Map<Instruction, Instruction[] | 'many'>()) {
  for (let at = block.length - 1; at >= 0; at--) {
    const each = block[at]!;
    if (each.effect !== 'writes' && !uses.has(each)) continue;
    if (each.blocks) for (const inner of each.blocks) findUses(inner, uses);
    for (const arg of each.args) uses.set(arg, uses.has(arg) ? 'many' : block);
  }
  return uses;
}

class FunctionWriter {
  readonly code: number[] = [];
  readonly locals = new Map<Variable, number>();
  /**
   * V8 builds a vector constant from four instructions wherever it is used, even in a loop. So each is a global,
   * read once into a local.
   */
  readonly vectors = new Map<string, Value>();
  readonly #uses: ReturnType<typeof findUses>;
  readonly #labels: Instruction[] = [];

  constructor(parameters: readonly Variable[], body: Instruction[]) {
    for (const parameter of parameters) this.local(parameter);
    this.#uses = findUses(body);
    this.#block(body);
  }

  local(owner: Variable): number[] {
    if (!this.locals.has(owner)) this.locals.set(owner, this.locals.size);
    return unsigned(this.locals.get(owner)!);
  }

  #block(block: Instruction[]): void {
    for (const each of block) {
      const use = this.#uses.get(each);
      // A pure value with one use nearby is computed there, and needs no local. One that is saved at barriers has one.
      const isInline = each.effect === 'pure' && use === block && !this.locals.has(each as Value);
      if (each.effect !== 'writes' && (!use || isInline)) continue;
      this.#instruction(each);
      if (each.type) this.code.push(LOCAL_SET, ...this.local(each as Value));
    }
  }

  #operand(value: Value): void {
    const { op, type, immediates } = value;
    if (this.locals.has(value)) this.code.push(LOCAL_GET, ...this.local(value));
    else if (op !== 'const') this.#instruction(value);
    else if (type === 'i32') this.code.push(...I32_CONST, ...signed(immediates[0]! | 0));
    else if (type === 'f32') this.code.push(...F32_CONST, ...bytesOf(immediates));
    else if (wordOf(value) === 0) this.code.push(...V128_CONST, ...bytesOf(immediates));
    else {
      const key = immediates.join();
      if (!this.vectors.has(key)) this.vectors.set(key, value);
      this.code.push(LOCAL_GET, ...this.local(this.vectors.get(key)!));
    }
  }

  #instruction(each: Instruction): void {
    const { code } = this;
    const { op, variable, target, blocks, immediates } = each;
    for (const arg of each.args) this.#operand(arg);
    if (variable) code.push(op === 'get' ? LOCAL_GET : LOCAL_SET, ...this.local(variable));
    else if (target) code.push(CONTROL[op]!, ...unsigned(this.#labels.length - 1 - this.#labels.lastIndexOf(target)));
    else if (blocks) {
      code.push(CONTROL[op]!, NO_RESULT);
      this.#labels.push(each);
      this.#block(blocks[0]!);
      if (blocks[1]?.length) {
        code.push(ELSE);
        this.#block(blocks[1]);
      }
      this.#labels.pop();
      code.push(END);
    } else {
      const { bytes, addressed } = OPCODES.get(op)!;
      if (addressed) code.push(...bytes, LOG_ALIGNMENT, ...unsigned(immediates[0]!), ...immediates.slice(1));
      else code.push(...bytes, ...immediates);
    }
  }
}

/** `label` names the function in profiles. */
export function encodeModule(
  { label, parameters, body }: { label: string; parameters: readonly Variable[]; body: Instruction[] },
  sharedMemory: boolean,
): Uint8Array<ArrayBuffer> {
  const writer = new FunctionWriter(parameters, body);
  const vectors = [...writer.vectors.values()];
  const readVectors = vectors.flatMap((vector, at) => [
    GLOBAL_GET,
    ...unsigned(at),
    LOCAL_SET,
    ...writer.local(vector),
  ]);
  const mutableGlobal = ({ immediates }: Value) => [TYPE_CODES.v128, 1, ...V128_CONST, ...bytesOf(immediates), END];
  const locals = [...writer.locals.keys()].slice(parameters.length).map(({ type }) => [1, TYPE_CODES[type]]);
  const limits = sharedMemory ? [3, 0, ...unsigned(MAX_PAGES)] : [0, 0];
  const header = [0, ...name('asm').slice(1), 1, 0, 0, 0];
  return new Uint8Array(
    header.concat(
      section(1, list([[0x60, ...list(parameters.map(() => [TYPE_CODES.i32])), 0]])),
      section(2, list([[...name('host'), ...name('memory'), 2, ...limits]])),
      section(3, list([[0]])),
      section(6, list(vectors.map(mutableGlobal))),
      section(7, list([[...name('run'), 0, 0]])),
      section(10, [1].concat(sized(list(locals).concat(readVectors, writer.code, END)))),
      section(0, [...name('name'), ...section(1, list([[0, ...name(label)]]))]),
    ),
  );
}
