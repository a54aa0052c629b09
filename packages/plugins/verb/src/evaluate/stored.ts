// Evaluates a stored model.

import type { EvaluateContext, Metrics } from '@foreword/core';
import { openVerbModel, readSpecification } from '../model/open.ts';
import { type EvaluateOptions, evaluateVerbs } from './evaluate.ts';

export async function evaluateVerbModel(context: EvaluateContext<EvaluateOptions>): Promise<Metrics> {
  const { gpu, model } = context;
  const { classifier, lexicon, language, settings, tokenize } = await openVerbModel(
    gpu,
    readSpecification(model),
    model.weights,
  );
  async function logProbabilities(prefixes: string[]): Promise<Float32Array[]> {
    const sequences = prefixes.map((prefix) => classifier.encode(tokenize(prefix)));
    return (await classifier.score(sequences, context.signal)).map((scored) => scored.logProbabilities);
  }
  try {
    return await evaluateVerbs({ verbs: lexicon.verbs, label: settings.label, logProbabilities }, context, language);
  } finally {
    classifier.dispose();
  }
}
