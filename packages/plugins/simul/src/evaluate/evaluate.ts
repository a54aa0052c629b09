// `foreword eval`: quality, lag and flicker, and SimulEval's log.

import { type EvaluateContext, ForewordError, type Metrics, outputOption } from '@foreword/core';
import { jsonLine } from '@foreword/text';
import { z } from 'zod';
import { loadOptions, openParts } from '../parts.ts';
import { type Instance, scoresOf, simulateRuns } from './simulate.ts';
import { readSentences, selectionOptions } from './test-set.ts';

export const evaluateOptions = loadOptions.extend({
  ...selectionOptions.shape,
  ceiling: z.boolean().optional().describe('Anticipate the true verb; implies --verb-final'),
  instances: outputOption("Write SimulEval's instances.log to this file"),
});

/** In ASCII, since SimulEval reads the file in the system's encoding. */
function logLine({ source, prediction, references, delays, sourceLength }: Instance, index: number): string {
  const entry = {
    index,
    prediction,
    delays,
    elapsed: delays.map(() => 0),
    prediction_length: delays.length,
    reference: references[0],
    source,
    source_length: sourceLength,
  };
  return jsonLine(entry, /[^ -~]/g);
}

export async function evaluateInterpreter(
  context: EvaluateContext<z.output<typeof evaluateOptions>>,
): Promise<Metrics> {
  const { options } = context;
  const { ceiling } = options;
  if (ceiling && (options.policy ?? 'anticipate') !== 'anticipate') {
    throw new ForewordError(`--ceiling is for the anticipate policy, not ${options.policy}.`);
  }
  const parts = await openParts(context, context.model);
  try {
    const sentences = await readSentences(parts, context.corpora, {
      ...options,
      verbFinal: options.verbFinal || ceiling,
    });
    const run = { policy: ceiling ? { ...parts.policy, policy: 'anticipate' as const } : parts.policy, ceiling };
    const instances: Instance[] = [];
    async function* log() {
      for await (const [some] of simulateRuns(context, parts, sentences, [run])) {
        for (const instance of some!) yield logLine(instance, instances.push(instance) - 1);
      }
    }
    if (options.instances) await options.instances.write(log());
    else for await (const _ of log());
    for (const [at, { prediction }] of instances.entries()) context.onTranslation?.(sentences[at]!, prediction);
    return { ...scoresOf(instances, parts.target), sentences: instances.length };
  } finally {
    parts.dispose();
  }
}
