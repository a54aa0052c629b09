// The inmt plugin: translates, and completes a translation as it is typed.

import { API_VERSION, definePlugin } from '@foreword/core';
import { evaluateOptions, evaluateTranslator } from './evaluate/evaluate.ts';
import { importers } from './import/index.ts';
import { loadPredictor } from './predictor.ts';
import { taggedFormat } from './tags/format.ts';
import { trainOptions } from './train/options.ts';
import { trainTranslator } from './train/train.ts';
import { loadOptions, withAlignment } from './translator.ts';

export default definePlugin({
  name: 'inmt',
  apiVersion: API_VERSION,
  description: 'Translates, and completes a translation as it is typed',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  compares: true,
  learns: true,
  streamsWeights: true,
  load: loadPredictor,
  calibrate: async (context) => ({ settings: await withAlignment(context) }),
  train: trainTranslator,
  evaluate: evaluateTranslator,
  formats: { tagged: taggedFormat },
  importers,
});
