// What Foreword's own command and library share with core. It may change in any release.
export { mayHaveGpu, unusedGpuAdvice } from './adapter/advice.ts';
export { installAdapter, installDawn } from './adapter/install.ts';
export { hasDawn } from './adapter/native.ts';
export { findCardMemory, findWebGpu } from './adapter/open.ts';
export { cacheFolder } from './adapter/places.ts';
export { type AdapterSearch, searchAdapters } from './adapter/search.ts';
export { modelFilePath, plainBytes, unlessMissing } from './disk-folder.ts';
export { draftOf, isSystemError, removeDrafts, replaceFile, writeFailure } from './replace-file.ts';
export { amendModel } from './save-model.ts';
export { waitQuietly } from './wait.ts';
