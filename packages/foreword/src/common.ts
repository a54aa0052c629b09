// What the browser entry and the Node entry both export.

export type {
  Candidate,
  Corpus,
  Input,
  Metrics,
  Plugin,
  PredictOptions,
  Predictor,
  Result,
  Stream,
} from '@foreword/core';
export { ForewordError, GpuError, InputError, ModelError } from '@foreword/core';
export { Glossary, Memory } from '@foreword/translation/resources';
export type { HostOptions, ModelSource } from './host.ts';
export type { LoadedModel, ModelDescription } from './load.ts';
export { withLanguage } from './pair.ts';
export { loadPlugin, pluginNames } from './plugins.ts';
export { type ResourceData, type ResourceFiles, readResources, resourcesOf } from './resources.ts';
export { starterNames } from './starters.ts';
