// Compiles a compute shader to a function that runs a range of its workgroups, one invocation after another.

import { type ElemWithAttributes, type FnElem, type Type, u32Type, vecType } from 'wesl/core';
import { type CompiledShader, DISPATCH } from './dispatch.ts';
import { hasBarrier, runInTurns } from './wasm/barriers.ts';
import { type Builder, integer, type Value, type Variable } from './wasm/builder.ts';
import { encodeModule } from './wasm/encode.ts';
import { hoistBoundsChecks } from './wasm/loops.ts';
import { Context, type Options } from './wgsl/context.ts';
import { Fault, Shader, ShaderError } from './wgsl/shader.ts';
import { inline } from './wgsl/statements.ts';
import { type Data, requireType, single } from './wgsl/types.ts';
import { attributeOf } from './wgsl/variables.ts';

/** WebGPU's default limit. A kernel that went past it here would fail on a GPU. */
const MAX_INVOCATIONS = 256;

/** The x, y and z of the cell with this number in a grid. */
function coordinates(b: Builder, index: Value, [width, height]: readonly Value[]): Value[] {
  const line = b.op('i32.div_u', index, width!);
  const plane = b.op('i32.div_u', line, height!);
  const rest = (whole: Value, quotient: Value, size: Value) => b.op('i32.sub', whole, b.op('i32.mul', quotient, size));
  return [rest(index, line, width!), rest(line, plane, height!), plane];
}

/** The arguments of `main`, for the invocation `lane` of the workgroup `group`. */
function entryArguments(context: Context, main: FnElem, size: Value[], group: Variable, lane: Variable): Data[] {
  const { b, shader } = context;
  const grid = context.during('dispatch', () =>
    [0, 1, 2].map((axis) => b.opWith('i32.load', [4 * (DISPATCH.groups + axis)], b.get(context.dispatch))),
  );
  const groupId = context.during('workgroup', () => coordinates(b, b.get(group), grid));
  const isFlat = size.slice(1).every(({ immediates }) => immediates[0] === 1);
  const localId = isFlat ? [b.get(lane), integer(0), integer(0)] : coordinates(b, b.get(lane), size);
  const globalId = localId.map((id, axis) => b.op('i32.add', b.op('i32.mul', groupId[axis]!, size[axis]!), id));
  const vector = (lanes: Value[]) => single(vecType(3, u32Type), b.vector(lanes));
  const builtins: Record<string, Data> = {
    num_workgroups: vector(grid),
    workgroup_id: vector(groupId),
    local_invocation_id: vector(localId),
    global_invocation_id: vector(globalId),
    local_invocation_index: single(u32Type, b.get(lane)),
  };

  const argument = (declaration: ElemWithAttributes, type: Type): Data =>
    shader.at(declaration, () => {
      if (type.kind === 'struct') {
        const members = type.structElem!.members.map((member, at) => argument(member, type.members[at]!.type));
        return { type, parts: members.flatMap(({ parts }) => parts) };
      }
      const [name = ''] = (declaration.attributes ?? []).flatMap(({ attribute }) =>
        attribute.kind === '@builtin' ? attribute.param.name : [],
      );
      if (!Object.hasOwn(builtins, name)) throw new Fault(`Expected one of ${Object.keys(builtins).join(', ')}`);
      requireType(type, builtins[name]!.type);
      return builtins[name]!;
    });
  return main.params.map((param) => argument(param, shader.typeOf(param.name.decl.ident)));
}

function workgroupSize(context: Context, main: FnElem): number[] {
  const [x = 0, y = 1, z = 1] = attributeOf(context, main, 'workgroup_size');
  if (x * y * z < 1 || x * y * z > MAX_INVOCATIONS) {
    throw new Fault(`main needs a @workgroup_size of 1 to ${MAX_INVOCATIONS} invocations`);
  }
  return [x, y, z];
}

/** The entry point is the function called `main`. `label` names it in profiles. Throws a `ShaderError`. */
export function compileShader(label: string, source: string, options: Options): CompiledShader {
  const shader = new Shader(source);
  const main = shader.function('main');
  if (!main) throw new ShaderError('There is no function called main');
  for (const each of shader.declarations) {
    if (each.kind === 'directive' && each.directive.kind === 'enable') {
      shader.at(each, () => {
        throw new Fault('Extensions are not supported');
      });
    }
  }
  const context = new Context(shader, options);
  const { b, setUp, frame, scratch } = context;
  const [first, end, group, lane] = [{ type: 'i32' }, { type: 'i32' }, { type: 'i32' }, { type: 'i32' }] as const;
  const size = shader.at(main, () => workgroupSize(context, main));
  const count = size.reduce((product, each) => product * each);

  const work = b.into([], () => {
    const args = entryArguments(context, main, size.map(integer), group, lane);
    shader.at(main, () => inline(context, shader, main, args));
  });
  const body = [...setUp.invocation, ...work];
  const inTurns = hasBarrier(body);
  const hoist = options.trapOutOfBounds ? () => {} : hoistBoundsChecks;
  if (inTurns) hoist(body);

  let frameBytes = context.own.bytes;
  const whole = b.into(setUp.dispatch, () => {
    const firstFrame = b.op('i32.add', b.get(scratch), integer(context.shared.bytes));
    b.set(frame, firstFrame);
    b.count(group, b.get(first), b.get(end), () => {
      b.appendAll(setUp.workgroup);
      if (inTurns) frameBytes = runInTurns(b, { body, count, lane, frame, frameBytes, firstFrame });
      else if (count === 1) b.appendAll(body);
      else b.count(lane, integer(0), integer(count), () => b.appendAll(body));
    });
  });
  if (!inTurns) hoist(whole);

  return {
    bytes: encodeModule(
      { label, parameters: [context.dispatch, scratch, first, end], body: whole },
      options.sharedMemory,
    ),
    scratchBytes: context.shared.bytes + frameBytes,
    leastBytes: Array.from({ length: DISPATCH.maxBindings }, (_, binding) => context.leastBytes.get(binding) ?? 0),
  };
}
