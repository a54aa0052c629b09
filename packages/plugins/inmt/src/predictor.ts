// The plugin's predictor: its engine inside the translation layer.

import type { LoadContext, Predictor } from '@foreword/core';
import { layeredPredictor } from '@foreword/translation';
import { layerOptions, openSession } from './engine.ts';
import { openTranslator, type TranslatorOptions } from './translator.ts';

export async function loadPredictor(context: LoadContext<TranslatorOptions>): Promise<Predictor> {
  const translator = await openTranslator(context, context.model, context.options);
  const engine = { open: () => openSession(translator), dispose: translator.dispose };
  return layeredPredictor(engine, layerOptions(translator, context));
}
