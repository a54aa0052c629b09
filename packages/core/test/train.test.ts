// The training loop, on a table of next-symbol logits whose best loss is known.
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  crossEntropy,
  dropout,
  embed,
  initialisers,
  type LogEntry,
  Parameters,
  type Progress,
  Random,
  type TrainingSettings,
  type TrainingTask,
  train,
} from '../src/index.ts';
import { testGpu } from './gpu.ts';

const gpu = await testGpu();
const SYMBOLS = 5;
const SETTINGS = { epochs: 3, batchTokens: 100, learningRate: 0.1, warmupSteps: 3, validationsPerEpoch: 2 };

/** A symbol is followed by the next one three times in four, and otherwise by itself. */
function walks(count: number, seed: number): number[][] {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    let symbol = random.integer(SYMBOLS);
    return Array.from({ length: 2 + random.integer(20) }, () => {
      symbol = (symbol + Number(random.float() < 0.75)) % SYMBOLS;
      return symbol;
    });
  });
}
const ENTROPY = -(0.75 * Math.log(0.75) + 0.25 * Math.log(0.25));
const dev = walks(500, 2);

interface Trial {
  settings?: Partial<TrainingSettings>;
  seed?: number;
  startSeed?: number;
  dropoutRate?: number;
  data?: number[][];
  maxMinutes?: number;
  resume?: Uint8Array;
  init?: object;
  /** Runs as each step is recorded. */
  onStep?(step: number, tools: { abort(): void; parameters: Parameters }): void;
  /** Gives the score of each validation, in place of the real one. */
  score?(validation: number, tools: { abort(): void; parameters: Parameters }): number | Promise<number>;
}

function start({ data = walks(40, 1), dropoutRate = 0.1, seed = 1, ...trial }: Trial = {}) {
  const parameters = new Parameters(gpu, new Random(trial.startSeed ?? 1));
  const table = parameters.add('table', [SYMBOLS, SYMBOLS], initialisers.normal(0.1));
  const controller = new AbortController();
  const tools = { parameters, abort: () => controller.abort(new Error('stop now')) };
  const seen = {
    steps: 0,
    validations: 0,
    log: [] as LogEntry[],
    progress: [] as Progress[],
    saved: [] as Uint8Array[],
  };
  const loss = (batch: readonly number[][], rate: number, dropoutSeed: number) => {
    const targets = Uint32Array.from(batch.flatMap((walk) => walk.slice(1)));
    const logits = dropout(
      embed(table, Uint32Array.from(batch.flatMap((walk) => walk.slice(0, -1)))),
      rate,
      dropoutSeed,
    );
    return crossEntropy(logits, targets, { weights: new Float32Array(targets.length).fill(1 / targets.length) });
  };
  const task: TrainingTask<number[]> = {
    parameters,
    identity: { dropoutRate },
    examples: () => data,
    length: (walk) => walk.length,
    loss(batch, random) {
      seen.steps++;
      trial.onStep?.(seen.steps, tools);
      return loss(batch, dropoutRate, random.uint32());
    },
    async validate() {
      const mean = (await gpu.scope(() => loss(dev, 0, 0).read())).reduce((a, b) => a + b);
      const score = (await trial.score?.(seen.validations++, tools)) ?? -mean;
      controller.signal.throwIfAborted();
      return { score, metrics: { loss: mean } };
    },
  };
  const host = {
    seed,
    maxMinutes: trial.maxMinutes,
    init: trial.init,
    signal: controller.signal,
    checkpoints: { read: async () => trial.resume, write: async (bytes: Uint8Array) => void seen.saved.push(bytes) },
    log: (entry: LogEntry) => seen.log.push(entry),
    progress: (progress: Progress) => seen.progress.push(progress),
  };
  const result = train(task, { ...SETTINGS, ...trial.settings }, host)
    .then(async (outcome) => {
      expect(await parameters.read()).toEqual(outcome.weights);
      return outcome;
    })
    .finally(() => parameters.dispose());
  return { result, seen, events: (event: string) => seen.log.filter((entry) => entry.event === event) };
}

afterEach(() => {
  vi.restoreAllMocks();
  expect(gpu.liveBytes).toBe(0);
});

test('reaches the entropy of the source, and reports on the way', async () => {
  const data = walks(300, 1);
  const run = start({ data, dropoutRate: 0, settings: { batchTokens: 200, learningRate: 0.3 } });
  const { metrics, tokens, stoppedBy } = await run.result;
  expect(Math.abs(metrics.loss - ENTROPY)).toBeLessThan(0.03);
  expect([tokens, stoppedBy]).toEqual([3 * data.flat().length, 'epochs']);
  expect(run.events('validation')).toHaveLength(6);
  expect(run.events('step')[0].loss).toBeCloseTo(Math.log(SYMBOLS), 0);
  expect(run.seen.progress.at(-1)).toMatchObject({ stage: 'Training', done: tokens, total: tokens, secondsLeft: 0 });
});

test('fine-tuning scores its start before any step, which changes no weight, and says if it made things worse', async () => {
  const [plain, tuned] = [start(), start({ init: {} })];
  expect((await tuned.result).weights).toEqual((await plain.result).weights);
  expect(tuned.seen.log[1]).toMatchObject({
    event: 'before',
    message: expect.stringMatching(/^Before fine-tuning: loss \d/),
  });
  expect(tuned.events('before')[0].metrics.loss).toBeCloseTo(Math.log(SYMBOLS), 1);
  expect(tuned.events('validation')[0].message).toMatch(/^After epoch 0\.\d+ of 3: loss/);
  expect([plain.events('before'), tuned.events('worse')]).toEqual([[], []]);
  const spoilt = start({ init: {}, score: (validation) => -validation });
  await spoilt.result;
  expect(spoilt.events('worse')).toHaveLength(1);
});

