// Runs the invocations of a workgroup that has barriers, in turns. At a barrier an invocation saves its variables in
// its frame and gives way. In the next round it restores them, and skips all code on the way back to that barrier.

import { type Builder, type Instruction, integer, type Value, type Variable, walk } from './builder.ts';

/** Besides these, an invocation's state is the number of the barrier at which it waits. */
const [RUNNING, FINISHED] = [0, -1];
const SLOT_BYTES = 16;

export function hasBarrier(block: readonly Instruction[]): boolean {
  return block.some(({ op, blocks }) => op === 'barrier' || blocks?.some(hasBarrier));
}

export interface Invocations {
  readonly body: Instruction[];
  readonly count: number;
  /** The body reads these two, and its own memory is the first `frameBytes` of its frame. */
  readonly lane: Variable;
  readonly frame: Variable;
  readonly frameBytes: number;
  readonly firstFrame: Value;
}

/** Cuts a block into stretches with no barrier, and the single instructions between them that hold one. */
function stretches(block: readonly Instruction[]): (Instruction[] | Instruction)[] {
  const parts: (Instruction[] | Instruction)[] = [];
  for (const each of block) {
    const open = parts.at(-1);
    if (hasBarrier([each])) parts.push(each);
    else if (Array.isArray(open)) open.push(each);
    else parts.push([each]);
  }
  return parts;
}

/** The variables and values that one stretch writes and another uses. A value's local is saved as a variable's is. */
function findKept(body: Instruction[]): Variable[] {
  const homes = new Map<Variable, object>();
  const kept = new Set<Variable>();
  const visit = (block: Instruction[]) => {
    for (const part of stretches(block)) {
      const note = (each: Instruction) => {
        if (each.type) homes.set(each as Value, part);
        if (each.op === 'set' && !homes.has(each.variable!)) homes.set(each.variable!, part);
        for (const used of each.variable ? [each.variable, ...each.args] : each.args) {
          if ((homes.get(used) ?? part) !== part) kept.add(used);
        }
      };
      if (Array.isArray(part)) walk(part, note);
      else {
        note(part);
        part.blocks?.forEach(visit);
      }
    }
  };
  visit(body);
  return [...kept];
}

/** Builds the rounds, and gives the bytes that all frames take. */
export function runInTurns(b: Builder, { body, count, lane, frame, frameBytes, firstFrame }: Invocations): number {
  const kept = findKept(body).map((variable, at) => ({ variable, slot: [frameBytes + SLOT_BYTES * (1 + at)] }));
  const stride = frameBytes + SLOT_BYTES * (1 + kept.length);
  const state = b.variable(integer(RUNNING));
  const stateIs = (value: number) => b.op('i32.eq', b.get(state), integer(value));
  const saveState = (value: number) => b.opWith('i32.store', [frameBytes], b.get(frame), integer(value));
  const eachLane = (work: () => void) =>
    b.count(lane, integer(0), integer(count), (index) => {
      b.set(frame, b.op('i32.add', firstFrame, b.op('i32.mul', index, integer(stride))));
      work();
    });
  let barriers = 0;

  function resumable(block: Instruction[], giveWay: Instruction): void {
    for (const part of stretches(block)) {
      if (Array.isArray(part)) b.when(stateIs(RUNNING), () => b.appendAll(part));
      else if (part.blocks) {
        part.blocks = part.blocks.map((inner) => b.into([], () => resumable(inner, giveWay)));
        b.append(part);
      } else {
        const number = ++barriers;
        b.when(stateIs(RUNNING), () => {
          saveState(number);
          b.branch(giveWay);
        });
        b.when(stateIs(number), () => b.set(state, integer(RUNNING)));
      }
    }
  }

  function takeTurn(next: Instruction, waiting: Variable): void {
    b.set(state, b.opWith('i32.load', [frameBytes], b.get(frame)));
    b.branch(next, stateIs(FINISHED));
    for (const { variable, slot } of kept) b.set(variable, b.opWith(`${variable.type}.load`, slot, b.get(frame)));
    b.nest('block', (giveWay) => {
      resumable(body, giveWay);
      saveState(FINISHED);
      b.branch(next);
    });
    for (const { variable, slot } of kept) b.opWith(`${variable.type}.store`, slot, b.get(frame), b.get(variable));
    b.set(waiting, integer(1));
  }

  eachLane(() => saveState(RUNNING));
  b.nest('loop', (round) => {
    const waiting = b.variable(integer(0));
    eachLane(() => b.nest('block', (next) => takeTurn(next, waiting)));
    b.branch(round, b.get(waiting));
  });
  return count * stride;
}
