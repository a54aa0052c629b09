export { openGpu } from './adapter/open.ts';
export { diskFolder, plainBytes, unlessMissing } from './disk-folder.ts';
export { prepareModelFolder, saveModel } from './save-model.ts';
export { waitQuietly } from './wait.ts';
