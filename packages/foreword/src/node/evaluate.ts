// Scores a stored model with its plugin's `evaluate`.

import { type Corpus, ForewordError, type Metrics } from '@foreword/core';
import { type HostOptions, type ModelSource, openSession, openWithPlugin } from '../host.ts';
import { nodePlatform } from './platform.ts';

export interface EvaluateOptions extends HostOptions {
  /** Another model of the same plugin, to test for a significant difference. */
  baseline?: ModelSource;
}

export async function evaluate(source: ModelSource, corpora: Corpus[], host: EvaluateOptions = {}): Promise<Metrics> {
  const { model, plugin } = await openWithPlugin(nodePlatform, source, host);
  if (!plugin.evaluate) throw new ForewordError(`The plugin "${plugin.name}" cannot evaluate models.`);
  if (host.baseline && !plugin.compares) throw new ForewordError(`The plugin "${plugin.name}" cannot compare models.`);
  const baseline = host.baseline ? (await openWithPlugin(nodePlatform, host.baseline, host)).model : undefined;
  if (baseline && baseline.info.plugin !== plugin.name) {
    throw new ForewordError(`The baseline is a "${baseline.info.plugin}" model, not a "${plugin.name}" one.`);
  }
  const { context, close } = await openSession(nodePlatform, host, plugin.options?.evaluate, model);
  try {
    return await plugin.evaluate({ ...context, model, corpora, baseline });
  } finally {
    close();
  }
}
