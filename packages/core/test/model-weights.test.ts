// Weights as bytes, against files from Python's safetensors (oracles/safetensors_files.py).
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeWeights, encodeWeights, ModelError } from '../src/index.ts';

const oracle = (name) => readFileSync(new URL(`fixtures/safetensors/${name}.safetensors`, import.meta.url));
const size = (shape) => shape.reduce((a, b) => a * b, 1);
const wave = (...shape) => ({
  shape,
  data: Float32Array.from({ length: size(shape) }, (_, i) => (((i * 37 + 11) % 101) - 50) / 64),
});
const weights = new Map(Object.entries({ bias: wave(3), empty: wave(0), scalar: wave(), 語彙: wave(2, 3, 5) }));
const seeded = { seed: 1, numRuns: 300 };

const anyWeight = fc
  .array(fc.nat(5), { maxLength: 3 })
  .chain((shape) =>
    fc
      .float32Array({ minLength: size(shape), maxLength: size(shape), noNaN: true, noDefaultInfinity: true })
      .map((data) => ({ shape, data })),
  );

test.each(['f32', 'int8'])('writes the same bytes as Python for %s', (storage) => {
  expect(Buffer.from(encodeWeights(weights, storage))).toEqual(oracle(storage));
});

test.each(['f32', 'metadata'])("reads Python's %s file", (name) => {
  expect(decodeWeights(oracle(name))).toEqual(weights);
});

test('f32 keeps every value under any name', () => {
  const anyName = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('__proto__', 'constructor', '7'));
  fc.assert(
    fc.property(fc.array(fc.tuple(anyName, anyWeight), { maxLength: 4 }), (entries) => {
      expect(decodeWeights(encodeWeights(new Map(entries), 'f32'))).toEqual(new Map(entries));
    }),
    seeded,
  );
});

test("int8 is within half a step of each row's own range, and storing again changes nothing", () => {
  fc.assert(
    fc.property(anyWeight, ({ shape, data }) => {
      const bytes = encodeWeights(new Map([['w', { shape, data }]]), 'int8');
      const stored = decodeWeights(bytes);
      const width = shape.at(-1) ?? 1;
      data.forEach((value, i) => {
        const row = data.subarray(i - (i % width), i - (i % width) + width);
        const allowed = shape.length < 2 ? 0 : Math.max(...row.map(Math.abs)) / 253.99 + 2 ** -119;
        expect(Math.abs(stored.get('w').data[i] - value)).toBeLessThanOrEqual(allowed);
      });
      expect(encodeWeights(stored, 'int8')).toEqual(bytes);
    }),
    seeded,
  );
});

test.each([
  ['w', [2], [1, Number.NaN], /holds NaN/],
  ['w', [1, 1], [Number.POSITIVE_INFINITY], /holds Infinity/],
  ['w', [2, 2], [1], /has 1 values, but its shape is \[2, 2\]/],
  ['w:scale', [1], [1], /may not end in/],
  ['__metadata__', [1], [1], /cannot be called/],
])('refuses to store %s %j %j', (name, shape, values, message) => {
  expect(() => encodeWeights(new Map([[name, { shape, data: Float32Array.from(values) }]]), 'int8')).toThrow(message);
});

test('a file cut anywhere is an error', () => {
  const bytes = oracle('int8');
  for (let end = 0; end < bytes.length; end++) expect(() => decodeWeights(bytes.subarray(0, end))).toThrow(ModelError);
});

test('a changed byte gives finite weights or a ModelError', () => {
  const bytes = oracle('int8');
  fc.assert(
    fc.property(fc.nat(bytes.length - 1), fc.nat(255), (at, value) => {
      try {
        return [...decodeWeights(bytes.with(at, value)).values()].every(({ data }) => data.every(Number.isFinite));
      } catch (error) {
        return error instanceof ModelError;
      }
    }),
    { ...seeded, numRuns: 2000 },
  );
});

const entry = (dtype, shape, start, end) => ({ dtype, shape, data_offsets: [start, end] });

test.each([
  [{ a: entry('F32', [1], 0, 4), b: entry('F32', [1], 0, 4) }, /does not start where/],
  [{ a: entry('F32', [1e9, 1e9], 0, 4) }, /does not match its shape/],
  [{ a: entry('F32', [1e12], 0, 4e12) }, /ends inside "a"/],
  [{ a: entry('U8', [4], 0, 4) }, /"F32"\|.*"I8"/],
  [{ a: entry('I8', [2, 2], 0, 4) }, /needs "a:scale"/],
  [{ a: entry('F32', Array(9).fill(1), 0, 4) }, /up to 8 sizes/],
  [{}, /goes on after/],
  [null, /not an object/],
])('refuses the header %j', (header, message) => {
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer);
  expect(() => decodeWeights(Buffer.concat([length, json, Buffer.alloc(4)]))).toThrow(message);
});
