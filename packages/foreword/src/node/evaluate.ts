// Scores a stored model with its plugin's `evaluate`.

import { type Corpus, ForewordError, type Metrics } from '@foreword/core';
import { type HostOptions, type ModelSource, openModel, openSession } from '../host.ts';
import { nodePlatform } from './platform.ts';

export async function evaluate(source: ModelSource, corpora: Corpus[], host: HostOptions = {}): Promise<Metrics> {
  const { model, plugin } = await openModel(nodePlatform, source, host);
  if (!plugin.evaluate) throw new ForewordError(`The plugin "${plugin.name}" cannot evaluate models.`);
  const { context, close } = await openSession(nodePlatform, host, plugin.options?.evaluate, model);
  try {
    return await plugin.evaluate({ ...context, model, corpora });
  } finally {
    close();
  }
}
