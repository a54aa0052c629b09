// The entry `@foreword/simul/evaluate`: the steps of `eval` and of tuning, for studies that score many settings at once.

export { loadOptions, modelOption, openParts } from '../parts.ts';
export { frontier, type Place, type Point, SERIES, type Series, settingsOf, wholeSentence } from './curves.ts';
export { meanLatencies } from './latency.ts';
export { bleuOf, type Instance, scoreRuns } from './simulate.ts';
export { readSentences, selectionOptions } from './test-set.ts';
