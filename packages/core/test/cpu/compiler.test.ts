// The compiler from WGSL to WebAssembly, against Dawn and against JavaScript's own arithmetic.
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { defineKernel, Random } from '../../src/index.ts';
import { TARGETS } from '../gpu.ts';
import { expressionMaker, INPUT_WORDS, SCALARS, typeName } from './random-wgsl.ts';
import { runShader, type Shader } from './shaders.ts';

const INVOCATIONS = 64;
const [dawn, cpu] = [await TARGETS['hardware kernels under Dawn'](), await TARGETS['the CPU']()];
afterAll(() => {
  for (const gpu of [dawn, cpu]) gpu.destroy();
});

function randomWords(seed: number): Uint32Array {
  const random = new Random(seed);
  const edges = [0, 1, 2, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff];
  const word = () => (random.integer(3) === 0 ? edges[random.integer(edges.length)] : random.uint32());
  return Uint32Array.from({ length: INVOCATIONS * INPUT_WORDS }, word);
}

const onBoth = (shader: Shader, words: number, seed = 1) =>
  Promise.all([dawn, cpu].map((gpu) => runShader(gpu, shader, randomWords(seed), words)));

const SEEDS = Number(process.env.FOREWORD_SEEDS ?? 8);

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))('random expressions, seed %i', async (seed) => {
  const make = expressionMaker(new Random(seed));
  const expressions = SCALARS.flatMap((scalar) =>
    [1, 1, 2, 3, 4, 4].map((size) => {
      // Floats are compared as eighths, since the sign of a zero is left open.
      const value = `${make(scalar, size, 4)}${scalar === 'f32' ? ' * 8' : ''}`;
      return `vec4u(vec4i(${typeName('i32', size)}(${value})${size === 1 ? '' : ', 0'.repeat(4 - size)}))`;
    }),
  );
  const put = (expression: string, at: number) => `put(${at * INVOCATIONS}u + index, ${expression});`;
  const declarations = 'fn put(at: u32, v: vec4u) { for (var i = 0u; i < 4; i++) { output[4 * at + i] = v[i]; } }';
  const shader = { declarations, body: expressions.map(put).join('\n') };
  const [expected, actual] = await onBoth(shader, 4 * INVOCATIONS * expressions.length, seed);
  const wrong = expected.findIndex((word, at) => word !== actual[at]);
  expect(actual[wrong], expressions[Math.floor(wrong / 4 / INVOCATIONS)]).toBe(expected[wrong]);
});

