// The simul plugin: translates while the source is still being spoken, and anticipates its verb.

import { API_VERSION, definePlugin } from '@foreword/core';
import { evaluateInterpreter, evaluateOptions } from './evaluate/evaluate.ts';
import { interpret } from './live/command.ts';
import { loadOptions, openParts } from './parts.ts';
import { simulPredictor } from './predictor.ts';
import { trainInterpreter, trainOptions } from './train.ts';

export type { SpeechEvent } from './live/events.ts';
export type { Feed, FollowOptions } from './live/follow.ts';
export type { Caption, CaptionUpdate, LiveSession, SessionOptions } from './live/session.ts';
export type { SimulPredictor } from './predictor.ts';
export type { Correction, SimulResult } from './result.ts';

export default definePlugin({
  name: 'simul',
  apiVersion: API_VERSION,
  description: 'Translates while the source is still being spoken, and anticipates its verb',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  stateful: true,
  async load(context) {
    const parts = await openParts(context, context.model);
    return simulPredictor(parts, parts.dispose);
  },
  train: trainInterpreter,
  evaluate: evaluateInterpreter,
  commands: { interpret },
});
