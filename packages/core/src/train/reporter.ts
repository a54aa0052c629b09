// The clock of one training call, with its progress reports and periodic log entries.

import type { TrainingHost } from './task.ts';

const PROGRESS_SECONDS = 0.25;
const LOG_SECONDS = 30;
/** The weight of the newest step in the loss that is shown. */
const SMOOTHING = 0.05;

export interface StepReport {
  step: number;
  epoch: number;
  /** Over the whole run, this step included. */
  tokens: number;
  learningRate: number;
  loss: number;
  gradientNorm: number;
}

export class Reporter {
  readonly #host: TrainingHost;
  readonly #started = performance.now();
  readonly #tokensAtStart: number;
  readonly #totalTokens: number;
  #nextProgress = 0;
  #nextLog = 0;
  #loss = 0;
  #steps = 0;

  constructor(host: TrainingHost, tokensAtStart: number, totalTokens: number) {
    this.#host = host;
    this.#tokensAtStart = tokensAtStart;
    this.#totalTokens = totalTokens;
  }

  get seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  /** The part of `maxMinutes` that has gone; 0 with no limit. */
  get timeUsed(): number {
    return this.seconds / this.#secondsAllowed;
  }

  get #secondsAllowed(): number {
    return 60 * (this.#host.maxMinutes ?? Number.POSITIVE_INFINITY);
  }

  step(report: StepReport): void {
    const { seconds } = this;
    this.#loss += (report.loss - this.#loss) * Math.max(SMOOTHING, 1 / ++this.#steps);
    const tokensPerSecond = (report.tokens - this.#tokensAtStart) / seconds;
    if (seconds >= this.#nextProgress || report.tokens === this.#totalTokens) {
      this.#nextProgress = seconds + PROGRESS_SECONDS;
      const secondsOfData = (this.#totalTokens - report.tokens) / tokensPerSecond;
      this.#host.progress({
        stage: 'Training',
        done: report.tokens,
        total: this.#totalTokens,
        unit: 'tokens',
        secondsLeft: Math.max(0, Math.min(secondsOfData, this.#secondsAllowed - seconds)),
        metrics: { epoch: report.epoch, loss: this.#loss, tokensPerSecond },
      });
    }
    if (seconds >= this.#nextLog) {
      this.#nextLog = seconds + LOG_SECONDS;
      this.#host.log({ event: 'step', ...report, loss: this.#loss, tokensPerSecond, seconds });
    }
  }
}
