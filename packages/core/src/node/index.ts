export { openGpu } from './adapter/open.ts';
export { diskFolder } from './disk-folder.ts';
export { prepareModelFolder, saveModel } from './save-model.ts';
