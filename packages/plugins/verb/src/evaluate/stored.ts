// Evaluates a stored model.

import type { EvaluateContext, Metrics } from '@foreword/core';
import { openVerbModel, readSpecification } from '../model/open.ts';
import { readStop } from '../model/stopping.ts';
import { type EvaluateOptions, evaluateVerbs } from './evaluate.ts';

export async function evaluateVerbModel(context: EvaluateContext<EvaluateOptions>): Promise<Metrics> {
  const { gpu, model } = context;
  const specification = readSpecification(model);
  const stop = readStop(model, specification, context.options.threshold);
  const { classifier, lexicon, language, settings, tokenize } = await openVerbModel(gpu, specification, model.weights);
  async function logProbabilities(prefixes: string[]): Promise<Float32Array[]> {
    const sequences = prefixes.map((prefix) => classifier.encode(tokenize(prefix)));
    return (await classifier.score(sequences, context.signal)).map((scored) => scored.logProbabilities);
  }
  const stopping = stop && { tokenize, stop };
  try {
    return await evaluateVerbs(
      { verbs: lexicon.verbs, label: settings.label, particles: settings.particles, logProbabilities, stopping },
      context,
      language,
    );
  } finally {
    classifier.dispose();
  }
}
