// The conformance suite on the hardware kernels, for a starter of each plugin, with the CPU's results as the reference.
import { conformanceChecks, differencesBetween } from '@foreword/core/conformance';
import { afterAll, describe, expect, test } from 'vitest';
import { TARGETS } from '../../core/test/gpu.ts';
import { load } from '../src/node/index.ts';

const [gpu, cpu] = [await TARGETS['hardware kernels under Dawn'](), await TARGETS['the CPU']()];
afterAll(() => {
  for (const device of [gpu, cpu]) device.destroy();
});

/** A software adapter takes minutes over the whole suite. `FOREWORD_WHOLE_SUITE=1` runs it there too. */
const isWhole = !gpu.adapter.software || process.env.FOREWORD_WHOLE_SUITE === '1';
const checks = conformanceChecks.filter(({ name }) => isWhole || /reference|dispose/.test(name));

describe.each([
  ['verb-de', 'Wir haben es', 'Sie hat heute'],
  ['parser-ja', '姉が手紙を', '弟が水を'],
  ['tagger-en', 'The cat sleeps.', 'Go home.'],
  ['segmenter-de', 'er kommt heute wir warten', 'danke sehr'],
  ['inmt-fr-en', 'Il dort.', 'Merci bien.'],
  ['inmt-fr-en-ccg', 'Il dort.', 'Merci.'],
  ['simul-de-en', 'Er kommt.', 'Danke sehr.'],
  ['smt-es-en', 'Tengo café.', 'Es tarde.'],
])('%s', async (name, ...texts) => {
  const inputs = texts.map((text) => ({ text }));
  const model = await load(name, { gpu: cpu });
  const reference = await model.predict(inputs);
  model.dispose();
  const subject = { gpu, inputs, reference, stateful: model.plugin.stateful, load: () => load(name, { gpu }) };
  test.each(checks)('$name', ({ run }) => run(subject));
});

test('corrections give what they give on the CPU, though a GPU looks further ahead', async () => {
  const text = 'Le chat dort ici.';
  const [onGpu, onCpu] = await Promise.all(
    [gpu, cpu].map(async (device) => {
      const model = await load('inmt-fr-en', { gpu: device });
      const stream = model.stream();
      const results = [];
      for (const prefix of ['The d', 'The dog ', 'A ki', 'A kitten is'])
        results.push(await stream.update({ text, prefix }));
      model.dispose();
      return results;
    }),
  );
  expect(onGpu.flatMap((result, at) => differencesBetween(result, onCpu[at]))).toEqual([]);
});
