// Scores a stored model with its plugin's `evaluate`.

import { type Corpus, ForewordError, type Metrics, openModel } from '@foreword/core';
import { closestPair } from '@foreword/text';
import { type HostOptions, locate, type ModelSource, openSession, openWithPlugin } from '../host.ts';
import { nodePlatform } from './platform.ts';

export interface EvaluateOptions extends HostOptions {
  /** Another model of the same plugin, to test for a significant difference. */
  baseline?: ModelSource;
  /** Each reference joins the memory once its sentence has been scored. `memory` itself is not changed. */
  learn?: boolean;
}

export async function evaluate(source: ModelSource, corpora: Corpus[], host: EvaluateOptions = {}): Promise<Metrics> {
  const { model, plugin } = await openWithPlugin(nodePlatform, source, host);
  if (!plugin.evaluate) throw new ForewordError(`The plugin "${plugin.name}" cannot evaluate models.`);
  if (host.baseline && !plugin.compares) throw new ForewordError(`The plugin "${plugin.name}" cannot compare models.`);
  if ((host.learn || host.memory || host.glossary) && !plugin.learns) {
    throw new ForewordError(`The plugin "${plugin.name}" cannot evaluate with a glossary or a memory.`);
  }
  const baseline = host.baseline ? await openBaseline(host.baseline, model.info.languages, host) : undefined;
  if (baseline && baseline.info.plugin !== plugin.name) {
    throw new ForewordError(`The baseline is a "${baseline.info.plugin}" model, not a "${plugin.name}" one.`);
  }
  const { context, close } = await openSession(nodePlatform, host, plugin.options?.evaluate, model);
  try {
    return await plugin.evaluate({ ...context, model, corpora, baseline, learn: host.learn });
  } finally {
    close();
  }
}

/** One with several pairs is loaded for the pair that is scored. */
async function openBaseline(source: ModelSource, languages: readonly string[], host: HostOptions) {
  const opened = await openModel(await locate(nodePlatform, source, host), host.signal);
  const language = opened.info.pairs && closestPair(opened.info, [languages[0] ?? '', languages[1] ?? ''])?.join('-');
  return (await openWithPlugin(nodePlatform, opened, { ...host, language: host.language ?? language })).model;
}
