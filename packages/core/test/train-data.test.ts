// The parts of training that need no device: random numbers, batches, fingerprints and the schedule.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../src/layers/random.ts';
import { type Dataset, openDataset } from '../src/train/batches.ts';
import { fingerprint } from '../src/train/fingerprint.ts';
import { learningRateAt } from '../src/train/schedule.ts';

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

describe('Random', () => {
  test('each list of seeds has its own sequence', () => {
    const seeds = [[], [0], [0, 0], [1], [-1], [2 ** 32], [1, 2], [2, 1]];
    const draw = () => seeds.map((seed) => new Random(...seed).uint32());
    expect(new Set(draw()).size).toBe(seeds.length);
    expect(draw()).toEqual(draw());
    expect(() => new Random(0.5)).toThrow('whole number');
  });

  test('normal values have the moments of a Gaussian', () => {
    const random = new Random(1);
    const values = Array.from({ length: 100_000 }, () => random.normal());
    expect(Math.abs(mean(values))).toBeLessThan(0.015);
    expect(Math.abs(mean(values.map((value) => value ** 2)) - 1)).toBeLessThan(0.02);
    expect(Math.abs(mean(values.map((value) => value ** 4)) - 3)).toBeLessThan(0.15);
  });

  test('neighbouring seeds shuffle into every order equally often', () => {
    const counts = new Map<string, number>();
    for (let step = 0; step < 24_000; step++) {
      const order = new Random(1, step).shuffle([...'abcd']).join('');
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    expect(counts.size).toBe(24);
    // Chi-squared with 23 degrees of freedom is above 49.7 once in 1,000 times.
    expect(24 * mean([...counts.values()].map((count) => (count - 1000) ** 2 / 1000))).toBeLessThan(49.7);
  });
});

describe('batches', () => {
  const host = { seed: 1, signal: new AbortController().signal, progress() {} };
  type Example = { id: number; length: number };

  function sourceOf(lengths: number[]) {
    const source = {
      passes: 0,
      read: 0,
      *examples() {
        source.passes++;
        for (const [id, length] of lengths.entries()) {
          source.read++;
          yield { id, length };
        }
      },
      length: (example: Example) => example.length,
    };
    return source;
  }

  async function epochOf(data: Dataset<Example>, epoch: number) {
    const batches: Example[][] = [];
    for await (const batch of data.batches(epoch)) batches.push(batch.examples);
    return batches;
  }

  const padded = (batch: Example[]) => batch.length * Math.max(...batch.map(({ length }) => length));
  const random = new Random(1);
  const sentences = Array.from({ length: 5000 }, () => 1 + random.integer(60));

  test('an epoch has every example once, within the budget, whatever the window', async () => {
    const upTo = (max: number) => fc.integer({ min: 1, max });
    const lengths = fc.array(upTo(40), { minLength: 1, maxLength: 300, size: 'max' });
    const property = fc.asyncProperty(lengths, upTo(100), upTo(20_000), async (lengths, batchTokens, shuffleTokens) => {
      const data = await openDataset(sourceOf(lengths), { batchTokens, shuffleTokens }, host);
      const batches = await epochOf(data, 3);
      expect(batches.flatMap((batch) => batch.map(({ id }) => id)).sort((a, b) => a - b)).toEqual([...lengths.keys()]);
      expect(batches.filter((batch) => batch.length !== 1 && !(padded(batch) <= batchTokens))).toEqual([]);
      expect(await epochOf(data, 3)).toEqual(batches);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('data that fits is read once, pads little, and is batched anew in each epoch', async () => {
    const source = sourceOf(sentences);
    const data = await openDataset(source, { batchTokens: 1000, shuffleTokens: 1e6 }, host);
    const [first, second] = [await epochOf(data, 0), await epochOf(data, 1)];
    expect(source.passes).toBe(1);
    expect(data.tokens / (first.length * mean(first.map(padded)))).toBeGreaterThan(0.97);
    expect(data.tokens / first.length).toBeGreaterThan(900);
    expect(second).not.toContainEqual(first[0]);
  });

  test('data that does not fit is read one window ahead at most', async () => {
    const source = sourceOf(sentences);
    const data = await openDataset(source, { batchTokens: 200, shuffleTokens: 8000 }, host);
    source.read = 0;
    for await (const batch of data.batches(0)) {
      expect(source.read).toBeLessThan(130);
      source.read -= batch.examples.length;
    }
    expect([source.passes, source.read]).toEqual([2, 0]);
  });

  test('no examples, and examples that change between passes, are refused', async () => {
    const settings = { batchTokens: 10, shuffleTokens: 1 };
    await expect(openDataset(sourceOf([]), settings, host)).rejects.toThrow('no usable examples');
    const lengths = [3, 4, 5];
    const data = await openDataset(sourceOf(lengths), settings, host);
    lengths.reverse();
    await expect(epochOf(data, 0)).rejects.toThrow('changed between passes');
  });
});

test('fingerprints tell values, order and nesting apart', () => {
  const make = () => [
    ...[undefined, 0, 1, 0.5, '1', 'ab', ['a', 'b'], [1, 2], [2, 1], [[1], [2]], [[1, 2]], { a: 1 }, { b: 1 }],
    ...[Uint32Array.of(1, 2), Uint32Array.of(1, 2, 3).subarray(1), Uint8Array.of(7), new Map([['a', 2]])],
  ];
  expect(new Set(make().map(fingerprint)).size).toBe(make().length);
  expect(make().map(fingerprint)).toEqual(make().map(fingerprint));
});

test.each([
  ['rises by step', 10, 0, 0, 0.2],
  ['has risen after a tenth of a short run', 10, 0.1, 0, 2],
  ['ignores the clock until the decay', 500, 0.2, 0.55, 2],
  ['falls with the data', 500, 0.8, 0.1, 1],
  ['falls with the clock if that is ahead', 500, 0.2, 0.9, 0.5],
  ['is zero past the time limit', 500, 0.2, 1.1, 0],
])('the learning rate %s', (_, step, dataUsed, timeUsed, expected) => {
  const settings = { learningRate: 2, warmupSteps: 100, decayFraction: 0.4 };
  expect(learningRateAt({ step, dataUsed, timeUsed }, settings)).toBeCloseTo(expected, 9);
});
