// The smt plugin: n-gram statistical translation, trained from a parallel corpus in one command.

import { API_VERSION, definePlugin } from '@foreword/core';
import { alignCommand } from './align/command.ts';
import { formats } from './formats.ts';
import { arpaCommand, exportArpaCommand } from './lm/commands.ts';
import { readParts } from './model.ts';
import { evaluateOptions, loadOptions, trainOptions } from './options.ts';
import { smtPredictor } from './predictor.ts';
import { Translator } from './translator.ts';
import { exportLexiconCommand, exportTuplesCommand } from './tuples/commands.ts';

export type { Feature, FeatureScores } from './features.ts';
export type { SmtResult, Translation, TupleUse } from './results.ts';

export default definePlugin({
  name: 'smt',
  apiVersion: API_VERSION,
  description: 'Translates with bilingual n-grams, and shows why each word was chosen',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  compares: true,
  learns: true,
  async load(context) {
    const { wordGraph, ...search } = context.options;
    return smtPredictor(await Translator.open(context, await readParts(context.model), search), { wordGraph }, context);
  },
  // Most runs need neither, and they are a third of the plugin's modules.
  train: async (context) => (await import('./train/train.ts')).trainTranslator(context),
  evaluate: async (context) => (await import('./evaluate.ts')).evaluateTranslator(context),
  formats,
  commands: {
    align: alignCommand,
    arpa: arpaCommand,
    'export-arpa': exportArpaCommand,
    'export-tuples': exportTuplesCommand,
    'export-lexicon': exportLexiconCommand,
  },
});
