// The entry for a host that finds and stores models in its own way. A bundle of it holds no starter's files.

export * from './common.ts';
export { convertPretrained, explainLicence, importedModel, startConversion } from './convert.ts';
export type { Platform } from './host.ts';
export { createLibrary } from './load.ts';
