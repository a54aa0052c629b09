// The speech plugin: recognises speech with Whisper, from recordings or live.

import { API_VERSION, definePlugin } from '@foreword/core';
import { whisperImporter } from './model/import.ts';
import { calibrate } from './model/network.ts';
import { loadOptions, loadPredictor } from './predictor.ts';

export default definePlugin({
  name: 'speech',
  apiVersion: API_VERSION,
  description: 'Recognises speech with Whisper, from recordings or live',
  options: { load: loadOptions },
  streamsWeights: true,
  load: loadPredictor,
  calibrate,
  importers: { whisper: whisperImporter },
});
