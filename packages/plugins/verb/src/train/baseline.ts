// Fits the regression or the most-frequent-verb floor. It is quick and writes no checkpoints.

import { ForewordError, Random, type TrainContext, type Weights } from '@foreword/core';
import { regressionScore } from '../model/open.ts';
import { Regression } from '../model/regression.ts';
import type { TrainOptions } from '../settings.ts';
import type { Job } from './data.ts';
import type { EncodedSentence } from './losses.ts';
import { observe, validationOf } from './validation.ts';

/** Three tables of this many weights fit in memory with ease. */
const MAX_WEIGHTS = 2 ** 27;
const PREFIXES_PER_REPORT = 5000;
/** Added to every class's count, so that none is impossible. */
const SMOOTHING = 0.1;

export async function trainBaseline(
  context: TrainContext<TrainOptions>,
  { specification, data, dev }: Job,
): Promise<Weights> {
  const { options, signal, init, maxMinutes = Number.POSITIVE_INFINITY } = context;
  const { tokens, classes } = specification.lexicon.sizes;
  if (options.synonyms) throw new ForewordError('Only the gru and bigru encoders can be trained with --synonyms.');
  if (tokens * classes > MAX_WEIGHTS) {
    throw new ForewordError(
      `A regression with ${tokens} features and ${classes} classes has more than ${MAX_WEIGHTS} weights. ` +
        'Lower --vocabulary-size or --verbs.',
    );
  }
  const prefixes: EncodedSentence[] = [];
  for await (const prefix of data.prefixes('train', specification)) prefixes.push(prefix);
  const regression = new Regression(
    { tokens, classes },
    init && new Regression({ tokens, classes }, init.weights).weights,
  );
  if (!init || options.encoder === 'majority') {
    const counts = new Float64Array(classes).fill(SMOOTHING);
    for (const { label } of prefixes) counts[label]!++;
    regression.bias.set(counts.map((count) => Math.log(count / prefixes.length)));
  }
  if (options.encoder === 'majority') return regression.weights;

  const deadline = Date.now() + 60_000 * maxMinutes;
  let best: { score: number; epoch: number; weights: Weights } | undefined;
  for (let epoch = 1; ; epoch++) {
    for (const [done, { ids, label }] of new Random(context.seed, epoch).shuffle(prefixes).entries()) {
      regression.update(ids, label, options.learningRate);
      if (done % PREFIXES_PER_REPORT !== 0) continue;
      context.progress({ stage: `Epoch ${epoch}`, done, total: prefixes.length });
      // Lets an interrupt be delivered.
      await new Promise((resume) => setTimeout(resume));
      signal.throwIfAborted();
      if (Date.now() > deadline) break;
    }
    const { score, metrics } = validationOf(await observe(regressionScore(regression), dev));
    if (!best || score > best.score) best = { score, epoch, weights: regression.weights };
    context.log({
      event: 'validation',
      message: `Epoch ${epoch}: dev_loss ${(-score).toFixed(3)}`,
      epoch,
      score,
      metrics,
    });
    if (epoch >= options.epochs || epoch - best.epoch >= options.patience || Date.now() > deadline) return best.weights;
  }
}