const PROGRAMS: Record<string, Shader> = {
  'loops, jumps and switches': {
    declarations: `
      var<private> calls = 3u;
      fn enough(n: u32) -> bool { calls++; return n > 9; }
      fn firstOver(limit: u32) -> u32 {
        for (var i = 0u; ; i += 3) { if (i * i > limit) { return i; } }
      }`,
    body: `
      var sum = 0u;
      var n = input[index] % 7;
      loop {
        let twice = 2 * n;
        if (n == 4) { continue; } else if (n == 5) { sum ^= 77; } else { sum += twice; }
        continuing { n += 1 + twice % 3; break if enough(n); }
      }
      while (n > 0) {
        n--;
        switch (n % 6) {
          case 0, 2: { sum += 1; }
          case 3, default: { if (sum % 2 == 0) { break; } sum *= 3; }
          case 5: { continue; }
        }
        sum <<= 1;
      }
      output[index] = sum + firstOver(index) + 1000 * calls;`,
  },
  'structures, arrays, pointers and constants': {
    declarations: `
      struct Inner { flags: vec3<bool>, place: vec3f, last: f32 }
      struct Outer { count: u32, items: array<Inner, 3>, turn: mat2x2f }
      struct Pair { a: i32, b: vec2u }
      const TABLE = array(5, 3, 0x10, 9);
      const HALF = 0x1p-1;
      override SCALE = 3u;
      const_assert TABLE[2] == 16;
      fn bump(pair: ptr<function, Pair>, by: u32) -> Pair { let old = *pair; (*pair).b[by % 2] += by; pair.a--; return old; }`,
    body: `
      var outer: Outer;
      let item = &outer.items[index % 3];
      item.last = 4;
      item.place = vec3(1, 2, 3) * f32(index) * HALF;
      item.flags[index % 2] = true;
      outer.turn[index % 2].y = 2;
      let copy = outer;
      outer.items[0].last = 100;
      var pair = Pair(-4, vec2(7));
      let old = bump(&pair, index);
      _ = bump(&pair, 1);
      let picked = copy.items[(index + index / 3) % 3];
      let floats = picked.last + dot(picked.place, vec3(2)) + determinant(copy.turn + mat2x2(1, 0, 3, 1)) + 50;
      output[index] = u32(floats) + u32(picked.flags.y) + u32(TABLE[index % 4] + pair.a) * SCALE + old.b.x * pair.b.y;`,
  },
  'the order of evaluation': {
    declarations: 'var<private> n = 1u; fn next() -> u32 { n = 3 * n + 1; return n; }',
    body: `
      n += index;
      let first = n + next() * n - next();
      if (index % 2 == 0 && next() > 0) { n += next(); }
      output[index] = first ^ n;`,
  },
  'barriers in loops, branches and calls': {
    workgroupSize: '4, 2, 2',
    declarations: `
      var<workgroup> slots: array<u32, 16>;
      var<workgroup> rounds: u32;
      fn rotate(lane: u32, value: u32) -> u32 {
        slots[lane] += value;
        workgroupBarrier();
        let other = slots[(lane + 5) % 16];
        workgroupBarrier();
        return other;
      }`,
    body: `
      if (lane == 3) { rounds = 2 + group.x; }
      var own = array(input[lane], local.y, local.z);
      let before = own[0] * 3;
      for (var round = workgroupUniformLoad(&rounds); round > 0; round--) {
        if (round == 2) { continue; }
        if (group.x == 1) { own[round % 3] += rotate(lane, own[0]); } else { own[0] ^= before + rotate(lane, round); }
        if (round == 4) { break; }
      }
      if (lane == 7) { return; }
      output[16 * group.x + lane] = own[0] + own[1] + own[2] + before;`,
  },
  'a value whose use after a barrier is itself unused': {
    body: `
      let scaled = input[index] * 3;
      output[index] = scaled + 1;
      workgroupBarrier();
      _ = scaled ^ lane;`,
  },
  atomics: {
    output: 'atomic<u32>',
    groups: 3000,
    declarations: 'var<workgroup> least: atomic<i32>; var<workgroup> tally: array<atomic<u32>, 2>;',
    body: `
      let word = input[index % 1024];
      atomicMin(&least, i32(word));
      atomicSub(&tally[word % 2], 1);
      workgroupBarrier();
      atomicAdd(&output[word % 8], u32(atomicLoad(&least)) + atomicLoad(&tally[1]));
      atomicMax(&output[8], word / 3);
      atomicXor(&output[9], word * index);
      atomicOr(&output[10], 1u << (word % 20));
      if (index == 0) {
        atomicStore(&output[11], 5);
        atomicAnd(&output[11], 6);
        let failed = atomicCompareExchangeWeak(&output[11], 9, 1);
        atomicStore(&output[12], failed.old_value + u32(failed.exchanged) + atomicExchange(&output[11], 8));
      }`,
  },
  'packing and unpacking': {
    body: `
      let word = input[index];
      let finite = (word & 0xbfffbfffu) | 0x04000400u;
      let halves = unpack2x16float(finite);
      let parts = frexp(halves.x);
      output[index] = pack2x16float(halves.yx * 2) ^ pack4x8unorm(unpack4x8unorm(word).wzyx)
        ^ pack4x8snorm(unpack4x8snorm(word).yxwz) ^ pack2x16snorm(unpack2x16snorm(word).yx)
        ^ (3 * pack2x16unorm(unpack2x16unorm(word))) ^ pack4xI8Clamp(2 * unpack4xI8(word)) ^ pack4xU8(unpack4xU8(word) + 1)
        ^ u32(dot4I8Packed(word, ~word)) ^ dot4U8Packed(word, 77) ^ bitcast<u32>(ldexp(parts.fract, parts.exp + 1))
        ^ bitcast<u32>(quantizeToF16(halves.y));`,
  },
};

