// The one training loop of all plugins. What is learnt, and from what, is the task's business.

import { ForewordError } from '../errors.ts';
import { readWeights, writeWeights } from '../layers/parameters.ts';
import { Random } from '../layers/random.ts';
import type { Weights } from '../model/model.ts';
import type { Metrics } from '../plugin/contract.ts';
import { differentiate } from '../runtime/gradients.ts';
import { AdamW } from './adamw.ts';
import { type Batch, type Dataset, openDataset } from './batches.ts';
import {
  type Checkpoint,
  decodeCheckpoint,
  encodeCheckpoint,
  type Identity,
  type TrainingState,
} from './checkpoint.ts';
import { fingerprint } from './fingerprint.ts';
import { Reporter, type StepReport } from './reporter.ts';
import { learningRateAt } from './schedule.ts';
import { type TrainingSettings, trainingSettings } from './settings.ts';
import type { TrainingHost, TrainingResult, TrainingTask } from './task.ts';

const STEP_SEED = 2;
const STOP_REASONS = {
  epochs: 'all epochs are done',
  patience: 'the dev score no longer improves',
  time: 'the time limit is reached',
};

const describe = (metrics: Metrics) =>
  Object.entries(metrics)
    .map(([name, value]) => `${name} ${Number(value.toFixed(3))}`)
    .join(', ');

/**
 * Trains the task's parameters, and leaves them at the best validation's. The caller still owns them.
 * On abort it writes a checkpoint and rejects with the signal's reason.
 */
export async function train<Example>(
  task: TrainingTask<Example>,
  options: Partial<TrainingSettings>,
  host: TrainingHost,
): Promise<TrainingResult> {
  const settings = trainingSettings.parse(options);
  const saved = await host.checkpoints.read();
  const data = await openDataset(task, settings, host);
  // Neither of these changes any step, so a resumed run may have others.
  const { checkpointMinutes: _minutes, patience: _patience, ...decisive } = settings;
  const identity: Identity = {
    ...decisive,
    seed: host.seed,
    'the training data': data.fingerprint,
    'the starting weights': fingerprint(await task.parameters.read()),
    "the model's settings or dev data": fingerprint(task.identity),
  };
  const checkpoint = saved && decodeCheckpoint(saved, identity);
  const optimiser = new AdamW(task.parameters, settings, task.byMuon);
  try {
    return await new Run({ task, data, settings, host, optimiser }, identity, checkpoint).complete();
  } finally {
    optimiser.dispose();
  }
}

interface Parts<Example> {
  task: TrainingTask<Example>;
  data: Dataset<Example>;
  settings: TrainingSettings;
  host: TrainingHost;
  optimiser: AdamW;
}

class Run<Example> {
  readonly #parts: Parts<Example>;
  readonly #state: TrainingState;
  readonly #reporter: Reporter;
  readonly #totalTokens: number;
  #bestWeights: Weights;
  #checkpointedAt = 0;
  /** The step that the GPU is working on. */
  #inFlight: Promise<StepReport> | undefined;

