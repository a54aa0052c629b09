// A stored verb model, opened on a GPU.

import { type Gpu, type Model, ModelError, Parameters } from '@foreword/core';
import { z } from 'zod';
import { Lexicon } from './lexicon.ts';
import { type VerbNetwork, verbNetwork } from './network.ts';
import { architectureOf, type NetworkSettings, networkSettings } from './settings.ts';
import { loadTokenizer, type Tokenizer } from './tokens.ts';

export interface VerbModel {
  network: VerbNetwork;
  lexicon: Lexicon;
  language: string;
  tokenize: Tokenizer;
}

export function storedSettings({ info }: Model): NetworkSettings {
  const parsed = networkSettings.safeParse(info.settings);
  if (!parsed.success) throw new ModelError(`The model's settings are not valid:\n${z.prettifyError(parsed.error)}`);
  if (info.architecture !== architectureOf(parsed.data.encoder)) {
    throw new ModelError(`This version of Foreword cannot run the architecture "${info.architecture}".`);
  }
  return parsed.data;
}

/** The caller disposes of `network.parameters`. */
export async function openVerbModel(gpu: Gpu, model: Model): Promise<VerbModel> {
  const settings = storedSettings(model);
  const lexicon = Lexicon.fromModel(model);
  const [language = ''] = model.info.languages;
  const tokenize = await loadTokenizer(settings.unit, language);
  const network = verbNetwork(new Parameters(gpu, model.weights), { ...settings, ...lexicon.sizes });
  return { network, lexicon, language, tokenize };
}
