// Turns a task's examples into batches. An epoch's batches depend only on the data, settings, seed and epoch.

import { ForewordError } from '../errors.ts';
import { Random } from '../layers/random.ts';
import { Fingerprint } from './fingerprint.ts';
import type { TrainingSettings } from './settings.ts';
import type { TrainingHost, TrainingTask } from './task.ts';

type Source<Example> = Pick<TrainingTask<Example>, 'examples' | 'length'>;
type Settings = Pick<TrainingSettings, 'batchTokens' | 'shuffleTokens'>;
type Host = Pick<TrainingHost, 'seed' | 'signal' | 'progress'>;

export interface Batch<Example> {
  examples: Example[];
  /** Unpadded. */
  tokens: number;
}

export interface Dataset<Example> {
  count: number;
  tokens: number;
  fingerprint: string;
  inMemory: boolean;
  batches(epoch: number): AsyncIterable<Batch<Example>>;
}

/** What an example's objects cost in memory, in tokens. It keeps a window of short examples from growing huge. */
const EXAMPLE_OVERHEAD = 50;
/** Sorting a whole window would put the same examples together in every epoch, so it is sorted in parts. */
const BATCHES_PER_SORT = 100;
const EXAMPLES_PER_REPORT = 1000;
const SHUFFLE_SEED = 1;

/** Cuts items into runs within `limit`. `size` gives a run's size with one more item, from its size and count before. */
function cut<Item>(items: readonly Item[], limit: number, size: (item: Item, before: number, count: number) => number) {
  const runs: Item[][] = [];
  let used = 0;
  for (const item of items) {
    const run = runs.at(-1);
    used = run ? size(item, used, run.length) : Number.POSITIVE_INFINITY;
    if (run && used <= limit) run.push(item);
    else {
      runs.push([item]);
      used = size(item, 0, 0);
    }
  }
  return runs;
}

/** Batches of similar lengths, in random order. An example longer than the budget is a batch by itself. */
function bucket<Example>(window: readonly Example[], source: Source<Example>, budget: number, random: Random) {
  const shuffled = random.shuffle(window.map((example) => ({ example, length: source.length(example) })));
  const parts = cut(shuffled, BATCHES_PER_SORT * budget, ({ length }, before) => before + length);
  const batches = parts.flatMap((part) => {
    part.sort((a, b) => a.length - b.length);
    return cut(part, budget, ({ length }, _before, count) => length * (count + 1));
  });
  return random.shuffle(batches).map((batch) => ({
    examples: batch.map(({ example }) => example),
    tokens: batch.reduce((sum, { length }) => sum + length, 0),
  }));
}

/** One pass over the examples, which counts and hashes them as it goes. */
class Pass<Example> {
  count = 0;
  tokens = 0;
  readonly fingerprint = new Fingerprint();

  /** Yields one array again and again, so that two windows are never in memory at once. */
  async *windows(source: Source<Example>, limit: number, report: () => void): AsyncIterable<Example[]> {
    const window: Example[] = [];
    let held = 0;
    for await (const example of source.examples()) {
      if (this.count % EXAMPLES_PER_REPORT === 0) report();
      const length = source.length(example);
      if (!(Number.isInteger(length) && length > 0)) throw new RangeError(`An example has the length ${length}`);
      if (held >= limit) {
        yield window;
        window.length = 0;
        held = 0;
      }
      window.push(example);
      held += length + EXAMPLE_OVERHEAD;
      this.count++;
      this.tokens += length;
      this.fingerprint.add(example);
    }
    yield window;
  }
}

/** Reads the examples once. They are kept if they fit in one window, and otherwise read again in every epoch. */
export async function openDataset<Example>(
  source: Source<Example>,
  { batchTokens, shuffleTokens }: Settings,
  host: Host,
): Promise<Dataset<Example>> {
  const first = new Pass<Example>();
  let whole: Example[] | undefined;
  const report = () => {
    host.signal.throwIfAborted();
    host.progress({ stage: 'Reading examples', done: first.count });
  };
  for await (const window of first.windows(source, shuffleTokens, report)) {
    whole = window;
  }
  if (first.count === 0) throw new ForewordError('The training data has no usable examples.');
  if (whole?.length !== first.count) whole = undefined;
  const fingerprint = first.fingerprint.toString();

  async function* batches(epoch: number): AsyncIterable<Batch<Example>> {
    const random = new Random(host.seed, SHUFFLE_SEED, epoch);
    if (whole) return yield* bucket(whole, source, batchTokens, random);
    const pass = new Pass<Example>();
    for await (const window of pass.windows(source, shuffleTokens, () => host.signal.throwIfAborted())) {
      yield* bucket(window, source, batchTokens, random);
    }
    if (pass.fingerprint.toString() !== fingerprint) {
      throw new ForewordError(
        'The training data changed between passes. A corpus too large for memory has to be in files that stay the same.',
      );
    }
  }
  return { count: first.count, tokens: first.tokens, fingerprint, inMemory: whole !== undefined, batches };
}
