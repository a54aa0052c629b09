// The model that translates a pair when none is named: OPUS-MT's, from the hub.

import { ForewordError, ModelError, readManifest } from '@foreword/core';
import { baseLanguage, closestPair, opusIds } from '@foreword/text';
import type { HostOptions } from '../../host.ts';
import { isRefusal } from '../../hub/listing.ts';
import { starterNames } from '../../starters.ts';
import { cachedModel, fetchModel, nodePlatform } from '../platform.ts';

type Pair = readonly [source: string, target: string];

const serves = async (model: string, pair: Pair) =>
  closestPair(await readManifest(nodePlatform.locate(model)), pair) !== undefined;
const refusalOf = (error: unknown): number | undefined =>
  isRefusal(error) ? error.statusCode : error instanceof Error ? refusalOf(error.cause) : undefined;

/** Its folder in the cache. `retry` words the way to name another model. */
export async function defaultModel(pair: Pair, host: HostOptions, retry: (model: string) => string): Promise<string> {
  const ids = opusIds(pair);
  const named = pair.join('-');
  let failure = 'The hub has no OPUS-MT model for the pair.';
  // One that is here already needs no network.
  for (const id of ids.toSorted((a, b) => Number(!cachedModel(a)) - Number(!cachedModel(b)))) {
    try {
      // Of the models that the hub may lack, only one that it has is announced.
      const folder = await fetchModel(id, {
        ...host,
        log: (entry) => (entry.event === 'importing' ? undefined : host.log?.(entry)),
        progress: announcing(id, named, host),
      });
      if (!(await serves(folder, pair))) continue;
      host.log?.({
        event: 'default-model',
        model: id,
        message: `Using ${id}, the OPUS-MT model for ${named}, from the Hugging Face hub.`,
      });
      return folder;
    } catch (error) {
      if (!(error instanceof ForewordError)) throw error;
      // For a model that does not exist, the hub answers 401 or 404.
      const status = refusalOf(error);
      if (status === 403) failure = `The hub, or a proxy on the way to it, refused access to ${id} (HTTP status 403).`;
      if (status) continue;
      failure = error.message;
      break;
    }
  }
  const others = (await otherModels(pair)).map(([model, about]) => `  ${retry(model)}\n    ${about}`);
  throw new ModelError(
    `No model was named for ${named}, and ${ids[0] ?? "OPUS-MT's"} cannot be had. ${failure}\nOther models for the pair:\n${others.join('\n')}`,
  );
}

/** Shows progress, after one line that says what is being fetched. */
function announcing(id: string, pair: string, { log, progress }: HostOptions): HostOptions['progress'] {
  let isSaid = false;
  return (own) => {
    if (!isSaid) log?.({ event: 'importing', message: `No model was named for ${pair}, so ${id} is imported, once.` });
    isSaid = true;
    progress?.(own);
  };
}

async function otherModels(pair: Pair): Promise<[model: string, about: string][]> {
  const [source, target] = pair.map(baseLanguage) as [string, string];
  const models: [string, string][] = [];
  for (const name of starterNames) {
    if (await serves(name, pair))
      models.push([name, 'A starter model, with no download. It knows only short everyday sentences.']);
  }
  const onHub = (id: string, about: string) =>
    models.push([id, `${about} ${cachedModel(id) ? 'It is in the cache.' : 'From the hub.'}`]);
  if (source === 'en' && ['de', 'fr', 'ro'].includes(target))
    onHub('google-t5/t5-small', 'English into German, French and Romanian.');
  onHub('facebook/m2m100_418M', '100 languages.');
  onHub('facebook/nllb-200-distilled-600M', '200 languages, for non-commercial use.');
  return models;
}
