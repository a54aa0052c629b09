// The plugin's predictor: its engine inside the translation layer.

import type { LoadContext, Predictor } from '@foreword/core';
import { layeredPredictor } from '@foreword/translation';
import { layerOptions, openSession } from './engine.ts';
import { readSpecification } from './settings.ts';
import { checkWay, openTranslator, type Translator, type TranslatorOptions, taggerOf } from './translator.ts';

export async function loadPredictor(context: LoadContext<TranslatorOptions>): Promise<Predictor> {
  const { gpu, model, options } = context;
  if (options.tagging) checkWay(readSpecification(model), options.tagging);
  const tagger = options.tagging === 'tagger' ? await taggerOf(context, readSpecification(model)) : undefined;
  try {
    return translationPredictor(await openTranslator(gpu, model, options, tagger), () => tagger?.dispose());
  } catch (error) {
    tagger?.dispose();
    throw error;
  }
}

/** Takes over the translator's network. */
export function translationPredictor(translator: Translator, onDispose = () => {}): Predictor {
  const engine = {
    open: () => openSession(translator),
    dispose() {
      translator.transformer.dispose();
      onDispose();
    },
  };
  return layeredPredictor(engine, layerOptions(translator));
}