  constructor(parts: Parts<Example>, identity: Identity, checkpoint: Checkpoint | undefined) {
    const { task, data, settings, host, optimiser } = parts;
    const validations = { validatedTokens: 0, validationsSinceBest: 0 };
    this.#parts = parts;
    this.#state = checkpoint?.state ?? { identity, steps: 0, tokens: 0, epoch: 0, batches: 0, ...validations };
    this.#bestWeights = checkpoint?.bestWeights ?? new Map();
    this.#totalTokens = settings.epochs * data.tokens;
    this.#reporter = new Reporter(host, this.#state.tokens, this.#totalTokens);
    const { size } = task.parameters;
    host.log({
      event: 'start',
      message: `Training ${size} weights on ${data.count} examples (${data.tokens} tokens).`,
      weights: size,
      examples: data.count,
      tokens: data.tokens,
      inMemory: data.inMemory,
      seed: host.seed,
      settings,
    });
    if (checkpoint) {
      task.parameters.write(checkpoint.weights);
      writeWeights(optimiser.moments, checkpoint.moments);
      host.log({ event: 'resume', message: `Resuming after step ${this.#state.steps}.`, step: this.#state.steps });
    }
  }

  async complete(): Promise<TrainingResult> {
    const { task, host } = this.#parts;
    const state = this.#state;
    let stoppedBy: TrainingResult['stoppedBy'];
    let before = Number.NEGATIVE_INFINITY;
    try {
      if (host.init && state.steps === 0) before = await this.#validateStart();
      stoppedBy = await this.#takeSteps();
      if (state.validatedTokens < state.tokens) await this.#validate();
    } catch (error) {
      // The state is whole between any two awaits, so an abort may come from anywhere, validation included.
      if (host.signal.aborted) await this.#checkpoint();
      throw error;
    }
    await this.#checkpoint();
    const { steps, tokens, best } = state;
    if (!best) throw new Error('Training ended without a validation');
    task.parameters.write(this.#bestWeights);
    const message = `Stopped after ${steps} steps: ${STOP_REASONS[stoppedBy]}.`;
    host.log({ event: 'end', message, stoppedBy, steps, tokens, ...best, seconds: this.#reporter.seconds });
    if (best.score < before) {
      const advice =
        'The model scored better on the dev data before fine-tuning. Try a lower learning rate or more data.';
      host.log({ event: 'worse', message: advice });
    }
    return { ...best, weights: this.#bestWeights, steps, tokens, stoppedBy };
  }

  async #takeSteps(): Promise<TrainingResult['stoppedBy']> {
    const { data, settings, host } = this.#parts;
    const state = this.#state;
    const stepsAtStart = state.steps;
    for (; state.epoch < settings.epochs; state.epoch++, state.batches = 0) {
      let index = 0;
      for await (const batch of data.batches(state.epoch)) {
        host.signal.throwIfAborted();
        if (index++ < state.batches) continue;
        if (this.#validationIsDue()) await this.#validate();
        if (state.validationsSinceBest >= settings.patience) return 'patience';
        if (state.steps > stepsAtStart && this.#reporter.timeUsed >= 1) return 'time';
        await this.#settle(this.#startStep(batch));
        if (this.#reporter.seconds - this.#checkpointedAt >= 60 * settings.checkpointMinutes) await this.#checkpoint();
      }
    }
    return 'epochs';
  }

  /** Records and submits a whole step without waiting for the GPU. */
  #startStep(batch: Batch<Example>): Promise<StepReport> {
    const { task, settings, host, optimiser } = this.#parts;
    const state = this.#state;
    const step = state.steps + 1;
    const position = { step, dataUsed: state.tokens / this.#totalTokens, timeUsed: this.#reporter.timeUsed };
    const learningRate = learningRateAt(position, settings);
    const reads = task.parameters.gpu.scope(() => {
      const forward = () => task.loss(batch.examples, new Random(host.seed, STEP_SEED, step));
      const { value, gradients } = differentiate(task.parameters.tensors, forward);
      const squaredNorm = optimiser.update(gradients, step, learningRate, task.rateFactor);
      return Promise.all([value.read(), squaredNorm.read()]);
    });
    state.steps = step;
    state.tokens += batch.tokens;
    state.batches++;
    const report = { step, epoch: state.epoch + 1, tokens: state.tokens, learningRate };
    const sum = (values: Float32Array) => values.reduce((total, value) => total + value, 0);
    return reads.then(([loss, norm]) => ({ ...report, loss: sum(loss), gradientNorm: Math.sqrt(sum(norm)) }));
  }

  /** Waits for the step in flight and checks it. With `next` already queued, the GPU never runs dry. */
  async #settle(next?: Promise<StepReport>): Promise<void> {
    // A failure of `next` is thrown when it is settled, unless an earlier failure has ended the run.
    next?.catch(() => {});
    const report = await this.#inFlight;
    // Thrown with the step still in flight, so that no checkpoint can follow it.
    if (report && !Number.isFinite(report.loss + report.gradientNorm)) {
      throw new ForewordError(
        `Training diverged at step ${report.step}: the loss is ${report.loss} and the gradient norm is ` +
          `${report.gradientNorm}. Try a lower learning rate.`,
      );
    }
    this.#inFlight = next;
    if (report) this.#reporter.step(report);
  }

  #validationIsDue(): boolean {
    const { data, settings } = this.#parts;
    const due = (tokens: number) => Math.floor((tokens * settings.validationsPerEpoch) / data.tokens);
    return due(this.#state.tokens) > due(this.#state.validatedTokens);
  }

  /** Shows what fine-tuning starts from. These weights are not among those that can be kept. */
  async #validateStart(): Promise<number> {
    const { task, host } = this.#parts;
    const { score, metrics } = await task.validate();
    host.log({ event: 'before', message: `Before fine-tuning: ${describe(metrics)}`, score, metrics });
    return score;
  }

  async #validate(): Promise<void> {
    const { task, data, settings, host } = this.#parts;
    const state = this.#state;
    await this.#settle();
    const { score, metrics } = await task.validate();
    if (!Number.isFinite(score))
      throw new ForewordError(`The score on the dev data is ${score} at step ${state.steps}.`);
    const best = !state.best || score > state.best.score;
    // A small dev set is soon all right. Of weights that tie, the later have learnt more.
    if (best || score === state.best?.score) {
      this.#bestWeights = await task.parameters.read();
      state.best = { score, metrics };
    }
    state.validationsSinceBest = best ? 0 : state.validationsSinceBest + 1;
    state.validatedTokens = state.tokens;
    const epoch = state.tokens / data.tokens;
    const when = `After epoch ${Number(epoch.toFixed(2))} of ${settings.epochs}`;
    const message = `${when}: ${describe(metrics)}${best ? ' (best so far)' : ''}`;
    host.log({ event: 'validation', message, step: state.steps, epoch, score, metrics, best });
  }

  async #checkpoint(): Promise<void> {
    const { task, host, optimiser } = this.#parts;
    await this.#settle();
    const [weights, moments] = await Promise.all([task.parameters.read(), readWeights(optimiser.moments)]);
    const checkpoint = { state: this.#state, weights, moments, bestWeights: this.#bestWeights };
    await host.checkpoints.write(encodeCheckpoint(checkpoint));
    this.#checkpointedAt = this.#reporter.seconds;
    host.log({ event: 'checkpoint', step: this.#state.steps });
  }
}