test('the seed decides the weights, and a time limit far away does not', async () => {
  const { weights } = await start().result;
  expect((await start({ maxMinutes: 600 }).result).weights).toEqual(weights);
  expect((await start({ seed: 2 }).result).weights).not.toEqual(weights);
});

test('stops when patience runs out, and keeps the later of the best weights', async () => {
  const snapshots: unknown[] = [];
  const { weights, ...result } = await start({
    settings: { epochs: 20, patience: 2 },
    async score(validation, { parameters }) {
      snapshots.push(await parameters.read());
      return [1, 0, 3, 3, 2, 9][validation];
    },
  }).result;
  expect(result).toMatchObject({ stoppedBy: 'patience', score: 3 });
  expect(snapshots).toHaveLength(5);
  expect(weights).toEqual(snapshots[3]);
  expect(weights).not.toEqual(snapshots[4]);
});

test('a time limit ends the run with the decay done and the last weights validated', async () => {
  let seconds = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => 1000 * seconds);
  const onStep = () => {
    seconds += 30;
  };
  const run = start({ maxMinutes: 20, settings: { epochs: 1000, patience: 1000 }, onStep });
  expect(await run.result).toMatchObject({ stoppedBy: 'time', steps: 40 });
  const rates = run.events('step').map(({ learningRate }) => learningRate as number);
  expect(Math.max(...rates)).toBe(SETTINGS.learningRate);
  expect(rates.at(-1)).toBeLessThan(SETTINGS.learningRate / 7);
  expect(run.events('validation').at(-1)?.step).toBe(40);
  expect(run.events('checkpoint').map(({ step }) => step)).toEqual([10, 20, 30, 40, 40]);
  expect(run.seen.progress.find(({ stage }) => stage === 'Training')?.secondsLeft).toBe(20 * 60 - 60);
});

test('the next step is recorded before the last one is waited for', async () => {
  const reportedBefore: number[] = [];
  const run = start({ onStep: () => reportedBefore.push(run.events('step').length) });
  await run.result;
  expect(reportedBefore.slice(0, 3)).toEqual([0, 0, 1]);
});

test('a loss that is not finite is an error, and never reaches a checkpoint', async () => {
  const run = start({
    settings: { checkpointMinutes: 0 },
    onStep(step, { parameters, abort }) {
      if (step < 4) return;
      parameters.tensors[0].write(new Float32Array(SYMBOLS ** 2).fill(Number.NaN));
      abort();
    },
  });
  await expect(run.result).rejects.toThrow('diverged at step 4');
  expect(run.seen.saved).toHaveLength(3);
  await expect(start({ score: () => Number.NaN }).result).rejects.toThrow('dev data is NaN');
});

describe('resuming', () => {
  test.each([
    ['in memory', {}],
    ['in windows', { shuffleTokens: 900 }],
  ])('from any checkpoint gives the same bits, %s', async (_, window) => {
    const whole = start({ settings: { ...window, epochs: 2, checkpointMinutes: 0 } });
    const expected = await whole.result;
    expect(whole.seen.saved.length).toBe(expected.steps + 1);
    for (const [index, resume] of whole.seen.saved.entries()) {
      const resumed = start({ settings: { ...window, epochs: 2 }, resume });
      expect(await resumed.result).toEqual(expected);
      expect(resumed.seen.steps).toBe(Math.max(0, expected.steps - index - 1));
      expect(resumed.seen.saved.at(-1)).toEqual(whole.seen.saved.at(-1));
    }
  });

  test.each<[string, Trial]>([
    ['a step', { onStep: (step, { abort }) => step === 5 && abort() }],
    ['a validation', { score: (validation, { abort }) => (validation === 2 ? abort() : undefined) as never }],
  ])('an abort during %s leaves a checkpoint that loses nothing', async (_, trial) => {
    const expected = await start().result;
    const aborted = start(trial);
    await expect(aborted.result).rejects.toThrow('stop now');
    const resumed = start({ resume: aborted.seen.saved[0] });
    expect(await resumed.result).toEqual(expected);
    expect(aborted.seen.steps + resumed.seen.steps).toBe(expected.steps);
    expect(aborted.events('validation').length + resumed.events('validation').length).toBe(6);
  });

  test('is refused for another run or a damaged checkpoint, which is left alone', async () => {
    const first = start();
    await first.result;
    const [resume] = first.seen.saved;
    const refusals: [Trial, string][] = [
      [{ data: walks(40, 1).reverse() }, 'the training data'],
      [{ seed: 7 }, 'seed (1 then, 7 now)'],
      [{ settings: { batchTokens: 50 } }, 'batchTokens (100 then, 50 now)'],
      [{ dropoutRate: 0.2 }, "the model's settings"],
      [{ startSeed: 2 }, 'the starting weights'],
      [{ resume: resume.subarray(0, -1) }, 'damaged'],
      [{ resume: resume.with(resume.length >> 1, 0x55) }, 'damaged'],
    ];
    for (const [trial, reason] of refusals) {
      const run = start({ resume, ...trial });
      await expect(run.result).rejects.toThrow(reason);
      expect(run.seen.saved).toEqual([]);
    }
  });
});