test('a declaration may use the name that it shadows', async () => {
  const forward = `let x = x[index]; let max = max(x, 2.0); const n = 2.0;
    { const n = n * 2.0; let x = x + n; { let x = x * max; output[index] = x; } }
    for (var index = index; index < 2u; index++) { output[index] += 0.0; }`;
  const op = defineKernel({ name: 'shadows', inputs: ['x'], forward: `{ ${forward} }` });
  expect([...(await cpu.scope(() => op({ x: cpu.upload(Float32Array.of(1, 3)) }).read()))]).toEqual([10, 21]);
});

test.each(Object.keys(PROGRAMS))('%s', async (name) => {
  const [expected, actual] = await onBoth(PROGRAMS[name], INVOCATIONS);
  expect(new Set(expected).size).toBeGreaterThan(9);
  expect(actual).toEqual(expected);
});

describe('functions of floats', () => {
  const { sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, exp, log, log2 } = Math;
  const ranges: [string, (x: number) => number, number, number][] = [
    ...[exp, sinh, cosh].map((f) => [`${f.name}(x)`, f, -85, 88]),
    ...[sin, cos, atan, tanh, asinh].map((f) => [`${f.name}(x)`, f, -200, 200]),
    ...[tan, asin, acos, atanh, tanh].map((f) => [`${f.name}(x)`, f, -0.99, 0.99]),
    ...[log, log2, acosh].map((f) => [`${f.name}(x)`, f, 1.01, 1e6]),
    ['log(x)', log, 1e-30, 2],
    ['exp2(x)', (x) => 2 ** x, -120, 120],
    ['pow(x, T(3))', (x) => x ** 3, -4, 4],
    ['atan2(x, T(-2))', (x) => Math.atan2(x, -2), -9, 9],
    ['inverseSqrt(x)', (x) => x ** -0.5, 0.01, 99],
    ['smoothstep(T(0), T(2), x)', (x) => 3 * (x / 2) ** 2 - 2 * (x / 2) ** 3, 0, 2],
    [
      'T(distance(vec3(3, 0, 0), cross(vec3(0, 0, vec4f(x).x), normalize(vec3(9.0, 0, 0)))))',
      (x) => Math.hypot(3, x),
      -5,
      5,
    ],
  ];

  async function apply(expression: string, type: string, values: Float32Array): Promise<Float32Array> {
    const body = `let x = T(bitcast<f32>(input[index])); output[index] = bitcast<u32>(vec4f(${expression}).y);`;
    const shader = { declarations: `alias T = ${type};`, body, groups: values.length, workgroupSize: '1' };
    return new Float32Array((await runShader(cpu, shader, new Uint32Array(values.buffer), values.length)).buffer);
  }

  test.each(ranges)('%s', async (expression, twin, low, high) => {
    const values = Float32Array.from({ length: 1001 }, (_, at) => low + ((high - low) * at) / 1000);
    for (const type of ['f32', 'vec4f']) {
      const errors = (await apply(expression, type, values)).map((value, at) => {
        const expected = twin(values[at]);
        return Math.abs(value - expected) / Math.max(Math.abs(expected), expression.startsWith('exp') ? 0 : 1);
      });
      expect(Math.max(...errors)).toBeLessThan(1e-6);
    }
  });

  test('beyond their ranges', async () => {
    const values = Float32Array.of(-Infinity, -1e30, 0, 1e30, Infinity, Number.NaN);
    expect([...(await apply('exp(x)', 'vec4f', values))]).toEqual([0, 0, 1, Infinity, Infinity, Number.NaN]);
    expect([...(await apply('tanh(x)', 'f32', values))]).toEqual([-1, -1, 0, 1, 1, Number.NaN]);
    const logs = await apply('log(x)', 'f32', values);
    expect([1, 2, 4, 5].map((at) => logs[at])).toEqual([Number.NaN, -Infinity, Infinity, Number.NaN]);
  });
});

