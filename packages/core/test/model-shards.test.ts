// Weights in several files, and in their stored type.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  asStored,
  decodeWeights,
  eachWeight,
  encodeWeights,
  modelFiles,
  openModel,
  packModel,
  readModel,
} from '../src/index.ts';
import { heldForm } from '../src/model/weights.ts';

const wave = (...shape) => ({
  shape,
  data: Float32Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) => Math.sin(i + shape[0])),
});
const modelOf = (weights, storage = 'int8') => ({
  info: { plugin: 'toy', architecture: 'toy.v1', settings: {}, languages: [], storage },
  weights: new Map(weights),
  files: new Map(),
});
async function folderOf(model, shardBytes) {
  const [files, reads] = [new Map(), []];
  for await (const [name, bytes] of modelFiles(model, shardBytes)) files.set(name, bytes);
  return { name: 'toy', files, reads, read: async (name) => reads.push(name) && files.get(name) };
}

test('any weights, whole or in blocks of rows, come back from shards of any size', async () => {
  const shapes = fc.array(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 3 }), { maxLength: 6 });
  const sizes = [fc.integer({ min: 1, max: 900 }), fc.integer({ min: 1, max: 9 })] as const;
  await fc.assert(
    fc.asyncProperty(
      shapes,
      fc.constantFrom('f32', 'f16', 'int8'),
      ...sizes,
      async (all, storage, shardBytes, step) => {
        const model = modelOf(
          all.map((shape, i) => [`w${i}`, wave(...shape)]),
          storage,
        );
        async function* weightStream() {
          for (const [
            name,
            {
              shape: [rows, ...rest],
              data,
            },
          ] of model.weights) {
            for (let row = 0, width = data.length / rows; row < rows; row += step) {
              const shape = [Math.min(step, rows - row), ...rest];
              yield [name, { shape, data: data.subarray(row * width, (row + step) * width) }];
            }
          }
        }
        const whole = await folderOf(model, shardBytes);
        const streamed = await folderOf({ ...model, weights: new Map(), weightStream }, shardBytes);
        expect(streamed.files).toEqual(whole.files);
        expect((await readModel(whole)).weights).toEqual(asStored(model).weights);
        const expected = { shapes: new Map(all.map((shape, i) => [`w${i}`, shape])), storage };
        for await (const [name, weight] of eachWeight(await openModel(whole), expected)) {
          expect(weight).toEqual(asStored(model).weights.get(name));
        }
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test('a folder has format 2 only if it has shards, which are read and checked one at a time', async () => {
  const model = modelOf(
    [
      ['a', wave(40, 10)],
      ['b', wave(8, 10)],
    ],
    'f32',
  );
  const formatOf = ({ files }) => JSON.parse(Buffer.from(files.get('model.json')).toString()).format;
  const folder = await folderOf(model, 1000);
  expect([formatOf(await folderOf(model)), formatOf(folder)]).toEqual([1, 2]);
  expect([...folder.files.keys()]).toEqual(['weights.safetensors', 'weights-2.safetensors', 'model.json']);

  const stream = (await openModel(folder)).weightStream()[Symbol.asyncIterator]();
  expect((await stream.next()).value[1].shape).toEqual([25, 10]);
  expect(folder.reads).toEqual(['model.json', 'weights.safetensors']);
  folder.files.get('weights-2.safetensors')[300] ^= 1;
  await expect(stream.next()).rejects.toThrow('Cannot load the model toy: weights-2.safetensors was altered');
  await expect(packModel({ ...model, files: new Map([['weights-2.safetensors', new Uint8Array()]]) })).rejects.toThrow(
    'may not be called',
  );
});

test.each([true, false])(
  'a reader that uploads as it goes frees the files (they are its own: %s)',
  async (readsAnew) => {
    const model = modelOf(Object.entries({ a: wave(40, 16), b: wave(8, 16), c: wave(3) }), 'f32');
    const folder = await folderOf(model, 1000);
    const shapes = new Map(Array.from(model.weights, ([name, { shape }]) => [name, shape]));
    for await (const [name, weight] of eachWeight(await openModel({ ...folder, readsAnew }), {
      shapes,
      storage: 'f32',
    })) {
      expect([...heldForm(weight).values]).toEqual([...model.weights.get(name).data]);
    }
    const shards = [...folder.files].filter(([name]) => name !== 'model.json');
    expect(shards.map(([, bytes]) => bytes.length === 0)).toEqual(shards.map(() => readsAnew));
  },
);

test('a weight stays as it was stored until its values are used, and changes to them are saved', () => {
  const weights = decodeWeights(encodeWeights(new Map([['w', wave(2, 16)]]), 'int8'));
  expect(heldForm(weights.get('w')).values).toBeInstanceOf(Int8Array);
  weights.get('w').data.fill(127);
  expect(decodeWeights(encodeWeights(weights, 'int8')).get('w').data).toEqual(new Float32Array(32).fill(127));
});
