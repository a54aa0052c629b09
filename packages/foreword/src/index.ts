// The entry for browsers and workers. Node resolves `foreword` to node/index.ts instead.

import { browserPlatform } from './browser.ts';
import { createLibrary } from './load.ts';

export * from './common.ts';
export { type DocumentOptions, translateDocument } from './translate.ts';
export const { load, loadInterpreter, interpret, describeModel, listModels } = createLibrary(browserPlatform);
