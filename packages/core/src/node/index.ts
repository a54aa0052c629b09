export { mayHaveGpu, unusedGpuAdvice } from './adapter/advice.ts';
export { installAdapter } from './adapter/install.ts';
export { findWebGpu, openGpu } from './adapter/open.ts';
export { cacheFolder } from './adapter/places.ts';
export { type AdapterSearch, searchAdapters } from './adapter/search.ts';
export { diskFolder, modelFilePath, plainBytes, unlessMissing } from './disk-folder.ts';
export { draftOf, isSystemError, removeDrafts, replaceFile, writeFailure } from './replace-file.ts';
export { prepareModelFolder, replaceSettings, saveModel } from './save-model.ts';
export { waitQuietly } from './wait.ts';
