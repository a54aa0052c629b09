// What the browser entry and the Node entry both export.

export { type AudioBytes, RAW_RATE, type ReadAudioOptions, readAudio } from '@foreword/audio';
export type {
  Audio,
  Candidate,
  Corpus,
  Input,
  ListenOptions,
  Metrics,
  Plugin,
  PredictOptions,
  Predictor,
  Result,
  Stream,
  Utterance,
} from '@foreword/core';
export { ForewordError, GpuError, InputError, ModelError } from '@foreword/core';
export type { Caption, CaptionUpdate, LiveSession, SimulResult, SpeechEvent } from '@foreword/simul';
export { type Cue, formatCue } from '@foreword/text';
export { Glossary, Memory } from '@foreword/translation/resources';
export type { HostOptions, ModelSource } from './host.ts';
export type { LoadedInterpreter, LoadedModel, ModelDescription } from './load.ts';
export { withLanguage } from './pair.ts';
export { loadPlugin, pluginNames } from './plugins.ts';
export { type ResourceData, type ResourceFiles, readResources, resourcesOf } from './resources.ts';
export { starterNames } from './starters.ts';
