// `foreword eval`: quality, lag and flicker, and SimulEval's log.

import { type EvaluateContext, ForewordError, type Metrics, outputOption } from '@foreword/core';
import { corpusScore, groupsOf, jsonLine } from '@foreword/text';
import { findFaults } from '@foreword/translation';
import { z } from 'zod';
import type { Parts } from '../interpreter.ts';
import { loadOptions, openParts } from '../parts.ts';
import { translateWhole } from '../predictor.ts';
import { bleuOf, type Instance, scoresOf, simulateRuns } from './simulate.ts';
import { readSentences, selectionOptions, type TestSentence } from './test-set.ts';

export const evaluateOptions = loadOptions.extend({
  ...selectionOptions.shape,
  ceiling: z.boolean().optional().describe('Anticipate the true verb; implies --verb-final'),
  instances: outputOption("Write SimulEval's instances.log to this file"),
});

const WHOLE_AT_ONCE = 256;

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

/** Of the sentences that are negated after their second word, as their reference is, those that end without it. */
function lateNegations(
  { source, target }: Parts,
  sentences: readonly TestSentence[],
  instances: readonly Instance[],
): Metrics {
  const lacksNegation = (reference: string, text: string) =>
    findFaults(reference, text, [target.language, target.language]).some(
      ({ message }) => message === 'Missing negation',
    );
  const late = instances.filter(({ references: [reference = ''] }, at) => {
    const text = source.joined(sentences[at]!.source);
    const place = source.negation ? text.search(source.negation.heard) : -1;
    return place >= 0 && source.wordEnds(text.slice(0, place)).length >= 2 && lacksNegation(reference, '');
  });
  const lost = late.filter(({ references, prediction }) => lacksNegation(references[0]!, prediction));
  return late.length > 0 ? { late_negations: late.length, negations_lost: (100 * lost.length) / late.length } : {};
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
    const run = {
      policy: ceiling ? { ...parts.policy, policy: 'anticipate' as const } : parts.policy,
      ceiling,
      neverCorrects: !options.corrections,
    };
    const instances: Instance[] = [];
    async function* log() {
      for await (const [some] of simulateRuns(context, parts, sentences, [run])) {
        for (const instance of some!) yield logLine(instance, instances.push(instance) - 1);
      }
    }
    if (options.instances) await options.instances.write(log());
    else for await (const _ of log());
    for (const [at, { prediction }] of instances.entries()) context.onTranslation?.(sentences[at]!, prediction);
    const bleu = bleuOf(parts.target, options.ignoreCase);
    const whole: string[] = [];
    for await (const some of groupsOf(sentences, WHOLE_AT_ONCE)) {
      const inputs = some.map(({ source }) => ({ text: parts.source.ended(source.trim()) }));
      const results = await translateWhole(parts, inputs, { top: 1, signal: context.signal });
      whole.push(...results.map(({ tentative }) => parts.target.written(tentative)));
    }
    const references = instances.map((instance) => instance.references);
    return {
      ...scoresOf(instances, bleu),
      whole_bleu: corpusScore(bleu, whole, references),
      ...lateNegations(parts, sentences, instances),
      sentences: instances.length,
    };
  } finally {
    parts.dispose();
  }
}
