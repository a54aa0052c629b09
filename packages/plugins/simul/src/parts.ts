// Chooses the translator, the anticipator and the policy from a model and the user's options, and loads them.

import { type Context, ForewordError, type Model, ModelError, type Predictor } from '@foreword/core';
import { findEndsOption, loadSegmenter } from '@foreword/segmenter';
import { baseLanguage } from '@foreword/text';
import { z } from 'zod';
import type { Parts } from './interpreter.ts';
import { type Composition, unpack } from './model.ts';
import { choosePolicy, DEFAULT_POLICY, PREFIX_POLICY, policySchema } from './policy.ts';
import { loadSourceLanguage } from './source.ts';
import { TargetLanguage } from './target.ts';

export const loadOptions = policySchema.partial().extend({
  translator: z.string().optional().describe("An inmt or smt model to use in place of the model's own"),
  anticipator: z.string().optional().describe("A verb or parser model to use in place of the model's own"),
  findEnds: findEndsOption,
});
export type LoadOptions = z.output<typeof loadOptions>;

/** For commands, which name their model with a flag. */
export const modelOption = z.string().default('simul-de-en').describe('A simul model, or any inmt or smt model');

export interface OpenParts extends Parts {
  languages: [source: string, target: string];
  composition: Composition;
  dispose(): void;
}

const sourceOf = ({ info }: Model) => baseLanguage(info.languages[0] ?? '');
const describe = ({ info }: Model) => `a ${info.plugin} model for ${info.languages.join('-')}`;

/** A plain translator is given the name that a verb starter for its language would have. */
async function compose(
  { readModel, options }: Context<LoadOptions>,
  model: Model,
  readsPrefixes: boolean,
): Promise<Composition> {
  const own =
    model.info.plugin === 'simul'
      ? unpack(model)
      : {
          translator: model,
          readsPrefixes,
          anticipator: `verb-${sourceOf(model)}`,
          policy: readsPrefixes ? PREFIX_POLICY : DEFAULT_POLICY,
        };
  const translator = options.translator === undefined ? own.translator : await readModel(options.translator);
  if (translator.info.languages.length !== 2 || translator.info.plugin === 'simul') {
    throw new ForewordError(`The translator must be an inmt or smt model, not ${describe(translator)}.`);
  }
  const language = sourceOf(translator);
  // The settings of a translator that guesses ahead suit no other.
  if (translator !== own.translator && own.readsPrefixes)
    Object.assign(own, { readsPrefixes: false, policy: DEFAULT_POLICY });
  if (options.anticipator === undefined) {
    return { ...own, translator, anticipator: language === sourceOf(own.translator) ? own.anticipator : undefined };
  }
  const anticipator = await readModel(options.anticipator);
  if (
    anticipator.info.languages.length !== 1 ||
    anticipator.info.plugin === 'tagger' ||
    sourceOf(anticipator) !== language
  ) {
    throw new ForewordError(
      `The anticipator must be a verb or parser model for ${language}, not ${describe(anticipator)}.`,
    );
  }
  return {
    ...own,
    translator,
    anticipator,
    policy: own.anticipator || own.readsPrefixes ? own.policy : DEFAULT_POLICY,
  };
}

/** `model` is a simul model or a translator. With nothing to anticipate with, the default policy is `agreement`. */
export async function openParts(
  context: Context<LoadOptions>,
  model: Model,
  isNewlyTrained = false,
): Promise<OpenParts> {
  const composition = await compose(context, model, isNewlyTrained);
  const languages = composition.translator.info.languages as OpenParts['languages'];
  const loaded: Predictor[] = [];
  const dispose = () => {
    for (const predictor of loaded.splice(0)) predictor.dispose();
  };

  async function loadStarter(name: string): Promise<void> {
    try {
      loaded.push(await context.loadDependency(name));
    } catch (error) {
      if (!(error instanceof ModelError) || model.info.plugin === 'simul') throw error;
      composition.anticipator = undefined;
    }
  }

  try {
    loaded.push(await context.loadModel(composition.translator));
    if (typeof composition.anticipator === 'string') await loadStarter(composition.anticipator);
    else if (composition.anticipator) loaded.push(await context.loadModel(composition.anticipator));
    const [translator, anticipator] = loaded as [Predictor, Predictor?];
    const { readsPrefixes } = composition;
    const anticipates = anticipator !== undefined || readsPrefixes;
    const fallback = !anticipates && composition.policy.policy === 'anticipate' ? 'agreement' : undefined;
    const policy = choosePolicy(composition.policy, { ...context.options, policy: context.options.policy ?? fallback });
    if (policy.policy === 'anticipate' && !anticipates) {
      throw new ForewordError(`To anticipate, name a verb or parser model for ${languages[0]} with --anticipator.`);
    }
    const segmenter = await loadSegmenter(context, languages[0], { dispose });
    if (segmenter) loaded.push(segmenter);
    const [source, target] = [await loadSourceLanguage(languages[0]), new TargetLanguage(languages[1])];
    return {
      languages,
      source,
      target,
      policy,
      translator,
      readsPrefixes,
      anticipator,
      segmenter,
      composition,
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}
