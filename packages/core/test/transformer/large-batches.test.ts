// Batches of the size that a large card is given. A stand-in takes the commands, and checks what WebGPU would.
import { BEAM_ENTRY, BEAM_HEADER } from '@foreword/kernels';
import { expect, test } from 'vitest';
import { Gpu, InferenceTransformer } from '../../src/index.ts';
import { MOST_WORK } from '../../src/runtime/backend.ts';
import { TARGETS } from '../gpu.ts';
import { times } from '../rowwise/harness.ts';
import { tinyModel } from './models.ts';

/** Of a search with a beam of 4, and one result. */
const STATE_BYTES = 4 * BEAM_ENTRY.words * (1 + 4 + 1);

/** It computes nothing. What it reads back says that every search is done. */
function standIn(memoryBytes: number, maxBindingBytes: number) {
  const faults = new Set<string>();
  const backend = {
    adapter: { name: 'stand-in', software: false, backend: 'webgpu' },
    traits: { kind: 'stand-in', subgroupSize: 32, hasF16: false, memoryBytes },
    maxBindingBytes,
    allocate(capacity) {
      if (capacity > maxBindingBytes) faults.add('a buffer is too large');
      return { capacity };
    },
    dispatch({ name, buffers }, bindings, _uniforms, _grid, work) {
      const written = Object.values(buffers).flatMap((own, at) => (own.startsWith('write') ? bindings[at].buffer : []));
      const isAliased = written.some((own) => bindings.filter(({ buffer }) => buffer === own).length > 1);
      if (isAliased) faults.add(`${name} binds a written buffer twice`);
      if (bindings.some(({ offset }) => offset % 256 !== 0)) faults.add(`${name} has an unaligned binding`);
      if (work > MOST_WORK) faults.add(`${name} is too long for a watchdog`);
    },
    async read([{ target }]) {
      for (let at = 4 * BEAM_HEADER.done; at < target.length; at += STATE_BYTES) target[at] = 1;
    },
    ...Object.fromEntries(['free', 'write', 'clear', 'copy'].map((call) => [call, () => {}])),
  };
  return { gpu: new Gpu(backend), faults };
}

test.each([
  [80, 1024],
  [8, 128],
])('a full batch on a card of %i GiB, with %i MiB to a binding', async (gibibytes, mebibytes) => {
  const { gpu, faults } = standIn(gibibytes * 2 ** 30, mebibytes * 2 ** 20);
  const sizes = { heads: 8, headSize: 64, feedForward: 2048, encoderLayers: 1 };
  const { settings, weights } = tinyModel('marian', { ...sizes, sourceVocabulary: 60_000, targetVocabulary: 60_000 });
  const model = new InferenceTransformer(gpu, settings, weights);
  const sources = times(Math.floor(model.batchTokens / 32), () => times(32, () => 1));
  const decoder = model.encode(sources, [1]);
  const requests = sources.map((_, sentence) => ({ sentence, tokens: [1], maxTokens: 3 }));
  for (const call of ['search', 'predict', 'attention'])
    expect((await decoder[call](requests)).length).toBe(sources.length);
  for (const held of [decoder, model]) held.dispose();
  expect([[...faults], gpu.liveBytes]).toEqual([[], 0]);
});

test('a card may rank more positions at once than a call takes arguments', async () => {
  const { settings, weights } = tinyModel('marian');
  const model = new InferenceTransformer(standIn(80 * 2 ** 30, 2 ** 30).gpu, settings, weights);
  const requests = times(5000, (at) => ({ sentence: 0, tokens: times(30 + (at % 2), () => 1) }));
  const found = await model.encode([[1, 0]]).predict(requests);
  expect(found.map(({ length }) => length)).toEqual(requests.map(({ tokens }) => tokens.length + 1));
});

test('neighbours that fill several bindings steer as they do in one', async () => {
  const { settings, weights } = tinyModel('marian');
  const sources = times(5, (at) => [1 + at, 0]);
  const requests = sources.map((_, sentence) => ({ sentence, tokens: [2, 3 + sentence] }));
  async function steered(maxBindingBytes?: number) {
    const gpu = await TARGETS['the CPU, checking bounds']({ maxBindingBytes });
    const model = new InferenceTransformer(gpu, settings, weights);
    const decoder = model.encode(sources);
    const states = await decoder.states(requests);
    const plain = await decoder.predict(requests);
    // 256 rows fit the smaller binding.
    decoder.steer(
      states.map((own, sentence) => times(100, (at) => ({ state: own[at % 3], token: sentence + (at % 3) }))),
    );
    const found = await decoder.predict(requests);
    for (const [at, own] of found.entries()) expect(own).not.toEqual(plain[at]);
    for (const held of [decoder, model]) held.dispose();
    expect(gpu.liveBytes).toBe(0);
    gpu.destroy();
    return found;
  }
  expect(await steered(16_384)).toEqual(await steered());
});
