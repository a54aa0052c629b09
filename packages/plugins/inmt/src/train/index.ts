// The entry `@foreword/inmt/train`: for a plugin that trains a translator on pairs that it rewords.

export type { Rewording } from './augment.ts';
export { trainOptions } from './options.ts';
export { trainTranslator } from './train.ts';