describe('bounds', () => {
  test('a loop reads what clamping each index would give, however its indices run', async () => {
    const input = Uint32Array.from({ length: 64 }, (_, at) => at * at + 1);
    const near = fc.oneof(fc.nat(70), fc.integer({ min: -9, max: -1 }), fc.constant(2 ** 31));
    const loops = fc.record({
      start: near,
      slope: near,
      first: fc.nat(5),
      end: fc.nat(24),
      step: fc.integer({ min: 1, max: 4 }),
    });
    const property = fc.asyncProperty(loops, async ({ start, slope, first, end, step }) => {
      const at = `${start >>> 0}u * params.one + i * (${slope >>> 0}u * params.one)`;
      const body = `for (var i = ${first}u; i < ${end}u * params.one; i += ${step}u) { output[i] = input[${at}] + input[${at} + 2u]; }`;
      const expected = new Uint32Array(32);
      const read = (index: number) => input[Math.min(index >>> 0, input.length - 1)];
      for (let i = first; i < end; i += step) expected[i] = read(start + i * slope) + read(start + i * slope + 2);
      expect(await runShader(cpu, { body, workgroupSize: '1', groups: 1 }, input, 32)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('a kernel neither reads nor changes the tensors beside its own', async () => {
    const secret = 0xabcdef;
    const neighbours = Array.from({ length: 9 }, () => cpu.upload(new Uint32Array(16).fill(secret)));
    for (const at of [3, 5]) neighbours.splice(at, 1)[0].dispose();
    const body = `
      var own: array<u32, 3>;
      for (var i = 0u; i < 300; i++) {
        let far = (i - 150) * (1 + index * index * index);
        own[far] = input[far] + input[i];
        output[far] |= own[i32(far) - 1] | output[i];
      }`;
    expect(await runShader(cpu, { body, groups: 1 }, new Uint32Array(16), 16)).toEqual(new Uint32Array(16));
    for (const tensor of neighbours) expect(await tensor.read()).toEqual(new Uint32Array(16).fill(secret));
  });

  test('the target that checks bounds notices a read whose value is dropped', async () => {
    const strict = await TARGETS['the CPU, checking bounds']();
    const body = 'output[index] = select(0u, input[index + 1], index == 0);';
    await expect(runShader(strict, { body }, new Uint32Array(64), 64)).rejects.toThrow('kernel trial failed');
  });
});

test.each([
  ['let x = ;', 'Expected'],
  ['output[index] = nothing;', '"nothing" is not declared'],
  ['output[index] = 1.5;', 'Expected u32, not f32'],
  ['output[index] = index + f32(index);', 'cannot take u32 and f32'],
  ['input[index] = 1;', 'can only be read'],
  ['let x = 1; x = 2;', 'Expected a variable'],
  ['output[index] = subgroupAdd(index);', 'subgroupAdd is not supported'],
  ['let x = f16(index);', 'f16 is not supported'],
  ['let x = vec2u(index).z;', 'has no member "z"'],
  ['output[index] = min(index);', 'min cannot take these arguments'],
  ['again();', 'cannot call itself', 'fn again() { again(); }'],
])('%s is refused, and quoted', async (body, reason, declarations = '') => {
  const gpu = await TARGETS['the CPU']();
  const { message } = await runShader(gpu, { body, declarations }, new Uint32Array(64), 64).catch((error) => error);
  expect(message).toContain(reason);
  expect(message).toContain(body);
});
