import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import {
  decodeWeights,
  encodeWeights,
  ModelError,
  openPretrainedWeights,
  readPretrainedWeights,
} from '../src/index.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/pretrained/${name}`, import.meta.url));
const { tensors, halves } = JSON.parse(fixture('expected.json').toString());
const read = (files) =>
  readPretrainedWeights({ name: 'toy', files: Object.keys(files), read: async (name) => files[name] });
const readTorch = (bytes) => read({ 'pytorch_model.bin': bytes });

test.each([
  ['pytorch_model.bin', 'zip.bin'],
  ['pytorch_model.bin', 'protocol-4.bin'],
  ['pytorch_model.bin', 'legacy.bin'],
  ['model.safetensors', 'all.safetensors'],
])("reads PyTorch's values from a %s like %s", async (name, file) => {
  const weights = await read({ [name]: fixture(file) });
  expect(() => weights.get('positions').values()).toThrow('"positions" is I64');
  weights.delete('positions');
  const found = [...weights].map(([key, { shape, values }]) => [key, { shape, values: [...values()] }]);
  expect(Object.fromEntries(found)).toEqual(tensors);
});

test.each(['zip.bin', 'legacy.bin', 'all.safetensors'])('reads a row of a tensor in %s by itself', async (file) => {
  const bytes = fixture(file);
  const open = async () => ({ size: bytes.length, read: async (start, end) => bytes.subarray(start, end) });
  const files = [file.endsWith('.bin') ? 'pytorch_model.bin' : 'model.safetensors'];
  const opened = await openPretrainedWeights({ name: 'toy', files, open, read: () => Promise.reject() });
  for (const [name, { shape, values }] of Object.entries(tensors).filter(([, { shape }]) => shape[0] > 1)) {
    const row = await opened.get(name).read({ first: shape[0] - 1, count: 1 });
    expect([...row.values()], name).toEqual(values.slice(values.length - values.length / shape[0]));
  }
});

test('reads shards, and prefers safetensors to a pickle', async () => {
  const shard = (name) => encodeWeights(new Map([[name, { shape: [1], data: Float32Array.of(1) }]]), 'f32');
  const index = Buffer.from(JSON.stringify({ weight_map: { a: 'first', b: 'second' } }));
  const files = { 'pytorch_model.bin': fixture('zip.bin'), 'model.safetensors.index.json': index };
  expect([...(await read({ ...files, first: shard('a'), second: shard('b') })).keys()]).toEqual(['a', 'b']);
});

test('refuses a pickle that names anything but tensors', async () => {
  await expect(readTorch(fixture('module.bin'))).rejects.toThrow('asks for "torch.nn.modules.linear.Linear"');
  await expect(readTorch(Buffer.from('\x80\x02cbuiltins\nprint\n)R.', 'latin1'))).rejects.toThrow('"builtins.print"');
});

test('names a Git LFS pointer, and a lack of weights', async () => {
  const pointer = Buffer.from('version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n');
  await expect(read({ 'model.safetensors': pointer })).rejects.toThrow('git lfs pull');
  await expect(read({})).rejects.toThrow('neither model.safetensors nor pytorch_model.bin');
});

test.each(['zip.bin', 'protocol-4.bin', 'legacy.bin', 'all.safetensors'])(
  '%s is refused when cut, and never crashes when changed',
  async (file) => {
    const whole = fixture(file);
    const readAs = file.endsWith('.bin') ? readTorch : (bytes) => read({ 'model.safetensors': bytes });
    await fc.assert(
      fc.asyncProperty(fc.noBias(fc.nat(whole.length - 1)), fc.nat(255), async (at, byte) => {
        await expect(readAs(whole.subarray(0, at))).rejects.toThrow(ModelError);
        try {
          for (const { shape, values } of (await readAs(Uint8Array.from(whole).with(at, byte))).values()) {
            expect(values().length).toBe(shape.reduce((a, b) => a * b, 1));
          }
        } catch (error) {
          expect(error).toBeInstanceOf(ModelError);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  },
);

test('a checkpoint may be zipped again, but may not unpack to far more than its size', async () => {
  const entries = unzipSync(fixture('zip.bin'));
  expect([...(await readTorch(zipSync(entries))).keys()]).toEqual([...(await readTorch(fixture('zip.bin'))).keys()]);
  await expect(readTorch(zipSync({ ...entries, 'a/zeros': new Uint8Array(1e6) }))).rejects.toThrow('16 times its size');
});

test("f16 storage rounds matrices as PyTorch's half does, and keeps vectors whole", () => {
  const data = Float32Array.from(halves.given);
  const weights = new Map(
    Object.entries({ matrix: { shape: [1, data.length], data }, vector: { shape: [data.length], data } }),
  );
  const stored = decodeWeights(encodeWeights(weights, 'f16'));
  expect([...stored.get('matrix').data]).toEqual(halves.rounded);
  expect(stored.get('vector').data).toEqual(data);
  const large = new Map([['large', { shape: [1, 1], data: Float32Array.of(70_000) }]]);
  expect(() => encodeWeights(large, 'f16')).toThrow('too large for f16');
});
