// Reads the part of Python's pickle format that weight files use. A pickle is a program that may call
// anything; here it can name only what the caller lists, and those are our own functions.

import { ModelError } from '../errors.ts';

export interface PickleRules {
  /** By `module.name`. A function may be called with a tuple of arguments; any other value is only passed around. */
  globals: ReadonlyMap<string, unknown>;
  persistent(id: unknown): unknown;
}

/** Past this a pickle is not a list of tensors, and reading it could exhaust memory. */
const MAX_OPERATIONS = 5_000_000;
const STOP = 0x2e;

/** Lists and tuples become arrays, and dictionaries become maps. `end` is where the next pickle would start. */
export function readPickle(bytes: Uint8Array, start: number, rules: PickleRules): { value: unknown; end: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();
  let at = start;

  const advance = (length: number) => {
    if (length < 0 || at + length > bytes.length) throw damagedPickle('it is cut short');
    at += length;
    return at - length;
  };
  const uint8 = () => view.getUint8(advance(1));
  const uint32 = () => view.getUint32(advance(4), true);
  const take = (length: number) => bytes.subarray(advance(length), at);
  const text = (length: number) => new TextDecoder().decode(take(length));
  const line = () => text(Math.max(-1, bytes.indexOf(0x0a, at) - at + 1)).slice(0, -1);
  const long = (digits: Uint8Array) =>
    Number(
      BigInt.asIntN(
        8 * digits.length,
        digits.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n),
      ),
    );
  const pop = (count: number) => {
    if (count > stack.length) throw damagedPickle('its stack runs out');
    return stack.splice(stack.length - count);
  };
  const popToMark = () => pop(stack.length - (marks.pop() ?? -1));
  const global = (name: string) => {
    if (rules.globals.has(name)) return rules.globals.get(name);
    throw new ModelError(`It asks for ${JSON.stringify(name.slice(0, 80))}, which a file of weights does not need.`);
  };
  const append = (items: unknown[]) => {
    const list = stack.at(-1);
    if (!Array.isArray(list)) throw damagedPickle('it adds to something that is not a list');
    for (const item of items) list.push(item);
  };
  const setItems = (items: unknown[]) => {
    const dictionary = stack.at(-1);
    if (!(dictionary instanceof Map)) throw damagedPickle('it adds to something that is not a dictionary');
    for (let i = 0; i < items.length; i += 2) dictionary.set(items[i], items[i + 1]);
  };
  const call = ([callee, args]: unknown[]) => {
    if (typeof callee !== 'function' || !Array.isArray(args)) throw damagedPickle('it calls what is not a function');
    return callee(args);
  };

  const operations: Record<number, () => unknown> = {
    128: /* PROTO */ () => advance(1),
    149: /* FRAME */ () => advance(8),
    40: /* MARK */ () => marks.push(stack.length),
    78: /* NONE */ () => stack.push(null),
    136: /* NEWTRUE */ () => stack.push(true),
    137: /* NEWFALSE */ () => stack.push(false),
    74: /* BININT */ () => stack.push(uint32() | 0),
    75: /* BININT1 */ () => stack.push(uint8()),
    77: /* BININT2 */ () => stack.push(view.getUint16(advance(2), true)),
    138: /* LONG1 */ () => stack.push(long(take(uint8()))),
    71: /* BINFLOAT */ () => stack.push(view.getFloat64(advance(8))),
    88: /* BINUNICODE */ () => stack.push(text(uint32())),
    140: /* SHORT_BINUNICODE */ () => stack.push(text(uint8())),
    41: /* EMPTY_TUPLE */ () => stack.push([]),
    133: /* TUPLE1 */ () => stack.push(pop(1)),
    134: /* TUPLE2 */ () => stack.push(pop(2)),
    135: /* TUPLE3 */ () => stack.push(pop(3)),
    116: /* TUPLE */ () => stack.push(popToMark()),
    93: /* EMPTY_LIST */ () => stack.push([]),
    97: /* APPEND */ () => append(pop(1)),
    101: /* APPENDS */ () => append(popToMark()),
    125: /* EMPTY_DICT */ () => stack.push(new Map()),
    115: /* SETITEM */ () => setItems(pop(2)),
    117: /* SETITEMS */ () => setItems(popToMark()),
    113: /* BINPUT */ () => memo.set(uint8(), stack.at(-1)),
    114: /* LONG_BINPUT */ () => memo.set(uint32(), stack.at(-1)),
    148: /* MEMOIZE */ () => memo.set(memo.size, stack.at(-1)),
    104: /* BINGET */ () => stack.push(memo.get(uint8())),
    106: /* LONG_BINGET */ () => stack.push(memo.get(uint32())),
    99: /* GLOBAL */ () => stack.push(global(`${line()}.${line()}`)),
    147: /* STACK_GLOBAL */ () =>
      stack.push(
        global(
          pop(2)
            .filter((part) => typeof part === 'string')
            .join('.'),
        ),
      ),
    82: /* REDUCE */ () => stack.push(call(pop(2))),
    81: /* BINPERSID */ () => stack.push(rules.persistent(pop(1)[0])),
    98: /* BUILD: a state dictionary's `_metadata`, which is dropped */ () => pop(1),
  };

  for (let count = 0; count < MAX_OPERATIONS; count++) {
    const code = uint8();
    if (code === STOP) return { value: pop(1)[0], end: at };
    const operation = operations[code];
    if (!operation) throw damagedPickle(`it uses the pickle operation 0x${code.toString(16)}`);
    operation();
  }
  throw damagedPickle(`it has more than ${MAX_OPERATIONS} pickle operations`);
}

export function damagedPickle(reason: string): ModelError {
  return new ModelError(`It is damaged, or not a file of PyTorch weights: ${reason}.`);
}
