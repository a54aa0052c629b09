// How a model that serves several pairs is told which one to translate.

import { checkModelData, ModelError, type TransformerSettings, transformerSettings } from '@foreword/core';
import { z } from 'zod';

const idsByLanguage = z.record(z.string(), z.array(z.int().min(0))).optional();

export const languageIdsSchema = z.strictObject({
  /** Before the source, by its language: M2M100's and NLLB's. */
  source: idsByLanguage,
  /** Before the source, by the target's language: Marian's code, or T5's task. */
  task: idsByLanguage,
  /** Before the target, by its language: M2M100's and NLLB's. */
  target: idsByLanguage,
});
export type LanguageIds = z.output<typeof languageIdsSchema>;

interface Prefixed {
  network: TransformerSettings;
  sourcePrefixIds: number[];
  languageIds?: LanguageIds;
}

/** The settings with one pair's ids in the source's prefix and in the network's. */
export function forPair<Settings extends Prefixed>(
  settings: Settings,
  [from, into]: readonly [string, string],
): Settings {
  const { languageIds, network, sourcePrefixIds } = settings;
  if (!languageIds) return settings;
  function idsOf(table: LanguageIds['source'], language: string): number[] {
    if (table && !Object.hasOwn(table, language)) throw new ModelError(`The model has no token for ${language}.`);
    return table?.[language] ?? [];
  }
  const targetPrefix = languageIds.target && idsOf(languageIds.target, into);
  return {
    ...settings,
    sourcePrefixIds: [...idsOf(languageIds.source, from), ...idsOf(languageIds.task, into), ...sourcePrefixIds],
    network: targetPrefix ? checkModelData(transformerSettings, { ...network, targetPrefix }, 'The model') : network,
  };
}
